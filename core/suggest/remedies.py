"""Remedies: what has cured this cause before, whichever command met it then. Lean."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ..cmdline.parse import split_commands
from ..learnings.index import lookup_key
from ..learnings.rule_index import clues
from ..learnings.workspace import Workspace
from ..paths import is_inside
from ..rules.apply import Failure
from ..text import code_span, valid_unicode
from .candidate import PRECEDENT, REMEDY, RETRY_ADVICE, FixCandidate, Inquiry, Suggestion
from .rulebook import Rulebook

if TYPE_CHECKING:
    from ..rules.remedy import CureFacts

_MOST_READ, _LINE_READ = 600, 4000
_RETRY = "a plain retry has cured this fault before"
_COMMIT_AGAIN = "the hook has changed files; adding them and committing again has cured this before"
_facts_in = lru_cache(_MOST_READ)(json.loads)


class Seen(NamedTuple):
    """One row of the index's `cures`."""

    row: int
    sign: str
    kind: str
    remedy: str
    body: str
    session: str
    project: str
    learning_id: str
    rule: str | None
    """What the same learning's correction taught."""

    @property
    def key(self) -> tuple[str, str]:
        return self.kind, self.remedy

    @property
    def facts(self) -> "CureFacts":
        return _facts_in(self.body)

    @property
    def remedy_id(self) -> str:
        return id_of_remedy(self.kind, self.remedy)


def id_of_remedy(kind: str, text: str) -> str:
    """Stands where a rule's id would, so that advice that fails wears out."""
    return f"~{lookup_key(f'{kind} {text}'.encode(errors='replace')):x}"


def sightings_where(workspace: Workspace, test: str, *values: object) -> list[Seen]:
    """Newest first. `test` is SQL with a `?` for each value."""
    # The project's store is this project's, whatever a fork or a teammate's folder is called.
    shared = workspace.index.numbers(filter(None, [workspace.project_store]))
    rows = workspace.index.db.execute(
        "SELECT row, sign, kind, remedy, cures.body, session, "
        f"iif(cures.store IN ({shared}), ?, cures.project), id, rule FROM cures "
        "CROSS JOIN details USING (row) LEFT JOIN rule_examples USING (row) "
        f"WHERE {test} AND +cures.store IN ({workspace.index.numbers(workspace.stores)}) "
        f"ORDER BY cures.captured_at DESC LIMIT {_MOST_READ}",
        (valid_unicode(workspace.project), *values),
    )
    return list(map(Seen._make, rows))


def remedies(inquiry: Inquiry) -> Iterator[FixCandidate]:
    return (it for it in _found(inquiry) if it.suggestion.source != PRECEDENT)


def precedents(inquiry: Inquiry) -> Iterator[FixCandidate]:
    """What worked last time, in words, where no command can be made of it."""
    return (it for it in _found(inquiry) if it.suggestion.source == PRECEDENT)


def _found(inquiry: Inquiry) -> list[FixCandidate]:
    """Worked out once for both sources."""
    found = _kept_for(inquiry.failure)
    if inquiry.failure.commands and not found:
        found.append(inquiry.workspace.index.tolerating(lambda: _candidates(inquiry), []))
    return found[0] if found else []


@lru_cache(1)
def _kept_for(_: Failure) -> list[list[FixCandidate]]:
    """Each inquiry has a `Failure` of its own, so nothing outlives it."""
    return []


def _candidates(inquiry: Inquiry) -> list[FixCandidate]:
    workspace, failure = inquiry.workspace, inquiry.failure
    if not workspace.index.db.execute(
        "SELECT 1 FROM cures WHERE remedy != '' OR kind = 'retry'"
    ).fetchone():
        return []
    from ..rules import signs

    wanted = {signs.FAULT, *clues(f"{failure.error.text} {failure.line[:_LINE_READ]}")}
    wanted.update(f"{signs.FIXER} {tool}" for tool in signs.fixable_by(failure.error.text))
    by_sign: dict[str, list[Seen]] = {}
    test = "clue IN (SELECT value FROM json_each(?))"
    for seen in sightings_where(workspace, test, json.dumps(list(wanted))):
        by_sign.setdefault(seen.sign, []).append(seen)
    ranked = []
    for sign, rows in by_sign.items():
        for sessions, seen in proven(workspace, rows, failure):
            if (offer := offer_of(inquiry, seen, sessions)) and _has_sign(inquiry, sign):
                rank = (not sign.startswith(signs.TASK), _is_here(workspace, seen), sessions)
                ranked.append((rank, offer))
        for seen in _seen_once(workspace, rows, failure):
            if (offer := _as_precedent(inquiry, seen)) and _has_sign(inquiry, sign):
                ranked.append(((False, False, 0), offer))
    ranked.sort(key=lambda each: each[0], reverse=True)
    return [FixCandidate(suggestion) for _, suggestion in ranked]


