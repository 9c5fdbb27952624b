"""Ways in which a model fails, beyond those of any network service."""

from ..errors import LearnError, NetworkError


class RateLimitError(NetworkError):
    code = "rate_limit"


class BadReplyError(LearnError):
    code = "bad_reply"


class TooLongError(LearnError):
    code = "too_long"
