"""Finding, in a live command, the words that a rule needs. On the hook path, so lean."""

import re
from itertools import pairwise

from ..cmdline.parse import Command, Word
from ..cmdline.programs import with_role
from ..cmdline.word_forms import (
    arguments,
    extension,
    is_bare_cluster,
    is_cluster,
    is_flag,
    is_named,
    mentions,
    pattern_kind,
    shape,
    sort_of,
)
from ..output.error_text import QUOTES, ErrorText
from ..output.faults import says
from .rule import (
    FOR_FILE_TYPE,
    ONE_FILE,
    SAME_SORT,
    SEVERAL_LETTERS,
    WITHOUT_OPERANDS,
    Need,
    Rule,
    sources,
    templates_of,
)

Binding = list[list[Word]]
"""For each need its word; several for a phrase, none for a loose subcommand that is absent."""

FIXED = ("word", "subcommand", "letters")
_MOST_WORDS = 200
_PLAIN_TEXT = ("", "txt", "md", "log", "csv", "json", "conf")
OTHER_PROGRAM = "it is for another program"


class DoesNotApply(Exception):
    """Says, for `suggest --debug`, why a rule gives no fix. It never quotes the failure."""


def bind(rule: Rule, command: Command, error: str | None) -> Binding | None:
    """`error` holds the lines that showed this to be the rule's kind of error, if any did."""
    try:
        return bind_or_refuse(rule, command, error)
    except DoesNotApply:
        return None


def bind_or_refuse(rule: Rule, command: Command, error: str | None) -> Binding:
    words, needs = arguments(command), rule["needs"]
    if len(words) > _MOST_WORDS:
        raise DoesNotApply("the command has too many words")
    if not _is_program(needs[0], words[0].value, error):
        raise DoesNotApply(OTHER_PROGRAM)
    binding: Binding = [[words[0]], *([] for _ in needs[1:])]
    free = words[1:]
    _bind_fixed_words(rule, binding, free, error)
    _bind_variables(needs, binding, free, error)
    if not rule["program"] and needs[0]["kind"] == "word" and binding[-1][0] in command.words:
        raise DoesNotApply("it is about the file of a redirection")
    if error and rule["about_other"] and _blames_own_file(error, free):
        raise DoesNotApply("the error blames a file of the command, and its example's did not")
    bound = [word for found in binding for word in found]
    if len(set(bound)) < len(bound):
        raise DoesNotApply("the command has too few words")
    _check_same_intent(rule, command, binding, error or "")
    _check_has_mistake(rule, binding, [word.value for word in free if not is_flag(word.value)])
    return binding


def _bind_fixed_words(rule: Rule, binding: Binding, free: list[Word], error: str | None) -> None:
    """Each word that is found moves from `free` into `binding`."""
    head, never_ran = binding[0][0], rule["needs"][0].get("named")
    for index, need in enumerate(rule["needs"][1:], 1):
        if need["kind"] not in FIXED:
            continue
        word, may_differ = _fixed_word(need, free, head), need.get("loose") and (error or never_ran)
        if not word and may_differ:
            word = _other_subcommand(free, error or "")
        elif (
            not word and (rule["typo"] or "absent" in rule) and is_named(need["text"], error or "")
        ):
            word = next((word for word in free if word.value == need["text"]), None)
        if word:
            binding[index] = [word]
            free.remove(word)
            head = word if need["kind"] == "subcommand" else head
        elif not may_differ:
            raise DoesNotApply("the command lacks a word that the rule needs")


def _bind_variables(
    needs: list[Need], binding: Binding, free: list[Word], error: str | None
) -> None:
    # Words that the error names are the surest, so they go first; the others share the rest.
    for index, need in sorted(enumerate(needs), key=lambda each: not each[1].get("named")):
        if index and need["kind"] not in FIXED:
            if need["kind"] == "phrase":
                binding[index] = _phrase(need, free)
            else:
                pool = [word for word in free if need.get("named") or [word] not in binding]
                binding[index] = _variable_word(need, pool, error)
            if not binding[index]:
                raise DoesNotApply("the command has no word like the one in its example")


def _blames_own_file(error: str, free: list[Word]) -> bool:
    files = {word.value for word in free if shape(word.value) != "name"}
    return blames_operand(error.partition("\n")[0], files)


