"""Why a command failed, in a form that is equal for two failures with the same cause."""

import re
from hashlib import sha256
from typing import NamedTuple

from ...data.translations import ERROR_LABELS
from ..cmdline.programs import with_role
from ..cmdline.roles import Step, steps_of
from ..cmdline.word_forms import family, is_flag
from ..text import head_and_tail, one_line, shorten
from .complaint import Complaint
from .diagnostics import Diagnostic, diagnostics_in
from .error_signature import LINKS, summary, telling_lines
from .error_text import PUNCTUATION, ErrorText
from .faults import fault_in, says
from .hidden import failed_task

MISTAKE = "mistake"
"""The command itself was wrong."""
DIAGNOSTIC = "diagnostic"
"""A check named a lint rule or an error code."""
TEST = "test"
CHECK = "check"
"""The command did its job and found fault, under no name."""
CIRCUMSTANCE = "circumstance"
"""Nothing was wrong with the command or the code: the network failed, or a lock was held."""

_COMMAND_READ = 4000
_OUTPUT_END = 2**16
_LABEL_LENGTH = 160
_CLOSING_LINES = 40
_ERROR = r"(?i)^(?:E +|sh: |\S+ )?(?:\S*(?:error|exception)\b|cannot find)|: command not found"
_CODES_EXCEPTION = (
    r"assert(?!ions\b)|\d problems?|panic"
    r"|\b(?:value|type|name|attribute|index|key|syntax|reference)error"
)
_IN_THE_CODE = (
    rf"\.\w+(?::\d+|\(\d+,)|\n *\d+:\d+ |\b[1-9]\d* (?:errors?|problems?)|{_CODES_EXCEPTION}"
)
_QUOTINGS = ("''", '""', "``", "`'", "‘’", "/'")
_LABELS = ("sh", "fatal", "error", "err", *ERROR_LABELS)
_NOT_FOUND, _BAD_OPTION, _NO_PATH = "command not found", "no such option", "no such path"


class Cause(NamedTuple):
    id: str
    kind: str
    label: str
    """For a person. A mistake's holds words of its error."""
    language: str = ""
    message: str = ""
    """What this failure said."""
    detail: str = ""
    """Our own words for a mistake's error; a diagnostic's sub-rules, with spaces between."""
    shape: str = ""
    """The command at fault, without what varies from run to run."""


def causes_of(command: str, output: str, exit_code: int | None) -> list[Cause]:
    """One cause, or one for each diagnostic. The error's words count for more than the exit
    code, which Terraphim's files do not record reliably."""
    steps = steps_of(command[:_COMMAND_READ]) or steps_of(":")
    exit_code = 1 if exit_code is None else exit_code
    output = head_and_tail(output, _OUTPUT_END)
    found = diagnostics_in(output)
    complaint = Complaint(output, exit_code, steps)
    if found and (not found[0].is_warning or _only_warned(complaint, steps)):
        return _diagnosed(found, _checker(steps))
    if not any(map(str.isalnum, complaint.text)):
        return [_unexplained(steps, exit_code, is_check=complaint.is_check)]
    if says(complaint.text, "conflict"):
        return [_cause(CHECK, "merge conflict", "merge conflict")]
    error = ErrorText(output)
    if complaint.is_transient and (said := [it for it in error.lines if says(it, "transient")]):
        fault = fault_in(said[0])
        shape = _head(_acting(steps)[-1])
        return [_cause(CIRCUMSTANCE, fault, fault, message=said[0], detail=fault, shape=shape)]
    line = _telling_line(error)
    if complaint.is_check and not line.endswith(_NOT_FOUND):
        if cause := _of_setup(error, steps) or _of_hook(output, steps):
            return [cause]
        if any(step.checks for step in steps) or not line:
            head = _head(_checker(steps))
            return [_cause(CHECK, head, head, message=line, shape=head)]
        return [_explained(steps, line, complaint, CHECK)]
    return [_explained(steps, line, complaint, MISTAKE)]


def _cause(kind: str, key: str, label: str, *, message: str = "", **facts: str) -> Cause:
    digest = sha256(f"{kind} {key}".encode(errors="replace")).hexdigest()
    label, message = (shorten(one_line(text[:400]), _LABEL_LENGTH) for text in (label, message))
    return Cause(digest[:12], kind, label, message=message, **facts)


def setup_line(error: ErrorText) -> str:
    """The last error of a check that tells of something missing or not running."""
    lines = (line.strip() for line in reversed(error.lines[-_CLOSING_LINES:]))
    faults = ("usage", "no-program", "no-file", "not-installed", "passing")
    return next((it for it in lines if _tells_of(it, faults)), "")


def _tells_of(line: str, faults: tuple[str, ...]) -> bool:
    is_error = re.search(_ERROR, line)
    if is_error and (says(line, *faults) or re.search(r"(?i)does(?:n't| not) exist at", line)):
        return True
    # A line of source code or of a test's list starts with a number or a mark.
    return line[:1].isalpha() and says(line, "setup")


