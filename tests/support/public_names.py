"""The public functions and classes of the installed learn-tui, each with its parameters.

Run at a release, it prints what `tests/released/names-VERSION.txt` holds.
"""

import importlib
import inspect
import pkgutil
from inspect import Parameter

_PACKAGES = ("learn_tui.app", "learn_tui.core", "learn_tui.widgets")
# Textual calls these by name; no program does.
_CALLBACKS = ("on_", "action_", "watch_", "compose", "render", "check_action")


def parameters(thing):
    """As in `path`, `limit=`, `*`, `**more`, where `=` marks one with a default."""
    try:
        found = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):  # a property, an exception or a TypedDict
        return []
    stars = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}
    written = []
    for one in found:
        if one.kind is Parameter.KEYWORD_ONLY and not any(w[0] == "*" for w in written):
            written.append("*")
        default = "" if one.default is Parameter.empty else "="
        written.append(f"{stars.get(one.kind, '')}{one.name}{default}")
    return written


def _defined_in(module):
    for name, thing in vars(module).items():
        if name[0] == "_" or not callable(thing):
            continue
        if getattr(thing, "__module__", None) != module.__name__:
            continue
        yield name, thing
        if inspect.isclass(thing):
            for member, value in vars(thing).items():
                is_method = inspect.isroutine(value) or isinstance(value, property)
                if is_method and not member.startswith(("_", *_CALLBACKS)):
                    yield f"{name}.{member}", getattr(thing, member)


if __name__ == "__main__":
    for package in map(importlib.import_module, _PACKAGES):
        for info in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            for name, thing in _defined_in(importlib.import_module(info.name)):
                print(info.name.removeprefix("learn_tui."), name, *parameters(thing))
