"""The engine's side of the relay: reading what it kept, and getting ready to answer."""

import re

from ..cmdline.run import Run
from ..redaction.redact import Redactor
from ..text import terminal_text

# zsh ends an unfinished line with a sign, fills the row with blanks, and returns to its start.
_ZSH_FILLER = re.compile(r"(?:(?:\x1b\[[0-9;]*m)*[%#](?:\x1b\[[0-9;]*m|\x1b\(B|\x0f)*)?\Z")
# A program that sends the cursor home or clears the screen is drawing, as `top` does.
_DRAWING = re.compile(r"(?s).*\x1b\[(?:[0-9;]*H|2J)")
# What shows nothing: the bell, the brackets of a prompt's escapes, and a letter that is rubbed out.
_UNSEEN = re.compile(r"[^\n\x08]\x08|[\x01-\x08\x0e-\x1f\x7f]")


def error_text(output: bytes) -> str:
    """A command's bytes, as the lines that the terminal was left showing."""
    text = output.decode(errors="replace").replace("\0", "")
    before, filler, after = text.rpartition("\r \r")
    if filler and before.endswith(" ") and "\n" not in after:
        before = before.rstrip(" ")
        text = before[:-80] + _ZSH_FILLER.sub("", before[-80:])
    if drawn := _DRAWING.match(text):
        text = text[drawn.end() :]
    lines = _UNSEEN.sub("", terminal_text(text)).split("\n")
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def rehearse() -> None:
    """Load what an answer needs and compile its patterns, touching none of the user's files."""
    from ..capture import following  # noqa: F401
    from ..cmdline import destructive, failure, harm, shorthand
    from ..here import disk, fit, view  # noqa: F401
    from ..learnings import rule_index, thesaurus  # noqa: F401
    from ..output import faults
    from ..rules import apply, own_advice, remedy, signs  # noqa: F401
    from ..suggest import live_hint, starter  # noqa: F401
    from ..suggest.near import choices, files, programs, project, source  # noqa: F401

    line, fix = "git brnach -av --list a", "git branch -av --list a"
    output = "\x1b[31mbash:\x1b[0m no such command ‘brnach’ in a.txt, KEY_ID=1 or token=a/b\r\n"
    said = Redactor().redact(error_text(f"{output}Did you mean 'branch'?".encode()))
    failure.is_failure(Run(line, 1, said))
    shorthand.guessed_meaning(line, said)
    rule_index.clues(said)
    own_advice.own_advice(failed := apply.Failure(line, said, 1))
    view.Here("/", {}, disk.Disk(0)).expanded(failed.commands[0].words[1])
    for trait in ("usage", "missing", "transient", "no-file", "no-program"):
        faults.says(said, trait)
    faults.fault_in(said)
    harm.harm_in(line, fix)
    destructive.is_destructive(fix)
