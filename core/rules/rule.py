"""What a rule is: plain JSON, so that the hook path loads one with `json.loads` alone."""

from typing import Final, Literal, NotRequired, TypedDict

from ..cmdline.word_forms import Reshaping
from ..output.error_text import Context, ErrorLine


class Source(TypedDict):
    """Text taken from the live failure."""

    origin: Literal["command", "error"]
    index: int
    """Into the rule's `needs` or `holes`."""
    steps: list[Reshaping]


Template = str | list[str | Source]
"""Shell text as it stands, or one word put together from parts."""


class Need(TypedDict):
    """A word that the failed command must have. The first is always its program."""

    kind: Literal["word", "subcommand", "letters", "program", "operand", "flag", "phrase"]
    """The first three are fixed by `text`; the others stand for whatever the command has there."""
    text: str
    """For an operand or a phrase, the option that it must follow, if any. For a program, the
    extension that it must have."""
    at: NotRequired[int]
    """Its position in the example."""
    loose: NotRequired[bool]
    """Any program of the family will do; or, when the error is the same, another subcommand."""
    named: NotRequired[bool]
    """The error mentions it; `place` then counts among the words that it mentions."""
    place: NotRequired[int]
    """Which of the possible words; negative counts from the end."""
    spare: NotRequired[int]
    """How many operands follow a phrase."""
    shape: NotRequired[str]
    """The example's `word_forms.shape`; for letters, its whole cluster."""
    pattern: NotRequired[str]
    """The example's `word_forms.pattern_kind`, where the fix quotes it."""
    each: NotRequired[bool]
    """The fix goes for every operand of which the error says the same."""
    strict: NotRequired[bool]
    """Each kind of need has one further condition, which goes by its own name below."""


FOR_FILE_TYPE: Final = "strict"
"""Of the program: it must be given a file of a type like `shape`."""
WITHOUT_OPERANDS: Final = "strict"
"""Of a subcommand: the fix supplies the operands, so the command must have none."""
SEVERAL_LETTERS: Final = "strict"
"""Of a flag: it must be longer than `-z`."""
ONE_FILE: Final = "strict"
"""Of a phrase: it is a file's name, so its first word must not be one already."""
SAME_SORT: Final = "strict"
"""Of an operand: only a word of the same sort as `shape` will do."""


class Edit(TypedDict):
    how: Literal["replace", "before", "after", "end"]
    need: int
    words: list[Template]


class Hole(TypedDict):
    contexts: list[Context]
    name: str
    is_path: bool
    """Starts with `/` or `.`: a missing `./util` is another matter than a missing `express`."""
    usual: NotRequired[str]
    """Taken when the error does not give the value."""


class Route(TypedDict):
    """How a redirection's file gets written: through `tee`, by another shell, or with `>|`."""

    how: Literal["tee", "shell", "sign"]
    start: str
    """`sudo tee`, `sudo sh -c` or the sign."""
    end: str


class Rule(TypedDict):
    program: str
    """Its `word_forms.family`; empty where any program will do."""
    any_program: NotRequired[bool]
    """The error alone tells the mistake, so it holds for other programs too."""
    needs: list[Need]
    edits: list[Edit]
    wrappers: list[Template]
    """Put in front of the program: `sudo`, `CI=1`."""
    before: list[Template]
    after: list[Template]
    route: NotRequired[Route]
    verbatim: list[str]
    """A whole line and its fix, where the change could not be generalised."""
    own_fix: NotRequired[list[str]]
    """The example's line and its fix, where that changed more than the rule does."""
    error: list[ErrorLine]
    """The telling lines, the main one first; empty when taught with no error text."""
    fault: NotRequired[str]
    """Our name for the error, where we know other wordings of it."""
    about_line_endings: NotRequired[bool]
    """The error showed a carriage return."""
    about_name: NotRequired[bool]
    """The error blames a name, such as a branch's, so the rule's step is no cure for a file."""
    absent: NotRequired[str]
    """The program, name or variable that was not there. Any error that says so will do."""
    wording: str
    """The main line, for people."""
    about_other: bool
    """The main line blames a file that is not in the command, such as a missing header."""
    gist: list[str]
    """Words from the rest of the output, which can vouch for a reworded lesser line."""
    holes: list[Hole]
    echo: list[Template]
    """Part of the fix, where the program itself spelled it out, as it must again."""
    takes_more: bool
    """The example had other operands, which carried over."""
    typo: bool
    self_evident: bool
    """The command and exit code are enough to tell this mistake."""

    # What further examples change:
    examples: int
    exit_codes: list[int]
    pins: list[str]
    """Values that the fix seems to depend on, which the failure must mention."""
    seen: list[str]
    """Incidental values, which only choose between rules that both apply."""
    respellings: dict[str, str]
    """What the error gave for a misspelt word, for when there is no error text."""


def is_habit(rule: Rule) -> bool:
    """Three examples show that a command usually fails this way, error text or none."""
    return rule["examples"] >= 3 and bool(rule["edits"])


def quotes_a_pattern(rule: Rule) -> bool:
    return any("pattern" in need for need in rule["needs"])


def sources(templates: list[Template]) -> list[Source]:
    parts = (part for word in templates if not isinstance(word, str) for part in word)
    return [part for part in parts if not isinstance(part, str)]


def templates_of(rule: Rule) -> list[Template]:
    edited = [word for edit in rule["edits"] for word in edit["words"]]
    return [*rule["before"], *rule["wrappers"], *edited, *rule["after"]]
