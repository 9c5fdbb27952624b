"""`capture`, `suggest` and `correction`."""

import os
import sys
from argparse import ArgumentTypeError, Namespace

from ....core import paths
from ....core.capture import capture as capturing
from ....core.cmdline.run import Run
from ....core.cmdline.scrub import read_output, scrubbed
from ....core.learnings.learning import CATEGORIES, TOOL_PREFERENCE, Learning
from ....core.learnings.workspace import Workspace
from ....core.redaction.redact import REDACTED
from ....core.suggest.candidate import LAST_TIME, FixCandidate, Suggestion
from ....core.suggest.suggest import candidates, chosen
from ....core.suggest.suggest import suggest as suggest_for
from ....core.text import one_line, valid_unicode
from ....core.worker import after_change
from ..commands import arg, command, flag
from ..entered import entered_lines
from ..opening import read_learnings
from ..report import Line, Report
from .learning_lines import correction_spans


def _exit_code(text: str) -> int:
    if not text.removeprefix("-").isdecimal() or len(text) > 10:
        raise ArgumentTypeError(f"{text!r} is not an exit code")
    return int(text)


_COMMAND = arg("command", metavar="COMMAND", help="the whole command line, in quotes")
_ERROR = arg("--error", default="", metavar="TEXT", help="what it printed; - reads standard input")
_EXIT_CODE = arg("--exit-code", type=_exit_code, default=1, metavar="N", help="1 if not given")
_GLOBAL = flag("--global", dest="private", help="write to your own store, even in a project")
_NO_CANDIDATES = (
    "There were no candidates: no rule for this program, no single replacement in the error, "
    "no earlier fix of this command, and no synonym."
)


def _run(arguments: Namespace) -> Run:
    output = read_output(sys.stdin.buffer) if arguments.error == "-" else arguments.error
    return Run(arguments.command, arguments.exit_code, output)


@command("capture", _COMMAND, _ERROR, _EXIT_CODE, _GLOBAL)
def capture(arguments: Namespace) -> Report:
    """Secrets are redacted first. Inside a project it goes to the project's store."""
    workspace, run = Workspace(), _run(arguments)
    store = workspace.global_store if arguments.private else None
    learning = capturing.capture(workspace, run, store)
    if not learning:
        reason = capturing.reason_not_to_capture(workspace, run)
        return Report(None, [f"Not captured: {reason}."], workspace.problems)
    where = f" in the {learning.source.lower()} store"
    lines: list[Line] = [["Captured ", (learning.short_id, "cyan"), where]]
    if learning.correction:
        lines.append(correction_spans(learning))
    if arguments.debug:
        lines += _explanation(workspace, learning)
    entered = after_change(workspace, learning)
    lines += entered_lines(entered)
    return Report(learning.as_json(), lines, [*workspace.problems, *entered.problems])


def _explanation(workspace: Workspace, learning: Learning) -> list[Line]:
    run = Run(learning.command, learning.exit_code or 1, learning.error_output)
    suggestion = suggest_for(workspace, run)
    facts = {
        "file": paths.with_tilde(learning.path),
        "project": learning.project,
        "secrets redacted": (learning.command + learning.error_output).count(REDACTED),
        "output kept": f"{len(learning.error_output):,} characters",
        "suggestion": suggestion.why if suggestion else "no rule and no synonym matches",
    }
    return [(f"{name}: {value}", "dim") for name, value in facts.items()]


@command(
    "suggest",
    _COMMAND,
    _ERROR,
    arg("--exit-code", type=_exit_code, default=0, metavar="N", help="if it is known"),
    flag("--here", help="also look at this folder and environment, as the hooks do"),
)
def suggest(arguments: Namespace) -> Report:
    """The suggestion is the only line on standard output, and is never run.

    --debug lists every candidate on standard error, and says why each was dropped.
    """
    workspace = Workspace()
    run = scrubbed(_run(arguments), workspace.redactor, workspace.settings.learnings)
    run = run._replace(command=valid_unicode(arguments.command))  # a fix needs its real values
    environment = os.environ if arguments.here else None
    if not arguments.debug:
        found = read_learnings(workspace, lambda: suggest_for(workspace, run, (), environment))
        return _suggested(workspace, found)
    weighed = read_learnings(workspace, lambda: candidates(workspace, run, (), environment))
    report = _suggested(workspace, chosen(weighed))
    data = report.data | {"candidates": [_candidate_json(each) for each in weighed]}
    lines = [line for each in weighed for line in _candidate_lines(each)] or [_NO_CANDIDATES]
    return report._replace(data=data, asides=[*report.asides, "", *lines])


def _suggested(workspace: Workspace, suggestion: Suggestion | None) -> Report:
    if not suggestion:
        data = {"suggestion": None, "why": "no rule and no synonym matches"}
        return Report(data, warnings=workspace.problems, asides=["No suggestion."])
    text = suggestion.hint if suggestion.source == LAST_TIME else suggestion.text
    why = suggestion.explained
    data = {"suggestion": text, "why": why, "source": suggestion.source}
    data |= {"destructive": suggestion.destructive}
    return Report(data, [text], workspace.problems, asides=[why])


def _candidate_json(candidate: FixCandidate) -> dict[str, str | None]:
    offer = candidate.suggestion
    return {
        "text": offer.text,
        "source": offer.source,
        "why": offer.why,
        "rule_id": offer.rule_id or None,
        "learning_id": offer.learning_id or None,
        "dropped": candidate.dropped or None,
    }


def _candidate_lines(candidate: FixCandidate) -> list[str]:
    offer, dropped = candidate.suggestion, candidate.dropped
    lines = [f"{'dropped' if dropped else 'chosen '}  {one_line(offer.text)}"]
    lines.append(f"         from: {one_line(offer.why)}")
    return [*lines, f"         because: {dropped}"] if dropped else lines


@command(
    "correction",
    arg("--original", required=True, metavar="A", help="what was said or done"),
    arg("--corrected", required=True, metavar="B", help="what it should be"),
    arg(
        "--correction-type",
        default=TOOL_PREFERENCE,
        metavar="T",
        help=f"{', '.join(CATEGORIES)} or other:NAME; the first if not given",
    ),
    arg("--context", default="", metavar="TEXT", help="when or why it holds"),
    arg("--session-id", default="", metavar="ID", help="the session that it came up in"),
    _GLOBAL,
)
def correction(arguments: Namespace) -> Report:
    """A tool preference acts as a thesaurus entry, and wins over the curated ones."""
    workspace = Workspace()
    learning = capturing.record_preference(
        workspace,
        arguments.original,
        arguments.corrected,
        arguments.correction_type,
        arguments.context,
        session=arguments.session_id,
        store=workspace.global_store if arguments.private else None,
    )
    change = f" {learning.category}: {one_line(learning.command)} → {one_line(learning.correction)}"
    line: Line = ["Stored ", (learning.short_id, "cyan"), change]
    problems = after_change(workspace, learning).problems
    return Report(learning.as_json(), [line], [*workspace.problems, *problems])
