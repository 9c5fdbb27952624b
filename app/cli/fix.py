"""`fix`: the last failure's fix, the other candidates, and stopping a wrong hint."""

import sys
from argparse import Namespace

from ...core import paths, worker
from ...core.capture import following, last_hint, shell_session
from ...core.capture.last_hint import FixChoices
from ...core.cmdline.disguise import is_disguised, revealed
from ...core.errors import NotFoundError, UsageError
from ...core.hint_record import ASKED
from ...core.learnings.workspace import Workspace
from ...core.shells.answers import text_for_key
from ...core.suggest.candidate import Suggestion
from ...core.text import one_line, shorten
from .commands import command, flag
from .opening import read_learnings
from .report import Report

_MOST_LISTED = 9
_LONGEST_LISTED = 400


@command(
    "fix",
    flag("--pick", help="choose among all the candidates"),
    flag("--next", help="a candidate that has not been offered yet, as a second key press asks"),
    flag("--wrong", help="never offer the last hint for that cause again"),
    flag("--undo", help="with --wrong: take the latest one back"),
)
def fix(_: Namespace) -> Report:  # the parameter keeps its released name
    """It is the only line on standard output, and is never run. Outside a hooked shell, the
    failure is your latest anywhere. The exit code is 4 if no fix is known.
    """
    asked = {it for it in ("pick", "next", "wrong", "undo") if getattr(_, it, False)}
    if asked == {"undo"}:
        raise UsageError("--undo goes with --wrong")
    if len(asked) > 1 and asked != {"wrong", "undo"}:
        raise UsageError("give only one of --pick, --next and --wrong")
    workspace = Workspace()
    if "wrong" in asked:
        return _undo(workspace) if "undo" in asked else _wrong(workspace)
    known = _choices(workspace)
    if "next" in asked:
        chosen = _next(known)
    elif "pick" not in asked:
        chosen = known.fixes[0]
    elif not (chosen := _picked(known)):
        return Report({"command": known.failed.command, "suggestion": None}, exit_code=130)
    _note(workspace, known, chosen)
    if "pick" in asked and sys.stdout.isatty():
        shell_session.leave_for_key(shell_session.current(), chosen)
    return _report(known, chosen, is_cut="pick" in asked and len(chosen.hint) > _LONGEST_LISTED)


def _choices(workspace: Workspace) -> FixChoices:
    session = shell_session.current()
    known = read_learnings(workspace, lambda: last_hint.choices(workspace, session))
    if not known.fixes:
        raise NotFoundError(f"no fix is known for `{_short(known.failed.command)}`")
    return known


def _next(known: FixChoices) -> Suggestion:
    shell = shell_session.current().partition("-")[0]
    typable = [it for it in known.fixes if text_for_key(it, known.failed.command, shell)]
    if not (chosen := known._replace(fixes=typable).next_for_key()):
        raise NotFoundError(f"no other fix is known for `{_short(known.failed.command)}`")
    return chosen


def _picked(known: FixChoices) -> Suggestion | None:
    from .picker import pick

    place = pick([shorten(revealed(it.hint), _LONGEST_LISTED) for it in known.fixes[:_MOST_LISTED]])
    return None if place is None else known.fixes[place]


def _note(workspace: Workspace, known: FixChoices, chosen: Suggestion) -> None:
    following.note_shown(workspace, known.failed, chosen, ASKED)
    worker.catch_up(workspace)


def _report(known: FixChoices, chosen: Suggestion, *, is_cut: bool) -> Report:
    data = {
        "command": known.failed.command,
        "suggestion": chosen.text,
        "why": chosen.why,
        "destructive": chosen.destructive,
        "candidates": [it.text for it in known.fixes],
    }
    why = chosen.explained
    if not chosen.is_command:  # `eval "$(learn-tui fix)"` must not meet a sentence
        return Report(data, asides=[chosen.text, why])
    if is_cut or is_disguised(chosen.text, known.failed.command):  # nor what nobody could see
        hidden = "It is too long, or holds padding or invisible characters, so it is only shown."
        return Report(data, asides=[revealed(chosen.text), why, hidden])
    return Report(data, [chosen.text], asides=[why])


def _wrong(workspace: Workspace) -> Report:
    session = shell_session.current()
    if not read_learnings(workspace, lambda: last_hint.last_hint(session)):
        known = _choices(workspace)  # none was shown, so it is the one that would be
        _note(workspace, known, known.fixes[0])
    if not (hint := last_hint.last_hint(session)):
        raise NotFoundError("no hint has been recorded")
    files = last_hint.mark_wrong(workspace, hint)
    problems = worker.after_change(workspace).problems
    shell_session.leave_for_key(session, None)
    lines = [
        f"`{_short(hint.fix)}` will not be offered again when `{_short(hint.command)}`, "
        "or another command, fails for that cause.",
        "`learn-tui fix --wrong --undo` takes that back, and so does deleting:",
        *(f"  {paths.with_tilde(path)}" for path in files),
    ]
    data = {"command": hint.command, "suggestion": hint.fix, "files": files}
    return Report(data, lines, problems)


def _undo(workspace: Workspace) -> Report:
    left = read_learnings(workspace, lambda: last_hint.unmark_latest(workspace))
    line = "The hint that was last marked as wrong may be offered again."
    more = [f"{left} more can be taken back the same way."] if left else []
    return Report({"still_marked": left}, [line, *more], worker.after_change(workspace).problems)


def _short(text: str) -> str:
    return shorten(one_line(text), 80)
