"""Failures that ended with exit code 0, behind `| tail`, `; echo` or `|| true`.

Come by way of `capture/ending.py`, which spares most successes the loading of this.
"""

import re
from functools import cache

from ...data import outcomes
from ...data.remedies import SERVICE_CLIENTS
from ..cmdline.programs import with_role
from ..cmdline.roles import Step, steps_of
from ..cmdline.run import Run
from ..cmdline.word_forms import extension, pattern_kind
from ..text import head_and_tail, terminal_text
from .error_text import ErrorLine, ErrorText
from .faults import says
from .phrases import compiled, possible

_LONGEST_COMMAND = 8000
_OUTPUT_ENDS = 8000
_PIPES = ("|", "|&")
_REQUEST_FAILED = r'(?:[a-z ]+: )?(?:Get|Post|Put|Patch|Delete) "http|error connecting to '
_LAST_LINES = 4
_OBJECTION_LINES = 6
_LINES_OF_TROUBLE = 10


def revealed(run: Run) -> Run:
    """As an inferred failure, if its output plainly reports one that its line could hide."""
    steps = steps_of(run.command) if len(run.command) <= _LONGEST_COMMAND else []
    text = terminal_text(head_and_tail(run.output, _OUTPUT_ENDS)).strip("\n")
    hidden = [step for at, step in enumerate(steps) if _is_hidden(steps, at)]
    found = _verdict(steps, hidden, text) or _objection(steps, hidden, text)
    found = found or _in_place_of_an_answer(steps, hidden, text)
    found = found or _gits_last_word(steps, hidden, text) or _formatters_diff(hidden, text)
    found = found or _cut_off(steps, hidden, text)
    return run._replace(exit_code=found[0], output=found[1], inferred=True) if found else run


def ends_in_error(run: Run, errors: list[ErrorLine]) -> bool:
    """Whether a step whose exit code is hidden has closed with one of these lines."""
    steps = steps_of(run.command) if len(run.command) <= _LONGEST_COMMAND else []
    hidden = [it for at, it in enumerate(steps) if _is_hidden(steps, at)]
    if any(map(_shows_other_text, steps)) or not any(map(_works, hidden)):
        # A service that is asked to show something may refuse, as its first words.
        opening = ErrorText(run.output.lstrip().partition("\n")[0])
        return _asks_a_service(steps, hidden) and any(any(opening.alike(it)) for it in errors)
    ending = "\n".join(run.output.strip().split("\n")[-_LINES_OF_TROUBLE:])
    error = ErrorText(ending)
    return not _reports("PASSED", ending) and any(any(error.alike(it)) for it in errors)


def _asks_a_service(steps: list[Step], hidden: list[Step]) -> bool:
    """And no other step shows text, nor is a log asked for."""
    others = [
        it for it in steps if it.program not in SERVICE_CLIENTS.split() or it.program == "ssh"
    ]
    has_log = any(word.lstrip("-") in ("log", "logs") for it in steps for word in it.words)
    is_hidden = any(it not in others for it in hidden)
    return is_hidden and not has_log and not any(map(_shows_other_text, others))


def _cut_off(steps: list[Step], hidden: list[Step], text: str) -> tuple[int, str] | None:
    """A network's fault is the last word of a step, or stands among a service's answers."""
    lines = text.split("\n")
    if _asks_a_service(steps, hidden):
        said = [it for it in lines[:40] if re.match(_REQUEST_FAILED, it)]
    elif any(map(_works, hidden)) and not any(it.checks or _shows_other_text(it) for it in steps):
        said = [it for it in lines[-1:] if not re.search(r"(?i)warn|retrying", it)]
        # A commit repeats its message, which may be about anything.
        said = [] if any("commit" in it.words[:3] for it in steps) else said
    else:
        return None
    return (1, text) if any(says(it, "transient") for it in said) else None


def _works(step: Step) -> bool:
    return not (step.looks or step.stages or step.filters)


def failed_task(output: str) -> str:
    """The task that a runner or a git hook says has failed, such as `lint`."""
    found = _reports("RUNNER_FAILED", output[-_OUTPUT_ENDS:])
    return next(filter(None, (it.groupdict().get("task") for it in found)), "")


def gives_a_verdict(output: str) -> bool:
    return bool(_reports("CHECK_FAILED", output))


