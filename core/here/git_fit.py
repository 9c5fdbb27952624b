"""Holding a git command against the repository's branches and remotes. Lean."""

import re
from itertools import pairwise

from ..cmdline.parse import Command, Word
from ..cmdline.word_forms import is_flag, subcommand_at
from .claim import Claim, MisfitError, refuse_near_name, values
from .repository import Repository
from .view import Here

_TRUNKS = {"main", "master", "develop", "trunk"}
_CREATING = {"-b", "-B", "-c", "-C", "--create", "--orphan"}
_TRACKING = {"-u", "--set-upstream"}
_UPSTREAM = {"-u", "--set-upstream-to"}
_WITH_VALUE = {"-o", "--push-option", "--depth", "-s", "-X", "-m", "--message"}
_WITHOUT_REPOSITORY = {"", "init", "clone", "config", "version", "help", "ls-remote"}


def verb_of(command: Command) -> str:
    return "".join(values(command)[subcommand_at(values(command)) :][:1])


def moves_head(command: Command) -> bool:
    """Whether the branch or the remotes may be others after it."""
    verb = verb_of(command) if command.program == "git" else ""
    renames = verb == "branch" and not {"-m", "-M"}.isdisjoint(values(command))
    return renames or verb in ("checkout", "switch", "clone", "init", "remote", "worktree")


def fit_git(claim: Claim, here: Here, command: Command, *, has_moved: bool, is_sure: bool) -> None:
    """`has_moved`: it runs in another folder than the failed command did.
    `is_sure`: no earlier command of the fix can have made a branch or a file."""
    verb, git = verb_of(command), here.git
    words, operands = _arguments(command)
    options = {word.value for word in words}
    if not git and has_moved and is_sure and verb not in _WITHOUT_REPOSITORY:
        raise MisfitError(f"{here.folder} is in no git repository")
    if claim.is_kept(command) or claim.is_renamed(command):
        return
    if verb in ("push", "pull"):
        _fit_transfer(claim, git, verb, operands, options)
    elif verb == "branch" and any(it.partition("=")[0] in _UPSTREAM for it in options):
        _fit_upstream(claim, git, words)
    elif git and verb == "init" and not operands and git.root == here.folder:
        raise MisfitError("this is a git repository already")
    elif git and git.lists_refs and operands:
        _fit_branches(claim, here, git, command, is_sure=is_sure)


def _arguments(command: Command) -> tuple[list[Word], list[Word]]:
    """The words after the subcommand, and those of them that are no option or option's value."""
    words = command.words[subcommand_at(values(command)) :]
    free = (word for previous, word in pairwise(words) if previous.value not in _WITH_VALUE)
    return words[1:], [word for word in free if not is_flag(word.value)]


def _fit_branches(
    claim: Claim, here: Here, git: Repository, command: Command, *, is_sure: bool
) -> None:
    names = [word.value for word in _arguments(command)[1]]
    if verb_of(command) in ("checkout", "switch") and is_sure:
        options = {word.value for word in _arguments(command)[0]}
        _fit_switch(claim, here, git, names[0], options)
    for name in names:
        is_other = name not in (git.branch, *_TRUNKS) and claim.is_repeated(name)
        if is_other and name in git.branches and not here.exists(name):
            raise MisfitError(f"nothing here points to the example's branch, {name}")


def fit_alias(claim: Claim, here: Here, command: Command) -> None:
    """An unknown command that is given a remote and the example's branch, as `gp -u origin nav`."""
    for remote, branch in zip(command.words[1:], command.words[2:], strict=False):
        if claim.is_repeated(branch.value) and here.git and remote.value in here.git.remotes:
            claim.put(branch, _current(here.git, branch.value))


def _fit_transfer(
    claim: Claim, git: Repository | None, verb: str, operands: list[Word], options: set[str]
) -> None:
    if not operands:
        if git and verb == "pull" and git.branch and git.remotes and not git.upstream_remote:
            raise MisfitError(f"the branch {git.branch} has no upstream to pull from")
        return
    remote = _fit_remote(claim, git, operands[0].value)
    if remote != operands[0].value:
        claim.put(operands[0], remote)
    tracks = any(not claim.was_typed(it) for it in options & _TRACKING)
    if tracks and git and git.upstream_remote and not claim.failure.error.lines:
        raise MisfitError(f"the branch {git.branch} has an upstream already")
    for word in operands[1:]:
        _fit_refspec(claim, git, word, f"{remote}/" if verb == "pull" else "")


