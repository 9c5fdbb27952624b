"""Walking through a fix, command by command, to see that what it needs is here. Lean."""

import os
import re
from itertools import pairwise

from ...data.needs import FILE_ENDINGS, MAKERS, NO_SUCH_TASK, SHELL_WORDS, TASK_RUNNERS
from .. import paths
from ..cmdline.failure import NEVER_RAN
from ..cmdline.parse import Command, Word
from ..cmdline.programs import with_role
from ..cmdline.word_forms import arguments, extension, family, is_flag, is_path
from . import git_fit, tasks
from .cause_fit import check_cause, check_sourced
from .claim import Claim, MisfitError, refuse_near_name, values
from .packages import PYTHON, has_module, is_active, missing_import
from .view import Here, folder_entered

_MOST_COMMANDS = 12
_MOST_WORDS = 60
_ACTIVATE = r"(.+)/bin/(activate(?:\.\w+)?)"
_INERT = {"export", "unset", "set", "chmod", "chown", "kill", "pkill", "true", "echo", "sleep"}


def check_fit(claim: Claim, here: Here) -> None:
    """Puts this place's own values into the claim, or raises MisfitError."""
    walk = _Walk(claim, here)
    for command in claim.commands[:_MOST_COMMANDS]:
        if not walk.take(command._replace(words=command.words[:_MOST_WORDS])):
            break


