"""From a command line to a report and an exit code."""

import io
import os
import sqlite3
import sys
import time
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Iterator
from typing import NoReturn

from ...core.errors import LearnError, UsageError, explain
from ...core.redaction.redact import Redactor
from ...core.version import VERSION
from .commands import COMMANDS, Declared, declaration, summaries
from .report import Line, Report, print_envelope, print_lines

PROGRAM = "learn-tui"
_INTERRUPTED = 130
_BROKEN_PIPE = 141


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{Redactor().redact(message)}; see `{self.prog} --help`")


def dispatch(arguments: list[str]) -> int:
    started = time.monotonic()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    options = arguments[: arguments.index("--")] if "--" in arguments else arguments
    as_json = "--json" in options
    leading = next(
        (n for n, word in enumerate(arguments) if word not in ("--json", "--debug")), None
    )
    name = "" if leading is None else arguments[leading]
    try:
        if name in summaries():
            declared = declaration(name)
            parser = Parser(
                f"{PROGRAM} {name}", formatter_class=RawDescriptionHelpFormatter, allow_abbrev=False
            )
            add_arguments(parser, name, declared)
            rest = [word for n, word in enumerate(arguments) if n != leading]
            parsed = _parse(parser, list(_with_values_attached(rest, declared)), declared)
            as_json = parsed.json
            report = declared.handler(parsed)
        else:
            report = _without_command(name)
    except LearnError as error:
        report = Report(None, errors=[error])
    except (OSError, UnicodeError) as error:
        report = Report(None, errors=[LearnError(explain(error))])
    except sqlite3.Error as error:
        report = Report(None, errors=[LearnError(f"the index cannot be used: {explain(error)}")])
    except KeyboardInterrupt:
        return _INTERRUPTED
    try:
        print_envelope(report, name, started) if as_json else print_lines(report)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE if isinstance(error, BrokenPipeError) else LearnError.exit_code
    return report.errors[0].exit_code if report.errors else report.exit_code


def add_arguments(parser: ArgumentParser, name: str, declared: Declared) -> None:
    details = (declared.handler.__doc__ or "").replace("\n    ", "\n").strip()
    parser.description = f"{summaries()[name]}.\n\n{details}".strip()
    for flags, options in declared.arguments:
        plain = {key: value for key, value in options.items() if key != "complete"}
        parser.add_argument(*flags, **plain).__dict__["completes"] = options.get("complete")
    parser.add_argument("--json", action="store_true", help="print one JSON envelope")
    parser.add_argument("--debug", action="store_true", help="explain what was done")


def _parse(parser: ArgumentParser, words: list[str], declared: Declared) -> Namespace:
    """Options may stand between a list's items, which argparse allows only without `--`."""
    takes_list = any(options.get("nargs") in ("*", "+") for _, options in declared.arguments)
    intermixed = takes_list and "--" not in words
    return parser.parse_intermixed_args(words) if intermixed else parser.parse_args(words)


def _with_values_attached(words: list[str], declared: Declared) -> Iterator[str]:
    """`--error -bash:` becomes `--error=-bash:`, or argparse would take the value for an option."""
    valued = {
        name
        for flags, options in declared.arguments
        for name in flags
        if name.startswith("--")
        and options.get("action", "append") == "append"
        and "nargs" not in options
    }
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            yield from (word, *remaining)
        elif word in valued and (value := next(remaining, None)) is not None:
            yield from (word, value) if value in ("--", "--json") else (f"{word}={value}",)
        else:
            yield word


def _without_command(word: str) -> Report:
    if word in ("--version", "-V"):
        return Report({"version": VERSION}, [f"{PROGRAM} {VERSION}"])
    if word in ("--help", "-h", "help"):
        return Report({"commands": summaries()}, _overview())
    if not word:
        raise UsageError(f"the app needs a terminal; `{PROGRAM} --help` lists the commands")
    from difflib import get_close_matches

    near = get_close_matches(word, summaries(), n=1)
    hint = f"did you mean {near[0]}?" if near else f"see `{PROGRAM} --help`"
    raise UsageError(f"there is no command {Redactor().redact(word)!r}; {hint}")


def _overview() -> Iterator[Line]:
    yield "A mistake made once is not made again, by you or by your coding agent."
    yield ""
    yield [("usage: ", "bold"), f"{PROGRAM}                    open the app"]
    yield f"       {PROGRAM} COMMAND [--json]   see COMMAND --help"
    yield f"       {PROGRAM} --version"
    for heading, rows in COMMANDS.items():
        yield from ("", (heading, "bold"))
        yield from ([(f"  {name:<16}", "cyan"), summary] for name, _, summary in rows)
