"""Whether one simple command is a mended form of another, rather than different work."""

import re
from collections import Counter

from rapidfuzz.distance import Indel

from ..cmdline.programs import with_role
from ..cmdline.roles import Step
from ..cmdline.word_forms import extension, family, is_flag, is_typo
from ..output.complaint import Complaint
from ..output.faults import says

_SAME_MEANING = ({"master", "main"},)
_LONG_WORD = 30
_MOST_ADDED = 6


def repairs(failed: Step, passed: Step, complaint: Complaint) -> bool:
    if not failed.words or not passed.words or passed.edits != failed.edits:
        return False
    if passed.asks_for_help and not failed.asks_for_help and not _respells_option(failed, passed):
        return False
    if _clears_the_way(failed, passed, complaint):
        return False
    if failed.words == passed.words:
        return _same_words_mended(failed, passed, complaint)
    if failed.words[0] != passed.words[0]:
        return _program_mended(failed, passed, complaint)
    return _arguments_mended(failed, passed, complaint)


def _respells_option(failed: Step, passed: Step) -> bool:
    """`--dry_run` was a try at `--dry-run`, so that is no look instead of the work."""
    changed = [pair for pair in zip(failed.words, passed.words, strict=False) if len(set(pair)) > 1]
    return len(failed.words) == len(passed.words) and all(
        is_flag(old) and len(old) > 3 and is_typo(old, new) for old, new in changed
    )


def resembles(old: str, new: str) -> bool:
    """Whether `old` could be a slip for `new`: a typo, or a wrong folder, ending or case."""
    old, new = old.lower().rstrip("/"), new.lower().rstrip("/")
    if old == new or {old, new} in _SAME_MEANING:
        return True
    if re.split(r"==|(?<=.)@", old)[0] == re.split(r"==|(?<=.)@", new)[0]:
        return True  # another version of one package
    if re.sub(r"\d+", "0", old) == re.sub(r"\d+", "0", new):
        return False  # neighbours in a series
    if " " in old and min(len(old), len(new)) > _LONG_WORD:
        return Indel.normalized_similarity(old, new) > 0.6  # an inline script
    (old_folder, _, old_name), (new_folder, _, new_name) = old.rpartition("/"), new.rpartition("/")
    if old_name == new_name:
        return any(map(str.isalnum, old_name))
    if re.sub(r"\.\w+$", "", old).replace("/", ".") == new:
        return True
    if old_folder.removeprefix("./") != new_folder.removeprefix("./"):
        return False
    (old_stem, _, old_end), (new_stem, _, new_end) = (
        name.lstrip(".").partition(".") for name in (old_name, new_name)
    )
    if old_stem == new_stem:
        longer = old_end.startswith(new_end) or new_end.startswith(old_end)
        return longer or is_typo(old_end, new_end)
    if old_end != new_end:
        return False
    return is_typo(old_stem, new_stem) or new_stem in (f"v{old_stem}", f"{old_stem}s")


def _clears_the_way(failed: Step, passed: Step, complaint: Complaint) -> bool:
    """Whether it removes what the failed command was to create, so that a retry can follow."""
    removals = with_role("remove-verb") | (
        {"-d", "-D"} if says(complaint.text, "exists") else set()
    )
    removes = not removals.isdisjoint(passed.words[1:]) and removals.isdisjoint(failed.words)
    return removes and not (complaint.usage or complaint.never_ran)


def _same_words_mended(failed: Step, passed: Step, complaint: Complaint) -> bool:
    added = [word for word in passed.prefix if word not in failed.prefix]
    if complaint.is_check:
        return any("=" in word and complaint.names(word.partition("=")[0]) for word in added)
    return failed.identity != passed.identity


def _program_mended(failed: Step, passed: Step, complaint: Complaint) -> bool:
    old, new = failed.words, passed.words
    kept = [word for word in old[1:] if word in new]
    all_kept = len(kept) == len(old) - 1
    if complaint.never_ran or (complaint.silent and failed.program == passed.program):
        if _space_misplaced(old, new):
            return True
        if _program_respelled(failed.program, passed.program):
            return 2 * len(kept) >= len(old) - 1
    if _only_program_differs(failed, passed, complaint):
        return True
    if passed.looks and not (complaint.never_ran and kept and all_kept and "/" not in old[0]):
        return False
    if _other_interpreter(failed, passed, complaint):
        return True
    if complaint.is_check and not complaint.silent:
        return False
    names = [word.rpartition("/")[2] for word in new[:5]]
    if failed.program in names[1:]:
        return all_kept and _launches(passed, names[: names.index(failed.program, 1)])
    return _same_operand_mended(failed, passed, complaint)


