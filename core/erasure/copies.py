"""The commands copied into a lesson's briefing, and by earlier releases into ledgers and logs."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from ..files import Lock
from ..knowledge.ledger import Ledger
from ..knowledge.schema import MISTAKES, REVIEW
from ..learnings.index import Index
from ..lessons.session_file import mapping
from ..redaction.redact import REDACTED
from ..teaching.live import BACKGROUND
from . import json_text
from .json_text import Line, Mask, masked
from .words import StoredWords, words_of

ERASED = "A command of yours, since erased"
# All else in a ledger's line is an id, a kind or a time.
LEDGER_TEXTS = ("statement", "sessionStatement", "topic", "domain", "quizQuestion", "answer")
LEDGER_TEXTS += ("quizContext", "note", "text", "command", "error", "fix")
_OF_A_FAILURE = ("text", "command", "error", "fix")
_OWN_ANSWERS = ("a fix that works", "something else")
_OF_A_QUIZ = ("details", "context", "label", "value", "correctAnswer", "explanation", "text")
_FIX_QUESTION = "This failed. What fixes it?"
_FIX_EXPLANATION = "What fixed it for you: "
_QUOTED = re.compile(r"(?s)(`+)(.+?)\1|“(.*)”|(?<=fails):(.*)|(?<=”):(.*)")
_BRIEFED = re.compile(r"(?m)^- `.*\. The fix: `.*")
_PLACEHOLDER = re.compile(r"<\w[\w -]*>")


class Copies:
    """The copies for which `must_go` holds. It is asked about the copied text alone."""

    def __init__(self, ledger: Ledger, must_go: Callable[[str], bool]) -> None:
        self._ledger, self._must_go = ledger, must_go
        self._nodes: set[str] = set()
        self.erased_nodes: list[str] = []
        """Those whose statement must go."""
        self._statements: set[str] = set()
        for node in filter(is_from_commands, self._lines("nodes", f'"{MISTAKES}"')):
            self._nodes.add(node_id := str(node.get("id")))
            if self._quotes(statement := str(node.get("statement"))):
                self.erased_nodes.append(node_id)
                self._statements.add(statement)

    def erase(self, *, write: bool) -> dict[str, int]:
        """How many lines change in each file. The caller holds the ledgers' lock to `write`."""
        signs = [json.dumps(it, ensure_ascii=False)[1:-1].encode() for it in self._statements]
        changed: dict[str, int] = {}
        # The nodes go last, so that a second run after a kill still knows their statements.
        for path in lesson_files(self._ledger):
            if any(json_text.lines_in(path, _FIX_EXPLANATION.encode(), *signs)):
                changed[str(path)] = self._erase_in_lesson(path, write=write)
        for path in sorted(ledger_files(self._ledger), key=lambda it: it.stem == "nodes"):
            if self._nodes:
                changed[str(path)] = json_text.rewrite(path, self._record, _torn, write=write)
        return {path: count for path, count in changed.items() if count}

    def _lines(self, name: str, sign: str) -> list[Line]:
        path = self._ledger.folder / f"{name}.jsonl"
        return list(json_text.lines_in(path, sign.encode())) if path.exists() else []

    def _quotes(self, statement: str) -> bool:
        quoted = (" ".join(found[1:]) for found in _QUOTED.findall(statement))
        return any(self._goes(_PLACEHOLDER.sub(" ", text)) for text in quoted)

    def _goes(self, text: str) -> bool:
        return bool(text.replace(REDACTED, "").strip("` ")) and self._must_go(text)

    def _record(self, line: Line) -> Line:
        if "failure" in line:
            line = masked(line, self._copy, _OF_A_FAILURE)
        elif str(line.get("node")) in self._nodes:
            line = masked(line, self._copy, ["answer", "quizContext"])
        return masked(line, self._without_statements, LEDGER_TEXTS) if self._statements else line

    def _copy(self, text: str) -> str:
        lead = _FIX_EXPLANATION if text.startswith(_FIX_EXPLANATION) else ""
        copied = text.removeprefix(lead).replace("` failed", "`")
        return lead + REDACTED if text not in _OWN_ANSWERS and self._goes(copied) else text

    def _without_statements(self, text: str) -> str:
        """A lesson on a node repeats its statement, as its topic and in its plan."""
        for statement in self._statements if "`" in text else ():
            text = text.replace(statement, ERASED)
        return text

    def _erase_in_lesson(self, path: Path, *, write: bool) -> int:
        has_copies = is_review(path)

        def change(line: Line) -> Line:
            if has_copies and _FIX_EXPLANATION in json.dumps(line):
                line = masked(line, self._copy, _OF_A_QUIZ)
            return masked(line, self._without_statements)

        return rewrite_lesson(path, change, _torn, write=write)


def _torn(text: str) -> str:
    """Such a line counts for nothing, so it can go whole."""
    signs = ('"failure"', f'"{MISTAKES}"', "` failed", "` is the fix", "` works as", _FIX_QUESTION)
    return "" if any(sign in text for sign in signs) else text


def is_from_commands(line: Line) -> bool:
    """Whether a ledger's line was made of a failed command, and not in a lesson."""
    is_answer = mapping(line.get("evidence")).get("quizQuestion") == _FIX_QUESTION
    is_node = mapping(line.get("provenance")).get("session") == MISTAKES
    return "failure" in line or is_answer or is_node


def is_review(path: Path) -> bool:
    return next(json_text.lines_in(path, b'"session"'), {}).get("kind") == REVIEW


def unstored_in(index: Index) -> Callable[[str], bool]:
    """Whether a text has a word that no stored learning has."""
    stored = StoredWords(index)
    return lambda text: not all(map(stored.holds, words_of(text)))


def ledger_files(ledger: Ledger) -> list[Path]:
    """A sync tool's conflicted copies too."""
    return sorted(it for it in ledger.folder.glob("*.jsonl") if it.is_file())


def lesson_files(ledger: Ledger) -> list[Path]:
    return sorted(it for it in ledger.sessions_dir.rglob("*.jsonl") if it.is_file())


def mask_briefings(mask: Mask) -> None:
    """A lesson on a mistake opens with the failures that we told its teacher of."""

    def change(line: Line) -> Line:
        if line.get("customType") != BACKGROUND:
            return line
        return masked(line, lambda text: _BRIEFED.sub(lambda it: mask(it[0]), text), ["content"])

    for path in lesson_files(Ledger()):
        if any(json_text.lines_in(path, b". The fix: `")):
            rewrite_lesson(path, change, str, write=True)


def rewrite_lesson(path: Path, change: Callable[[Line], Line], torn: Mask, *, write: bool) -> int:
    """Raises LockBusyError if it must change while it is open in another window."""
    if (count := json_text.rewrite(path, change, torn, write=False)) and write:
        with Lock(path, wait=0):
            json_text.rewrite(path, change, torn, write=True)
    return count
