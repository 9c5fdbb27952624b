"""A branch, remote, script or target that this project does not have. Lean."""

import re
import shlex
from collections.abc import Iterator
from itertools import pairwise

from ....data.names import SUBCOMMANDS_OF, TAKES_REFS, TAKES_REMOTE, TWIN_BRANCHES
from ....data.needs import TASK_RUNNERS
from ...cmdline.parse import Word
from ...cmdline.slips import LIKELY
from ...cmdline.word_forms import is_flag
from ...here.repository import Repository
from ...here.tasks import why_unknown
from ...here.view import Here
from .suspect import Respelling, Suspect, respelt

# After these comes a new name or free text. With the last ones, a push deletes.
_GIT_VALUES = ("-b", "-B", "-c", "-C", "-m", "-n", "-S", "-G", "--orphan", "--grep", "--author")
_ELSEWHERE = r"-[CfwF]|--(?:prefix|workspace|filter|dir|cwd|file|justfile)"


def refs_meant(suspect: Suspect) -> Iterator[Respelling]:
    git = suspect.here.git if suspect.command.program == "git" else None
    if not git or not git.lists_refs:
        return
    words = suspect.command.words
    end = suspect.words.index("--") if "--" in suspect.words else len(words)
    pairs = pairwise(words[:end])
    operands = [it for before, it in pairs if before.value not in _GIT_VALUES]
    verb, *named = [it for it in operands if not is_flag(it.value)][:6] or words[:1]
    if verb.value in TAKES_REMOTE.split() and named and "-d" not in suspect.words:
        remote, *named = named
        meant = suspect.blames(remote.value) and suspect.meant(remote.value, git.remotes)
        if meant and not suspect.here.exists(remote.value):
            yield respelt(remote, meant, "remote")
    elif verb.value not in TAKES_REFS.split():
        return
    for word in named:
        yield from _ref_meant(suspect, git, verb.value, word)


def _ref_meant(suspect: Suspect, git: Repository, verb: str, word: Word) -> Iterator[Respelling]:
    if not suspect.blames(word.value) or suspect.here.exists(word.value):
        return
    theirs = [name.partition("/")[2] for name in git.remote_branches]
    names = {*git.branches, *git.tags, *git.remote_branches, "HEAD"}
    if verb in ("pull", "fetch"):
        names = {*theirs, *git.tags}
    elif verb in ("checkout", "switch"):
        names.update(theirs)
    # Each end of `main..topic~2` is a name of its own.
    pieces = re.split(r"(\.{2,3}|[~^]\d*)", word.value)
    for at, typed in list(enumerate(pieces))[::2]:
        remote, slash, branch = typed.rpartition("/")
        twin = remote + slash + TWIN_BRANCHES.get(branch, branch)
        # `v1.2` for `1.2`, and `origin/tax` where only a remote has `tax`.
        fuller = [f"v{typed}"] if typed[:1].isdigit() else []
        fuller += (f"{it}/{typed}" for it in git.remotes if verb not in TAKES_REMOTE.split())
        twins = [it for it in (twin, *fuller) if it in names]
        if typed not in names:
            is_clear = twin in twins or len(twins) == 1
            pieces[at] = twins[0] if is_clear else suspect.meant(typed, names) or typed
    if (mended := "".join(pieces)) != word.value and not is_flag(mended):
        yield respelt(word, mended, "branch or tag")


def folder_meant(suspect: Suspect) -> Respelling | None:
    """A task that is unknown here, and that just one of this project's folders has."""
    here, command = suspect.here, suspect.command
    sort, verbs, _ = TASK_RUNNERS.get(command.program, ("", "", ""))
    task = re.fullmatch(
        rf"(?:(?:{verbs.replace(' ', '|')}) )?(\w[\w:.-]*)", " ".join(suspect.words[1:])
    )
    if not (sort and task and here.git and len(suspect.failure.commands) == 1):
        return None
    name = task[1]
    is_task = not verbs or task[0] != name or name in ("test", "start")
    if not is_task or here.disk.is_crowded(here.folder):
        return None
    if name in _known_tasks(here, sort) or not why_unknown(here.disk, here.folder, sort, name):
        return None
    having = [it for it in suspect.folders if name in _known_tasks(here.at(it), sort)]
    if len(having) != 1:
        return None
    text, why = f"cd {shlex.quote(having[0])} && ", f"{name} is defined in {having[0]}"
    return Respelling(command.start, command.start, text, why)


def _known_tasks(here: Here, sort: str) -> list[str]:
    if sort == "target":
        return here.make_targets
    return here.just_recipes if sort == "recipe" else here.npm_scripts


def tasks_meant(suspect: Suspect) -> Iterator[Respelling]:
    program, operands, here = suspect.command.program, suspect.operands, suspect.here
    own = suspect.words[: suspect.words.index("--")] if "--" in suspect.words else suspect.words
    if not operands or any(re.match(_ELSEWHERE, word) for word in own):
        return
    lead, dearest = "", None
    if program == "make":
        # A pattern or a variable may name further targets, which only make's error rules out.
        names, dearest = here.make_targets, LIKELY if suspect.is_blind else None
        operands = [word for word in operands if not here.exists(word.value)]
    elif program == "just":
        names, operands = here.just_recipes, operands[:1]
    elif program not in ("npm", "pnpm", "yarn", "bun"):
        return
    elif operands[0].value in ("run", "run-script"):
        names, operands = here.npm_scripts, operands[1:2]
    elif operands[0].value not in SUBCOMMANDS_OF.get(program, "").split():
        names, operands = here.npm_scripts, operands[:1]
        lead = "run " if program == "npm" else ""
    else:
        return
    for word in operands[:8]:
        blamed = suspect.blames(word.value, "missing", "usage") or suspect.is_quoted(word.value)
        name = suspect.meant(word.value, names, dearest) if blamed else ""
        if name and not is_flag(name):
            found = respelt(word, name, "script or target")
            is_verb = name in ("start", "test")  # npm needs no `run` for these
            yield found if is_verb else found._replace(text=lead + found.text)