def _only_program_differs(failed: Step, passed: Step, complaint: Complaint) -> bool:
    """`git` or `cd` was left out, `git` was one too many, or `copy` stood for `cp`."""
    old, new = failed.words, passed.words
    if not complaint.never_ran:
        return old == ("git", *new) and passed.program == "mv"
    same_files = passed.handles_files and len(old) > 2 and old[1:] == new[1:] and "/" not in old[0]
    return same_files or new in (("git", *old), ("cd", *old))


def _space_misplaced(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    return "".join(old) == "".join(new) or "-".join(old) == "-".join(new)


def _program_respelled(old: str, new: str) -> bool:
    return family(old) == family(new) or resembles(old, new)


def _other_interpreter(failed: Step, passed: Step, complaint: Complaint) -> bool:
    """Between two shells, or for a script with no extension, it takes a syntax error."""
    languages = {family(failed.program), family(passed.program)} & with_role("interpreter")
    names_its_language = any(map(extension, failed.operands[:1])) and languages - with_role("shell")
    if not (names_its_language or says(complaint.text, "syntax")):
        return False
    return len(languages) == 2 and failed.words[1:] == passed.words[1:]


def _launches(step: Step, ahead: list[str]) -> bool:
    """Whether the words ahead of a program run it: `npx`, `uv run`, `python -m`, `bash`."""
    runs_it = with_role("prepare").isdisjoint(ahead) and ahead[-1] != "-o"
    return runs_it and not step.handles_files and step.program != "git"


def _same_operand_mended(failed: Step, passed: Step, complaint: Complaint) -> bool:
    """Whether another program took the same operand to the same end."""
    if not failed.operands or failed.operands[-1] not in passed.words:
        return False
    only_prepares = passed.prepares and not failed.prepares
    if complaint.never_ran:
        return "/" not in failed.words[0] and not only_prepares
    if failed.words[1:] == passed.words[1:] and is_typo(failed.program, passed.program):
        return True
    spare = 1 + (passed.program in with_role("bare-letters"))
    if (
        failed.checks
        or len(passed.operands) > len(failed.operands) + spare
        or passed.program == "git"
    ):
        return False
    if passed.handles_files or passed.stages:
        return complaint.wrong_kind and not complaint.missing
    return not only_prepares and _calls_for_another_tool(failed, passed, complaint)


def _calls_for_another_tool(failed: Step, passed: Step, complaint: Complaint) -> bool:
    same_arguments = len(failed.words) > 2 and failed.words[1:] == passed.words[1:]
    if complaint.missing and (passed.verb == "run" or same_arguments):
        return True
    return complaint.silent or complaint.wrong_kind or complaint.names(passed.program)


def _arguments_mended(failed: Step, passed: Step, complaint: Complaint) -> bool:
    old, new = Counter(failed.words[1:]), Counter(passed.words[1:])
    removed, added = list((old - new).elements()), list((new - old).elements())
    if complaint.is_check:
        return complaint.silent and _check_mended(failed, passed, removed, added)
    if _letters(failed) == _letters(passed):
        return True  # other order, quoting, spacing or dashes
    if removed and failed.words == passed.words[: len(removed)] + passed.words:
        return True  # its start was typed twice
    if with_role("chatter-option").issuperset(removed + added) and not _blamed(removed, complaint):
        return False
    lost = _lost_operands(failed, passed, removed, added)
    if passed.looks and not failed.looks and not complaint.usage and lost == removed:
        return False
    if lost:
        return _operands_replaced(failed, passed, lost, added, complaint)
    return _words_adjusted(failed, removed, added, complaint)


def _lost_operands(failed: Step, passed: Step, removed: list[str], added: list[str]) -> list[str]:
    lost = [word for word in removed if not is_flag(word) and not _survives(word, added)]
    other_verb = failed.has_subcommands and passed.verb in added and failed.verb in removed
    if other_verb and failed.verb not in lost and not resembles(failed.verb, passed.verb):
        lost.append(failed.verb)  # the same word inside an argument is no subcommand
    return lost


def _words_adjusted(
    failed: Step, removed: list[str], added: list[str], complaint: Complaint
) -> bool:
    """Every operand is still there in some form: words were added, respelled or dropped."""
    gained = [word for word in added if not is_flag(word)]
    narrowed = complaint.silent and gained and not with_role("narrow-option").isdisjoint(added)
    if len(added) > _MOST_ADDED or narrowed:
        return False
    if not all(map(is_flag, removed)):
        return complaint.silent or _objects(complaint, failed) or _blamed(removed, complaint)
    if removed and gained and not failed.operands:
        return False  # nothing is left of it but the program
    if removed:
        return complaint.usage or _blamed(removed + added, complaint) or len(gained) <= 1
    if complaint.silent and not is_flag(added[0]):
        return bool(failed.words[1:]) and not complaint.unplaced
    return True


def _verb_replaced(failed: Step, passed: Step, complaint: Complaint) -> bool:
    same_subject = any(word in passed.words for word in failed.operands[1:])
    if complaint.usage and complaint.names(failed.verb):
        if _blamed([word for word in failed.words if is_flag(word)], complaint):
            return False  # the subcommand was known, and an option was not
        if same_subject:
            return complaint.names(passed.verb) or not passed.looks
        # An error that offers `npm run lint` says nothing for `npm run build`.
        return complaint.names(passed.verb) and all(map(complaint.names, passed.operands[1:]))
    if passed.looks or passed.verb in with_role("detour-verb") or not same_subject:
        return False
    if complaint.silent:
        return not complaint.unplaced
    return complaint.names(f"{passed.program} {passed.verb}") or says(complaint.text, "exists")


def _operands_replaced(
    failed: Step, passed: Step, lost: list[str], added: list[str], complaint: Complaint
) -> bool:
    """An operand is gone. That mends the command only if the rest shows the same intent."""
    if len(lost) > 2 or len(added) > 3:
        return False
    if failed.verb and failed.has_subcommands and failed.verb in lost:
        return len(lost) == 1 and _verb_replaced(failed, passed, complaint)
    if complaint.silent:
        return False
    if complaint.wrong_kind and len(lost) == len(added) == 1 and _nested(lost[0], added[0]):
        return True  # the folder for its file, or the reverse
    if says(complaint.text, "in-use"):
        return len(added) == 1 and lost[0][-1:].isdigit()
    if says(complaint.text, "exists") and _keeps_subject(failed, passed) and not _browses(passed):
        return True
    blamed = next(filter(complaint.names, lost), None)
    if blamed is None or not _objects(complaint, failed):
        return False
    return _blamed_word_replaced(failed, passed, blamed, added, complaint)


def _blamed_word_replaced(
    failed: Step, passed: Step, blamed: str, added: list[str], complaint: Complaint
) -> bool:
    subject = _keeps_subject(failed, passed)
    before = failed.words[failed.words.index(blamed) - 1]
    if complaint.usage and not complaint.missing and is_flag(before) and before in passed.words:
        return True  # an option's value
    if _browses(passed) and not complaint.usage and (complaint.missing or passed.handles_files):
        # Another file is another look, unless the search was widened to the file's folder.
        return subject and any(blamed.startswith(word.rstrip("/") + "/") for word in added)
    offered = [word for word in added if not is_flag(word) and word not in blamed]
    return subject or (says(complaint.text, "offer") and _blamed(offered, complaint))


def _check_mended(failed: Step, passed: Step, removed: list[str], added: list[str]) -> bool:
    """With no output to go by, only a slip in a check's own name or options is a mistake."""
    if failed.question or not with_role("narrow-option").isdisjoint(added):
        return False
    if len(removed) == len(added) == 1:
        narrower = added[0].startswith((removed[0] + ".", removed[0] + ":"))
        return resembles(removed[0], added[0]) and not narrower
    return not removed and added == [passed.verb] and bool(failed.verb)


def _keeps_subject(failed: Step, passed: Step) -> bool:
    operands = failed.operands[1:] if failed.verb and failed.has_subcommands else failed.operands
    return any(word in passed.words for word in operands)


def _browses(step: Step) -> bool:
    return step.looks or step.handles_files


def _nested(*paths: str) -> bool:
    outer, inner = sorted(path.rstrip("/*") + "/" for path in paths)
    return inner.startswith(outer)


def _objects(complaint: Complaint, step: Step) -> bool:
    return complaint.usage or complaint.missing or complaint.comes_from(step)


def _letters(step: Step) -> list[str]:
    return sorted(re.sub(r"[\s=,\u2013\u2014-]|\./", "", "".join(step.words)))


def _survives(word: str, added: list[str]) -> bool:
    parts = (part for new in added for part in re.split(r"[\s=:]|^-[a-zA-Z](?=\d)", new))
    return word in parts or any(resembles(word, new) for new in added)


def _blamed(words: list[str], complaint: Complaint) -> bool:
    return any(map(complaint.names, words))