def task_of(command: str, output: str) -> str:
    """What a check is called, whoever runs it: `lint` for `make lint`, and in a commit's hook."""
    checks = [step for step in steps_of(command[:_LONGEST_COMMAND]) if step.checks]
    if (task := failed_task(output)) or not checks:
        return task or ("commit" if "git commit" in command else "")
    # A list of files, or a diff, is what a formatter prints that may not write.
    if comparing := list(filter(_only_compares, checks)):
        is_list = all(map(extension, output.split()[:_LINES_OF_TROUBLE]))
        checks = comparing if is_list or _formatters_diff(checks, output) else checks
    names = [word for word in checks[-1].operands[:3] if re.fullmatch(r"[a-z][\w:-]*", word)]
    return (names or [checks[-1].program])[-1]


def _reports(table: str, text: str) -> list[re.Match[str]]:
    text = text.lower().replace("\u2009", " ")
    found: list[re.Match[str]] = []
    for pattern in _patterns(table):
        if said := [it for it in possible(pattern, text) if _at_line_start(it).search(text)]:
            found += _at_line_start("|".join(said)).finditer(text)
    return sorted(found, key=lambda match: match.start())


def _at_line_start(phrase: str) -> re.Pattern[str]:
    return compiled(f"^ *(?:{phrase})")


@cache
def _patterns(table: str) -> list[str]:
    phrases = list(getattr(outcomes, table))
    # Phrases with named groups cannot share one expression.
    named = [it for it in phrases if "(?P<" in it]
    plain = "|".join(it for it in phrases if it not in named)
    return [*named, plain]


def _is_hidden(steps: list[Step], at: int) -> bool:
    """A step with a fallback of its own, as in `a || b`, was expected to fail."""
    for step, following in zip(steps[at:], steps[at + 1 :], strict=False):
        if step.joiner == "||":
            return following.program in ("true", ":", *with_role("print"))
        if step.joiner in (";", "\n"):
            return True
    return steps[at].joiner in _PIPES


def _shows_other_text(step: Step) -> bool:
    if step.filters or step.stages or step.program in with_role("print", "filler"):
        return False
    if step.program in outcomes.RELAYS.split() or "logs" in step.operands[:3]:
        return True
    looks_second = not with_role("look-verb").isdisjoint(step.operands[1:2])
    return (step.looks or looks_second) and step.program not in ("true", ":", "pwd", "ls")


def _verdict(steps: list[Step], hidden: list[Step], text: str) -> tuple[int, str] | None:
    """What a check, a runner or a program that gave up has said of itself."""
    # `make > log; tail log` shows the step's own output.
    if any(map(_shows_other_text, steps)) and not any(it.writes and it.checks for it in hidden):
        return None
    working = list(filter(_works, hidden))
    if not working:
        return _behind_a_wrapper(steps, text)
    by_runner = _reports("RUNNER_FAILED", text)
    passed = _reports("PASSED", text)
    found = by_runner + _reports("CHECK_FAILED", text)
    # A `grep` on a test's output lifts its noise to the top, where a refusal would stand.
    is_sifted = any(it.filters and it.question for it in steps) and any(it.checks for it in working)
    if not (found or passed or is_sifted):
        found = [it for it in _reports("GAVE_UP", text) if _is_last_word(it, working)]
    if not found:
        return None
    first = min(it.start() for it in found)
    # What an earlier step printed as it passed is no part of the error.
    before = [it.end() for it in passed if it.end() <= first and len(working) > 1]
    error = text[before[-1] :].partition("\n")[2] if before else text
    return _code(by_runner), error.strip("\n")


def _is_last_word(said: re.Match[str], working: list[Step]) -> bool:
    """Trouble in the middle of a long output was survived."""
    above, below = said.string[: said.start()], said.string[said.end() :]
    if said[0].startswith(" "):
        return False
    if any(it.checks for it in working):  # only a check that could not start
        opening = "\n".join(said.string[said.start() :].split("\n")[:2])
        return above.count("\n") < _OBJECTION_LINES and (
            says(opening, "usage", "missing", "setup", "passing")
            or opening.startswith("error: failed to")
        )
    is_whole = said[0].startswith("traceback") or not above.strip()
    return below.count("\n") < (60 if is_whole else 2 * _OBJECTION_LINES)


def _behind_a_wrapper(steps: list[Step], text: str) -> tuple[int, str] | None:
    """A program that runs another, as in `wrap make lint`, may drop its exit code too."""
    wraps = any(len(step.operands) > 1 and not step.looks for step in steps)
    ending = "\n".join(text.split("\n")[-_LAST_LINES:])
    # make goes on after an error that it was told to ignore, and says so.
    found = _reports("RUNNER_FAILED", ending) if wraps and "(ignored)" not in ending else []
    return (_code(found), text) if found else None