def further_bindings(
    rule: Rule, command: Command, binding: Binding, error: ErrorText | None
) -> list[Binding]:
    """`binding` for each other operand that has the same mistake."""
    needs = enumerate(rule["needs"])
    index = next((n for n, need in needs if need.get("each") or "pattern" in need), 0)
    need, free = rule["needs"][index], [word for word in command.words if [word] not in binding]
    if "pattern" in need:
        # The shell names only the first pattern that matches nothing.
        alike = [
            word for word in _patterns(need, free) if _is_like(word, binding[index][0], command)
        ]
    elif index and error:
        said = "\n".join(error.alike(rule["error"][0]))
        operands = [word for word in free if not is_flag(word.value)]
        blamed = [word for word in operands if blames_operand(said, {word.value})]
        alike = [word for word in blamed if _variable_word(need, [word], None)]
    else:
        return []
    return [[*binding[:index], [word], *binding[index + 1 :]] for word in alike]


def _patterns(need: Need, free: list[Word]) -> list[Word]:
    """The unquoted words that, like the example's, were not meant for the shell to expand."""
    kinds = {word: pattern_kind(word.raw) for word in free if word.raw == word.value}
    return [word for word, kind in kinds.items() if kind in ("literal", need.get("pattern"))]


def _is_like(word: Word, blamed: Word, command: Command) -> bool:
    """A star may be meant for the shell, unless it belongs to an option as the blamed one does."""
    ahead = {b: a.value for a, b in pairwise(command.words)}
    of_options = (is_flag(it.value) or is_flag(ahead.get(it, "")) for it in (word, blamed))
    return pattern_kind(word.raw) != "star" or all(of_options)


def possible_words(need: Need, free: list[Word], error: str | None) -> list[Word]:
    """The words among which a need's `place` counts."""
    words = [word for word in free if is_flag(word.value) == (need["kind"] == "flag")]
    if "pattern" in need:
        # What holds for `-name` holds for `-iname` and `-path`.
        following = [b for a, b in pairwise(free) if is_flag(a.value)]
        words = _patterns(need, following if need["text"] else words)
    elif option := need["text"]:
        following = [b for a, b in pairwise(free) if _is_option(a.value, option)]
        words = [word for word in words if word in following]
    if need.get("named") and error is not None:
        return _named_words(words, error)
    wanted = need.get("shape", "name")
    if wanted in ("name", "path"):
        return words
    return [word for word in words if shape(word.value) == wanted] or words


def _named_words(words: list[Word], error: str) -> list[Word]:
    words = [word for word in words if is_named(word.value, error)]
    for longer in sorted({word.value for word in words}, key=len, reverse=True)[:8]:
        # `a.txt` is not named by a mention of `out/a.txt`.
        rest = error.replace(longer, "")
        words = [w for w in words if not longer.endswith(f"/{w.value}") or is_named(w.value, rest)]
    # A word that is also part of the message's wording is the less likely one.
    return [word for word in words if f" {word.value} " not in error] or words


def blames_operand(line: str, operands: set[str]) -> bool:
    """Whether a line of an error sets one of the operands apart, in quotes or before a colon."""
    marked = re.sub(f"[{QUOTES},]", "'", line).replace("\n", " ") + " "
    return any(f"'{word}'" in marked or f" {word}: " in marked for word in operands if word)


def suits(file: str, program: str) -> bool:
    """Whether the program is named for that type of file."""
    ending = extension(file)[1:]
    return bool(ending) and (program.startswith(ending) or program.endswith(ending))


def _is_program(need: Need, program: str, error: str | None) -> bool:
    if need["kind"] == "word":
        # Of `a && b`, only the one that the shell names was not found.
        is_meant = not (error and need.get("named")) or mentions(error or "", program)
        return is_meant and (need.get("loose", False) or program == need["text"])
    if need["text"] not in ("", extension(program)):
        return False
    by_path = need.get("shape") == "path"
    if ("/" in program) != by_path or not (by_path or extension(program)):
        return False
    return error is None or not need.get("named") or mentions(error, program)


def _fixed_word(need: Need, free: list[Word], head: Word) -> Word | None:
    if need["kind"] == "letters":
        clusters = [word for word in free[:1] if is_bare_cluster(word.value)]
        clusters += [word for word in free if is_cluster(word.value)]
        taught = set(need.get("shape", "")) - {"-"}
        fitting = [word for word in clusters if need["text"] in word.value]
        fitting = [word for word in fitting if taught & set(word.value)]
        return max(fitting, key=lambda word: len(taught & set(word.value)), default=None)
    if need["kind"] == "word":
        return next((word for word in free if word.value == need["text"]), None)
    after_flag = False
    for word in free:
        if word.start > head.start:
            if word.value == need["text"]:
                return word
            if not is_flag(word.value) and not after_flag:
                break
            after_flag = is_flag(word.value)
    return None


