"""Turning the words that a fix changed, and the steps that it added, into templates."""

import re

from ..cmdline.parse import Command, Word
from ..cmdline.word_forms import arguments, is_cluster, is_flag, is_near, shape
from .alignment import WordChange
from .binding import FIXED, blames_operand
from .draft import SUBCOMMAND, VALUE_OPTIONS, RuleDraft
from .provenance import changed_letters
from .rule import Edit, Need, Template, sources

_REDIRECTIONS = ("<", ">", ">>")
_NO_DIGITS = str.maketrans("", "", "0123456789.")
# After a refusal these mean "do it anyway"; after other errors they may name a file.
_OVERRIDES = {"-f", "-r", "-R", "-rf", "--force", "--recursive"}
_REFUSAL = re.compile(r"already|exists|recursi|directory|overwrit", re.IGNORECASE)


def replacement(example: RuleDraft, change: WordChange) -> Edit:
    at, old, new = change
    rule, value = example.rule, old[0].value
    if len(old) > 1:
        return _phrase(example, change)
    may_be_letters = len(new) == 1 and (is_flag(value) or (at == 1 and not example.is_named(at)))
    if may_be_letters and (step := changed_letters(value, new[0].value)):
        need = example.need(at, {"kind": "letters", "text": step[1], "shape": value})
        rule["self_evident"] |= example.is_named(at)
        words: list[Template] = [[{"origin": "command", "index": need, "steps": [step]}]]
        return {"how": "replace", "need": need, "words": words}
    words = [_in_place_of(example, at, word, alone=len(new) == 1) for word in new]
    moved = value in [word.value for other in example.changes for word in other.new]
    if moved and at and (not is_flag(value) or example.is_named(at)):
        example.variable(at)
    if at == 0 and rule["needs"][0]["kind"] == "word":
        rule["needs"][0] = {"kind": "word", "text": value}
    kind = "subcommand" if at == example.head + 1 and SUBCOMMAND.fullmatch(value) else "word"
    if is_cluster(value) and example.changes[0].at == 0 and example.changes[0].old:
        # The old program's options go, however they are combined.
        example.need(at, {"kind": "letters", "text": value[1], "shape": value})
    need = example.need(at, {"kind": kind, "text": value})
    if rule["needs"][need]["kind"] in FIXED and not moved and len(example.changes) == 1:
        _judge_wrong_word(example, at, " ".join(word.value for word in new))
    return {"how": "replace", "need": need, "words": words}


def insertion(example: RuleDraft, change: WordChange) -> Edit:
    """Where new words go decides whether they are still right among other arguments."""
    at, _, new = change
    words = [_inserted(example, at, word, is_first=word is new[0]) for word in new]
    values, head = example.values, example.head
    after_head = at == head + 1
    if at == 0:
        if example.is_script:
            example.variable(0)
        return {"how": "before", "need": 0, "words": words}
    if at == example.length:
        supplies_operands = sum(not is_flag(word.value) for word in new) > is_flag(new[0].value)
        if supplies_operands and head and not example.operands:
            example.rule["needs"][head]["strict"] = True
        if not after_head:
            return {"how": "end", "need": 0, "words": words}
    elif not is_flag(values[at]):
        last, derived = new[-1].value, bool(sources(words))
        if last in _REDIRECTIONS:
            return {"how": "before", "need": example.variable(at), "words": words}
        if not after_head and is_flag(values[at - 1]) and not is_flag(last) and not derived:
            option = example.need(at - 1, {"kind": "word", "text": values[at - 1]})
            return {"how": "after", "need": option, "words": words}
        is_whole_option = is_flag(new[0].value) and ("=" in last or not is_flag(last))
        if is_whole_option and at == min(example.operands, default=0):
            return {"how": "after", "need": head, "words": words}
        if not after_head or (not derived and _goes_with_operand(example, at, last)):
            return {"how": "before", "need": example.variable(at), "words": words}
    elif new[-1].value in ("--", "-e") and example.is_named(at):
        return {"how": "before", "need": _dashed_operand(example, at), "words": words}
    elif not after_head and not is_flag(new[0].value):
        option = example.need(at, {"kind": "word", "text": values[at]})
        return {"how": "before", "need": option, "words": words}
    return {"how": "after", "need": head, "words": words}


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
    example.rule["needs"][index]["strict"] = len(example.values[at]) > 2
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
    old, new, origins = example.values[at], word.value, example.origins
    named = example.is_named(at)
    if at == 0 and not example.is_script:
        is_name = word is example.mended.fixed.words[0] or SUBCOMMAND.fullmatch(new)
        return word.raw if is_name else origins.new_word(word)
    if is_flag(old) and new == f"./{old}" and named:
        return ["./", {"origin": "command", "index": _dashed_operand(example, at), "steps": []}]
    other_separator = old != new and old.replace("_", "-") == new.replace("_", "-")
    if alone and at and named and old != new and is_near(old, new) and not other_separator:
        # A misspelling, for which the error gave the right word; it will for others too.
        source = origins.in_place_of_wrong_word(new)
        if source and not source["steps"]:
            example.variable(at)
            example.rule["typo"] = example.rule["self_evident"] = True
            example.rule["respellings"] = {old: new}
            return [source]
    name, _, given = old.partition("=")
    if is_flag(old) and given and (new == given or new.endswith(f"={given}")):
        source = example.whole(at)
        source["steps"] = [["without-start", f"{name}="]]
        return [part for part in (new.removesuffix(given), source) if part]
    if others := [n for n in example.operands if n != at and example.values[n] == new]:
        return [example.whole(others[0])]
    if is_flag(old) == is_flag(new) and (named or not is_flag(old)):
        if template := origins.changed_word(at, word, alone=alone):
            return template
        if new == old:
            return [example.whole(at)]
    if not alone:
        return origins.new_word(word) if new not in example.values[:1] else word.raw
    is_verb = at == example.head + 1 and SUBCOMMAND.fullmatch(old) and SUBCOMMAND.fullmatch(new)
    find = origins.in_place_of_wrong_word if named else origins.from_error
    source = None if is_flag(new) or (is_verb and not named) else find(new)
    if source and named and not is_flag(old):
        example.variable(at)  # the error names both the wrong word and the right one
    return [source] if source else word.raw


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
