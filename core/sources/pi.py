"""pi's sessions."""

from collections.abc import Iterator

from ..agents.pi import parse_result
from ..agents.protocol import is_unique
from ..cmdline.run import HUMAN, Run
from .call import UNKNOWN, Call, LineFormat, Record, text, time_of, type_of


class Pi(LineFormat):
    name = "pi"

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self._session = self._cwd = self._last_entry = ""
        self._rewound = False

    @staticmethod
    def recognises(record: Record) -> bool:
        kind = record.get("type")
        return (kind == "session" and "cwd" in record) or (
            kind == "message" and "message" in record
        )

    def read(self, record: Record, offset: int) -> Iterator[Call]:
        kind = type_of(record)
        if kind == "session":
            self._session, self._cwd = text(record.get("id")), text(record.get("cwd"))
            self.context_offsets["session"] = offset
            return
        if "parentId" in record:
            self._rewound |= text(record["parentId"]) != self._last_entry
            self._last_entry = text(record.get("id"))
            self.context_offsets["leaf"] = offset
        if kind == "message":
            for call in self._message(record, offset):
                yield call._replace(starts_branch=self._rewound)
                self._rewound = False

    def replayed(self) -> None:
        self._rewound = False  # the gaps between replayed lines are no branches

    def _message(self, record: Record, offset: int) -> Iterator[Call]:
        message = record["message"]
        role = message["role"]
        if role == "assistant":
            for block in message["content"]:
                if block["type"] == "toolCall" and block["name"] == "bash":
                    run = self._run(block["arguments"].get("command"), text(block["id"]), record)
                    yield from self.open(block["id"], run, offset)
        elif role == "toolResult" and message["toolCallId"] in self.open_calls:
            call = _answer(self.open_calls.pop(message["toolCallId"]).run, message)
            yield call._replace(duration=max(time_of(record) - call.run.time, 0))
        elif role == "bashExecution":
            code = message.get("exitCode")
            code = code if type(code) is int else None
            run = self._run(message["command"], text(record.get("id")), record)._replace(
                exit_code=UNKNOWN if code is None or message.get("cancelled") else code,
                output=text(message.get("output")),
                actor=HUMAN,
            )
            yield Call(run, code)

    def _run(self, command: object, call_id: str, record: Record) -> Run:
        time = time_of(record)
        key = call_id if is_unique(call_id) else f"{call_id}@{time:.3f}"
        return Run(
            text(command), UNKNOWN, "", self._cwd, time, self._session, self.name, self.path, key
        )


def _answer(run: Run, message: Record) -> Call:
    code, output = parse_result(message)
    run = run._replace(exit_code=UNKNOWN if code is None else code, output=output)
    return Call(run, code, is_known_by_moment=not is_unique(message["toolCallId"]))