def _other_subcommand(free: list[Word], error: str) -> Word | None:
    if free and free[0].value[:1].isalpha() and shape(free[0].value) == "name":
        return None if blames_operand(error, {free[0].value}) else free[0]
    return None


def _variable_word(need: Need, free: list[Word], error: str | None) -> list[Word]:
    words, place = possible_words(need, free, error), need.get("place", 0)
    if not -len(words) <= place < len(words):
        return []
    if need["kind"] == "flag":
        return [] if need.get(SEVERAL_LETTERS) and len(words[place].value) < 3 else [words[place]]
    taught, live = sort_of(need.get("shape", "")), sort_of(shape(words[place].value))
    if (
        need.get(SAME_SORT)
        and "pattern" not in need
        and taught != live
        and {taught, live} != {"name", "path"}
    ):
        return []
    return [words[place]]


def _is_option(word: str, option: str) -> bool:
    return word == option or (is_cluster(word) and option == f"-{word[-1]}")


def _phrase(need: Need, free: list[Word]) -> list[Word]:
    if option := need["text"]:
        starts = [at + 1 for at, word in enumerate(free) if _is_option(word.value, option)]
    else:
        starts = [at for at, word in enumerate(free) if not is_flag(word.value)]
    words: list[Word] = []
    for start in starts[need.get("place", 0) :][:1]:
        for word in free[start:]:
            # A gap wider than a space or two holds a redirection.
            if is_flag(word.value) or (words and word.start - words[-1].end > 2):
                break
            words.append(word)
    words = words[: max(len(words) - need.get("spare", 0), 0)]
    return words if len(words) > 1 else []


def _check_same_intent(rule: Rule, command: Command, binding: Binding, error: str) -> None:
    """Refuse where the example's mistake is not the likeliest reading of this command."""
    values = {word.value for word in command.words[1:]}
    taught = {need["text"] for need in rule["needs"]}
    removes = (values - taught) & {"-d", "-D", "--delete", *with_role("remove-verb")}
    if removes and rule.get("absent") in values:
        raise DoesNotApply("it would remove something other than what was named")
    if rule.get("about_name") and blames_operand(error, set(filter(extension, values))):
        raise DoesNotApply("the error blames a file of the command, and its example's did not")
    for need, words in zip(rule["needs"], binding, strict=True):
        if need["kind"] == "phrase" and need.get(ONE_FILE) and extension(words[0].value):
            raise DoesNotApply("each of the words is a file's name by itself")
        if need["kind"] == "operand" and rule["edits"] and not sources(templates_of(rule)):
            names = ("a" + need.get("shape", ""), words[0].value)
            was_own, is_own = (suits(name, command.program) for name in names)
            if is_own and not was_own and need.get("named") and says(error, "no-file"):
                raise DoesNotApply("a file of the program's own type is simply missing")


def _check_has_mistake(rule: Rule, binding: Binding, operands: list[str]) -> None:
    """Refuse a command that lacks the mistake, although the error reads the same."""
    needs = rule["needs"]
    if _is_swapped_already(rule, binding):
        raise DoesNotApply("the operands are in the right order already")
    if needs[0].get(FOR_FILE_TYPE):
        if not _has_taught_file_type(rule, operands):
            raise DoesNotApply("it is for another type of file")
    elif operands and any(need.get(WITHOUT_OPERANDS) for need in needs if need["kind"] in FIXED):
        raise DoesNotApply("it supplies operands, and the command has its own")


def _is_swapped_already(rule: Rule, binding: Binding) -> bool:
    needs = rule["needs"]
    replaced = [edit["need"] for edit in rule["edits"] if edit["how"] == "replace"]
    if [needs[index]["kind"] for index in replaced] != ["operand", "operand"]:
        return False
    taught = [sort_of(needs[index].get("shape", "")) for index in replaced]
    live = [sort_of(shape(binding[index][0].value)) for index in replaced]
    straight = (taught[0] == live[0]) + (taught[1] == live[1])
    crossed = (taught[0] == live[1]) + (taught[1] == live[0])
    return crossed > straight


def _has_taught_file_type(rule: Rule, operands: list[str]) -> bool:
    """`.tgz` is akin to `.gz`, but `x.zip` does suit `unzip`."""
    taught, endings = rule["needs"][0].get("shape", "")[1:], [extension(o)[1:] for o in operands]
    if taught in endings:
        return True
    endings = [ending for ending in endings if ending not in _PLAIN_TEXT]
    akin = any(e[0] == taught[0] or e.endswith(taught) or taught.endswith(e) for e in endings)
    return akin and not suits(operands[0], rule["program"])