def proven(
    workspace: Workspace,
    rows: list[Seen],
    failure: Failure | None = None,
    *,
    everywhere: bool = False,
) -> list[tuple[int, Seen]]:
    """Among the sightings of one sign, each remedy that is borne out, and in how many sessions."""
    from ..rules.remedy import OTHER_WORK, is_pinned_here

    rows = [row for row in rows if everywhere or _is_here(workspace, row) or _travels(row)]
    keys = dict.fromkeys(row.key for row in rows if row.kind != OTHER_WORK)
    # What is known of the very name in this error outweighs what is known of its kind.
    same = [row for row in rows if keys and (not failure or is_pinned_here(row.facts, failure))]
    found = []
    for key in keys:
        pool = same if any(row.key == key for row in same) else rows
        backing = [row for row in pool if row.key == key]
        holds_here = pool is same or len({row.facts.get("pin") for row in backing}) > 1
        if holds_here and _is_borne_out(workspace, backing, pool):
            found.append((_sessions(backing), backing[0]))
    return sorted(found, key=lambda each: -each[0])


def _seen_once(workspace: Workspace, rows: list[Seen], failure: Failure) -> list[Seen]:
    """A remedy that may have been chance, though nothing else has ever ended this very error."""
    from ..rules.remedy import is_pinned_here

    same = [it for it in rows if _is_here(workspace, it) and is_pinned_here(it.facts, failure)]
    if len({it.key for it in same}) != 1 or not failure.error.lines:
        return []
    book, first = Rulebook(workspace), same[0]
    is_doubtful = first.facts.get("likely") and not first.facts.get("sure") and _sessions(same) == 1
    ids = filter(None, (first.remedy_id, first.rule))
    return [first] if is_doubtful and all(book.strength(it, 1) > 0 for it in ids) else []


def _as_precedent(inquiry: Inquiry, seen: Seen) -> Suggestion | None:
    from ..rules.remedy import ARROW, SWAP, filled_in

    offer = offer_of(inquiry, seen, 1)
    if not offer or not offer.is_command or not _is_harmless(inquiry.failure.line, offer.text):
        return None
    old, _, new = map(
        code_span, filled_in(seen.remedy, seen.facts, inquiry.failure).rpartition(ARROW)
    )
    way = f"with {new} for {old}" if seen.kind == SWAP else f"after {new}"
    return offer._replace(text=f"last time, this passed {way}", source=PRECEDENT, is_command=False)


def _is_harmless(failed: str, fix: str) -> bool:
    """Advice in words gets no mark, so it must need none."""
    from ..cmdline.destructive import is_destructive
    from ..cmdline.disguise import is_disguised
    from ..cmdline.harm import harm_in

    return not (is_destructive(fix) or is_disguised(fix, failed) or harm_in(failed, fix))


def _is_borne_out(workspace: Workspace, backing: list[Seen], pool: list[Seen]) -> bool:
    from ..rules import remedy, signs

    sessions = _sessions(backing)
    if sessions < 2 and not any(row.facts.get("sure") for row in backing):
        return False
    is_vague = backing[0].sign.startswith((signs.NAME, signs.TASK))
    against = _sessions([row for row in pool if row.kind == remedy.OTHER_WORK])
    if against > (sessions if is_vague else 2 * sessions):
        return False
    book = Rulebook(workspace)
    ids = {backing[0].remedy_id, *(row.rule for row in backing[:3] if row.rule)}
    return all(book.strength(it, len(backing)) > 0 for it in ids)


def _sessions(rows: list[Seen]) -> int:
    return len({row.session for row in rows})


def _is_here(workspace: Workspace, seen: Seen) -> bool:
    """A folder that is not on this machine has no known root, so its subfolders count too."""
    here, there = workspace.project, seen.project
    if here == there or workspace.root:
        return here == there
    return min(here.count("/"), there.count("/")) > 1 and (
        is_inside(here, there) or is_inside(there, here)
    )


def _travels(seen: Seen) -> bool:
    """A network's fault and a missing program are the machine's. Other remedies are a project's."""
    if not seen.sign.startswith("fault"):
        return False
    # A launcher or a script, as in `uv run python` and `./mvnw`, belongs to its project.
    new = seen.remedy.partition(" → ")[2].split()
    is_plain = "/" not in seen.remedy and all(word.startswith("-") for word in new[1:])
    return seen.kind == "retry" or (
        is_plain and seen.sign.endswith(("command not found", "option"))
    )


def _has_sign(inquiry: Inquiry, sign: str) -> bool:
    from ..rules import signs

    kind, _, task = sign.partition(" ")
    if kind != signs.TASK:
        return signs.shows(sign, inquiry.failure.error)
    run = inquiry.run
    if task not in run.command and task not in run.output:
        return False
    from ..output.hidden import task_of

    if task_of(run.command, run.output) != task:
        return False
    from ..output.causes import CHECK, causes_of

    # The check's usual remedy is a fair guess only where its output tells nothing more.
    cause = causes_of(run.command, run.output, run.exit_code or None)[0]
    return cause.kind == CHECK and cause.label.removesuffix(f": {task}") == cause.shape


