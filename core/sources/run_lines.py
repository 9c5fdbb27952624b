"""Runs as JSON Lines: the way in for any other tool."""

import hashlib
import re

from ..clock import iso, parse_time
from ..cmdline.run import HUMAN, Run
from ..redaction.redact import Redactor
from .call import Call, LineFormat, Record

# No time in seconds is this large before the year 5000; a time in milliseconds is.
_MILLISECONDS = 10**11


class RunLines(LineFormat):
    name = "runs"

    @staticmethod
    def recognises(record: Record) -> bool:
        return "command" in _fields(record)

    def read(self, record: Record, offset: int) -> list[Call]:
        fields = _fields(record)
        if not isinstance(fields.get("command"), str) or not fields["command"].strip():
            raise ValueError('"command" should be the command line, as text')
        actor = _text(fields, "actor").strip().lower() or HUMAN
        run = Run(
            fields["command"],
            _exit_code(fields.get("exit_code")),
            _text(fields, "output"),
            _text(fields, "cwd").strip(),
            _time(fields.get("time")),
            _text(fields, "session").strip(),
            actor,
            self.path,
        )
        if run.exit_code and not run.time:
            # Only its place in the file tells it from the same failure on another line.
            texts = Redactor().redact_together(run.command, run.output[:1000])
            identity = ascii((offset, run.session, run.cwd, texts))
            run = run._replace(run_key=hashlib.sha256(identity.encode()).hexdigest()[:32])
        return [Call(run, run.exit_code)]


def _fields(record: Record) -> Record:
    """`exitCode` and `Exit Code` are `exit_code` too."""
    fields = {re.sub(r"[\s_-]", "", name).lower(): value for name, value in record.items()}
    return fields | {"exit_code": fields.get("exitcode")}


def _text(fields: Record, name: str) -> str:
    value = fields.get(name)
    if isinstance(value, dict | list):
        raise ValueError(f'"{name}" should be text')
    return "" if value is None else str(value)


def _exit_code(value: object) -> int:
    found = re.fullmatch(r"(-?[0-9]{1,10})(?:\.0+)?", str(value).strip())
    if not found:
        raise ValueError('"exit_code" should be a whole number')
    return int(found[1])


def _time(value: object) -> float:
    spelled = "" if value is None else str(value).strip()
    if re.fullmatch(r"[0-9]{9,13}(?:\.[0-9]*)?", spelled):
        number = float(spelled)
        spelled = iso(number / 1000 if number > _MILLISECONDS else number)
    return parse_time(spelled) if spelled else 0.0
