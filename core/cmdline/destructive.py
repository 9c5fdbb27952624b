"""Whether a fix can lose data or needs more than the user's own rights. On the hook path."""

from .parse import split_commands
from .programs import with_role
from .word_forms import is_cluster, is_flag


def is_destructive(line: str) -> bool:
    for command in split_commands(line):
        words = [word.value for word in command.words[1:]]
        letters = "".join(word for word in words if is_cluster(word))
        verbs = [word for word in words if not is_flag(word)][:2]
        if (
            any(word.value in with_role("elevate") for word in command.prefix + command.words[:1])
            or command.program.partition(".")[0] in with_role("destroy")
            or any(word.startswith(tuple(with_role("destroy-option"))) for word in words)
            or with_role("destroy-verb").intersection(verbs)
            or ("f" in letters and command.program in with_role("forced-by-f"))
            or (command.program == "xargs" and with_role("destroy").intersection(words))
            or (command.program == "git" and _discards_work(verbs, words, letters))
        ):
            return True
    return False


def _discards_work(verbs: list[str], words: list[str], letters: str) -> bool:
    if "push" in verbs:
        return any(word.startswith(("+", ":")) for word in words)
    if "checkout" in verbs:
        return "--" in words or "." in words or "B" in letters
    return "branch" in verbs and ("D" in letters or "M" in letters)
