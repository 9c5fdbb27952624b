"""`completion`: a static script, so that pressing Tab starts no Python."""

from argparse import ArgumentParser, Namespace

import shtab

from .commands import arg, command, declaration, summaries
from .dispatch import PROGRAM, add_arguments
from .report import Report


@command("completion", arg("shell", choices=("bash", "zsh", "fish")))
def completion(arguments: Namespace) -> Report:
    """Save it where your shell looks:

    bash  ~/.local/share/bash-completion/completions/learn-tui
    zsh   _learn-tui, in a folder of your $fpath
    fish  ~/.config/fish/completions/learn-tui.fish
    """
    parser = ArgumentParser(PROGRAM)
    parser.add_argument("--version", action="store_true", help="print the version")
    subparsers = parser.add_subparsers()
    for name, summary in summaries().items():
        subparser = subparsers.add_parser(name, help=summary)
        add_arguments(subparser, name, declaration(name))
        subparser.description = summary
        for action in subparser._actions:
            if action.__dict__.get("completes"):
                action.__dict__["complete"] = shtab.FILE
    script = shtab.complete(parser, arguments.shell)
    return Report({"script": script}, verbatim=script + "\n")
