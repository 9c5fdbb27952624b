"""Turning the words that a fix changed, and the steps that it added, into templates."""

import re
from typing import Literal

from ..cmdline.parse import Command, Word
from ..cmdline.word_forms import arguments, extension, is_cluster, is_flag, is_near, shape
from ..output.faults import says
from .alignment import WordChange
from .binding import FIXED, blames_operand
from .draft import SUBCOMMAND, VALUE_OPTIONS, RuleDraft
from .provenance import changed_letters
from .rule import ONE_FILE, SEVERAL_LETTERS, WITHOUT_OPERANDS, Edit, Need, Template, sources

_REDIRECTIONS = ("<", ">", ">>")
_NO_DIGITS = str.maketrans("", "", "0123456789.")
# After a refusal these mean "do it anyway"; after other errors they may name a file.
_OVERRIDES = {"-f", "-r", "-R", "-rf", "--force", "--recursive"}
_REFUSAL = re.compile(r"already|exists|recursi|directory|overwrit", re.IGNORECASE)

# On which side of which need new words go. None is the usual place, after the subcommands.
_Place = tuple[Literal["before", "after", "end"], int] | None


def replacement(example: RuleDraft, change: WordChange) -> Edit:
    at, old, new = change
    rule, value = example.rule, old[0].value
    if len(old) > 1:
        return _phrase(example, change)
    if len(new) == 1 and (edit := _other_letters(example, at, new[0].value)):
        return edit
    words = [_in_place_of(example, at, word, alone=len(new) == 1) for word in new]
    moved = value in example.added_words()
    if moved and at and (not is_flag(value) or example.is_named(at)):
        example.variable(at)
    need = _replaced_need(example, at)
    if rule["needs"][need]["kind"] in FIXED and not moved and len(example.changes) == 1:
        _judge_wrong_word(example, at, " ".join(word.value for word in new))
    return {"how": "replace", "need": need, "words": words}


def _other_letters(example: RuleDraft, at: int, new: str) -> Edit | None:
    """`-xzf` to `-xjf`, or `xzf` to `xjf` straight after the program."""
    old = example.values[at]
    may_be_letters = is_flag(old) or (at == 1 and not example.is_named(at))
    if not may_be_letters or not (step := changed_letters(old, new)):
        return None
    need = example.need(at, {"kind": "letters", "text": step[1], "shape": old})
    example.rule["self_evident"] |= example.is_named(at)
    words: list[Template] = [[{"origin": "command", "index": need, "steps": [step]}]]
    return {"how": "replace", "need": need, "words": words}


def _replaced_need(example: RuleDraft, at: int) -> int:
    """A word that is replaced, and has not become a variable, must be there as it was."""
    needs, value = example.rule["needs"], example.values[at]
    if at == 0 and needs[0]["kind"] == "word":
        needs[0] = {"kind": "word", "text": value}
    if is_cluster(value) and example.changes[0].at == 0 and example.changes[0].old:
        # The old program's options go, however they are combined.
        return example.need(at, {"kind": "letters", "text": value[1], "shape": value})
    kind = "subcommand" if at == example.head + 1 and SUBCOMMAND.fullmatch(value) else "word"
    return example.need(at, {"kind": kind, "text": value})


def insertion(example: RuleDraft, change: WordChange) -> Edit:
    """Where new words go decides whether they are still right among other arguments."""
    at, _, new = change
    words = [_inserted(example, at, word, is_first=word is new[0]) for word in new]
    if at == 0:
        place = "before", (example.variable(0) if example.is_script else 0)
    elif at == example.length:
        place = _at_the_end(example, new)
    elif is_flag(example.values[at]):
        place = _ahead_of_option(example, at, new)
    else:
        place = _ahead_of_operand(example, at, new, derived=bool(sources(words)))
    how, need = place or ("after", example.head)
    return {"how": how, "need": need, "words": words}


def _at_the_end(example: RuleDraft, new: list[Word]) -> _Place:
    supplies_operands = sum(not is_flag(word.value) for word in new) > is_flag(new[0].value)
    if supplies_operands and example.head and not example.operands:
        example.rule["needs"][example.head][WITHOUT_OPERANDS] = True
    return None if example.length == example.head + 1 else ("end", 0)