def _code(reports: list[re.Match[str]]) -> int:
    code = next(filter(None, (it.groupdict().get("code") for it in reports)), "1")
    return int(code) if len(code) < 3 else 1


def _objection(steps: list[Step], hidden: list[Step], text: str) -> tuple[int, str] | None:
    """The shell or a step itself refused the command, by name."""
    programs = {step.program for step in hidden}
    programs.update(step.prefix[0] for step in hidden if step.prefix)
    programs.update(word for step in hidden if step.has_subcommands for word in step.operands[:2])
    lines = [line for line in text.split("\n") if line.strip()]
    shown = lines[:40]
    for at, (line, plain) in enumerate(zip(shown, ErrorText("\n".join(shown)).lines, strict=False)):
        speaker, _, rest = plain.partition(": ")
        speaker = speaker.rpartition("/")[2]
        if speaker == "sh":
            if code := _shells_code(rest, hidden, programs):
                return code, line
        elif speaker in programs and says(rest, "usage"):
            return 1, "\n".join(lines[at : at + _OBJECTION_LINES])
        elif not at and hidden and speaker == "error" and _names_an_option(rest, hidden):
            return 1, "\n".join(lines[:_OBJECTION_LINES])
    return None


def _shells_code(message: str, hidden: list[Step], programs: set[str]) -> int:
    """The exit code that goes with the shell's complaint about one of these steps, or 0."""
    subject = message.partition(": ")[0]
    if says(message, "no-program"):
        is_probe = any(it.asks_for_help and it.program == subject for it in hidden)
        return 127 if subject in programs and not is_probe else 0
    if says(message, "no-file") and "/" in subject:
        return 127 if any(step.words[:1] == (subject,) for step in hidden) else 0
    is_glob = message.endswith("no matches found")
    # A look may well expect no files, but not a pattern that it was to be handed.
    is_handed = subject.startswith("-") or pattern_kind(subject) == "literal"
    return int(
        is_glob and any(subject in it.words and (is_handed or not it.looks) for it in hidden)
    )


def _in_place_of_an_answer(
    steps: list[Step], hidden: list[Step], text: str
) -> tuple[int, str] | None:
    """`gh pr view | jq` printed a few lines of trouble, and nothing else."""
    acting = [
        it for it in steps if not (it.filters or it.stages or it.program in with_role("filler"))
    ]
    if len(acting) != 1 or acting[0] not in hidden or text.count("\n") >= _LINES_OF_TROUBLE:
        return None
    step, first = acting[0], text.partition("\n")[0]
    if not step.has_subcommands or step.program in outcomes.RELAYS.split():
        return None
    # Any program's own refusal opens so, and a line of a log does not.
    refuses = re.match(r"(?i)(?:[\w.-]+: |.*\. )?(?:cannot|can't|could(?:n't| not)|unable) ", first)
    is_lacking = says(first, "setup") or (refuses and says(first, "missing", "passing"))
    if is_lacking and step.program != "git" and not _reports("PASSED", text):
        return 1, text
    shows_log = step.program != "git" and any("log" in word for word in step.words)
    if (
        (step.checks and step.program not in SERVICE_CLIENTS.split())
        or shows_log
        or any(it.question for it in steps)
    ):
        return None
    return (1, text) if _reports("GAVE_UP", first) or says(first, "transient") else None


def _gits_last_word(steps: list[Step], hidden: list[Step], text: str) -> tuple[int, str] | None:
    """What git shows of files and messages is indented or marked, unlike its own `fatal:`."""
    others = [it for it in steps if it.program != "git" or it.verb in ("show", "cat-file")]
    if any(map(_shows_other_text, others)) or any(it.checks for it in steps):
        return None
    is_hidden = any(it.program == "git" and it.joiner != "||" for it in hidden)
    said = is_hidden and re.search(r"(?m)^fatal: .*", text)
    return (128, said[0]) if said else None


def _only_compares(step: Step) -> bool:
    return step.checks and not with_role("check-option").isdisjoint(step.words)


def _formatters_diff(steps: list[Step], text: str) -> tuple[int, str] | None:
    """`fmt --check | tail` may leave nothing of its verdict but the end of a diff."""
    is_diff = any(map(_only_compares, steps)) and re.search(r"(?m)^-.*\n\+", text)
    return (1, text) if is_diff else None


def _names_an_option(message: str, hidden: list[Step]) -> bool:
    option = re.search(r"['`‘](-[\w-]+)", message)
    typed = option and any(word.startswith(option[1]) for it in hidden for word in it.words)
    return bool(typed) and says(message, "usage")
