"""Claude Code's transcripts."""

import re
from collections.abc import Iterator

from ..agents.claude import is_cut_short, is_doubtful, split_exit_code
from ..agents.protocol import blocks_text
from ..cmdline.run import Run
from .call import UNKNOWN, Call, LineFormat, Record, text, time_of, type_of

_BOOKKEEPING = {"summary", "file-history-snapshot", "queue-operation", "last-prompt"}
_BOOKKEEPING |= {"custom-title", "ai-title", "agent-name", "pr-link", "permission-mode"}
_MOST_EARLY_RESULTS = 16
_NOT_RUN = ("The user doesn't want", "<tool_use_error>", "PreToolUse:", "Permission to use")


class Claude(LineFormat):
    name = "claude"

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._of_other_tools: set[str] = set()
        self._early: dict[str, tuple[Record, Record, int]] = {}
        """A quick command's result can be written before its call: the block, record and offset."""

    @staticmethod
    def recognises(record: Record) -> bool:
        kind = record.get("type")
        in_session = "sessionId" in record or "uuid" in record
        is_message = kind in ("user", "assistant") and "message" in record
        return kind in _BOOKKEEPING or (kind is not None and in_session) or is_message

    def read(self, record: Record, offset: int) -> Iterator[Call]:
        if type_of(record) not in ("user", "assistant"):
            return
        content = record["message"]["content"]
        for block in content if isinstance(content, list) else ():
            if block["type"] == "tool_use" and block["name"] == "Bash":
                run = Run(
                    text(block["input"].get("command")),
                    UNKNOWN,
                    cwd=text(record.get("cwd")),
                    time=time_of(record),
                    session=text(record.get("sessionId")),
                    actor=self.name,
                    transcript=self.path,
                    run_key=text(block["id"]),
                )
                yield from self.open(run.run_key, run, offset)
                early = self._early.pop(run.run_key, None)
                # An older one answers an earlier call, from a provider that uses its ids again.
                if early and time_of(early[1]) >= run.time - 1:
                    yield from self._result(*early)
            elif block["type"] == "tool_use":
                self._of_other_tools.add(block["id"])
            elif block["type"] == "tool_result":
                yield from self._result(block, record, offset)

    def offsets_to_replay(self) -> list[int]:
        return sorted({*super().offsets_to_replay(), *(it[2] for it in self._early.values())})

    def _result(self, block: Record, record: Record, offset: int) -> Iterator[Call]:
        if (call_id := block["tool_use_id"]) in self.open_calls:
            call = _answer(self.open_calls.pop(call_id).run, block, record)
            yield call._replace(duration=max(time_of(record) - call.run.time, 0))
        elif call_id in self._of_other_tools:
            self._of_other_tools.remove(call_id)
        else:
            self._early[call_id] = block, record, offset
            if len(self._early) > _MOST_EARLY_RESULTS:
                del self._early[next(iter(self._early))]


def _answer(run: Run, block: Record, record: Record) -> Call:
    output = blocks_text(block.get("content"))
    if not block.get("is_error"):
        doubtful = is_doubtful(record.get("toolUseResult"), output)
        return Call(run._replace(exit_code=UNKNOWN if doubtful else 0, output=output), 0)
    cut_short = is_cut_short(output)
    if found := split_exit_code(output):
        code, rest = found
        return Call(run._replace(exit_code=UNKNOWN if cut_short else code, output=rest), code)
    # Release 1.0 gave a failure's output without its exit code.
    old = str(record.get("version")).startswith(("0.", "1."))
    failed = old and not cut_short and not output.startswith(_NOT_RUN)
    failed = failed and not re.match(r"Claude requested permissions|.* requires? approval", output)
    return Call(run._replace(exit_code=1 if failed else UNKNOWN, output=output), None)
