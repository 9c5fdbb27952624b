"""How far a rule reaches beyond its example: to which other commands, and on what evidence."""

import re
from itertools import pairwise

from ..cmdline.failure import NEVER_RAN
from ..cmdline.parse import Word
from ..cmdline.word_forms import Reshaping, extension, is_flag, mentions, pattern_kind
from ..output.error_signature import gist, quoted_values, signature, wording
from ..output.error_text import PUNCTUATION
from ..output.faults import fault_in, says
from .binding import FIXED, blames_operand, possible_words, suits
from .draft import RuleDraft
from .provenance import ABOUT_FILES
from .rule import (
    FOR_FILE_TYPE,
    SAME_SORT,
    SEVERAL_LETTERS,
    Need,
    Rule,
    Template,
    quotes_a_pattern,
    sources,
    templates_of,
)


def set_reach(example: RuleDraft) -> None:
    """Call this once the rule has its edits and steps."""
    rule, values = example.rule, example.values
    rule["echo"] = _offered_word(example) or _echo(example)
    variable = {values[at] for at, need in example.needs() if need["kind"] not in FIXED}
    variable |= {*(values[at] for at in example.operands), *example.origins.values}
    rule["wording"] = wording(example.error, example.telling, variable)
    variable |= {values[0], example.mended.failed.program}
    rule["error"] = signature(example.error, example.telling, variable)
    rule["gist"] = gist(example.error, example.telling) if rule["error"][1:] else []
    rule["about_other"] = _blames_other_file(example)
    rule["about_name"] = _prepares_for_a_name(example)
    _mark_pattern(example)
    _tie_to_listed_subcommand(example)
    _place_variables(example)
    _loosen(example)
    _tie_to_file_type(example)
    if _is_about_redirection(example):
        rule["program"] = ""
        for need in rule["needs"][1 : 1 + example.head]:
            need["loose"] = True
    rule["self_evident"] |= _is_self_evident(example)
    tied = _tied_values(example) + _tied_files(example) + _blamed_options(example)
    tied += filter(
        None, [_unset_variable(example), _unset_argument(example), _advised_script(example)]
    )
    rule["pins"] = sorted({*tied, *example.origins.choices})
    seen = [extension(values[at]) for at in example.operands]
    seen += quoted_values(example.error, example.telling[:1])
    rule["seen"] = sorted({value for value in seen if 0 < len(value) < 80})[:8]
    rule["takes_more"] = _has_further_operands(example)
    if _holds_for_other_programs(example):
        rule["any_program"] = True


def _prepares_for_a_name(example: RuleDraft) -> bool:
    rule, operands = example.rule, (example.values[at] for at in example.operands)
    blamed = [word for word in operands if blames_operand(example.said, {word})]
    only_steps = not (rule["edits"] or rule["wrappers"] or sources(templates_of(rule)))
    return only_steps and bool(blamed) and not any(map(extension, blamed))


def _loosen(example: RuleDraft) -> None:
    """Free the rule of the wording and the subcommands that had no part in the failure."""
    rule = example.rule
    if absent := _absent_word(example) or _unset_variable(example):
        rule["absent"] = absent
    if absent or _holds_for_other_subcommands(example):
        for need in rule["needs"][1 : 1 + example.head]:
            need["loose"] = True
    if example.exit_code in NEVER_RAN and (example.is_named(0) or not example.said):
        rule["needs"][0]["named"] = True


def _absent_word(example: RuleDraft) -> str:
    """A program that was not found, or a name that the fix swaps as `main` for `master`."""
    rule, said = example.rule, example.said
    if says(said, "no-program") and example.is_named(0):
        return rule["needs"][0]["text"] if rule["needs"][0]["kind"] == "word" else ""
    if not rule["self_evident"] or len(rule["edits"]) != 1 or sources(templates_of(rule)):
        return ""
    need = rule["needs"][rule["edits"][0]["need"]]
    is_name = need.get("at", 0) > example.head > 0 and not is_flag(need["text"])
    return need["text"] if is_name and says(said, "missing") and not says(said, "usage") else ""


def _unset_variable(example: RuleDraft) -> str:
    """One that the error names, and that the fix does nothing but set."""
    names = re.findall(r"\b([A-Z][A-Z\d_]+)=", _constants(example))
    named = (name for name in names if mentions(example.said, name))
    return "" if example.rule["edits"] else next(named, "")


