"""The entry point. It imports only what the chosen way in needs."""

import gc
import sys


def main() -> None:
    # Imports make many objects and no garbage; at the default of 700 the collector slows them.
    gc.set_threshold(20_000)
    arguments = sys.argv[1:]
    if arguments[:1] == ["shell-hook"]:
        from .hooks import shell

        sys.exit(shell.main())
    if arguments[:1] == ["shell-helper"]:
        from .hooks import warm

        sys.exit(warm.main())
    if arguments[:1] == ["hook"]:
        if {"-h", "--help"}.isdisjoint(arguments) and not (sys.stdin and sys.stdin.isatty()):
            from .hooks import agent

            sys.exit(agent.main(arguments[1:]))
        arguments = ["hook", "--help"]  # a person is asking
    if not arguments and sys.stdin.isatty() and sys.stdout.isatty():
        from .tui.app import run_app

        sys.exit(run_app())

    from .cli.dispatch import dispatch

    sys.exit(dispatch(arguments))
