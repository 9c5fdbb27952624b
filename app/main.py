"""The entry point. It imports only what the chosen way in needs."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments and sys.stdin.isatty() and sys.stdout.isatty():
        from .tui.app import run_app

        sys.exit(run_app())

    from .cli.dispatch import dispatch

    sys.exit(dispatch(arguments))
