"""`doctor`'s check on the agents' hooks: which are installed, and when each last fired."""

import contextlib
import os
import shutil
from collections.abc import Iterator

from .. import hook_log, paths
from ..agents.installing import (
    AGENTS,
    GUARD_OPTION,
    Installed,
    installer_of,
    project_paths,
    settings_path,
)
from ..clock import ago
from ..cmdline.parse import split_commands
from ..errors import LearnError, explain
from ..learnings.workspace import Workspace
from .doctor import Check


def agent_hooks(workspace: Workspace) -> Iterator[Check]:
    checks = [check for agent in AGENTS if (check := _check(workspace, agent))]
    none = "none; `learn-tui setup` hooks the agents that you have"
    yield from checks or [Check("agent hook", "ok", none)]


def _check(workspace: Workspace, agent: str) -> Check | None:
    places: list[str] = []
    problems: list[str] = []
    for path, option in _files(workspace, agent):
        try:
            found = installer_of(agent).installed(path)
        except (LearnError, OSError) as error:
            problems.append(explain(error).replace(" was left as it is", ""))
            continue
        if found.has_plugin:
            places.append(f"{paths.with_tilde(path)} as a plugin")
            if not shutil.which("learn-tui"):
                problems.append("learn-tui is not on the PATH, where the plugin looks for it")
        if found.hooks:
            places.append(paths.with_tilde(path) + (" with the guard" if found.guards else ""))
            option += f" {GUARD_OPTION}" if found.guards else ""
            again = f"run `learn-tui install-hook {agent}{option}` again"
            problems += (f"{problem}; {again}" for problem in _faults(agent, found))
            problems += found.obstacles
    fired = hook_log.last_fired(agent)
    if not (places or problems or fired):
        return None
    title, where = AGENTS[agent].title, AGENTS[agent].trusted_under
    if places and not fired and where:
        problems.append(f"{title} runs a hook only once you have trusted it under {where}")
    state = f"installed in {' and '.join(places)}" if places else "not installed here"
    summary = f"{state}; " + (f"last fired {ago(fired)}" if fired else "it has not fired yet")
    return Check(f"{agent} hook", "warning" if problems else "ok", summary, tuple(problems))


def _files(workspace: Workspace, agent: str) -> list[tuple[str, str]]:
    files = [(settings_path(workspace, agent, project=False), "")]
    with contextlib.suppress(LearnError):  # there is no project here
        files += ((path, " --project") for path in project_paths(workspace, agent))
    return files


def _faults(agent: str, found: Installed) -> Iterator[str]:
    ours = found.hooks
    if found.is_outdated:
        yield "its plugin was changed, or is another release's"
    if missing := [event for event in AGENTS[agent].events if event not in ours]:
        yield f"it does not hear {', '.join(missing)}"
    commands = (each for line in set(ours.values()) for each in split_commands(line))
    for program in {each.words[0].value for each in commands if each.program == "learn-tui"}:
        if not shutil.which(os.path.expandvars(os.path.expanduser(program))):
            yield f"{program} is not {'there any more' if '/' in program else 'on the PATH'}"
