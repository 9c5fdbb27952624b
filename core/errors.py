"""Failures that a person can act on. Each carries its JSON code and its exit code."""

import errno


class LearnError(Exception):
    code = "failure"
    exit_code = 1


class UsageError(LearnError):
    code = "usage"
    exit_code = 2


class RedactionBlockedError(LearnError):
    """One folder's settings cannot be read, so nothing from there is stored."""


class PatternTooSlowError(LearnError):
    """A custom pattern overran its time, so the text that it was given is not redacted."""


class NotFoundError(LearnError):
    code = "not_found"
    exit_code = 4


class CredentialsError(LearnError):
    code = "credentials"
    exit_code = 5


class NetworkError(LearnError):
    code = "network"
    exit_code = 6


class TimedOutError(LearnError):
    code = "timeout"
    exit_code = 7


def explain(error: BaseException) -> str:
    """One sentence for a person, without Python's `[Errno 28]` dress."""
    if isinstance(error, OSError) and error.strerror:
        reason = error.strerror + (" (the disk is full)" if error.errno == errno.ENOSPC else "")
        return f"{error.filename}: {reason}" if error.filename else reason
    if getattr(error, "sqlite_errorname", "").startswith("SQLITE_IOERR"):
        return f"{error}; the disk is full, or failing"
    if isinstance(error, UnicodeDecodeError):
        line = error.object.count(b"\n", 0, error.start) + 1
        return f"line {line} is not UTF-8; save the file as UTF-8"
    return str(error) or type(error).__name__