def _unset_argument(example: RuleDraft) -> str:
    """The same, where it is set among the arguments, as in `make package VERSION=2`."""
    added = re.fullmatch(r"([A-Z][A-Z\d_]+)=\S*", _constants(example))
    is_named = added and example.rule["edits"] and mentions(example.said, added[1])
    return added[1] if added and is_named else ""


def _advised_script(example: RuleDraft) -> str:
    """The fix's one step, where it is a script that the error said to run."""
    steps, rule = example.mended.before, example.rule
    script = steps[0].words[0].value if len(steps) == 1 and steps[0].words else ""
    is_advised = "/" in script and not rule["edits"] and mentions(example.error.text, script)
    return script.removeprefix("./") if is_advised else ""


def _mark_pattern(example: RuleDraft) -> None:
    """Note a fix that does nothing but keep the shell from expanding one word."""
    rule = example.rule
    if len(templates_of(rule)) == 1 and [step[0] for step in _reshapings(rule)] == ["quote"]:
        need = rule["needs"][rule["edits"][0]["need"]]
        if need["kind"] not in (*FIXED, "phrase") and (
            kind := pattern_kind(example.values[need.get("at", 0)])
        ):
            need["pattern"] = kind


def _holds_for_other_programs(example: RuleDraft) -> bool:
    """The shell refuses `a[b]` whatever the program. And a step cures what its error tells of,
    if that is particular: a value that the step sets, or a whole sentence of the program's own."""
    rule = example.rule
    if any(need.get("pattern") == "literal" for need in rule["needs"]):
        return example.said.startswith("sh: ")
    if _unset_variable(example) or _advised_script(example):
        return True
    if rule["edits"] or rule["wrappers"] or not rule["program"]:
        return False
    if "fault" in rule:
        return True
    if sources(templates_of(rule)) or not example.ran or fault_in(example.said):
        return False
    is_sentence = any(len(set(line)) > 7 for line in rule["error"][:1])
    return is_sentence and all(step.program != "cd" for step in example.mended.before)


def _has_further_operands(example: RuleDraft) -> bool:
    last_needed = max(at for at, _ in example.needs())
    has_phrase = any(need["kind"] == "phrase" for need in example.rule["needs"])
    return not has_phrase and any(at > last_needed for at in example.operands)


def _blames_other_file(example: RuleDraft) -> bool:
    line = example.said.partition("\n")[0]
    chunks = example.error.chunks(example.telling[0]) if line else []
    files = {name for chunk in chunks if extension(name := chunk.strip(PUNCTUATION))}
    return blames_operand(line, files) and not blames_operand(line, set(example.values))


def _offered_word(example: RuleDraft) -> list[Template]:
    """`origin/<name>`, where the error offered that for the name."""
    if len(example.changes) != 1 or len(example.rule["edits"]) != 1:
        return []
    _, old, new = example.changes[0]
    if len(old) != 1 or len(new) != 1 or old[0].value not in (word := new[0].value):
        return []
    offered = mentions(example.error.text, word) and not mentions(example.said, word)
    return example.rule["edits"][0]["words"] if offered else []


def _echo(example: RuleDraft) -> list[Template]:
    """`npm run <name>`, where the error spelled that out: without it, it is only a guess."""
    at, fixed = example.head + 1, [word.value for word in example.mended.fixed.words]
    if at not in example.operands or example.values[at] not in fixed[at + 1 :]:
        return []
    start = fixed[: fixed.index(example.values[at], at + 1)]
    spelled_out = mentions(example.error.text, " ".join([*start, example.values[at]]))
    return [*start, [example.whole(at)]] if spelled_out and not any(map(is_flag, start)) else []


def _tie_to_listed_subcommand(example: RuleDraft) -> None:
    """In `tool.py {export,check} ...` each has its own options, which that usage does not show.
    So an option that only the example vouches for stays with the example's subcommand."""
    options = (word.partition("=")[0] for word in example.added_words() if is_flag(word))
    if all(it in example.values or mentions(example.error.text, it) for it in options):
        return
    listed = ",".join(re.findall(r"\{([\w,-]+)\}\s+\.\.\.", example.error.text)).split(",")
    for at in [at for at in example.operands if example.values[at] in listed][:1]:
        example.need(at, {"kind": "word", "text": example.values[at]})


