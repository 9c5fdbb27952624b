"""Whether a fix can lose data or needs more than the user's own rights. On the hook path."""

from .parse import split_commands
from .word_forms import is_cluster

_REMOVERS = {"rm", "shred", "dd", "truncate", "mkfs", "wipefs", "kill", "pkill", "killall"}
_VERBS = {"rm", "rmi", "delete", "destroy", "drop", "prune", "purge", "clean", "clear", "restore"}
_OPTIONS = ("--force", "--hard", "--delete", "-delete", "--overwrite", "--break-system-packages")
# Elsewhere `-f` mostly names a file.
_FORCED_BY_F = {"git", "ln", "cp", "mv", "gzip", "gunzip", "xz", "npm", "umount"}


def is_destructive(line: str) -> bool:
    for command in split_commands(line):
        words = [word.value for word in command.words[1:]]
        letters = "".join(word for word in words if is_cluster(word))
        verbs = [word for word in words if not word.startswith("-")][:2]
        if (
            any(word.value in ("sudo", "doas") for word in command.prefix + command.words[:1])
            or command.program.partition(".")[0] in _REMOVERS
            or any(word.startswith(_OPTIONS) for word in words)
            or _VERBS.intersection(verbs)
            or ("f" in letters and command.program in _FORCED_BY_F)
            or (command.program == "xargs" and _REMOVERS.intersection(words))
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
