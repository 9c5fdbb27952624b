"""The keys as they are bound now, after the user's `[keys]` setting."""

import pkgutil
from collections.abc import Iterator
from difflib import get_close_matches
from importlib import import_module

from textual.binding import Binding
from textual.dom import DOMNode


def bindings_of(node: DOMNode) -> list[Binding]:
    # Textual applies the keymap only to the nodes around the focus, and offers no public way.
    own = node._bindings.copy()
    own.apply_keymap(node.app._keymap)
    declared = [
        b.id
        for kind in type(node).__mro__
        for b in vars(kind).get("BINDINGS", ())
        if isinstance(b, Binding)
    ]
    return sorted((b for _, b in own if b.id in declared), key=lambda b: declared.index(b.id))


def key_for(node: DOMNode, binding_id: str) -> str:
    """For a hint that names a key. The binding is `node`'s own or an ancestor's."""
    bound = (b for holder in node.ancestors_with_self for b in bindings_of(holder))
    return next((node.app.get_key_display(b) for b in bound if b.id == binding_id), "(no key)")


def usable_keymap(keymap: dict[str, str]) -> dict[str, str]:
    """As Textual spells keys: `Ctrl+E, F2` is `ctrl+e,f2`. A single letter keeps its case."""
    spelled = {
        binding_id: [
            key if len(key) == 1 else key.lower() for key in keys.replace(" ", "").split(",") if key
        ]
        for binding_id, keys in keymap.items()
    }
    return {binding_id: ",".join(keys) for binding_id, keys in spelled.items() if keys}


def all_bindings() -> dict[str, Binding]:
    """Every binding that has an id. This imports every screen, so it is for `doctor` and tests."""
    found: dict[str, Binding] = {}
    for package in ("learn_tui.app.tui", "learn_tui.widgets"):
        for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            for value in vars(import_module(module.name)).values():
                if isinstance(value, type) and value.__module__ == module.name:
                    own = (b for b in vars(value).get("BINDINGS", ()) if isinstance(b, Binding))
                    found |= {b.id: b for b in own if b.id and b.id not in found}
    return found


def keymap_problems(keymap: dict[str, str]) -> Iterator[str]:
    known, usable = all_bindings(), usable_keymap(keymap)
    keys = {name: set(usable.get(name, b.key).split(",")) for name, b in known.items()}
    for binding_id in keymap:
        if binding_id not in known:
            near = get_close_matches(binding_id, known, n=1)
            yield f"{binding_id}: no such action" + (f"; did you mean {near[0]}?" if near else "")
            continue
        screen = binding_id.partition(".")[0] + "."
        for other in known:
            if other != binding_id and other.startswith(screen) and keys[other] & keys[binding_id]:
                yield f"{binding_id} takes the key of {other}"
