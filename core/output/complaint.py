"""What a failure's output and exit code say about whether the command itself was at fault."""

import re
from functools import cached_property

from ..cmdline.roles import Step

_USAGE = re.compile(
    r"usage:|try .{0,30}--help|did you mean|most similar|(?:parse|syntax) error|unexpected arg"
    r"|(?:unknown|unrecogni[sz]ed|invalid|illegal|unsupported|bad|no such|missing)"
    r" (?:[\w-]+ )?(?:option|flag|arg|switch|command|subcommand|choice|mode|operand|value|number"
    r"|format|predicate|primary)|is not a \S+ command|too (?:many|few) arg|requires an? "
    r"|accepts (?:at most )?\d|no matches found|flag provided but|extra operand|are required"
)
_MISSING = re.compile(
    r"no such|not found|(?:cannot|can't|could not|couldn't|unable to) (?:find|open|access|stat"
    r"|locate|read)|does(?: not|n't) (?:exist|match|appear)|did not match|no module named|missing"
    r"|no rule to make|not a \w+ repository|unknown revision|invalid reference|enoent"
    r"|undefined reference|not set|unbound variable|keyerror|permission denied"
    r"|no (?:\w+ \S+|\w*file) found"
)
_WRONG_KIND = re.compile(r"\bnot\s+(?:an?\s|in \w+ format|empty)|is a directory|does not look like")
_TESTS_FAILED = re.compile(
    r"^[ \t]*(?:--- fail|failed |fail:|not ok )|assertion ?(?:error|failed)"
    # A count, unlike `port 5432 failed` or `10.0.0.1:80 failed`.
    r"|(?:(?<![\w.:/#-])(?<![a-z] )|\b(?:tests?|files|and|with|has) )[1-9]\d* (?:failed|failing)\b"
    r"|test result: failed|^conflict |could not apply|panic(?:ked at|:)"
    r"|^fail\s+\S+\s+[\d.]+s$",
    re.MULTILINE,
)
_DIAGNOSTIC = re.compile(
    r"^[ \t]*(?:--> )?\S+\.\w+(?::\d+:|\(\d+,\d+\))|^[ \t]*\d+:\d+ +(?:error|warning)|^fail\b"
    r"|^traceback |^(?:syntax|type|reference)error",
    re.MULTILINE,
)
_ERROR_LINE = re.compile(r"^(?:\S+ ){0,2}(?:error|fatal|failed|fail)\b", re.MULTILINE)
# 126 and 127 are the shell's; the others are what argument parsers exit with.
_NOT_RUN = (126, 127)
_USAGE_CODES = (64, 129)
_OPENING_LINES = 6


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
        return self._exit_code in _NOT_RUN

    @cached_property
    def usage(self) -> bool:
        return self._exit_code in _USAGE_CODES or bool(_USAGE.search(self.text))

    @cached_property
    def missing(self) -> bool:
        return self.never_ran or bool(_MISSING.search(self.text))

    @cached_property
    def wrong_kind(self) -> bool:
        return bool(_WRONG_KIND.search(self.text))

    @cached_property
    def is_check(self) -> bool:
        """Whether the command did its job, and found fault with something else."""
        if self.never_ran:
            return False
        if _TESTS_FAILED.search(self.text) or (self._exit_code == 1 and self._steps[-1].question):
            return True
        if "no module named" in self.text:
            return False
        if any(step.checks for step in self._steps):
            # A linter's own findings say "missing" and "not found" too.
            lines = self.text.split("\n")
            # A command that could not start says so at once, or in a traceback's last line.
            telling = lines[:_OPENING_LINES] + lines[-1:] * ("traceback" in self.text)
            rest = "\n".join(line for line in telling if not _DIAGNOSTIC.match(line))
            findings = len(re.findall(r"\.\w+:\d+:", self.text))
            return findings > 1 or not self._blames_command(rest)
        return bool(_DIAGNOSTIC.search(self.text)) and not self._blames_command(self.text)

    def names(self, word: str) -> bool:
        """Whether the output mentions this word; `-x` and `--x=1` also count as `x`."""
        word = word.lower()
        if word.startswith("-"):
            name = word.lstrip("-").partition("=")[0]
            if len(name) == 1:
                return bool(re.search(rf"(?:-|-- |['`‘]){re.escape(name)}\b", self.text))
            word = name
        word = word.removeprefix("./").rstrip("/")
        if not word or word not in self.text:
            return False
        if len(word) == 1:
            return bool(re.search(rf"['`‘\"]{re.escape(word)}['’\"]", self.text))
        return bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", self.text))

    def comes_from(self, step: Step) -> bool:
        """Whether a line starts with the program's name, as when it objects to its arguments."""
        return f"\n{step.program}: " in f"\n{self.text}"

    def echoed_by(self, output: str) -> bool:
        """Whether a later output, whose exit code was hidden, still looks like trouble."""
        later = output.lower()
        first_line = self.text.partition("\n")[0]
        troubles = (_USAGE, _MISSING, _TESTS_FAILED, _DIAGNOSTIC, _ERROR_LINE)
        return first_line in later or any(trouble.search(later) for trouble in troubles)

    @staticmethod
    def _blames_command(text: str) -> bool:
        cues = r"build constraints|relative import|not trusted|already in use|no files match"
        cues += r"|connection refused|(?:cannot|could not|couldn't|failed to) connect"
        return bool(_USAGE.search(text) or _MISSING.search(text) or re.search(cues, text))