def _fix(inquiry: Inquiry, seen: Seen) -> str:
    from ..output.faults import says
    from ..rules import remedy
    from ..rules.signs import FAULT, FIXER

    failure, facts = inquiry.failure, seen.facts
    if seen.kind == remedy.RETRY and seen.sign.startswith(FIXER):
        return _COMMIT_AGAIN
    if seen.kind == remedy.RETRY:
        text = failure.error.text
        is_other = seen.sign.startswith(FAULT) and not says(text, "transient")
        return "" if is_other or says(text, "verdict") else _RETRY
    if seen.kind == remedy.ANOTHER_WAY:
        return ""
    folder = remedy.folder_after(inquiry.run.cwd or inquiry.workspace.cwd, failure.commands)
    if facts.get("folder", folder) != folder or "[REDACTED]" in seen.remedy:
        return ""
    if not (text := remedy.filled_in(seen.remedy, facts, failure)):
        return ""
    if seen.kind == remedy.SWAP:
        return remedy.swapped(text, failure)
    if _has_run(text, failure):
        return ""
    return remedy.ahead_of(text, failure, is_repeatable=_is_repeatable(failure))


def _has_run(step: str, failure: Failure) -> bool:
    """`cargo fmt --check` is not `cargo fmt`."""
    typed = [[word.value for word in it.words] for it in failure.commands]
    return all([word.value for word in it.words] in typed for it in split_commands(step))


def _in_words(failure: Failure, seen: Seen) -> str:
    from ..rules import remedy

    old, _, new = seen.remedy.rpartition(remedy.ARROW)
    if "[REDACTED]" in seen.remedy:
        return ""
    if seen.kind == remedy.ANOTHER_WAY and _is_harmless(old, new) and not _has_run(new, failure):
        told = f"last time, {code_span(old)} failed this way and {code_span(new)} worked"
        return "" if _completed_another_name(old, new, failure) else told
    is_formatter = seen.kind == remedy.STEP and new.endswith(f" {remedy.FILES}")
    fix = f"{new.removesuffix(remedy.FILES)} && {failure.line}"
    is_told = is_formatter and _is_harmless(failure.line, fix)
    return f"last time, this passed after {code_span(new)}" if is_told else ""


def _completed_another_name(old: str, new: str, failure: Failure) -> bool:
    """That `1.0` was the tag `v1.0` says nothing about the next name that git does not know."""
    before, after = old.split(), new.split()
    changed = [(a, b) for a, b in zip(before[2:], after[2:], strict=False) if a != b]
    if len(changed) != 1 or before[:2] != after[:2] or len(before) != len(after):
        return False
    name, whole = changed[0]
    return whole.endswith(name) and name[0].isalnum() and name not in failure.line


def with_every_pattern_quoted(inquiry: Inquiry, candidate: FixCandidate) -> FixCandidate:
    """A fitting: the shell names only the first pattern that it trips over."""
    offer = candidate.suggestion
    if not offer.is_command or "no matches found" not in inquiry.failure.error.text:
        return candidate
    from ..rules.remedy import all_quoted

    line = inquiry.failure.line
    has_quoted = sum(map(offer.text.count, "'\"")) > sum(map(line.count, "'\""))
    text = all_quoted(offer.text) if has_quoted else offer.text
    return candidate._replace(suggestion=offer._replace(text=text))


def _is_repeatable(failure: Failure) -> bool:
    """Not where an earlier step may have done its work, nor a commit, whose files are staged."""
    from ..cmdline.roles import steps_of

    acting = [it for it in steps_of(failure.line) if not (it.stages or it.looks)]
    commits = any("commit" in it.words[:3] for it in acting)
    return not commits and "\n" not in failure.line and all(it.checks for it in acting[:-1])


def offer_of(inquiry: Inquiry, seen: Seen, sessions: int) -> Suggestion | None:
    if (program := seen.facts.get("program")) and program not in inquiry.failure.programs:
        return None
    often = f"in {sessions} sessions" if sessions > 1 else "before"
    why = f"it has cured this cause {often} (learning {seen.learning_id[:8]})"
    if not (text := _fix(inquiry, seen)):
        words = _in_words(inquiry.failure, seen)
        told = Suggestion(words, why, PRECEDENT, seen.remedy_id, seen.learning_id, is_command=False)
        return told if words else None
    if text in (_RETRY, _COMMIT_AGAIN):
        return Suggestion(text, why, RETRY_ADVICE, "", seen.learning_id, is_command=False)
    return Suggestion(text, why, REMEDY, seen.remedy_id, seen.learning_id)
