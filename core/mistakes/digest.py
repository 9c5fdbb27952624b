"""What keeps failing in a project, in a few sentences for a coding agent.

It holds commands and the names of diagnostics, quoted as data; our own words for an error; and
advice that a person accepted. It never holds an error's text.
"""

import re
from collections.abc import Iterator
from itertools import islice

from ...data.lint_codes import MEANINGS
from ..clock import DAY
from ..cmdline.disguise import is_disguised
from ..learnings.indexing import Progress
from ..learnings.learning import GLOBAL, USER_CORRECTED
from ..learnings.workspace import Workspace
from ..output.causes import CHECK, DIAGNOSTIC, MISTAKE
from ..output.diagnostics import COMPILER_ERRORS
from ..redaction.home import without_any_home
from ..rules.alignment import is_prose
from ..rules.remedy import ANOTHER_WAY
from ..suggest.candidate import Suggestion
from ..suggest.outcomes import is_marked_wrong
from ..text import code_span, counted, printable
from . import cause_index
from .advice import LONGEST, Advice, all_advice
from .cause_index import Scope
from .group_edits import is_accepted
from .group_remedies import GroupRemedy, remedies_of_groups, run_of
from .groups import Group, KnownFix, carried_over, examples, find_groups, fix_of, sessions_by
from .sentences import Sentence, changed_part, failed, of_remedy, warned

# With the two markers around it in a file, twenty.
USUAL_LINES = 18
FEWEST_LINES = 3
_TITLE = "## Recurring failures"
_RECENT_DAYS = 180
_GROUPS_WEIGHED = 200
_NAMES_A_LINE = 6
_SUB_RULES = 3
# With one of these, knowing what is not there is worth a line, even with no remedy.
_ABSENCES = ("command not found", "no such option", "no such subcommand", "no such task")
# Nobody avoids a type error for having been warned of its code.
_COMPILER_CODE = re.compile(r"(?:TS|CS|E)\d{4,5}|typecheck|parse")


def build_digest(
    workspace: Workspace,
    *,
    this_project: bool = True,
    most_lines: int = USUAL_LINES,
    progress: Progress | None = None,
    days: float = _RECENT_DAYS,
) -> str:
    """Markdown, or "" while nothing has come back. What would have spared the most comes first."""
    workspace, scope = workspace.for_agents(), Scope(this_project)
    cause_index.catch_up(workspace, progress, this_project=this_project)
    scope = scope._replace(since=cause_index.latest(workspace, scope) - days * DAY)
    groups = find_groups(workspace, scope)
    advice = all_advice(workspace, this_project=this_project)
    notes = {group: it.accepted for group, it in advice.items() if it.accepted}
    remedies = _one_for_each_cause(remedies_of_groups(workspace, scope))
    told = {cause for remedy in remedies for cause in remedy.causes} - notes.keys()
    mistakes, checks = (
        [group for group in found if group.count > 1 and group.id not in told][:_GROUPS_WEIGHED]
        for found in (groups.mistakes, groups.checks)
    )
    of_mistakes = (_of_mistake(workspace, scope, it, notes.get(it.id, "")) for it in mistakes)
    sentences = [
        *map(of_remedy, remedies),
        *islice(filter(None, of_mistakes), 2 * most_lines),
        *_of_checks(workspace, scope, checks, advice),
    ]
    # An agent reads invisible characters that whoever reviews the file cannot see.
    plain = (it for it in sentences if it and not is_disguised(it.text, " ".join(notes.values())))
    ranked = sorted(plain, key=lambda it: -it.spared)
    lines = list(dict.fromkeys(f"- {it.text}" for it in ranked))[: most_lines - 1]
    text = "\n".join([_TITLE, *lines]) if lines else ""
    # The file is committed, so it names nobody's home folder.
    return workspace.redactor.redact(without_any_home(text))


def _one_for_each_cause(remedies: list[GroupRemedy]) -> list[GroupRemedy]:
    """Of those that came back. What holds for any line goes ahead of a single precedent."""
    best: dict[str, GroupRemedy] = {}
    for it in sorted(remedies, key=lambda it: (it.kind == ANOTHER_WAY, -it.sessions)):
        if it.sessions > 1:
            best.setdefault(it.causes[0], it)
    return list(best.values())


def _of_mistake(workspace: Workspace, scope: Scope, group: Group, note: str) -> Sentence | None:
    fix = fix_of(workspace, group, scope) if group.corrected else None
    fix = fix if fix and fix.is_for_agents and not _is_marked_wrong(workspace, fix) else None
    if not (group.sessions > 1 or note or (fix and _came_back(workspace, scope, group, fix))):
        return None
    if fix and is_prose(fix.example.correction, fix.example.command):
        note, fix = note or _own_words(fix), None
    fault = next(iter(sessions_by(workspace, group, scope, "detail")), "")
    wrong, right = _example(workspace, scope, group, fix) if fix else ("", "")
    if right and fix:
        risk = f" ({fix.harm}; the user has accepted that)" if fix.harm else ""
        text = f"{failed(wrong, group.sessions, fault)}; {warned(right)} worked{risk}. {note}"
        is_typo = fix.rule and fix.rule.typo
        return Sentence(0 if is_typo else group.sessions - 0.5, text.strip())
    return _without_a_fix(workspace, scope, group, fault, note)