class _Walk:
    def __init__(self, claim: Claim, here: Here) -> None:
        self.claim, self.here, self.failed_in = claim, here.start, here.folder
        self.is_sure = True
        """No command so far can have made a file or a program."""
        self.knows_git = True
        self.made: list[str] = []
        """The folders that the command before this one has made, which are empty."""

    def take(self, command: Command) -> bool:
        """False once nothing more can be told."""
        if not self.claim.is_kept(command) or command.prefix:
            _check_repeated_values(self.claim, self.here, command)
        if not command.words:
            return True
        self._check_after_mkdir(command)
        if command.program in with_role("change-folder"):
            return self._enter(command)
        if command.words[0].value in ("source", ".") and command.words[1:]:
            self._source(command)
            return True
        if self.is_sure:
            self._check_program(command)
            check_cause(self.claim, self.here, command)
        self._check_arguments(command)
        is_git = command.program == "git"
        is_inert = git_fit.verb_of(command) in ("add", "stash", "config") if is_git else False
        self.is_sure = self.is_sure and (is_inert or command.program in _INERT)
        self.knows_git = self.knows_git and not git_fit.moves_head(command)
        return "PATH=" not in " ".join(values(command))

    def _check_after_mkdir(self, command: Command) -> None:
        """Making a file's folder helps only a command that writes the file."""
        here, program = self.here, family(command.program)
        operands = [
            here.expanded(it) or it.value for it in command.words[1:] if not is_flag(it.value)
        ]
        is_reader = program in with_role("look") and program not in with_role("edit", "print")
        read = [command.words[0].value] if "/" in command.words[0].value else []
        if program in ("source", ".", "cp", "mv", *with_role("interpreter", "change-folder")):
            read += operands[:1]
        elif is_reader and "-o" not in values(command):
            read += operands
        read += (
            here.expanded(it) or it.value for it in arguments(command) if _is_input(it, command)
        )
        for path in read:
            if os.path.dirname(here.path(path)) in self.made and here.path(path) not in self.made:
                raise MisfitError(f"there is no {path}, whether or not its folder is made")
        made = map(here.path, operands if program == "mkdir" and self.is_sure else ())
        self.made = [folder for folder in made if not here.exists(folder)]

    def _enter(self, command: Command) -> bool:
        word = folder_entered(command)
        folder = word and self.here.expanded(word)
        if folder and self.here.is_folder(folder):
            self.here = self.here.at(folder)
            return True
        if folder and self.is_sure and not self.here.environment.get("CDPATH"):
            raise MisfitError(f"there is no folder {folder}")
        return False

    def _source(self, command: Command) -> None:
        here, word = self.here, command.words[1]
        path = here.expanded(word)
        venv = re.fullmatch(_ACTIVATE, path or "")
        if not venv or not self.is_sure:
            if path and self.is_sure and not here.exists(path) and not here.program(path):
                raise MisfitError(f"there is no file {path}")
            steps = [it for it in self.claim.commands if not self.claim.is_kept(it)]
            if path and [it.start for it in steps if it.program != "set"] == [command.start]:
                check_sourced(self.claim, here, path)
            self.is_sure = False
            return
        folder = venv[1]
        if not here.exists(venv[0]):
            if len(here.venvs) != 1:
                raise MisfitError(f"there is no file {path}")
            folder = here.venvs[0]
            self.claim.put(word, f"{folder}/bin/{venv[2]}")
        if not self.claim.is_kept(command):
            self._check_venv(folder)
        search_path = f"{here.path(folder)}/bin:{here.environment.get('PATH', '')}"
        self.here = Here(here.folder, {**here.environment, "PATH": search_path}, here.disk)

    def _check_venv(self, venv: str) -> None:
        installs = any({"install", "sync"} & set(values(it)) for it in self.claim.commands)
        if is_active(self.here, venv) and not installs:
            raise MisfitError(f"the venv {venv} is active already")
        missing = missing_import(self.claim.failure.error.text)
        is_asked = missing and missing.language == PYTHON and not installs
        if missing and is_asked and not has_module(self.here, venv, missing.name):
            raise MisfitError(f"the venv {venv} lacks {missing.top} too")

    def _check_program(self, command: Command) -> None:
        here, claim = self.here, self.claim
        for word in command.prefix:
            is_new = word.value in with_role("elevate") and not claim.was_typed(word.value)
            if is_new and not here.program(word.value):
                raise MisfitError(f"{word.value} is not installed")
        name = here.expanded(command.words[0])
        if not name or any(word.value.startswith("PATH=") for word in command.prefix):
            return
        if "/" in name:
            self._check_script(command, name)
        elif self._is_in_doubt(name) and not here.program(name):
            is_for_root = command.prefix and here.program(f"/usr/sbin/{name}")
            if not is_for_root:
                raise MisfitError(f"{name} is not installed")

    def _is_in_doubt(self, name: str) -> bool:
        """One that the failed line started may be an alias or a function, which no file shows."""
        failure = self.claim.failure
        if name in SHELL_WORDS.split() or name in self.here.shell_names:
            return False
        if all(values(it)[:1] != [name] for it in failure.commands):
            return True
        is_blamed = len(failure.commands) == 1 or self.claim.is_in_error(name)
        return failure.exit_code == NEVER_RAN[1] and is_blamed

    def _check_script(self, command: Command, path: str) -> None:
        if not self.here.exists(path):
            raise MisfitError(f"there is no file {path}")
        is_new = not self.claim.was_typed(command.words[0].value)
        venv = re.fullmatch(r"(.+)/bin/python[\d.]*", path)
        if is_new and venv and self.here.exists(f"{venv[1]}/pyvenv.cfg"):
            self._check_venv(venv[1])

    def _check_arguments(self, command: Command) -> None:
        claim, here = self.claim, self.here
        if word := folder_entered(command):
            if not self.is_sure or (folder := here.expanded(word)) is None:
                return
            if not here.is_folder(folder) and not claim.was_typed(word.value):
                raise MisfitError(f"there is no folder {folder}")
            here = here.at(folder)
        has_moved = here.folder != self.failed_in
        if command.program != "git":
            git_fit.fit_alias(claim, here, command)
        elif self.knows_git:
            git_fit.fit_git(claim, here, command, has_moved=has_moved, is_sure=self.is_sure)
        if self.is_sure and (
            has_moved or not (claim.is_kept(command) or claim.is_renamed(command))
        ):
            # The runner may have found a file that we cannot, and has then said what it lacks.
            said = "" if has_moved else claim.failure.error.text.lower()
            _check_task(here, command, has_file=any(it in said for it in NO_SUCH_TASK))
            _check_files(claim, here, command, has_moved=has_moved)
            _check_purpose(claim, here, command)