def _fit_refspec(claim: Claim, git: Repository | None, word: Word, pulled_from: str) -> None:
    name = word.value.lstrip("+").rpartition(":")[2]
    said = claim.failure.line
    if name == "HEAD" or "$" in name or claim.is_in_error(name) or re.search(_whole(name), said):
        return
    if _names_a_branch(claim):  # and the fix has another in its place
        if git and git.lists_refs and not _is_ref(git, name):
            raise MisfitError(f"there is no branch {name}")
        return
    current = _current(git, name)
    if current != name and name != word.value:
        raise MisfitError(f"the current branch is {current}, not {name}")
    if git and pulled_from and current != name and pulled_from + current not in git.remote_branches:
        raise MisfitError(f"the current branch is {current}, which {pulled_from[:-1]} lacks")
    if current != name:
        claim.put(word, current)


def _whole(name: str) -> str:
    return rf"(?<![\w-]){re.escape(name)}(?![\w/-])"


def _names_a_branch(claim: Claim) -> bool:
    for command in claim.failure.commands:
        operands = [it for it in values(command)[subcommand_at(values(command)) :] if it[:1] != "-"]
        if operands[:1] in (["push"], ["pull"]) and operands[2:]:
            return True
    return False


def _fit_remote(claim: Claim, git: Repository | None, name: str) -> str:
    if not git or claim.was_typed(name) or name in claim.failure.line or re.search("[:/$.]", name):
        return name
    if name in git.remotes and claim.is_in_error(name):
        return name
    if not git.remotes and claim.is_in_error(name):
        return name
    named = [it for it in git.remotes if claim.is_in_error(it)]
    if len(named) == 1:
        return named[0]
    if claim.is_repeated(name) and git.upstream_remote:
        return git.upstream_remote
    if name in git.remotes:
        return name
    if len(git.remotes) != 1:
        raise MisfitError(f"there is no remote {name}")
    return git.remotes[0]


def _fit_upstream(claim: Claim, git: Repository | None, words: list[Word]) -> None:
    """`git branch --set-upstream-to=origin/nav nav`"""
    for word in words:
        option, _, value = word.value.rpartition("=")
        if is_flag(value) or claim.was_typed(word.value):
            continue
        is_upstream = bool(option) or words[words.index(word) - 1].value in _UPSTREAM
        remote, _, name = value.partition("/") if is_upstream else ("", "", value)
        name = name if claim.is_in_error(name) else _current(git, name)
        if is_upstream:
            name = f"{_fit_remote(claim, git, remote)}/{name}"
            if git and git.lists_refs and name not in git.remote_branches:
                raise MisfitError(f"there is no branch {name}")
        if name != value:
            claim.put(word, f"{option}={name}" if option else name)


def _fit_switch(claim: Claim, here: Here, git: Repository, name: str, options: set[str]) -> None:
    if not options.isdisjoint(_CREATING):
        if name in git.branches and options.isdisjoint(("-B", "-C")):
            raise MisfitError(f"the branch {name} exists already")
        if name not in git.branches and not any(map(claim.was_typed, options & _CREATING)):
            shared = (it.partition("/")[2] for it in git.remote_branches)
            refuse_near_name(name, [*git.branches, *shared], "branch")
    elif re.fullmatch(r"[\w./-]+", name) and not re.fullmatch(r"[0-9a-f]{4,}|\w*HEAD", name):
        is_path = here.exists(name) or "--" in options
        if not (is_path or _is_ref(git, name)):
            raise MisfitError(f"there is no branch {name}")


def _is_ref(git: Repository, name: str) -> bool:
    if name in git.branches or name in git.tags:
        return True
    return any(name in (it, it.partition("/")[2]) for it in git.remote_branches)


def _current(git: Repository | None, taught: str) -> str:
    if not git or not git.branch:
        raise MisfitError(f"nothing shows that {taught} is the branch meant")
    return git.branch
