"""Finding the failures behind advice that came without any: from 0.1.0, or from a teammate."""

import json
import re
from functools import partial
from hashlib import sha256

from ..learnings import anchors
from ..learnings.decisions import ON_CAUSE
from ..learnings.indexing import follow
from ..learnings.workspace import Workspace
from ..output.causes import Cause
from ..output.error_signature import summary

_KINDS = ("mistake", "check", "diagnostic", "test")


def adopt_advice(workspace: Workspace) -> None:
    """By its id; failing that, by an id that a cause once had, or by the label that it names."""
    index = workspace.index
    if not (bare := anchors.unanchored(index.db, ON_CAUSE)):
        return

    def adopt() -> None:
        query = "SELECT 1 FROM causes WHERE cause = ? LIMIT 1"
        lost = {it for it, _ in bare.values() if not index.db.execute(query, (it,)).fetchall()}
        today = _causes_by_name(workspace, sorted(lost)) if lost else {}
        found: dict[int, set[str]] = {}
        for row, (filed, details) in bare.items():
            label = json.dumps([details.get("label"), details.get("language")])
            found[row] = today.get(filed, today.get(label, set())) if filed in lost else {filed}
        follow(workspace, anchors.adopt(index.db, found))

    known = index.db.execute("SELECT count(DISTINCT cause) FROM causes").fetchone()
    index.cached("advice adopted", [known, list(bare.items())], adopt)


def _causes_by_name(workspace: Workspace, lost: list[str]) -> dict[str, set[str]]:
    def was(cause: Cause, command: str, exit_code: int | None) -> list[str]:
        return sorted(former_ids(cause, command, exit_code).intersection(lost))

    today: dict[str, set[str]] = {}
    for *facts, command, exit_code in workspace.index.db.execute(
        "SELECT cause, kind, label, language, message, command, exit_code FROM causes "
        "JOIN learnings USING (row) JOIN details USING (row) GROUP BY cause, exit_code"
    ).fetchall():
        cause = Cause(*facts)
        guess = partial(was, cause, command, exit_code)
        former = workspace.index.cached(f"former ids {cause.id} {exit_code}", lost, guess)
        for name in (*former, json.dumps([cause.label, cause.language])):
            today.setdefault(name, set()).add(cause.id)
    return today


def former_ids(cause: Cause, command: str, exit_code: int | None) -> set[str]:
    """The ids that 0.1.0 could have given this cause, whatever kind it took it for.

    It hashed a kind and a key. The key was a name, or the command's head with either the exit code
    or the words of the error. A wrong guess is harmless, since it matches no decision.
    """
    head = re.sub(r" \(exit -?\d+\)$", "", cause.label.partition(": ")[0])
    keys = {cause.label, head, f"{cause.language} {cause.label}"}
    # An interpreter stood for all its scripts.
    unscripted = " … ".join(re.sub(r"^(\S+(?: -\S+)*) .*", r"\1", it) for it in head.split(" … "))
    keys.update(f"{it} exit {1 if exit_code is None else exit_code}" for it in (head, unscripted))
    program, _, verbs = head.partition(" ")
    typed = set(command.split()).difference(head.split())
    words = cause.message.split()
    for speakers in range(3):  # as in `git: fatal: …`
        said = words[speakers:]
        plain = [word.lower() for it in said if (word := it.rstrip(":,.")).isalpha()]
        wordings = {summary(" ".join(said), typed)[0], " ".join(plain[:8])}
        keys.update(f"{program} {verbs} {wording}" for wording in wordings)
    return {
        sha256(f"{kind} {key}".encode(errors="replace")).hexdigest()[:12]
        for kind in _KINDS
        for key in keys
    }
