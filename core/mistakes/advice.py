"""A line of advice on a group of failures, kept as a decision file.

Only what stands in the user's own store as accepted ever reaches an agent. An agent's proposal,
and the advice in a project's store, which came with the clone, wait there for a person's key.
"""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from ..cmdline.scrub import checked_text
from ..errors import UsageError
from ..learnings import library
from ..learnings.decisions import Decision
from ..learnings.store import Store
from ..learnings.workspace import Workspace
from ..redaction.home import without_home
from ..text import one_line, valid_unicode
from . import cause_index
from .cause_index import Scope
from .groups import Group

# The subject is the group's id; in the user's own store, a space and a project may follow.
_ADVICE, _PROPOSED, _DECLINED = "advice", "advice-proposed", "advice-declined"
LONGEST = 240
_DECLINED_KEPT = 20

Undo = Callable[[], None]
_Wish = tuple[Store, str, str, dict[str, Any] | None]


class Advice(NamedTuple):
    accepted: str = ""
    proposed: str = ""
    proposer: str = ""

    def as_json(self) -> dict[str, str | None]:
        return {"advice": self.accepted or None, "proposed_advice": self.proposed or None}


def all_advice(workspace: Workspace, *, this_project: bool = False) -> dict[str, Advice]:
    """By group. This project's own advice wins over the general, and that over another's."""
    here = valid_unicode(workspace.project)
    private = workspace.index.numbers([workspace.global_store])
    rows = workspace.index.db.execute(
        f"SELECT kind, subject, details, store IN ({private}), subject = filed FROM decisions "
        f"WHERE kind IN (?, ?, ?) AND store IN ({workspace.index.numbers(workspace.stores)})",
        (_ADVICE, _PROPOSED, _DECLINED),
    )
    accepted: dict[str, list[tuple[int, bool, str]]] = {}
    offered: list[tuple[str, str, str]] = []
    settled: set[tuple[str, str]] = set()
    for kind, subject, stored, is_private, is_filed_here in rows:
        group_id, _, project = subject.partition(" ")
        details = json.loads(stored)
        if this_project and project not in ("", here):
            continue
        if is_private and kind == _DECLINED:
            settled.update((group_id, text) for text in _declined(details))
        elif text := _as_line(workspace, details.get("text")):
            if is_private and kind == _ADVICE:
                rank = 2 if project == here else int(not project)
                accepted.setdefault(group_id, []).append((rank, is_filed_here, text))
                settled.add((group_id, text))
            else:
                by = _as_line(workspace, details.get("by"))[:40] or "an agent"
                offered.append((group_id, text, by if is_private else "the project's store"))
    found = {group_id: Advice(max(texts)[-1]) for group_id, texts in accepted.items()}
    for group_id, text, by in sorted(offered):
        if (group_id, text) not in settled:
            found[group_id] = found.get(group_id, Advice())._replace(proposed=text, proposer=by)
    return found


def attach(workspace: Workspace, group: Group, text: str) -> Undo:
    """A person's own advice; "" takes it away. In a project's store, the team is offered it."""
    text = _checked(workspace, text)
    subject = _subject(workspace, group)
    wishes = _accepting(workspace, group, text, without_home(text))
    if (shared := workspace.project_store) and subject != group.id:
        # The label lets a teammate's learn-tui find the group, should its id be another there.
        named = {"label": without_home(group.label), "language": group.language}
        details = {"text": without_home(text), **named} if text else None
        wishes.append((shared, _ADVICE, group.id, details))
    return _carry_out(workspace, wishes)


def accept(workspace: Workspace, group: Group, proposed: str) -> Undo:
    """`proposed` is the text that the person saw, whatever the file has come to say since."""
    return _carry_out(workspace, _accepting(workspace, group, proposed))


def decline(workspace: Workspace, group: Group, proposed: str) -> Undo:
    return _carry_out(workspace, [_declining(workspace, group, proposed)])