def _ahead_of_option(example: RuleDraft, at: int, new: list[Word]) -> _Place:
    if new[-1].value in ("--", "-e") and example.is_named(at):
        return "before", _dashed_operand(example, at)
    if at != example.head + 1 and not is_flag(new[0].value):
        return "before", example.need(at, {"kind": "word", "text": example.values[at]})
    return None


def _ahead_of_operand(example: RuleDraft, at: int, new: list[Word], *, derived: bool) -> _Place:
    last, previous, after_head = new[-1].value, example.values[at - 1], at == example.head + 1
    if last in _REDIRECTIONS:
        return "before", example.variable(at)
    if not after_head and is_flag(previous) and not is_flag(last) and not derived:
        return "after", example.need(at - 1, {"kind": "word", "text": previous})
    is_whole_option = is_flag(new[0].value) and ("=" in last or not is_flag(last))
    if is_whole_option and at == min(example.operands, default=0):
        return None
    if not after_head or (not derived and _goes_with_operand(example, at, last)):
        return "before", example.variable(at)
    return None


def steps(example: RuleDraft, commands: list[Command], fix: str) -> list[Template]:
    """Whole commands of the fix, with the text between their words as it was typed."""
    templates: list[Template] = []
    operands = [example.values[at] for at in example.operands]
    at = commands[0].start
    for command in commands:
        words = arguments(command)[1:] if command.program != "export" else []
        same_program = command.program == example.mended.failed.program
        starts_with_verb = words and SUBCOMMAND.fullmatch(words[0].value)
        if starts_with_verb and (same_program or (words[1:] and words[0].value not in operands)):
            words = words[1:]
        for word in words:
            template = example.origins.new_word(word) if word.start >= at else ""
            if not isinstance(template, str):
                templates += [fix[at : word.start], template]
                at = word.end
    return [*templates, fix[at : commands[-1].end]]


def _goes_with_operand(example: RuleDraft, at: int, new: str) -> bool:
    """Whether `new` says what the operand after it is, so that no option may come between."""
    if not example.is_named(at) or (new in _OVERRIDES and _REFUSAL.search(example.said)):
        return False
    misread = shape(example.values[at]) == "number" or "not found" in example.said
    return bool(example.head) or new in VALUE_OPTIONS or (is_flag(new) and misread)


def _dashed_operand(example: RuleDraft, at: int) -> int:
    """The need for a name that was taken for an option. A lone `-z` is just a wrong option."""
    index = example.variable(at)
    example.rule["needs"][index][SEVERAL_LETTERS] = len(example.values[at]) > 2
    return index


def _phrase(example: RuleDraft, change: WordChange) -> Edit:
    """Several words that the fix joins into one."""
    at, values = change.at, example.values
    # Where the error blames the first word too, the option ahead did not take it as its value.
    option = values[at - 1] if is_flag(values[at - 1]) and not example.is_named(at) else ""
    following = values[at + len(change.old) : example.length]
    phrase: Need = {
        "kind": "phrase",
        "text": option,
        "place": 0 if option else sum(other < at for other in example.operands),
        "spare": next((n for n, word in enumerate(following) if is_flag(word)), len(following)),
    }
    if not option and says(example.said, "no-file") and not extension(values[at]):
        phrase[ONE_FILE] = True
    need, source = example.need(at, phrase), example.whole(at)
    glue = change.new[0].value[len(values[at])]
    source["steps"] = [["swap", " ", glue]] if glue != " " else []
    if glue == " " and change.new[0].raw.startswith("'"):
        source["steps"] = [["quote", "'"]]  # so that a `$1` among the words stays as it is
    return {"how": "replace", "need": need, "words": [[source]]}


def _inserted(example: RuleDraft, at: int, word: Word, *, is_first: bool) -> Template:
    moved = [n for n, _ in example.needs() if n and example.values[n] == word.value]
    if moved and (is_flag(word.value) or moved[0] in example.operands):
        return [example.whole(moved[0])]
    is_verb = is_first and at == example.head + 1 < example.length and word.value.isalpha()
    is_verb = is_verb or (at == 0 and (is_first or word.value.isalpha()))
    return word.raw if is_verb else example.origins.new_word(word)


