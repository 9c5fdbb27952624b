"""What came with a project, an agent or a prompt, and reaches no agent until it is accepted."""

import os
from functools import partial
from typing import Any, NamedTuple

from ..capture.capture import record_preference
from ..cmdline.destructive import is_destructive
from ..cmdline.disguise import is_disguised, revealed
from ..cmdline.harm import harm_in
from ..errors import NotFoundError, UsageError
from ..learnings import catalog, library
from ..learnings.learning import AUTO_SUGGESTED, PROJECT, TOOL_PREFERENCE
from ..learnings.origin import project_of
from ..learnings.workspace import Workspace
from ..suggest import rule_list
from ..suggest.rulebook import SWITCHED_OFF
from ..trust import record
from . import advice, wishes
from .advice import Undo
from .groups import find_groups

FIX, REMEDY, PREFERENCE, SYNONYMS, ADVICE = "fix", "remedy", "preference", "synonyms", "advice"
WISH = "preference from your prompt"


class Awaiting(NamedTuple):
    kind: str
    id: str
    """A learning's id, a concept file's name or a group's id."""
    before: tuple[str, ...]
    """The command that failed, a concept's synonyms, or a group's label."""
    after: str
    """What an agent would be told."""
    remedy: str = ""

    @property
    def text(self) -> str:
        """All of it on one line, with nothing hidden."""
        after = "; ".join(filter(None, (self.after, self.remedy)))
        return f"{revealed(', '.join(self.before))} → {revealed(after)}"

    @property
    def marks(self) -> list[str]:
        if self.kind == ADVICE:
            return []
        fix, failed = self.after or self.remedy.partition(" ")[2], self.before[0]
        marks = [harm_in(failed, fix), "destructive" if is_destructive(fix) else ""]
        marks.append("padding or invisible characters" if is_disguised(fix, "") else "")
        return list(filter(None, marks))

    def as_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "id": self.id, "text": self.text, "marks": self.marks}


def awaiting(workspace: Workspace) -> list[Awaiting]:
    """All that awaits the user here. Advice in words does so even in a trusted project."""
    wished = (Awaiting(WISH, it.id, (it.original,), it.corrected) for it in wishes.waiting())
    return [*wished, *_learnings(workspace), *_synonyms(workspace), *_advice(workspace)]


def named(workspace: Workspace, name: str) -> Awaiting:
    """By its id, or by a prefix of that."""
    name, items = name.strip().lower(), awaiting(workspace)
    found = [it for it in items if it.id.lower() == name]
    found = found or [it for it in items if name and it.id.lower().startswith(name)]
    if not found:
        raise NotFoundError(f"no rule, and nothing that awaits you, has the id {name!r}")
    if len(found) > 1:
        raise UsageError(f"{name!r} begins the ids of {len(found)} items; give more of it")
    return found[0]


def accept(workspace: Workspace, item: Awaiting) -> Undo:
    """Accept it as it was shown, whatever its file has come to say since."""
    if item.kind == WISH:
        return _grant(workspace, _wish_of(item))
    if item.kind == ADVICE:
        groups = find_groups(workspace)
        for group in groups.mistakes + groups.checks:
            if group.id == item.id:
                return advice.accept(workspace, group, item.after)
        raise NotFoundError("the failures that this advice is about are gone")
    if item.kind == SYNONYMS:
        owner = workspace.shared_synonyms()[0]
        record.vouch_synonyms(owner, dict.fromkeys(item.before, item.after))
        return partial(record.vouch_synonyms, owner, dict.fromkeys(item.before, ""))
    return rule_list.vouch_for_fix(workspace, item.before[0], item.after, item.remedy)


def decline(item: Awaiting) -> Undo:
    if item.kind != WISH:
        raise UsageError("only a preference from a prompt can be declined; this one just waits")
    wishes.drop(wish := _wish_of(item))
    return partial(wishes.keep, wish)


