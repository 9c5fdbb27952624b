"""Times as people write them. Inside the product a time is seconds since the epoch."""

import re
import time
from datetime import UTC, datetime

from .errors import UsageError

DAY = 86_400
_UNIT_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}
_LAST_SECOND = 253_402_300_799  # of the year 9999


def parse_duration(text: str) -> int:
    """The seconds in `90d`, `12w`, `6m` or `1y`."""
    found = re.fullmatch(r"([0-9]{1,6}) ?([dwmy])", text.strip().lower())
    if not found:
        raise UsageError(
            f"{text!r} is not an age: give a whole number and d, w, m (months) or y, such as 90d"
        )
    if not int(found[1]):
        raise UsageError(f"{text!r} is too short: the least is 1d")
    return int(found[1]) * _UNIT_DAYS[found[2]] * DAY


def parse_time(text: str) -> float:
    """ISO 8601, or any other spelling that can mean one day only. No zone means UTC."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        moment = _parse_spelled_time(text)
    seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    if not 0 <= seconds <= _LAST_SECOND:
        raise ValueError(f"{text!r} is not between the years 1970 and 9999")
    return seconds


def _parse_spelled_time(text: str) -> datetime:
    from dateutil import parser

    # Reading it under two sets of assumptions shows whether any of them mattered.
    day_first = not re.match(r"\s*\d{4}", text)
    try:
        one = parser.parse(text[:100], default=datetime(2000, 1, 1))
        other = parser.parse(text[:100], default=datetime(2004, 3, 3), dayfirst=day_first)
    except (ValueError, OverflowError, ArithmeticError):
        raise ValueError(
            f"{text[:100]!r} is not a date; write it as 2026-04-25T08:02:03Z"
        ) from None
    if one != other:
        raise ValueError(f"{text[:100]!r} could mean several days; write it as YYYY-MM-DD")
    return one


def iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()


def ago(seconds: float) -> str:
    """A short age, such as `2 h ago`."""
    span = _span(time.time() - seconds)
    return f"{span} ago" if span else "just now"


def until(seconds: float) -> str:
    """A short wait, such as `in 2 d`. One that began a moment ago still reads as a whole."""
    span = _span((seconds - time.time()) * 1.02)
    return f"in {span}" if span else "in a moment"


def _span(age: float) -> str:
    units = (
        (365 * DAY, "y", 1),
        (30 * DAY, "mo", 2),
        (DAY, "d", 1),
        (3600, "h", 1),
        (60, "min", 1),
    )
    for size, name, least in units:
        if age >= size * least:
            return f"{int(age // size)} {name}"
    return ""