def _place_variables(example: RuleDraft) -> None:
    """Say which word of another command each variable stands for."""
    fixed = {at for at, need in example.needs() if need["kind"] in FIXED}
    free = [word for at, word in enumerate(example.words) if at and at not in fixed]
    variables = [each for each in example.needs() if each[1]["kind"] in ("operand", "flag")]
    claimed = []
    for at, need in variables:
        need["named"] = example.is_named(at) and (
            example.words[at] in possible_words(need, free, example.said)
        )
        if need["named"]:
            claimed.append(example.words[at])
    for at, need in variables:
        pool = [word for word in free if need.get("named") or word not in claimed]
        words = possible_words(need, pool, example.said or None)
        claimed.append(example.words[at])
        _place_among(words, example, need, alone=len(variables) == 1)


def _place_among(words: list[Word], example: RuleDraft, need: Need, *, alone: bool) -> None:
    own, alone = example.words[need.get("at", 0)], alone and not example.rule["typo"]
    # Where it is not among them, the rule fails its own example and is dropped.
    place = words.index(own) if own in words else len(words)
    is_target = "fault" in example.rule and need.get("at") in example.operands[1:][-1:]
    need["place"] = -1 if (place or is_target) and place == len(words) - 1 else place
    if need.get("shape") == "glob" or (alone and _sort_is_the_mistake(example, need, own.value)):
        need[SEVERAL_LETTERS if need["kind"] == "flag" else SAME_SORT] = True
    if alone and need.get("named") and len(words) == 1 and _goes_for_each(example):
        need["each"] = True


def _sort_is_the_mistake(example: RuleDraft, need: Need, value: str) -> bool:
    """A number, a file's name where the program expected none, or a bare name where it did."""
    stray_file = extension(value) and not ABOUT_FILES.search(example.said)
    no_file = need.get("shape") == "name" and says(example.said, "no-file")
    misplaced = stray_file or (no_file and not example.rule["before"])
    return need.get("shape") == "number" or bool(need.get("named") and misplaced)


def _goes_for_each(example: RuleDraft) -> bool:
    """Whether the fix only reshapes the operand, or hands it to a step as its last word."""
    rule = example.rule
    if rule["edits"]:
        (edit, *more), others = rule["edits"], rule["before"] + rule["after"]
        return edit["how"] == "replace" and len(edit["words"]) == 1 and not (more or others)
    steps = [part for part in rule["before"] if part]
    return len(sources(steps + rule["after"])) == len(sources(steps[-2:-1])) == 1


def _holds_for_other_subcommands(example: RuleDraft) -> bool:
    rule = example.rule
    edits_arguments = any(edit["need"] or edit["how"] != "before" for edit in rule["edits"])
    has_variables = any(need["kind"] not in FIXED for need in rule["needs"])
    if not (edits_arguments or has_variables) or quotes_a_pattern(rule) or _unset_argument(example):
        return True
    if example.head > 1:
        return False
    # Programs that sign their errors, as `cp: …`, seldom have subcommands: the word is an operand.
    signs = example.said.startswith(f"{example.mended.failed.program}: ")
    # A fix that brings no word of its own brings none that only this subcommand knows.
    only_rearranges = has_variables and not _constants(example)
    # A misspelling is one under any subcommand that objects to it in the same way.
    return bool(example.said) and (signs or only_rearranges or rule["typo"])


def _tie_to_file_type(example: RuleDraft) -> None:
    """Another program, format or interpreter is right only for files like the example's."""
    rule, program = example.rule, example.rule["needs"][0]
    if example.ran and _reads_file_otherwise(example) and (ending := _unsuited_type(example)):
        program[FOR_FILE_TYPE], program["shape"] = True, ending
    interpreters = [word for edit in rule["edits"] if not edit["need"] for word in edit["words"]]
    if program["kind"] == "program" and interpreters and isinstance(interpreters[0], str):
        program["text"] = extension(example.values[0])


def _reads_file_otherwise(example: RuleDraft) -> bool:
    other_program = any(change.at == 0 and change.old for change in example.changes)
    other_letter = any(s[0] == "letters" and s[1] and s[2] for s in _reshapings(example.rule))
    return other_program or bool(other_letter and re.search(r"format|not an? ", example.said))


