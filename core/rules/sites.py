"""The places in a line where a rule may find its command. On the hook path, so lean."""

from collections.abc import Iterator
from typing import NamedTuple

from ..cmdline.launchers import with_launched
from ..cmdline.parse import Command, Word
from ..cmdline.word_forms import subcommand_at


class Site(NamedTuple):
    position: int
    """Among the commands of the line."""
    command: Command
    """As a rule is to see it: `push` straight after `git`, `sed` without its `xargs`."""
    options: list[Word]
    """The global options that were left out of it."""
    is_launched: bool


def sites(position: int, command: Command) -> Iterator[Site]:
    """The ways to read one command, the likeliest first."""
    for depth, each in enumerate(with_launched(command) if command.words else ()):
        at = subcommand_at([word.value for word in each.words])
        if 1 < at < len(each.words):
            plain = each._replace(words=each.words[:1] + each.words[at:])
            yield Site(position, plain, each.words[1:at], depth > 0)
        yield Site(position, each, [], depth > 0)