def _is_marked_wrong(workspace: Workspace, fix: KnownFix) -> bool:
    offer = Suggestion(fix.example.correction, "", rule_id=fix.rule.id if fix.rule else "")
    return is_marked_wrong(workspace, run_of(fix.example), offer)


def _without_a_fix(
    workspace: Workspace, scope: Scope, group: Group, fault: str, note: str
) -> Sentence | None:
    usual, sessions = next(iter(sessions_by(workspace, group, scope, "shape").items()))
    if note:
        return Sentence(group.sessions - 0.5, f"{failed(usual, group.sessions, fault)}. {note}")
    if fault in _ABSENCES and sessions > 1 and not usual.endswith("…"):
        usual = usual.replace(" … -", " -")
        return Sentence((sessions - 1) / 2, f"{failed(usual, sessions, fault)}.")
    return None


def _example(workspace: Workspace, scope: Scope, group: Group, fix: KnownFix) -> tuple[str, str]:
    """The shortest failure that the fix fits, if it fits more than the one that taught it."""
    it = fix.example
    fitted = list(carried_over(it, it.correction, examples(workspace, group, scope, 20)))
    is_own_word = it.correction_type == USER_CORRECTED
    if not is_own_word and len(fitted) < 2 and not fix.harm:
        return "", ""
    pairs = [changed_part(failure.command, text) for failure, text in fitted]
    return min(filter(all, pairs), key=lambda pair: len(pair[1]), default=("", ""))


def _came_back(workspace: Workspace, scope: Scope, group: Group, fix: KnownFix) -> bool:
    """Within one session, whether it was a mistake made again rather than one struggle."""
    members = examples(workspace, group, scope, 20)
    fitted = {it.command for it, _ in carried_over(fix.example, fix.example.correction, members)}
    return len(fitted) > 1 or is_accepted(workspace, fix)


def _own_words(fix: KnownFix) -> str:
    """A correction in words counts as advice only where this user wrote it."""
    it = fix.example
    is_own = it.source == GLOBAL and it.correction_type == USER_CORRECTED
    return " ".join(printable(it.correction).split())[:LONGEST] if is_own else ""


def _of_checks(
    workspace: Workspace, scope: Scope, checks: list[Group], advice: dict[str, Advice]
) -> Iterator[Sentence]:
    """Those with advice have a line each. Other lint rules share one for their language."""
    rules: dict[str, tuple[str, list[Group]]] = {}
    for group in checks:
        note = advice.get(group.id, Advice()).accepted
        if not (note or _is_avoidable(group)):
            continue
        checker = next(iter(sessions_by(workspace, group, scope, "shape")), "")
        if not note:
            rules.setdefault(group.language, (checker, []))[1].append(group)
        elif group.kind in (CHECK, MISTAKE) or not checker:  # Its label may be an error's words.
            what = f"{code_span(checker)} failed" if checker else "Merges had conflicts"
            yield Sentence(
                group.sessions, f"{what} in {counted(group.sessions, 'session')}. {note}"
            )
        else:
            text = f"{code_span(checker)} reported {_named(workspace, scope, group)}. {note}"
            yield Sentence(group.sessions, text)
    for checker, found in rules.values():
        first, *rest = (_named(workspace, scope, it) for it in found[:_NAMES_A_LINE])
        *others, last = first, *(it.removesuffix(" sessions") for it in rest)
        names = f"{', '.join(others)} and {last}" if others else last
        # A rule's name is only half a remedy.
        yield Sentence((found[0].sessions - 1) / 2, f"{code_span(checker)} reported {names}.")


def _is_avoidable(group: Group) -> bool:
    is_compilers = group.label in COMPILER_ERRORS or _COMPILER_CODE.fullmatch(group.label)
    return group.kind == DIAGNOSTIC and group.sessions > 1 and not is_compilers


def _named(workspace: Workspace, scope: Scope, group: Group) -> str:
    found = " ".join(sessions_by(workspace, group, scope, "detail")).split()
    sub_rules = ", ".join(map(code_span, islice(dict.fromkeys(found), _SUB_RULES)))
    about = sub_rules or MEANINGS.get(group.label.partition("/")[0], "")
    name = f"{code_span(group.label)} ({about})" if about else code_span(group.label)
    return f"{name} in {counted(group.sessions, 'session')}"
