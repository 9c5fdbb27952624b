"""The table of commands, and how a module declares one.

A command's module is imported only when that command runs.
"""

from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from .report import Report

# Heading → (name, module in this folder, summary).
COMMANDS: dict[str, list[tuple[str, str, str]]] = {
    "Learnings": [
        ("capture", "learnings.recording", "Store a failed command"),
        ("list", "learnings.browsing", "List learnings, newest first"),
        ("query", "learnings.browsing", "Search commands, output and corrections"),
        ("show", "learnings.browsing", "Show one learning"),
        ("suggest", "learnings.recording", "Say what to run instead, and store nothing"),
        ("correct", "learnings.editing", "Set a learning's correction"),
        ("correction", "learnings.recording", "Store a standing preference"),
        ("share", "learnings.editing", "Move a private learning to the project's store"),
        ("delete", "learnings.editing", "Delete a learning"),
        ("prune", "learnings.pruning", "Delete old learnings, after a dry run"),
        ("erase", "learnings.erasing", "Erase deleted commands from the ledgers, or a text"),
        ("stats", "learnings.stats", "Count what is stored, and what came back"),
        ("compile", "learnings.exporting", "Write the tool preferences as a JSON thesaurus"),
        ("export-kg", "learnings.exporting", "Write the preferences as concept files"),
    ],
    "Fixes": [
        ("fix", "fix", "Print the fix for this shell's last failure"),
        ("run", "shell", "Run a command, and learn from its error text too"),
        ("mistakes", "mistakes", "Group failures by cause, the most repeated first"),
        ("rules", "rules", "List the rules learned from corrections, or switch one off"),
        ("import", "importing", "Learn from your agents' and your shell's history"),
    ],
    "Coding agents": [
        ("install-hook", "agents", "Have Claude Code or Codex report failures and get their fixes"),
        ("uninstall-hook", "agents", "Take that hook out again"),
        ("trust", "trust", "Let this project's shared fixes reach your agents"),
        ("hook", "agents", "Answer one event of an agent; the agent runs this"),
        ("mcp", "agents", "Serve fixes and learnings to an agent over MCP"),
    ],
    "Knowledge": [
        ("courses", "courses", "List the courses, or take one; no model is needed"),
        ("teach", "lessons", "Take a lesson on any topic"),
        ("ingest", "knowledge", "Add lessons or a plan to the graph"),
        ("next", "knowledge", "Say what to learn next, and why"),
        ("review", "review", "Answer what is due, from your lessons and your mistakes"),
        ("graph", "knowledge", "Print the graph of what you know"),
        ("evidence", "knowledge", "Show the answers behind a node's state"),
        ("expand", "lessons", "Ask the model what comes after a node, or beneath it"),
        ("merge", "knowledge", "Join two nodes that say the same thing"),
        ("merges", "knowledge", "List the nodes that were joined"),
        ("unmerge", "knowledge", "Undo a merge"),
        ("retract", "knowledge", "Withdraw a wrong node, edge or answer"),
    ],
    "Set-up": [
        ("setup", "setup", "Hook your shell and your agents, and import their history"),
        ("init", "setup", "Give this project a store and a starter thesaurus"),
        ("shell-init", "shell", "Hook bash, zsh or fish, or print the script that does"),
        ("demo", "setup", "Open the app on sample data"),
        ("doctor", "doctor", "Check the set-up, and name what is wrong"),
        ("completion", "completion", "Print the completion script for a shell"),
    ],
}

Handler = Callable[[Namespace], Report]


class Argument(NamedTuple):
    flags: tuple[str, ...]
    options: dict[str, Any]


class Declared(NamedTuple):
    handler: Handler
    arguments: tuple[Argument, ...]


_declared: dict[str, Declared] = {}


def arg(*flags: str, **options: Any) -> Argument:
    """What `ArgumentParser.add_argument` takes. `complete="file"` completes paths."""
    return Argument(flags, options)


def flag(*flags: str, help: str, **options: Any) -> Argument:
    return arg(*flags, action="store_true", help=help, **options)


def command(name: str, *arguments: Argument) -> Callable[[Handler], Handler]:
    """Declare the handler of a command in the table. Its docstring is the command's help.

    Every command gets `--json` and `--debug`. A handler raises LearnError to fail.
    """

    def declare(handler: Handler) -> Handler:
        _declared[name] = Declared(handler, arguments)
        return handler

    return declare


def summaries() -> dict[str, str]:
    return {name: summary for rows in COMMANDS.values() for name, _, summary in rows}


def declaration(name: str) -> Declared:
    module = next(
        module for rows in COMMANDS.values() for known, module, _ in rows if known == name
    )
    import_module(f".{module}", __package__)
    return _declared[name]


def positive_number(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
