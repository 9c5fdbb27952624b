"""The sorts of word in a command, and the ways in which a fix reshapes one."""

import re
from typing import Any

from ...data.programs import GLOBAL_OPTIONS
from .parse import Command, Word, split_commands
from .programs import with_role

Reshaping = list[Any]
"""One change to a word, as `reshape` knows them: `["parent"]`, `["swap", "/", "."]`."""
_REFUSED_LETTER = r"(?:option|switch|flag):? (?:-- ['‘]?|['`‘])(\w)(?![\w-])"


def family(program: str) -> str:
    """`python` for `/usr/bin/python3.12`."""
    name = program.rpartition("/")[2]
    return name.rstrip("0123456789.") or name


def is_flag(word: str) -> bool:
    return word.startswith("-") and word != "-"


def is_cluster(word: str) -> bool:
    """Short options written together, as in `-xzf`."""
    return 2 <= len(word) <= 6 and word[0] == "-" and word[1:].isalpha()


def is_bare_cluster(word: str) -> bool:
    """Short options without their dash, as in `tar xzf`: letters that spell nothing."""
    return 3 <= len(word) <= 5 and word.isalpha() and not set(word) & set("aeiouy")


def is_path(word: str) -> bool:
    return word.startswith(("/", "./", "../"))


def extension(word: str) -> str:
    stem, _, ending = word.rpartition("/")[2].rpartition(".")
    return f".{ending}" if stem and ending[:1].isalpha() and ending.isalnum() else ""


def shape(word: str) -> str:
    """`glob`, `url`, `number`, an extension such as `.py`, `path` or `name`."""
    if "://" in word:
        return "url"
    if "*" in word or "?" in word or ("[" in word and "[REDACTED]" not in word):
        return "glob"
    if word.replace(".", "").isdigit():
        return "number"
    return extension(word) or ("path" if "/" in word else "name")


def pattern_kind(word: str) -> str:
    """Why a shell would expand it. A `star` may well be meant for files here; a `literal`, such as
    `web[all]`, `app/(shop)` or `host:*.log`, hardly ever is."""
    if re.search(r"[:=].*[*?]", word) and not is_flag(word):
        return "literal"
    if "*" in word or "?" in word or re.search(r"\[(?:\w-\w|[!^])", word):
        return "star"
    return "literal" if re.search(r"[\[(]", word.replace("[REDACTED]", "")) else ""


def sort_of(word_shape: str) -> str:
    return "file" if word_shape.startswith(".") else word_shape


def arguments(command: Command) -> list[Word]:
    """The program, its arguments, then the files that it is redirected to or from."""
    files = []
    for redirection in command.redirections:
        target = redirection.raw.lstrip("0123456789&").lstrip("<>|").lstrip()
        if target[:1] != "&" and "<<" not in redirection.raw and redirection.value != "/dev/null":
            files.append(redirection._replace(start=redirection.end - len(target), raw=target))
    return command.words + files


def subcommand_at(words: list[str]) -> int:
    """Where a subcommand would stand: past the `-C api` of `git -C api push`."""
    at, with_value = 1, GLOBAL_OPTIONS.get(family("".join(words[:1])), "").split()
    while with_value and at < len(words) and words[at].startswith(("-", "+")):
        at += 1 + (words[at] in with_value)
    return at


def spelling(line: str) -> str:
    """`line` without its differences of quoting and spacing."""
    return " ".join(
        word
        for command in split_commands(line)
        for word in (
            *(word.value for word in command.prefix + arguments(command)),
            command.joiner.strip(";\n"),
        )
        if word
    )


def essence(line: str) -> str:
    """Its `spelling`, without a `cd` in front or a `| tail` behind."""
    commands = split_commands(line)
    while commands[1:] and commands[0].program == "cd":
        del commands[0]
    while commands[1:] and is_trimming(commands[-2], commands[-1]):
        del commands[-1]
    return spelling(line[commands[0].start : commands[-1].end] if commands else line)


def abridged(words: list[Word], longest: int) -> str:
    """As typed, with `…` for each word that is longer or spans lines."""
    return " ".join("…" if len(it.raw) > longest or "\n" in it.raw else it.raw for it in words)


def is_trimming(previous: Command, command: Command) -> bool:
    """Whether `command` only shortens what the one before it shows."""
    return previous.joiner in ("|", "|&") and command.program in with_role("trim")


