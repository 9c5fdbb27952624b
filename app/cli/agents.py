"""`install-hook`, `uninstall-hook` and `mcp`, and the help of `hook`."""

import shutil
import sys
from argparse import Namespace
from collections.abc import Iterator

from ...core import paths
from ...core.agents import installing
from ...core.agents.installing import AGENTS, GUARD_OPTION, SettingsEdit
from ...core.agents.protocol import FORMATS
from ...core.learnings.workspace import Workspace
from ...core.redaction.redact import Redactor
from ...core.text import one_line
from .commands import arg, command, flag
from .report import Line, Report

_AGENT = arg("agent", choices=list(AGENTS), type=str.lower, metavar="AGENT", help=", ".join(AGENTS))
_PROJECT = flag("--project", help="in this project's settings, not in your own")
_DRY_RUN = flag("--dry-run", help="show the change, and make none")
_DIFF_STYLES = {"+": "green", "-": "red"}


@command(
    "install-hook",
    _AGENT,
    _PROJECT,
    flag(GUARD_OPTION, help="also refuse, once, a command that keeps failing and has a proven fix"),
    _DRY_RUN,
    flag("--replace-terraphim", "--yes", help="take out Terraphim's capture hook without asking"),
)
def install_hook(options: Namespace) -> Report:
    """The agent gets this project's digest when a session starts, and the known fix when a command
    fails. The hook never approves or rewrites a command, and only with --guard does it refuse one.

    Everything else in the agent's settings is kept, and running this again changes nothing.
    """
    workspace = Workspace()

    def planned(replace: bool) -> SettingsEdit:
        return installing.plan_install(
            workspace,
            options.agent,
            project=options.project,
            replace_terraphim=replace,
            guard=options.guard,
        )

    plan, warnings = planned(options.replace_terraphim), []
    if plan.terraphim and not options.replace_terraphim:
        if _agrees_to_replace(plan, options):
            plan = planned(True)
        else:
            warnings.append(
                "Terraphim's hook is there too, so failures would be stored twice; "
                "--replace-terraphim takes it out"
            )
    if not options.guard and installing.has_guard(
        workspace, options.agent, project=options.project
    ):
        warnings.append(f"the guard is off after this; {GUARD_OPTION} keeps it")
    if options.project and not shutil.which("learn-tui"):
        warnings.append("learn-tui is not on the PATH, where a project's hook looks for it")
    agent = AGENTS[options.agent]
    if agent.trusted_under:
        done = f"Installed. Trust it under {agent.trusted_under} in {agent.title}."
    else:
        done = f"Installed. It works from the next {agent.title} session."
    return _report(plan, options, done, "The hook is installed already", warnings)


@command("uninstall-hook", _AGENT, _PROJECT, _DRY_RUN)
def uninstall_hook(options: Namespace) -> Report:
    """What has been learned stays."""
    plan = installing.plan_uninstall(Workspace(), options.agent, project=options.project)
    return _report(plan, options, "Removed.", "There is no hook of ours", [])


def _agrees_to_replace(plan: SettingsEdit, options: Namespace) -> bool:
    if options.json or options.dry_run or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    print("Terraphim's hook captures the same failures:")
    print(*(f"  {one_line(Redactor().redact(it))}" for it in plan.terraphim), sep="\n")
    print("Replace it? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _report(
    plan: SettingsEdit, options: Namespace, done: str, needless: str, warnings: list[str]
) -> Report:
    if not options.dry_run:
        installing.carry_out(plan)
    # The lines around the change may hold the agent's keys.
    diff = Redactor().redact("\n".join(plan.diff())).splitlines()
    data = {
        "agent": options.agent,
        "path": plan.path,
        "changed": bool(diff) and not options.dry_run,
        "dry_run": options.dry_run,
        "diff": diff,
        "terraphim_hooks": [Redactor().redact(it) for it in plan.terraphim],
    }

    def lines() -> Iterator[Line]:
        where = paths.with_tilde(plan.path)
        if not diff:
            yield f"{needless} in {where}."
            return
        yield (where, "bold")
        yield from ((line, _DIFF_STYLES.get(line[:1], "dim")) for line in diff)
        yield "Nothing was changed: this is a dry run." if options.dry_run else done

    return Report(data, lines(), warnings)


@command(
    "hook",
    arg("--format", default=FORMATS[0], metavar="AGENT", help=", ".join(FORMATS)),
    arg("--copy", default="", metavar="NAME", help="of hooks with different names, one answers"),
    flag(GUARD_OPTION, help="refuse a command that keeps failing"),
)
def hook(options: Namespace) -> Report:
    """It reads one JSON payload on standard input, prints context for the agent or nothing, and
    always exits with 0. `install-hook` sets it up, and `doctor` shows any trouble that it met.
    """
    from ..hooks.agent import main

    guard = [GUARD_OPTION] if options.guard else []
    main(["--format", options.format, "--copy", options.copy, *guard])


@command("mcp")
def mcp(_: Namespace) -> Report:
    """It speaks over standard input and output, for the project that it is started in. It can
    record, but never delete. For Claude Code:

        claude mcp add --scope user learn-tui -- learn-tui mcp
    """
    from ..mcp_front import serve

    serve()
