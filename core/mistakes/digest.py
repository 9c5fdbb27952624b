"""What keeps failing in a project, in a few lines for a coding agent.

It holds commands and the names of diagnostics, quoted as data; our own words for an error; and
advice that a person accepted. It never holds an error's text.
"""

import re
from collections.abc import Iterator
from itertools import islice, takewhile, zip_longest

from ..clock import DAY
from ..cmdline.destructive import is_destructive
from ..cmdline.roles import steps_of
from ..learnings.indexing import Progress
from ..learnings.learning import GLOBAL, USER_CORRECTED
from ..learnings.workspace import Workspace
from ..output.causes import CHECK, DIAGNOSTIC, shape_of
from ..output.diagnostics import COMPILER_ERRORS
from ..redaction.home import without_any_home
from ..rules.alignment import is_prose
from ..text import code_span, counted, printable, shorten
from . import cause_index
from .advice import LONGEST, Advice, all_advice
from .cause_index import Scope
from .group_edits import is_accepted
from .groups import Group, KnownFix, carried_over, examples, find_groups, fix_of, sessions_by

# With the two markers around it in a file, twenty.
USUAL_LINES = 18
FEWEST_LINES = 3
_TITLE = "## Recurring failures"
_COMMANDS = "Commands that failed here more than once (→ what worked instead):"
_DIAGNOSTICS = "Diagnostics that keep coming back, with how many sessions met each:"
_RECENT_DAYS = 180
_GROUPS_WEIGHED = 200
_LONGEST_COMMAND = 120
_NAMES_A_LINE = 6
_MOST_NAMES = 12
_COMPILER_NAMES = 4
_SUB_RULES = 3


def build_digest(
    workspace: Workspace,
    *,
    this_project: bool = True,
    most_lines: int = USUAL_LINES,
    progress: Progress | None = None,
) -> str:
    """Markdown, or "" while nothing has come back."""
    scope = Scope(this_project)
    cause_index.catch_up(workspace, progress, this_project=this_project)
    scope = scope._replace(since=cause_index.latest(workspace, scope) - _RECENT_DAYS * DAY)
    groups = find_groups(workspace, scope)
    advice = all_advice(workspace, this_project=this_project)
    repeated = [group for group in groups.mistakes if group.count > 1][:_GROUPS_WEIGHED]
    commands = list(islice(_command_lines(workspace, scope, repeated, advice), most_lines))
    diagnostics = list(_diagnostic_lines(workspace, scope, groups.checks, advice))
    text = "\n".join(_fitted({_COMMANDS: commands, _DIAGNOSTICS: diagnostics}, most_lines))
    # The file is committed, so it names nobody's home folder.
    return workspace.redactor.redact(without_any_home(text))


def _fitted(sections: dict[str, list[str]], most_lines: int) -> list[str]:
    """The sections take turns at the room that there is, each giving its best line first."""
    turns = zip_longest(*([(title, line) for line in lines] for title, lines in sections.items()))
    chosen: dict[str, list[str]] = {title: [] for title in sections}
    room = most_lines - 1
    for title, line in (entry for turn in turns for entry in turn if entry):
        # A section opens with its title, after a blank line if it is the second.
        cost = 1 if chosen[title] else 2 + any(chosen.values())
        if cost <= room:
            chosen[title].append(f"- {line}")
            room -= cost
    blocks = [["", title, *lines] for title, lines in chosen.items() if lines]
    return [_TITLE, *[line for block in blocks for line in block][1:]] if blocks else []


def _command_lines(
    workspace: Workspace, scope: Scope, groups: list[Group], advice: dict[str, Advice]
) -> Iterator[str]:
    typos = []
    for group in groups:
        fix = fix_of(workspace, group, scope) if group.corrected else None
        fix = fix if fix and fix.is_for_agents else None
        note = advice.get(group.id, Advice()).accepted
        if not (group.sessions > 1 or note or (fix and _came_back(workspace, scope, group, fix))):
            continue
        if fix and is_prose(fix.example.correction, fix.example.command):
            note, fix = note or _own_words(fix), None
        if not (line := _command_line(workspace, scope, group, fix, note)):
            continue
        if fix and fix.rule and fix.rule.typo:
            typos.append(line)
        else:
            yield line
    yield from typos


def _command_line(
    workspace: Workspace, scope: Scope, group: Group, fix: KnownFix | None, note: str
) -> str:
    fault = next(iter(sessions_by(workspace, group, scope, "detail")), "")
    wrong, right = _sides(fix) if fix else ("", "")
    wrong = wrong or _usual_command(workspace, scope, group, advised=bool(note))
    # An exit code alone does not show that a command fails in the same way each time.
    if not wrong or (fault.startswith("exit ") and not (right or note or group.sessions > 2)):
        return ""
    line = f"{code_span(wrong)} ({fault})" if fault else code_span(wrong)
    return line + _remedy(group, fix, right, note)