def _is_input(word: Word, command: Command) -> bool:
    return any(
        it.end == word.end and re.match(r"0?<(?![<>])", it.raw) for it in command.redirections
    )


def _check_repeated_values(claim: Claim, here: Here, command: Command) -> None:
    """No variable is set as it is already, and no value is the example's for no reason."""
    words = [word.value for word in command.prefix + command.words]
    for previous, value in zip(["", *words], words, strict=False):
        name, is_set, setting = value.partition("=")
        is_variable = bool(is_set) and name.isidentifier() and name.isupper()
        is_new = is_variable and not claim.was_typed(value)
        if is_new and here.environment.get(name) == setting and len(claim.commands) <= 2:
            raise MisfitError(f"{name} has that value already")
        if claim.is_repeated(value) and _is_of_its_day(claim, command, previous, value):
            raise MisfitError(f"it repeats {value} from its example, and nothing here calls for it")


def _is_of_its_day(claim: Claim, command: Command, previous: str, value: str) -> bool:
    """A process, an id, a message, an address, or a file that happened to be in the way."""
    verb = git_fit.verb_of(command) if command.program == "git" else ""
    if verb in ("add", "rm", "checkout", "restore") or command.program == "rm":
        is_one_file = value.startswith("/") or (verb and extension(value))
        if is_one_file and not claim.is_in_error(value.rstrip("/").rpartition("/")[2]):
            return True
    if "://" in value or value.startswith("git@"):
        return claim.foreign and bool(verb or re.match(r"[A-Z_]+=", value))
    if verb == "commit":
        return bool(re.fullmatch("-a?m|--message", previous))
    if command.program == "kill":
        return value.isdigit() and previous != "-s"
    return bool(re.fullmatch(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{7,64}", value))


def _check_task(here: Here, command: Command, *, has_file: bool) -> None:
    if command.program not in TASK_RUNNERS:
        return
    sort, verbs, moving = TASK_RUNNERS[command.program]
    words = values(command)[1:]
    for at, word in enumerate(words[:-1]):
        if word in moving.split():
            if not here.is_folder(words[at + 1]):
                raise MisfitError(f"there is no folder {words[at + 1]}")
            here, words = here.at(words[at + 1]), words[:at] + words[at + 2 :]
            break
    words = words[: words.index("--")] if "--" in words else words
    makefile = ""
    if sort == "target" and words.count("-f") == 1 and "-f" in words[:-1]:
        at = words.index("-f")
        makefile, words = here.path(words[at + 1]), words[:at] + words[at + 2 :]
    if any(is_flag(word) and not re.fullmatch(r"-[sj]\d*|--silent", word) for word in words):
        return  # it may name another file or a workspace
    names = [word for word in words if not is_flag(word) and "=" not in word and not word.isdigit()]
    if verbs and names[:1] not in (["test"], ["start"]):
        if not names[1:] or names[0] not in verbs.split():
            return
        del names[0]
    name = "".join(names[:1])
    reason = tasks.why_unknown(here.disk, here.folder, sort, name, makefile)
    if reason and (reason.endswith(name) or not has_file):
        raise MisfitError(reason)


def _check_files(claim: Claim, here: Here, command: Command, *, has_moved: bool) -> None:
    """Those that the fix brings in, and reads."""
    words, program = command.words, family(command.program)
    if program in with_role("interpreter") and words[1:2] and words[1].value in ("-c", "-e", "-m"):
        return
    outputs, only_reads = _outputs(command), program in with_role("look")
    for previous, word in pairwise(words):
        is_script = program in with_role("interpreter") and previous is words[0]
        is_new = not claim.was_written(word.value)
        if word in outputs or previous.value in ("-o", "--output") or is_flag(word.value):
            continue
        path = here.expanded(word)
        is_read = program == "chmod" or (only_reads and claim.was_missing(word.value))
        if not path or not (is_new or is_read or (is_script and has_moved)):
            continue
        # To another program, as in `make build` for `sh build.sh`, it need be no file.
        is_cut = claim.was_typed(words[0].value) and claim.shortens_a_missing_path(word.value)
        if (is_cut or _is_a_file(path, program)) and not here.exists(path):
            raise MisfitError(f"there is no file {path}")


def _is_a_file(word: str, program: str) -> bool:
    if re.search(r"[\s:=]", word):
        return False
    takes_paths = program in with_role("file-tool", "interpreter") or not word.startswith("/")
    return extension(word)[1:] in FILE_ENDINGS.split() or (is_path(word) and takes_paths)


def _outputs(command: Command) -> list[Word]:
    operands = [word for word in command.words[1:] if not is_flag(word.value)]
    makes = [slice(*span) for names, span in MAKERS if command.program in names.split()]
    if makes:
        return operands[makes[0]]
    verbs = {word.value for word in operands[:2]}
    return operands if verbs & {"mv", "init", "new", "create", "clone", "worktree", "venv"} else []


def _check_purpose(claim: Claim, here: Here, command: Command) -> None:
    """What the fix adds has something to do here."""
    program = command.program
    names = [here.expanded(word) for word in command.words[1:] if not is_flag(word.value)]
    added = "".join(it for it in values(command) if is_flag(it) and not claim.was_typed(it))
    if None in names or not (names := list(filter(None, names))):
        return
    if program in ("mkdir", "touch"):
        for name in names:
            _check_creation(claim, here, name)
    elif program == "chmod" and names[0].endswith("+x"):
        _check_chmod(claim, here, names[1:])
    elif program in ("rm", "cp") and re.fullmatch(r"-\w*[rR]\w*", added):
        if not any(map(here.is_folder, names if program == "rm" else names[:-1])):
            raise MisfitError(f"there is no folder {names[0]}")
    elif program == "npx":
        _check_npx(claim, here, names[0])


def _check_chmod(claim: Claim, here: Here, files: list[str]) -> None:
    could_not_run = not claim.failure.error.lines or claim.failure.exit_code == NEVER_RAN[0]
    ran = {here.path(it.words[0].value) for it in claim.failure.commands if it.words}
    if any(here.path(it) in ran and here.is_folder(it) for it in files):
        raise MisfitError(f"{' '.join(files)} is a folder, which cannot be run")
    if could_not_run and all(map(here.is_executable, files)):
        raise MisfitError(f"{' '.join(files)} is executable already")


def _check_npx(claim: Claim, here: Here, name: str) -> None:
    places = (f"{it}/node_modules/.bin/{name}" for it in paths.upwards(here.folder))
    if not (claim.was_typed("npx") or claim.was_taught(name) or any(map(here.exists, places))):
        raise MisfitError(f"{name} is not in node_modules, so npx would fetch it by name")


def _check_creation(claim: Claim, here: Here, name: str) -> None:
    if here.exists(name):
        if len(claim.commands) == 1 or not claim.was_typed("mkdir"):
            raise MisfitError(f"{name} exists already")
        return
    path = here.path(name)
    missing = [it for it in paths.upwards(path) if not here.exists(it)][-1]
    folder, part = os.path.split(missing)
    if not here.is_folder(folder):
        raise MisfitError(f"{folder} is no folder")
    # The last part is what the failed command itself set out to make.
    if missing != path or not any(
        it.program in ("mkdir", "touch") and name in values(it) for it in claim.failure.commands
    ):
        is_file = missing == path and bool(extension(part))
        existing = here.names(folder) if is_file else here.folders(folder)
        refuse_near_name(part, existing, "file" if is_file else "folder")