def _unsuited_type(example: RuleDraft) -> str:
    """The first operand's extension, unless only the failed program is named for it."""
    letters = [at for at, need in example.needs() if need["kind"] == "letters"]
    file = next((example.values[at] for at in example.operands if at not in letters), "")
    for_old, for_new = (suits(file, each.program) for each in example.mended[:2])
    about_folder = says(example.said, "folder")
    return extension(file) if not about_folder and (for_new or not for_old) else ""


def _is_about_redirection(example: RuleDraft) -> bool:
    """Whether the shell failed to open a file, before any program ran."""
    redirected = {at >= example.length for at, _ in example.needs()[1 + example.head :]}
    return redirected == {True} and not example.rule["edits"] and example.said.startswith("sh: ")


def _reshapings(rule: Rule) -> list[Reshaping]:
    return [step for source in sources(templates_of(rule)) for step in source["steps"]]


def _is_self_evident(example: RuleDraft) -> bool:
    """The program could not be run at all, or its operand has an ending that it must not have."""
    if not example.ran:
        if example.exit_code == 127 and "/" in example.values[0]:
            return False  # a file can be missing for many reasons
        return example.exit_code in NEVER_RAN and (example.is_named(0) or not example.said)
    templates = templates_of(example.rule)
    steps = [step[0] for step in _reshapings(example.rule)]
    if any(map(is_flag, example.values)):
        return False  # the ending may be wrong only after that option
    return steps == ["without-end"] and [len(template) for template in templates] == [1]


def _constants(example: RuleDraft) -> str:
    words = ([word] if isinstance(word, str) else word for word in templates_of(example.rule))
    return " ".join(part for word in words for part in word if isinstance(part, str))


def _tied_values(example: RuleDraft) -> list[str]:
    """Values that a constant in the fix probably goes with, as `pyyaml` goes with `yaml`."""
    constants = _constants(example).lower()
    arguments = [word.value for step in example.mended.before for word in step.words[2:]]
    names_something = not sources(example.rule["before"]) and any(
        w[:1].isalpha() for w in arguments
    )
    added = [word.value for change in example.changes if not change.old for word in change.new]
    names_something |= any(extension(word) and word.lower() in constants for word in added)
    return [
        value
        for value in quoted_values(example.error, example.telling[:1])
        if value not in example.origins.values
        and not any(mentions(value, word) for word in example.values)
        and (names_something or (len(value) > 2 and value.lower() in constants))
    ]


def _blamed_options(example: RuleDraft) -> list[str]:
    """An option that the error blames, and that the fix keeps: another needs another fix."""
    needed = [at for at, _ in example.needs()]
    kept = [word for at, word in enumerate(example.values) if is_flag(word) and at not in needed]
    return [word for word in quoted_values(example.error, example.telling[:1]) if word in kept]


def _tied_files(example: RuleDraft) -> list[str]:
    """That one missing file was in `src/` says nothing about where the next one is."""
    if example.rule["edits"] and _adds_fixed_path(example):
        return [example.values[at] for at in example.operands]
    if not _guesses_a_place(example):
        return []
    named = [at for at in example.operands if example.is_named(at)]
    missing = says(example.said, "no-file") or not example.said
    if not missing and not (named and any(change.at == 0 for change in example.changes)):
        return []
    used = [at for at, need in example.needs() if need["kind"] in ("operand", "program")]
    return [example.values[at].removeprefix("./") for at in used or named]


def _adds_fixed_path(example: RuleDraft) -> bool:
    """Whether the fix brings a path of its own, other than as the value of an option."""
    constants = _constants(example).split()
    return any(
        "/" in word and word in constants and (option == "--" or not is_flag(option))
        for option, word in pairwise(["", *example.added_words()])
    )


def _guesses_a_place(example: RuleDraft) -> bool:
    """Whether the fix looks for the file in another folder, or under another letter case."""
    steps = {step[0] for step in _reshapings(example.rule)}
    if sources(example.rule["before"]) or "without-start" in steps:
        return False
    return bool(re.search(r"\w/|\bcd ", _constants(example)) or {"upper", "capital"} & steps)