def could_not_start(command: str, output: str) -> bool:
    """Whether a check met a wrong argument or a lack in the set-up, and no fault in the code."""
    output = head_and_tail(output, _OUTPUT_END)
    complaint = Complaint(output, 1, steps_of(command[:_COMMAND_READ]) or steps_of(":"))
    if re.search(r"assert|panicked|\berror\[e\d", complaint.text):
        return False
    is_lacking = setup_line(ErrorText(output))
    return complaint.is_transient or bool(is_lacking) or not complaint.is_check


def is_finding(complaint: Complaint) -> bool:
    """Whether a check found fault with the code, and not with the set-up."""
    text = complaint.text
    if not complaint.is_check or ("error[e0" not in text and setup_line(ErrorText(text))):
        return False
    # Where it names no place in the code and gives no verdict, anything may have stopped it.
    return not text or says(text, "verdict") or bool(re.search(_IN_THE_CODE, text))


def blames_the_code(line: str) -> bool:
    """Whether an edit, which we may not have seen, is the likeliest cure of this error."""
    return bool(re.search(_CODES_EXCEPTION, line.lower()))


def _of_setup(error: ErrorText, steps: list[Step]) -> Cause | None:
    """One cause, whichever check or hook meets it."""
    if not (line := setup_line(error)):
        return None
    key, words = summary(_without_speaker(line, ""), set())
    shape = _head(_checker(steps))
    return _cause(CHECK, key, words, message=line, detail=fault_in(line), shape=shape)


def _of_hook(output: str, steps: list[Step]) -> Cause | None:
    """A commit's hook runs many checks. What its passing tests log is no cause."""
    verbs = [step.operands[:2] for step in steps if "git" in step.words[:2]]
    verb = next((it for it in ("commit", "push") if any(it in each for each in verbs)), "")
    if not verb or any(step.checks for step in steps):
        return None
    head, task = f"git {verb}", failed_task(output)
    label = f"{head}: {task}" if task else head
    return _cause(CHECK, label, label, shape=head) if task or "husky - " in output else None


def _only_warned(complaint: Complaint, steps: list[Step]) -> bool:
    """Whether warnings failed a check by themselves, as under `--max-warnings 0`."""
    other_trouble = re.search(r"^(?:\S+ )?(?:error|fatal)\b(?!.* warning)", complaint.text, re.M)
    checks = any(step.checks for step in steps)
    return checks and complaint.is_check and not other_trouble


def _diagnosed(found: list[Diagnostic], checker: Step) -> list[Cause]:
    causes: dict[str, Cause] = {}
    for it in found:
        kind = TEST if it.is_test else DIAGNOSTIC if it.name else CHECK
        key, label = (it.name, it.name) if it.name else summary(it.message, set())
        cause = _cause(
            kind,
            f"{it.language} {key}",
            label or it.message,
            language=it.language,
            message=it.message,
            shape=_head(checker),
        )
        first = causes.get(cause.id, cause)
        causes[cause.id] = first._replace(detail=f"{first.detail} {it.sub_rule}".strip())
    return list(causes.values())


def _acting(steps: list[Step]) -> list[Step]:
    acting = [step for step in steps if not step.stages and not step.filters]
    return [step for step in acting if step.program not in with_role("filler")] or acting or steps


def _checker(steps: list[Step]) -> Step:
    return ([step for step in steps if step.checks] or _acting(steps))[-1]


def _head(step: Step, unless: set[str] | None = None) -> str:
    """The program and its subcommands: `git push`, `npm run lint`, `python -m build`."""
    words = [step.program or "shell"]
    if family(step.program) in with_role("interpreter"):
        if step.words[1:2] == ("-m",):
            words += step.words[1:3]
    elif step.has_subcommands and step.verb:
        words.append(step.verb)
        if step.verb in with_role("run-verb") or step.program in with_role("two-verbs"):
            words += [word for word in step.operands[1:2] if re.fullmatch(r"[a-z][\w:-]*", word)]
    kept = next((n for n, word in enumerate(words) if n and word in (unless or ())), len(words))
    return " ".join(words[:kept])[:_LABEL_LENGTH]


def _options(step: Step) -> list[str]:
    names = (word.partition("=")[0] for word in step.words[1:] if is_flag(word))
    return sorted({name for name in names if re.fullmatch(r"--?[A-Za-z][\w-]{0,40}", name)})


def shape_of(step: Step) -> str:
    """A command without its numbers, hashes and quoted sentences."""
    words = []
    for word in step.words[:12]:
        is_prose = len(word) > 70 or any(map(str.isspace, word))
        words.append("…" if is_prose else re.sub(r"\b(?:\d{2,}|[0-9a-f]{7,40})\b", "<n>", word))
    return " ".join([*words, "…"] if len(step.words) > 12 else words)


def _unexplained(steps: list[Step], exit_code: int, *, is_check: bool) -> Cause:
    """With no error text, the command and the exit code are all that there is to go by."""
    acting = _acting(steps)
    if is_check:
        head = _head(_checker(steps))
        return _cause(CHECK, head, head, shape=head)
    if exit_code == 127 and len(acting) == 1 and acting[0].words:
        return _not_found(acting[0].words[0], "")
    # Nothing says which command of a chain failed.
    heads = " … ".join(dict.fromkeys(map(_work_of, acting[:4])))
    if len(acting) == 1 and (acting[0].looks or acting[0].stages):
        heads = shape_of(acting[0])
    shape = " … ".join(map(shape_of, acting[:4]))
    detail = f"exit {exit_code}"
    return _cause(MISTAKE, f"{heads} {detail}", f"{heads} ({detail})", detail=detail, shape=shape)