def _wish_of(item: Awaiting) -> wishes.Wish:
    for wish in wishes.waiting():
        if wish.id == item.id:
            return wish
    raise NotFoundError("that proposal has been dealt with meanwhile")


def _grant(workspace: Workspace, wish: wishes.Wish) -> Undo:
    """As `correction` would have stored it, where it was said."""
    there = Workspace(wish.folder, workspace.index)
    stored = record_preference(there, wish.original, wish.corrected, TOOL_PREFERENCE)
    wishes.drop(wish)

    def undo() -> None:
        library.delete(there, [stored.path])
        wishes.keep(wish)

    return undo


def set_trust(workspace: Workspace, *, trusted: bool) -> list[str]:
    """For the project's store and its thesaurus. Returns the folders that they belong to."""
    folders = sorted({workspace.root, _thesaurus_owner(workspace)} - {""})
    if not folders:
        raise UsageError("there is no project store or thesaurus here; run this in a project")
    for folder in folders:
        record.set_trusted(folder, project_of(folder, folder) if trusted else None)
    return folders


def _thesaurus_owner(workspace: Workspace) -> str:
    """Not a folder above the project, whose own store nobody has asked to trust."""
    owner = workspace.shared_synonyms()[0]
    has_another_store = owner != workspace.root and Workspace(owner, workspace.index).root == owner
    return "" if has_another_store else owner


def _learnings(workspace: Workspace) -> list[Awaiting]:
    if not workspace.project_store or workspace.trusts(workspace.root):
        return []
    visible = catalog.visible(workspace)
    # Left out: what no agent is told anyway, and a rule that the user has taught or switched off.
    rows = workspace.index.db.execute(
        "SELECT min(id), command, correction, category, "
        "iif(row IN (SELECT row FROM cures WHERE remedy != ''), cured_by, '') AS cure, "
        "coalesce(rule, '') FROM learnings JOIN details USING (row) "
        "LEFT JOIN rule_examples USING (row) "
        f"WHERE learnings.{catalog.visible(workspace, PROJECT)} AND learnings.store < 0 "
        "AND (cure != '' OR category = :preference OR (rule IS NOT NULL "
        "AND correction_type != :guess AND json_extract(body, '$.prose') IS NOT 1 "
        f"AND rule NOT IN (SELECT rule FROM rules WHERE store > 0 AND {visible}) "
        "AND rule NOT IN (SELECT subject FROM decisions "
        f"WHERE kind = :off AND store > 0 AND {visible}))) "
        "GROUP BY command, correction, category, cure ORDER BY max(learnings.captured_at) DESC",
        {"preference": TOOL_PREFERENCE, "guess": AUTO_SUGGESTED, "off": SWITCHED_OFF},
    )
    found: dict[str, Awaiting] = {}
    for learning_id, command, fix, category, cure, rule in rows:
        kind = PREFERENCE if category else FIX if fix else REMEDY
        item = Awaiting(kind, learning_id, (command,), fix, cure)
        found.setdefault(rule if rule and not cure else item.text, item)
    return list(found.values())


def _synonyms(workspace: Workspace) -> list[Awaiting]:
    owner, entries = workspace.shared_synonyms()
    by_file: dict[tuple[str, str], list[str]] = {}
    for synonym, it in entries.items() if entries and not workspace.trusts(owner) else ():
        if it.is_foreign:
            by_file.setdefault((it.origin, it.concept), []).append(synonym)
    return [
        Awaiting(SYNONYMS, os.path.basename(path), tuple(synonyms), concept)
        for (path, concept), synonyms in sorted(by_file.items())
    ]


def _advice(workspace: Workspace) -> list[Awaiting]:
    known = advice.all_advice(workspace, this_project=True)
    proposed = {group_id: it.proposed for group_id, it in known.items() if it.proposed}
    if not proposed:
        return []
    groups = find_groups(workspace)
    found = (it for it in groups.mistakes + groups.checks if it.id in proposed)
    return [Awaiting(ADVICE, it.id, (it.label,), proposed[it.id]) for it in found]
