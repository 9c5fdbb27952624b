"""A learning as a Markdown file, and back. docs/formats.md describes the file."""

import os
import re
import zlib
from typing import Any, NamedTuple

from ..clock import iso, parse_time
from ..cmdline.run import HUMAN
from ..errors import LearnError
from ..text import valid_unicode
from . import front_matter, sections
from .front_matter import FORMAT_KEY, FrontMatter, Timestamp
from .learning import CORRECTION_TYPES, IMPORTED, USER_CORRECTED, Learning
from .sections import Body

FORMAT_VERSION = 1
FILE_LIMIT = 16 * 2**20

_ORIGIN_KEYS = ("project", "actor", "author", "session", "transcript", "run_key")
_CHECK_KEY = "correction_check"
_COMMON_KEYS = {"id", FORMAT_KEY, "source", "captured_at", "working_dir", "correction_type", "tags"}
_COMMON_KEYS |= set(_ORIGIN_KEYS)
_LEARNING_KEYS = _COMMON_KEYS | {"command", "exit_code", "correction", "cured_by", _CHECK_KEY}
_PREFERENCE_KEYS = _COMMON_KEYS | {"type", "session_id"}
# They tie records together, and are written as they were read, whatever pattern they match.
IDENTIFYING_KEYS = {"id", "captured_at", "exit_code", "session_id", _CHECK_KEY, *_ORIGIN_KEYS}


class Document(NamedTuple):
    """A learning, and whatever else its file holds."""

    learning: Learning
    front: FrontMatter = FrontMatter({}, {})
    body: Body = Body({})


def parse(text: str, path: str, source: str) -> Document:
    """Raises LearnError, with the reason, for a file that is no learning."""
    if not text.strip():
        raise LearnError("the file is empty")
    front, body_text = front_matter.split(text)
    version = front.word(FORMAT_KEY)
    if version not in ("", str(FORMAT_VERSION)):
        raise LearnError(f"its format, {version[:20]}, needs a newer learn-tui")
    origin = {key: value for key in _ORIGIN_KEYS if (value := front.text(key))}
    shared = Learning(
        id=front.word("id") or valid_unicode(os.path.basename(path)[:-3].partition("-")[2]),
        command="",
        exit_code=None,
        error_output="",
        captured_at=_captured_at(front),
        working_dir=front.text("working_dir"),
        source=source,
        tags=front.words("tags"),
        path=path,
        **origin,
    )
    read = _preference if front.word("type").lower() == "correction" else _failure
    document = read(shared, front, body_text, bool(version))
    if not document.learning.command.strip():
        raise LearnError("it names no command")
    return document


def _captured_at(front: FrontMatter) -> float:
    if not (written := front.word("captured_at")):
        raise LearnError("it has no captured_at")
    try:
        return parse_time(written)
    except ValueError as error:
        raise LearnError(f"captured_at: {error}") from None


def _failure(shared: Learning, front: FrontMatter, body_text: str, exact: bool) -> Document:
    headings = {"command": sections.COMMAND, "correction": sections.CORRECTION}
    literal = {name: front.literal[key] for key, name in headings.items() if key in front.literal}
    body = sections.read_body(body_text, sections.LEARNING_SECTIONS, literal, exact=exact)
    found = body.sections
    ends_midway = not found.get(sections.OUTPUT) and not body_text.endswith(("\n", "```"))
    if exact and (ends_midway or not found):
        raise LearnError("it is cut short")
    exit_code = front.word("exit_code")
    if not re.fullmatch(r"(?:[-+]?[0-9]{1,10})?", exit_code):
        raise LearnError(f"exit_code: {exit_code[:40]!r} is not a whole number")
    correction, correction_type = _correction(front, found.get(sections.CORRECTION, ""))
    # Beside a chain, Terraphim's `command` is only its guess at the piece that failed.
    command = found.get(sections.CHAIN) or front.text("command") or found.get(sections.COMMAND, "")
    learning = shared._replace(
        command=command,
        exit_code=int(exit_code) if exit_code else None,
        error_output=found.get(sections.OUTPUT, ""),
        correction=correction,
        correction_type=correction_type,
        cured_by=front.text("cured_by"),
    )
    return Document(learning, front, body)