def mentions(text: str, word: str, *, as_part: bool = False) -> bool:
    """Whether `word` stands in `text` by itself, or as the end of a path. With `as_part`, any
    whole part of a path or of a name counts too: `out` in `out/a.txt` and in `out.txt`."""
    left_glue, right_glue = ("_", "_") if as_part else ("_-.", "_-./")
    word = word.removeprefix("./").removeprefix("~/").rstrip("/")  # the shell spells `~` out
    at = text.find(word) if word else -1
    for _ in range(50):
        if at < 0:
            break
        left, right = text[max(at - 1, 0) : at], text[at + len(word) : at + len(word) + 2]
        joined_left = left.isalnum() or (left != "" and left in left_glue)
        joined_right = right[:1].isalnum() or (right[:1] in right_glue and right[1:].isalnum())
        if not joined_left and not joined_right:
            return True
        at = text.find(word, at + 1)
    return False


def is_named(word: str, error: str, *, as_part: bool = False) -> bool:
    """Whether an error mentions a word of the command, in any form that programs give it back."""
    if not is_flag(word):
        forms = (word, word.replace("/", ".")) if "/" in word[1:] else (word,)
        return any(mentions(error, form, as_part=as_part) for form in forms)
    name = word.partition("=")[0]
    # getopt, git and Go's pflag name only the letter at which they gave up.
    says_so = "option" in error or "switch" in error or "flag" in error
    if says_so and (letter := re.search(_REFUSED_LETTER, error)):
        return name[1:2] != "-" and letter[1] in name
    forms = (name, name.lstrip("-"), f"-{name}") if len(name) > 3 else (name,)
    return any(mentions(error, form, as_part=as_part) for form in forms)


def distance(first: str, second: str) -> int:
    """Slips of the hand between two short words; two letters changing places are one."""
    if abs(len(first) - len(second)) > 3 or len(first) > 60:
        return max(len(first), len(second))
    earlier, above = [], list(range(len(second) + 1))
    for i, a in enumerate(first):
        row = [i + 1]
        for j, b in enumerate(second):
            cost = min(above[j + 1] + 1, row[j] + 1, above[j] + (a != b))
            swapped = i and j and a == second[j - 1] and b == first[i - 1]
            row.append(min(cost, earlier[j - 1] + 1) if swapped else cost)
        earlier, above = above, row
    return above[-1]


def is_near(first: str, second: str) -> bool:
    """Whether few enough slips lie between two words for one to be a typo of the other."""
    longest = max(len(first), len(second))
    # Two other letters in six make another word: `import` and `export`.
    other_letters = len(first) == len(second) == 6 and sorted(first) != sorted(second)
    return distance(first, second) <= (1 if longest < 6 or other_letters else 2)


def is_typo(typed: str, meant: str) -> bool:
    """`is_near`, for names that nothing else ties together, such as those of two files."""
    if sorted(typed) == sorted(meant):
        return True
    # `test_a` and `test_b` differ in a whole word, however short.
    olds, news = re.split(r"[-_:]", typed), re.split(r"[-_:]", meant)
    if len(olds) == len(news) > 1:
        return all(map(is_typo, olds, news))
    return max(len(typed), len(meant)) > 2 and is_near(typed, meant)


def is_respelling(typed: str, meant: str) -> bool:
    """Whether `typed` could be any sort of try at `meant`, a shortened one included."""
    return meant.startswith(typed) or distance(typed, meant) <= max(2, len(meant) // 2)


def reshape(word: str, steps: list[Reshaping]) -> str:
    """`word` after `steps`; empty where one of them does not apply to it."""
    for name, *given in steps:
        word = _reshape(word, name, given) if word else ""
    return word


def _reshape(word: str, name: str, given: list[str]) -> str:
    match name:
        case "parent":
            return word.rpartition("/")[0]
        case "name":
            return word.rstrip("/").rpartition("/")[2]
        case "stem":
            return word.removesuffix(extension(word)) if extension(word) else ""
        case "without-end":
            return word.removesuffix(given[0]) if word.endswith(given[0]) else ""
        case "without-start":
            # `./` is no part of a name: what holds for `./a.sh` holds for `bin/b.sh`.
            fits = word.startswith(given[0]) or given[0] == "./"
            return word.removeprefix(given[0]) if fits else ""
        case "before":
            return word.partition(given[0])[0] if given[0] in word else ""
        case "after":
            return word.partition(given[0])[2]
        case "last":
            return word.rpartition(given[0])[2]
        case "swap":
            done_already = given[0] in given[1] and given[1] in word
            return "" if done_already else word.replace(given[0], given[1])
        case "lower":
            return word.lower()
        case "upper":
            return word.upper()
        case "capital":
            return word[0].upper() + word[1:]
        case "letters":
            return _with_letters(word, *given)
        case _:
            return word


def _with_letters(cluster: str, removed: str, added: str, ahead_of: str) -> str:
    if any(letter in cluster for letter in added):
        return ""
    if removed:
        return re.sub(f"[{removed}]", "", cluster.replace(removed[0], added, 1))
    if not ahead_of:
        return cluster + added
    at = max(cluster.find(ahead_of), 1)
    return cluster[:at] + added + cluster[at:]
