"""Claude Code's transcripts."""

import re
from collections.abc import Iterator

from ..agents.claude import is_cut_short, is_doubtful, split_exit_code
from ..agents.protocol import blocks_text
from ..cmdline.run import Run
from .call import UNKNOWN, Call, LineFormat, Record, text, time_of, unknown_type

_BOOKKEEPING = {"summary", "file-history-snapshot", "queue-operation", "last-prompt"}
_BOOKKEEPING |= {"custom-title", "ai-title", "agent-name", "pr-link", "permission-mode"}
_WITHOUT_CALLS = _BOOKKEEPING | {"progress", "system", "attachment"}
_NOT_RUN = ("The user doesn't want", "<tool_use_error>", "PreToolUse:", "Permission to use")


class Claude(LineFormat):
    name = "claude"

    @staticmethod
    def recognises(record: Record) -> bool:
        kind = record.get("type")
        in_session = "sessionId" in record or "uuid" in record
        is_message = kind in ("user", "assistant") and "message" in record
        return kind in _BOOKKEEPING or (kind is not None and in_session) or is_message

    def read(self, record: Record, offset: int) -> Iterator[Call]:
        kind = record.get("type")
        if kind in _WITHOUT_CALLS:
            return
        if kind not in ("user", "assistant"):
            raise unknown_type()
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
            elif block["type"] == "tool_result" and block["tool_use_id"] in self.open_calls:
                call = _answer(self.open_calls.pop(block["tool_use_id"]).run, block, record)
                yield call._replace(duration=max(time_of(record) - call.run.time, 0))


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