def _in_place_of(example: RuleDraft, at: int, word: Word, *, alone: bool) -> Template:
    """Where `word` came from, by the first account that fits. `alone` if no other came with it."""
    if at == 0 and not example.is_script:
        is_name = word is example.mended.fixed.words[0] or SUBCOMMAND.fullmatch(word.value)
        # Past `git push`, the `cart` that took the place of an alias is a value like any other.
        is_name = is_name and (not example.ran or word in example.mended.fixed.words[:2])
        return word.raw if is_name else example.origins.new_word(word)
    template = (
        _as_path(example, at, word.value)
        or (alone and _respelt_by_error(example, at, word.value))
        or _value_of_option(example, at, word.value)
        or _number_for_option(example, at, word.value)
        or _other_operand(example, at, word.value)
        or _reshaped(example, at, word, alone=alone)
    )
    if template:
        return template
    if alone:
        return _given_by_error(example, at, word.value) or word.raw
    return word.raw if word.value == example.values[0] else example.origins.new_word(word)


def _as_path(example: RuleDraft, at: int, new: str) -> Template | None:
    """`./-file`, for a name that was taken for an option."""
    old = example.values[at]
    if is_flag(old) and new == f"./{old}" and example.is_named(at):
        return ["./", {"origin": "command", "index": _dashed_operand(example, at), "steps": []}]
    return None


def _respelt_by_error(example: RuleDraft, at: int, new: str) -> Template | None:
    """A misspelling, for which the error gave the right word; it will for others too."""
    old = example.values[at]
    other_letters = old.replace("_", "-") != new.replace("_", "-")
    if not (at and other_letters and example.is_named(at) and is_near(old, new)):
        return None
    source = example.origins.in_place_of_wrong_word(new)
    if not source or source["steps"]:
        return None
    example.variable(at)
    example.rule["typo"] = example.rule["self_evident"] = True
    example.rule["respellings"] = {old: new}
    return [source]


def _value_of_option(example: RuleDraft, at: int, new: str) -> Template | None:
    """The value of `--name=value`, alone or under another name."""
    name, _, given = example.values[at].partition("=")
    if not (is_flag(example.values[at]) and given and f"={new}".endswith(f"={given}")):
        return None
    source = example.whole(at)
    source["steps"] = [["without-start", f"{name}="]]
    return [part for part in (new.removesuffix(given), source) if part]


def _number_for_option(example: RuleDraft, at: int, new: str) -> Template | None:
    """`-f2` or `--lines=2`, for a number that stood by itself."""
    old = example.values[at]
    option = new.removesuffix(old)
    is_given = old.isdigit() and option != new and re.fullmatch(r"-[a-zA-Z]|--[\w-]+=", option)
    return [option, example.whole(at)] if is_given else None


def _other_operand(example: RuleDraft, at: int, new: str) -> Template | None:
    others = [n for n in example.operands if n != at and example.values[n] == new]
    return [example.whole(others[0])] if others else None


def _reshaped(example: RuleDraft, at: int, word: Word, *, alone: bool) -> Template | None:
    old = example.values[at]
    if is_flag(old) != is_flag(word.value) or (is_flag(old) and not example.is_named(at)):
        return None
    changed = example.origins.changed_word(at, word, alone=alone)
    return changed or ([example.whole(at)] if word.value == old else None)


def _given_by_error(example: RuleDraft, at: int, new: str) -> Template | None:
    old, named, origins = example.values[at], example.is_named(at), example.origins
    is_verb = at == example.head + 1 and SUBCOMMAND.fullmatch(old) and SUBCOMMAND.fullmatch(new)
    if is_flag(new) or (is_verb and not named):
        return None
    source = origins.in_place_of_wrong_word(new) if named else origins.from_error(new)
    if source and named and not is_flag(old):
        example.variable(at)  # the error names both the wrong word and the right one
    return [source] if source else None


def _judge_wrong_word(example: RuleDraft, at: int, new: str) -> None:
    """Note whether the word replaced is wrong in itself, whatever the circumstances."""
    rule, old = example.rule, example.values[at]
    renumbered = old.translate(_NO_DIGITS) == new.translate(_NO_DIGITS)
    short_option = is_flag(old) and len(old) < 4
    # `gcc` for `g++` is no slip: a program that ran was spelt rightly.
    other_program = at == 0 and example.ran
    unblamed = example.said and not example.is_named(at)
    if is_near(old, new) and new[1:] and not (renumbered or short_option or other_program):
        rule["typo"] = True
        rule["self_evident"] = not unblamed
    elif at and example.is_named(at) and shape(old) == "name":
        rule["self_evident"] = is_flag(old) or blames_operand(example.said, {old})
