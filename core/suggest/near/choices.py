"""A subcommand, option or value that was refused, against those that are accepted. Lean."""

import re
from collections.abc import Iterator

from ....data.advice import CHOICES
from ....data.names import OPTIONS_OF, SUBCOMMANDS_OF, USUAL_OPTIONS
from ...cmdline.slips import LIKELY
from ...cmdline.word_forms import family, is_flag, is_named
from ...output.faults import says
from ...rules.foreign_words import may_respell
from ...rules.own_advice import offer_begins
from .suspect import Respelling, Suspect, respelt

_NAME = r"(?<![\w<./-])[A-Za-z][\w:-]*(?<!:)(?![\w>./-])"
# With these a program ends when it is given words that it does not know.
_USAGE_CODES = (1, 2, 64, 100, 101, 125, 128, 129, 255)


def choices_meant(suspect: Suspect) -> Iterator[Respelling]:
    error = suspect.failure.error
    words = suspect.words[:40]
    end = words.index("--") if "--" in words else len(words)
    for at, word in enumerate(suspect.command.words[1:end], 1):
        name, equals, value = word.value.partition("=")
        if not is_flag(name):
            meant, kind = _subcommand(suspect, at) or _listed(suspect, word.value), "choice"
        elif option := _option(suspect, name):
            meant, kind = option + equals + value, "option"
        else:
            listed = _listed(suspect, value) if value and error.lines else ""
            meant, kind = listed and f"{name}={listed}", "choice"
        if meant and word.value == f"{meant}.":
            yield Respelling(word.start, word.end, f"{meant} .", f"{word.value} lacks a space")
        elif meant and may_respell(words, at, meant):
            yield respelt(word, meant, kind)


def _subcommand(suspect: Suspect, at: int) -> str:
    """By the table, where the word stands right after the program or a subcommand of it."""
    words = suspect.words
    known = SUBCOMMANDS_OF.get(" ".join([family(words[0]), *words[1:at]]), "").split()
    if not known or words[at] in known:
        return ""
    if suspect.is_blind:
        # An alias, a plugin or a script may have this name, and have failed for its own reasons.
        is_script = words[0] in ("yarn", "pnpm") and words[at] in suspect.here.npm_scripts
        plausible = suspect.failure.exit_code in (*_USAGE_CODES, 127) and not is_script
        return suspect.meant(words[at], known) if plausible else ""
    # `go mod tdy` is answered with "go mod: unknown command".
    unnamed = says("\n".join(suspect.failure.error.lines[:1]), "usage")
    return suspect.meant(words[at], known) if unnamed or _is_refused(suspect, words[at]) else ""


def known_options(suspect: Suspect) -> list[str]:
    program = family(suspect.words[0])
    tables = (program, " ".join([program, *suspect.words[1:2]]))
    return " ".join([USUAL_OPTIONS, *(OPTIONS_OF.get(it, "") for it in tables)]).split()


def _option(suspect: Suspect, name: str) -> str:
    if len(name) < 5 or not (suspect.is_blind or _is_refused(suspect, name)):
        return ""
    known = known_options(suspect)
    if suspect.is_blind:
        return f"-{name}" if f"-{name}" in known else suspect.meant(name, known, LIKELY)
    listed = re.findall(r"(?<![\w-])--(\[no-\])?([a-z][\w-]+)", suspect.failure.error.text)
    known += [f"--{it}" for _, it in listed] + [f"--no-{it}" for no, it in listed if no]
    # The complaint holds the refused option once. Once more, and it is a real one.
    if sum(f"--{it}" == name for _, it in listed) > 1:
        return ""
    options = {it for it in known if it != name or name not in [f"--{it}" for _, it in listed]}
    return f"-{name}" if f"-{name}" in options else suspect.meant(name, options)


def _listed(suspect: Suspect, typed: str) -> str:
    """By the choices that the error lists."""
    error = suspect.failure.error
    if suspect.is_blind or not re.fullmatch(_NAME, typed) or not _is_refused(suspect, typed):
        return ""
    for number, line in enumerate(error.lowered):
        cue = re.search("|".join(CHOICES), line)
        if start := (cue.end() if cue else offer_begins(line)):
            listing = [error.lines[number][start:], *error.lines[number + 1 :]]
            names = {name for each in listing for name in _names_in(each)}
            return suspect.meant(typed, names - set(suspect.words))
    return ""


def _names_in(line: str) -> list[str]:
    """Without the sentence that explains a choice, or a line that is a sentence itself."""
    entry = re.split(r"(?<=\S)(?:\s{2,}|\t| # )", line.strip())[0]
    is_list = re.search(r"[,|]|^or: |^- ", entry) or len(entry.split()) <= 3
    return re.findall(_NAME, entry) if is_list else []


def _is_refused(suspect: Suspect, word: str) -> bool:
    """Named by a line that words a refusal, or singled out in another language."""
    error, lines = suspect.failure.error, suspect.lines_naming(word)
    if not lines:
        return False
    # argparse signs a complaint with the subcommands that it has accepted.
    unsigned = (it.split(": error: ", 1)[-1] for it in lines.split("\n"))
    complaints = "\n".join(
        it for it in unsigned if is_named(word, it) and not re.match(r"(?i)\s*(usage|or):", it)
    )
    refusing = says(complaints, "usage") or re.search(r"(?i)unknown|invalid|unexpected", complaints)
    return bool(refusing) or suspect.is_quoted(word) or error.text.endswith(f": {word}")
