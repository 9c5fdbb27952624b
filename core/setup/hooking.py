"""Finding the shells and agents of this machine, and putting our hooks in or taking them out."""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from .. import paths
from ..agents import installing
from ..agents.installing import AGENTS
from ..errors import LearnError, explain
from ..learnings.workspace import Workspace
from ..relay.processes import Launch
from ..shells import install, rc_files

SHELL, AGENT = "shell", "agent"
ADD, REFRESH, REMOVE, KEEP, FAIL = "add", "refresh", "remove", "keep", "fail"


class SetupChoices(NamedTuple):
    relay: bool = True
    """For each shell whose user has not decided yet."""
    guard: bool = False
    """A guard that is on stays on."""
    replace_terraphim: bool = False


class HookStep(NamedTuple):
    """What happens to the hook of one shell or agent."""

    kind: str
    name: str
    action: str
    files: tuple[str, ...] = ()
    note: str = ""
    """Why it fails, or what the user should know."""
    offers: tuple[str, ...] = ()
    """The fields of `SetupChoices` that make a difference to it."""
    carry_out: Callable[[], object] = lambda: None

    @property
    def title(self) -> str:
        return AGENTS[self.name].title if self.kind == AGENT else self.name

    @property
    def changes(self) -> bool:
        return self.action in (ADD, REFRESH, REMOVE)

    def as_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("kind", "name", "action", "files", "note")}


def plan_hooks(workspace: Workspace, choices: SetupChoices) -> list[HookStep]:
    """Nothing is changed, and no agent is run."""
    wanted = (install.login_shell(), _calling_shell())
    shells = (it for it in install.SHELLS if it in wanted or _has_script(it))
    return [
        *(_tried(SHELL, it, partial(_hook_shell, workspace, it, choices)) for it in shells),
        *(
            _tried(AGENT, it, partial(_hook_agent, workspace, it, choices))
            for it, agent in AGENTS.items()
            if os.path.isdir(agent.own_folder()) or shutil.which(it)
        ),
    ]


def plan_removal(workspace: Workspace) -> list[HookStep]:
    steps = [
        *(_tried(SHELL, it, partial(_unhook_shell, it)) for it in install.SHELLS),
        *(_tried(AGENT, it, partial(_unhook_agent, workspace, it)) for it in AGENTS),
    ]
    return [step for step in steps if step.action != KEEP]


def carry_out(steps: list[HookStep]) -> list[HookStep]:
    """The steps as they turned out. One that fails stops no other."""

    def done(step: HookStep) -> HookStep:
        step.carry_out()
        return step

    return [_tried(step.kind, step.name, partial(done, step)) for step in steps]


def left_in_place(workspace: Workspace) -> Iterator[str]:
    """Hooks that are not ours to take out: a team's, in this project, and the agent's plugin."""
    for name, agent in AGENTS.items():
        installed = installing.installer_of(name).installed
        with contextlib.suppress(LearnError, OSError):
            if installed(installing.settings_path(workspace, name, project=False)).has_plugin:
                yield f"{agent.title} still has the plugin, which its /plugin command removes."
        with contextlib.suppress(LearnError, OSError):
            if installed(path := installing.settings_path(workspace, name, project=True)).hooks:
                yield (
                    f"{paths.with_tilde(path)} belongs to the project, so its hook stays; "
                    f"`learn-tui uninstall-hook {name} --project` takes it out."
                )


def _tried(kind: str, name: str, job: Callable[[], HookStep]) -> HookStep:
    try:
        return job()
    except (LearnError, OSError) as error:
        return HookStep(kind, name, FAIL, note=explain(error))


def _calling_shell() -> str:
    """A terminal's profile may start another shell than $SHELL. One that runs a script is none."""
    try:
        parent = Launch(os.getppid())
    except OSError:
        return ""
    is_at_prompt = all(it in (b"-i", b"-l", b"-il", b"--login") for it in parent.arguments[1:])
    return os.fsdecode(os.path.basename(parent.program)) if is_at_prompt and os.isatty(0) else ""


def _has_script(shell: str) -> bool:
    with contextlib.suppress(OSError):
        return os.path.exists(install.script_path(shell)) or install.is_installed(shell)
    return False


def _hook_shell(workspace: Workspace, shell: str, choices: SetupChoices) -> HookStep:
    is_hooked, has_relay = install.is_installed(shell), install.has_relay(shell)
    obstacles = "; ".join(install.obstacles(shell))
    if obstacles and not is_hooked:
        raise LearnError(f"its hook would record nothing: {obstacles}")
    is_undecided = not has_relay and not install.has_declined_relay(shell)
    relay = choices.relay if is_undecided else has_relay
    is_current = is_hooked and relay == has_relay and install.is_current(workspace, shell)
    note = "with the relay" if relay else "without the relay"
    return HookStep(
        SHELL,
        shell,
        KEEP if is_current else REFRESH if is_hooked else ADD,
        tuple(dict.fromkeys([install.rc_path(shell), *install.relay_files(shell) * relay])),
        f"it records nothing: {obstacles}" if obstacles else note,
        ("relay",) if is_undecided else (),
        partial(install.install, workspace, shell, relay),
    )


def _unhook_shell(shell: str) -> HookStep:
    relayed = [it for it in install.relay_files(shell) if rc_files.has_line(it, "relay")]
    files = tuple(dict.fromkeys([install.rc_path(shell), *relayed]))
    action = REMOVE if relayed or _has_script(shell) else KEEP
    return HookStep(SHELL, shell, action, files, carry_out=partial(install.uninstall, shell))


def _hook_agent(workspace: Workspace, name: str, choices: SetupChoices) -> HookStep:
    path = installing.settings_path(workspace, name, project=False)
    found = installing.installer_of(name).installed(path)
    if found.has_plugin and not found.hooks:
        return HookStep(AGENT, name, KEEP, (path,), "through its plugin")
    guard = choices.guard or found.guards
    edit = installing.plan_install(
        workspace, name, project=False, replace_terraphim=choices.replace_terraphim, guard=guard
    )
    notes = ["with the guard"] * guard + [f"it cannot run while {it}" for it in found.obstacles]
    if edit.terraphim and choices.replace_terraphim:
        notes.append("in place of Terraphim's")
    elif edit.terraphim:
        notes.append("beside Terraphim's, which stores the same failures")
    # Asked once, when the hook goes in: a later run only brings it up to date.
    offers = () if found.hooks else ("guard", *["replace_terraphim"] * bool(edit.terraphim))
    action = KEEP if edit.after == edit.before else REFRESH if found.hooks else ADD
    write = partial(installing.carry_out, edit)
    return HookStep(AGENT, name, action, (path,), "; ".join(notes), offers, write)


def _unhook_agent(workspace: Workspace, name: str) -> HookStep:
    path = installing.settings_path(workspace, name, project=False)
    if b"learn-tui" not in rc_files.contents(path):  # however broken, it holds no hook of ours
        return HookStep(AGENT, name, KEEP)
    edit = installing.plan_uninstall(workspace, name, project=False)
    action = KEEP if edit.after == edit.before else REMOVE
    return HookStep(AGENT, name, action, (path,), carry_out=partial(installing.carry_out, edit))