def _work_of(step: Step) -> str:
    """Two scripts that fail have nothing in common but their interpreter."""
    runs_script = family(step.program) in with_role("interpreter") and step.words[1:2] != ("-m",)
    return " ".join([_head(step), *_options(step), *(step.operands[:1] if runs_script else ())])


def _not_found(program: str, line: str) -> Cause:
    label = f"{program}: {_NOT_FOUND}"
    return _cause(MISTAKE, label, label, message=line, detail=_NOT_FOUND, shape=program[:80])


def _no_such_option(step: Step, option: str, line: str) -> Cause:
    gap = " … " if step.verb and step.has_subcommands else " "
    started = next((it for it in step.words[1:3] if line.startswith(f"{it}: ")), "")
    shape = f"{started} {option}" if started else f"{step.program}{gap}{option}"
    label = f"{shape}: {_BAD_OPTION}"
    return _cause(MISTAKE, label, label, message=line, detail=_BAD_OPTION, shape=shape)


def _explained(steps: list[Step], line: str, complaint: Complaint, kind: str) -> Cause:
    fault = fault_in(line)
    said = {chunk.strip(PUNCTUATION) for chunk in line.split()}
    step = _culprit(steps, line, said)
    if fault == _NOT_FOUND and (missing := re.search(r"(\S+): command not found", line)):
        # The shape reaches agents, and an error can put any text where a program's name goes.
        is_name = missing[1] in step.words or re.fullmatch(r"[a-z][a-z\d_.+-]{0,23}", missing[1])
        cause = _not_found(missing[1], line)
        return cause if is_name else cause._replace(shape=shape_of(step))
    if option := _refused_option(step, fault, complaint):
        return _no_such_option(step, option, line)
    # A word of the command that the error repeats is this run's own. A subcommand is not, unless
    # the error quotes it, as it does a misspelt one or a file that only looked like one.
    head = _head(step, {word for word in step.operands if _is_quoted(word, line)})
    typed = said.intersection(step.operands).difference(head.split(), LINKS)
    said_of_step = _without_speaker(line, head)
    if line.startswith("sh: ") and "/" in (script := "".join(step.words[:1])) and script in line:
        head = "a script"
    elif line.startswith("sh: ") and step.program not in said:
        head = "shell"
    key, words = summary(said_of_step, typed)
    if fault == _NO_PATH and (step.looks or step.stages):
        # Two wrong guesses at different paths are not one mistake.
        key, words = " ".join(sorted(typed)) or key, said_of_step
    program, _, verbs = head.partition(" ")
    key = f"{family(program)} {verbs} {key}"
    return _cause(kind, key, f"{head}: {words}", message=line, detail=fault, shape=shape_of(step))


def _telling_line(error: ErrorText) -> str:
    numbers = telling_lines(error)
    known = [number for number in numbers[:4] if fault_in(error.lines[number])]
    number = next(iter(known or numbers), None)
    if number is None:
        return ""
    # `FAIL package [setup failed]` only sums up the line above it.
    return error.lines[number - bool(number and error.lines[number].startswith("FAIL"))].strip()


def _is_quoted(word: str, line: str) -> bool:
    return any(f"{before}{word}{after}" in line for before, after in _QUOTINGS)


def _without_speaker(line: str, head: str) -> str:
    """`git: fatal: bad revision` is `bad revision`."""
    while True:
        first, _, rest = line.partition(" ")
        name = first.rstrip(":!").rpartition("/")[2]
        is_label = name.lower() in _LABELS and (name != first or name.isupper())
        if not rest or not (is_label or name in head.split()[:1] or first[:-1] in head.split()):
            return line
        line = rest.lstrip()


def _culprit(steps: list[Step], line: str, said: set[str]) -> Step:
    """The command that the error comes from or is about; else the last one that acts."""
    speakers = [part.strip().rpartition("/")[2] for part in line.split(":")[:2]]

    def evidence(step: Step) -> tuple[bool, int]:
        named = said.intersection(step.words) - {step.program}
        return step.program in speakers, len(named) + (step.program in said)

    best = max(reversed(steps), key=evidence)
    return best if any(evidence(best)) else _acting(steps)[-1]


def _refused_option(step: Step, fault: str, complaint: Complaint) -> str:
    options = _options(step)
    if fault == _BAD_OPTION:
        first_lines = Complaint(complaint.text.partition("usage:")[0], 1, [step])
        options = [option for option in options if first_lines.names(option)] or options
    elif complaint.text.startswith("usage:"):
        # A bare usage text lists the options that exist.
        options = [o for o in options if o.startswith("--") and not complaint.names(o)]
    else:
        return ""
    return options[0] if len(options) == 1 else ""
