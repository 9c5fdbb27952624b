"""What a failure's output and exit code say about whether the command itself was at fault."""

import re
from functools import cached_property

from ..cmdline.failure import NEVER_RAN
from ..cmdline.roles import Step
from ..cmdline.word_forms import is_named
from .faults import says

_DIAGNOSTIC = re.compile(
    r"^[ \t]*(?:--> )?\S+\.\w+(?::\d+:|\(\d+,\d+\))|^[ \t]*\d+:\d+ +(?:error|warning)|^fail\b"
    r"|^traceback |^(?:syntax|type|reference)error",
    re.MULTILINE,
)
_FINDING = re.compile(r"\S+\.\w+(?::\d+:\d+|\(\d+,\d+\))")
_ERROR_LINE = re.compile(r"^(?:\S+ ){0,2}(?:error|fatal|failed|fail)\b", re.MULTILINE)
# What argument parsers exit with.
_USAGE_CODES = (64, 129)
_OPENING_LINES = 6
# Faults that keep a check from doing its job.
_NO_FINDING = ("usage", "missing", "setup", "passing")


class Complaint:
    """With no output, only the exit code and the command's name have anything to say."""

    def __init__(self, output: str, exit_code: int, steps: list[Step]) -> None:
        self.text = output.strip().lower()
        self._exit_code = exit_code
        self._steps = steps

    @property
    def silent(self) -> bool:
        return not self.text

    @property
    def unplaced(self) -> bool:
        """Whether nothing says which of several commands failed."""
        return self.silent and sum(not step.stages for step in self._steps) > 1

    @property
    def never_ran(self) -> bool:
        return self._exit_code in NEVER_RAN

    @cached_property
    def usage(self) -> bool:
        return self._exit_code in _USAGE_CODES or says(self.text, "usage")

    @cached_property
    def missing(self) -> bool:
        return self.never_ran or says(self.text, "missing")

    @cached_property
    def is_transient(self) -> bool:
        """Whether the fault lies with the network or another process, and may pass by itself."""
        if not says(self.text, "transient") or says(self.text, "verdict"):
            return False
        # Some programs print their usage after any error. A finding may quote any words.
        opening = self.text.partition("\nusage:")[0]
        said = (it for it in opening.split("\n") if not _FINDING.match(it))
        return says("\n".join(said), "transient") and not says(opening, "usage")

    @cached_property
    def wrong_kind(self) -> bool:
        return says(self.text, "wrong-kind")

    @cached_property
    def is_check(self) -> bool:
        """Whether the command did its job, and found fault with something else."""
        if self.never_ran:
            return False
        if says(self.text, "verdict") or (self._exit_code == 1 and self._steps[-1].question):
            return True
        if says(self.text, "not-installed"):
            return False
        if any(step.checks for step in self._steps):
            # A linter's own findings say "missing" and "not found" too.
            lines = self.text.split("\n")
            # A command that could not start says so at once, or in a traceback's last line.
            telling = lines[:_OPENING_LINES] + (lines[-1:] if "traceback" in self.text else [])
            rest = "\n".join(line for line in telling if not _DIAGNOSTIC.match(line))
            findings = len(re.findall(r"\.\w+:\d+:", self.text))
            is_compilers = re.match(r"\S+\(\d+,\d+\): error", self.text) or "error[e0" in self.text
            return findings > 1 or bool(is_compilers) or not says(rest, *_NO_FINDING)
        return bool(_DIAGNOSTIC.search(self.text)) and not says(self.text, *_NO_FINDING)

    def names(self, word: str) -> bool:
        """Whether the output mentions this word, in any letter case."""
        word = word.lower()
        if len(word.removeprefix("./").rstrip("/")) == 1:  # unquoted, it is English or a number
            return bool(
                re.search(rf"['`‘\"]{re.escape(word.strip('./') or word)}['’\"]", self.text)
            )
        return is_named(word, self.text, as_part=True)

    def comes_from(self, step: Step) -> bool:
        """Whether a line starts with the program's name, as when it objects to its arguments."""
        return f"\n{step.program}: " in f"\n{self.text}"

    def echoed_by(self, output: str) -> bool:
        """Whether a later output, whose exit code was hidden, still looks like trouble."""
        later = output.lower()
        first_line = self.text.partition("\n")[0]
        if first_line in later or says(later, "usage", "missing", "verdict"):
            return True
        return bool(_DIAGNOSTIC.search(later) or _ERROR_LINE.search(later))
