"""One failure and its fix, while a rule is being made of them."""

import re

from ..cmdline.failure import NEVER_RAN
from ..cmdline.word_forms import arguments, extension, is_flag, is_named, mentions, shape
from ..output.error_signature import first_of_each_kind, quoted_values
from ..output.error_text import unwrap
from .alignment import Mended, changes
from .apply import Failure
from .provenance import WordOrigins
from .rule import Need, Rule, Source

SUBCOMMAND = re.compile(r"[a-z][a-z-]*")
# By wide convention these take the next word as their value, so nothing may come between.
VALUE_OPTIONS = {"-c", "-C", "-e", "-f", "-m", "-o", "-jar", "-name"}


class RuleDraft:
    def __init__(self, rule: Rule, mended: Mended, failure: Failure, telling: list[int]) -> None:
        """`rule` is blank, and gets filled in. `telling` numbers the error's telling lines."""
        self.rule, self.mended, self.telling, self.error = rule, mended, telling, failure.error
        self.said = "\n".join(first_of_each_kind(self.error, telling))
        self.exit_code = failure.exit_code
        self.ran = failure.exit_code not in NEVER_RAN and not self.said.startswith("sh: ")
        self.words = arguments(mended.failed)
        self.values = [word.value for word in self.words]
        self.length = len(mended.failed.words)
        """How many of `words` are not the files of redirections."""
        self.changes = changes(mended.failed.words, mended.fixed.words)
        self.need(0, {"kind": "word", "text": self.values[0], "loose": True})
        program = self.values[0]
        self.is_script = bool(extension(program)) or program.startswith(("./", "../"))
        # A script that never started did not see its arguments.
        self.head = 0 if self.is_script and not self.ran else self._subcommands()
        for at in range(1, self.head + 1):
            self.need(at, {"kind": "subcommand", "text": self.values[at]})
        rest = range(self.head + 1, len(self.words))
        self.operands = [at for at in rest if not is_flag(self.values[at])]
        variables = [0, *self.operands] if self.is_script else self.operands
        self.origins = WordOrigins(self.words, variables, self.error, telling, self.variable)
        self.origins.programs.add(mended.fixed.words[0].value)

    def needs(self) -> list[tuple[int, Need]]:
        return [(need.get("at", 0), need) for need in self.rule["needs"]]

    def need(self, at: int, need: Need) -> int:
        """The index of the need for the word at `at`, which is `need` unless it has one."""
        positions = [position for position, _ in self.needs()]
        if at not in positions:
            need["at"] = at
            self.rule["needs"].append(need)
        return [*positions, at].index(at)

    def variable(self, at: int) -> int:
        value, named = self.values[at], self.is_named(at)
        if at == 0:
            where = "path" if "/" in value else "name"
            self.rule["needs"][0] = {"kind": "program", "text": "", "named": named, "shape": where}
            self.rule["program"] = ""
        kind = "flag" if is_flag(value) else "operand"
        option = self.values[at - 1] if at and kind == "operand" else ""
        kept = option in [word.value for word in self.mended.fixed.words]
        text = option if kept and option in VALUE_OPTIONS and at < self.length else ""
        return self.need(at, {"kind": kind, "text": text, "named": named, "shape": shape(value)})

    def whole(self, at: int) -> Source:
        """Whatever a command has in place of the word at `at`."""
        return {"origin": "command", "index": self.variable(at), "steps": []}

    def is_named(self, at: int) -> bool:
        return is_named(self.values[at], self.said)

    def added_words(self) -> list[str]:
        return [word.value for change in self.changes for word in change.new]

    def _subcommands(self) -> int:
        """How many words after the program say what it is to do, rather than with what."""
        stop = min(*(change.at for change in self.changes), self.length, 4)
        lines = [self.error.chunks(number) for number in self.telling[:4]]
        subjects = {unwrap(chunk)[1] for line in lines for chunk in line[1:-1] if ":" in chunk}
        subjects.update(quoted_values(self.error, self.telling[:4]))
        subjects.update(
            word.value
            for step in self.mended.before
            for word in step.words[1 + (step.program == self.mended.failed.program) :]
        )
        count = 0
        for at, value in enumerate(self.values[1:stop], 1):
            if not SUBCOMMAND.fullmatch(value) or value in subjects:
                break
            if at > 1 and (mentions(self.said, value) or stop == self.length):
                break
            count = at
        return count
