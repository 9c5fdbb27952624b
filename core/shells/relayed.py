"""The engine's side of the relay: reading what it kept, and getting ready to answer."""

import codecs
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
    from ..cmdline import failure, harm
    from ..here import fit  # noqa: F401
    from ..learnings import thesaurus  # noqa: F401
    from ..rules import own_advice  # noqa: F401
    from ..suggest import live_hint, starter  # noqa: F401
    from ..suggest.near import choices, files, programs, project, source  # noqa: F401

    said = error_text(b"\x1b[31merror:\x1b[0m no such command 'brnach' in /a/b.txt\r\n")
    failure.is_failure(Run("git brnach -av", 1, Redactor().redact(said)))
    harm.harm_in("git brnach -av --list a", "git branch -av --list a")
    codecs.lookup("utf-8-sig")