def propose(workspace: Workspace, group: Group, text: str, agent: str) -> str:
    """Returns the text as it was stored. It replaces an earlier proposal, never any advice."""
    if not (text := _checked(workspace, text)):
        raise UsageError("the advice is empty")
    decision = Decision(_PROPOSED, _subject(workspace, group), {"text": text, "by": agent})
    library.decide(workspace, workspace.global_store, decision)
    return text


def _checked(workspace: Workspace, text: str) -> str:
    workspace.require_redaction()
    line = one_line(workspace.redactor.redact(" ".join(checked_text(text, "advice").split())))
    if len(line) > LONGEST:
        raise UsageError(f"advice is one line of at most {LONGEST} characters")
    return line


def _as_line(workspace: Workspace, stored: object) -> str:
    """The file may have been written by hand, or by someone else."""
    if not isinstance(stored, str):
        return ""
    text = " ".join(valid_unicode(stored[: 20 * LONGEST]).split())
    return one_line(workspace.redactor.redact(text))[:LONGEST].strip()


def _declined(details: dict[str, Any]) -> list[str]:
    texts = details.get("texts")
    return [text for text in texts if isinstance(text, str)] if isinstance(texts, list) else []


def _subject(workspace: Workspace, group: Group) -> str:
    """Advice holds for this project if the group has failed in it, else for every project."""
    within, values = cause_index.condition(workspace, Scope(this_project=True))
    query = f"SELECT 1 FROM causes WHERE cause = :cause AND {within} LIMIT 1"
    is_here = workspace.index.db.execute(query, values | {"cause": group.id}).fetchone()
    return f"{group.id} {valid_unicode(workspace.project)}" if is_here else group.id


def _accepting(workspace: Workspace, group: Group, text: str, as_shared: str = "") -> list[_Wish]:
    store, subject = workspace.global_store, _subject(workspace, group)
    # Seen from outside its projects, a group has one advice, whichever project that came from.
    replaced = [
        other
        for other in _subjects(workspace, group)
        if other != subject and (subject == group.id or (other == group.id and not text))
    ]
    wishes: list[_Wish] = [(store, _ADVICE, subject, {"text": text} if text else None)]
    wishes += ((store, _ADVICE, other, None) for other in replaced)
    before = all_advice(workspace).get(group.id, Advice())
    # What this replaces, or answers, must not come back as a proposal.
    if passed_over := {before.accepted, before.proposed, as_shared} - {"", text}:
        wishes.append(_declining(workspace, group, *sorted(passed_over)))
    return wishes


def _subjects(workspace: Workspace, group: Group) -> list[str]:
    rows = workspace.index.db.execute(
        "SELECT DISTINCT subject FROM decisions WHERE kind = ? AND subject BETWEEN ? AND ?",
        (_ADVICE, group.id, f"{group.id}!"),
    )
    return [subject for (subject,) in rows]


def _declining(workspace: Workspace, group: Group, *texts: str) -> _Wish:
    store = workspace.global_store
    earlier = _declined(_stored(workspace, store, _DECLINED, group.id) or {})
    return store, _DECLINED, group.id, {"texts": [*earlier, *texts][-_DECLINED_KEPT:]}


def _stored(workspace: Workspace, store: Store, kind: str, subject: str) -> dict[str, Any] | None:
    found = workspace.index.db.execute(
        "SELECT details FROM decisions WHERE kind = ? AND subject = ? "
        f"AND store IN ({workspace.index.numbers([store])}) ORDER BY subject = filed DESC",
        (kind, subject),
    ).fetchone()
    return json.loads(found[0]) if found else None


def _carry_out(workspace: Workspace, wishes: list[_Wish]) -> Undo:
    """Write each decision, or withdraw it where its details are None."""
    before = [(*wish[:3], _stored(workspace, *wish[:3])) for wish in wishes]

    def write(wanted: list[_Wish]) -> None:
        for store, kind, subject, details in wanted:
            if details is None:
                library.withdraw(workspace, store, kind, subject)
            else:
                library.decide(workspace, store, Decision(kind, subject, details))

    write(wishes)
    return lambda: write(before)