def _correction(front: FrontMatter, in_body: str) -> tuple[str, str]:
    """The correction stands twice in a file. If a person changed one copy, that one counts."""
    in_front, written_check = front.text("correction"), front.word(_CHECK_KEY)
    if not (correction := in_front or in_body):
        return "", ""
    declared = re.sub(r"[ _]", "-", front.word("correction_type").lower())
    if written_check:
        edits = [copy for copy in (in_front, in_body) if _check(copy) != written_check]
        if edits and (any(edits) or not in_front):
            correction, declared = edits[0] or edits[-1], ""
    if not correction.strip():
        return "", ""
    return correction, declared if declared in CORRECTION_TYPES else USER_CORRECTED


def _check(correction: str) -> str:
    # Blanks are left out, since editors and git change line ends. The x keeps it text in YAML.
    return f"x{zlib.crc32(''.join(correction.split()).encode()):08x}"


def _preference(shared: Learning, front: FrontMatter, body_text: str, exact: bool) -> Document:
    body = sections.read_body(body_text, sections.PREFERENCE_SECTIONS, {}, exact=exact)
    if not body.sections.get(sections.CORRECTED):
        raise LearnError(f"it has no {sections.CORRECTED} section")
    kind, colon, name = (front.text("correction_type") or "other:general").partition(":")
    learning = shared._replace(
        command=body.sections.get(sections.ORIGINAL, ""),
        error_output=body.sections.get(sections.CONTEXT, ""),
        correction=body.sections[sections.CORRECTED],
        correction_type=USER_CORRECTED if shared.actor == HUMAN else IMPORTED,
        category=re.sub(r"[ _]", "-", kind.lower()) + colon + name,
        session=shared.session or front.text("session_id"),
    )
    return Document(learning, front, body)


def render(document: Document) -> str:
    learning, front, body = document
    entries: dict[str, Any] = {"id": learning.id, FORMAT_KEY: FORMAT_VERSION}
    if learning.category:
        entries |= {"type": "correction", "correction_type": learning.category}
        texts = {
            sections.ORIGINAL: learning.command,
            sections.CORRECTED: learning.correction,
            sections.CONTEXT: learning.error_output,
        }
    else:
        entries |= {"command": learning.command, "exit_code": learning.exit_code}
        texts = {
            sections.COMMAND: learning.command,
            sections.OUTPUT: learning.error_output,
            sections.CORRECTION: learning.correction,
        }
    entries |= {
        "source": learning.source,
        "captured_at": Timestamp(_written_time(document)),
        "working_dir": learning.working_dir,
    }
    if learning.correction and not learning.category:
        entries |= {
            "correction": learning.correction,
            "correction_type": learning.correction_type,
            _CHECK_KEY: _check(learning.correction),
        }
    entries |= {key: getattr(learning, key) for key in ("cured_by", *_ORIGIN_KEYS)}
    if learning.actor == HUMAN and not learning.author and "actor" not in front.entries:
        del entries["actor"]  # Terraphim does not say who ran a command.
    if learning.category:
        entries["session_id"] = entries.pop("session")
    entries["tags"] = list(learning.tags)
    filled = {key: value for key, value in entries.items() if value not in ("", None, [])}
    others = front.other_entries(_PREFERENCE_KEYS if learning.category else _LEARNING_KEYS)
    texts = {name: text for name, text in texts.items() if text or name == sections.OUTPUT}
    head = "\n".join(("---", front_matter.dump(filled), *others, "---"))
    return f"{head}\n\n{sections.write_body(body._replace(sections=texts))}"


def _written_time(document: Document) -> str:
    """Terraphim's nanoseconds are kept."""
    written = document.front.word("captured_at")
    is_standard = re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)", written)
    return written if is_standard else iso(document.learning.captured_at)