def _remedy(group: Group, fix: KnownFix | None, right: str, note: str) -> str:
    advice = f": {note}" if note else ""
    if fix and right:
        warning = " (destructive)" if is_destructive(fix.example.correction) else ""
        warning += f" ({fix.harm}; the user has accepted that)" if fix.harm else ""
        return f" → {code_span(right)}{warning}{advice}"
    failed = f" failed in {counted(group.sessions, 'session')}"
    return advice or (failed if fix else f"{failed}; no fix yet")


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


def _sides(fix: KnownFix) -> tuple[str, str]:
    """The rule, where it is short and general; else the two commands, without their details."""
    wrong, right = fix.sides
    is_general = (wrong, right) != (fix.example.command, fix.example.correction)
    # Arguments that only carry over need no names, which are guesses anyway.
    carried = re.search(r"<\w+>(?: <\w+>)+$", wrong)
    if is_general and carried and "…" not in wrong and "<" not in right.replace(carried[0], ""):
        wrong, right = wrong.replace(carried[0], "…"), right.replace(carried[0], "…")
    if _is_brief(wrong) and _is_brief(right):
        return wrong, right
    steps = [step for step in steps_of(fix.example.correction) if not step.filters]
    right = " && ".join(map(shape_of, steps))
    # A shape has no room for `sudo`, a variable or a pipe, any of which may be the fix.
    is_plain = all(step.words and not step.prefix and not step.piped_into for step in steps)
    usable = is_plain and _is_brief(fix.shape) and _is_brief(right) and right != fix.shape
    return (fix.shape, right) if usable else ("", "")


def _is_brief(command: str) -> bool:
    return 0 < len(command) <= _LONGEST_COMMAND and "⏎" not in command and "\n" not in command


def _usual_command(workspace: Workspace, scope: Scope, group: Group, *, advised: bool) -> str:
    """What its failures had in common, or "" if that says too little."""
    shapes = sessions_by(workspace, group, scope, "shape")
    usual = next(iter(shapes), "")
    if shapes.get(usual, 0) < 2 and len(shapes) > 1:
        columns = zip(*map(str.split, shapes), strict=False)
        shared = [words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns)]
        if len(shared) > 1:
            usual = " ".join([*shared, "…"])
        elif not advised:
            return ""
    return shorten(usual, _LONGEST_COMMAND)


def _diagnostic_lines(
    workspace: Workspace, scope: Scope, checks: list[Group], advice: dict[str, Advice]
) -> Iterator[str]:
    """Those with advice have a line each. The others share the line of the check that ran."""
    lint: dict[str, list[str]] = {}
    compiler: dict[str, list[str]] = {}
    for group in checks[:_GROUPS_WEIGHED]:
        note = advice.get(group.id, Advice()).accepted
        if not (group.count > 1 if note else group.sessions > 1 and group.kind == DIAGNOSTIC):
            continue
        checker = next(iter(sessions_by(workspace, group, scope, "shape")), "")
        if note:
            yield f"{_named(workspace, scope, group, checker)}: {note}"
        elif group.label in COMPILER_ERRORS and group.language not in ("Python", "JS/TS"):
            compiler.setdefault(group.language, []).append(_named(workspace, scope, group, checker))
        else:
            lint.setdefault(checker, []).append(_named(workspace, scope, group, checker))
    for checker, names in lint.items():
        for start in range(0, min(len(names), _MOST_NAMES), _NAMES_A_LINE):
            opening = "Less often" if start else f"From {code_span(checker)}"
            yield f"{opening}: {', '.join(names[start : start + _NAMES_A_LINE])}"
    for language, names in compiler.items():
        yield f"From the {language} compiler: {', '.join(names[:_COMPILER_NAMES])}".replace(
            "  ", " "
        )


def _named(workspace: Workspace, scope: Scope, group: Group, checker: str) -> str:
    if group.kind == CHECK:  # Its label may be an error's words.
        return f"{code_span(checker) if checker else 'Merge conflicts'} ({group.sessions})"
    found = " ".join(sessions_by(workspace, group, scope, "detail")).split()
    sub_rules = ", ".join(map(code_span, islice(dict.fromkeys(found), _SUB_RULES)))
    return f"{code_span(group.label)} ({group.sessions}{f': {sub_rules}' if sub_rules else ''})"
