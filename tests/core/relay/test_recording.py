import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learn_tui.core.relay.processes import from_sysctl
from learn_tui.core.relay.recording import BEGIN, END, END_SIZE, PROMPT, Marks, Recording
from learn_tui.core.shells.relayed import error_text

SECRET = b"6973;12345;"


def mark(kind):
    return b"\x1b]" + SECRET + kind + b"\a"


def play(*chunks):
    """What the terminal is shown, and what is kept."""
    marks, recording, shown = Marks(SECRET), Recording(), b""
    for chunk in chunks:
        for output, kind in marks.split(chunk):
            shown += output
            recording.add(output)
            if kind:
                recording.mark(kind)
    return shown + marks.release(), recording.take()


@given(st.lists(st.integers(0, 160)))
def test_where_the_reads_divide_the_stream_does_not_matter(cuts):
    output = b"one\x1b[31m\x1b[?25l\x1b[?1;1049hdrawn\x1b[?1049l\x1b]6973;999;e\atwo\x1b[?u\x1b]69"
    stream = b"$ " + mark(BEGIN) + output + mark(END) + b"hint\x1b"
    edges = [0, *sorted(cuts), len(stream) + 200]
    shown, kept = play(*(stream[a:b] for a, b in pairwise(edges)))
    assert shown == b"$ " + output + b"hint\x1b"
    assert kept == b"one\x1b[31m\x1b]6973;999;e\atwo\x1b[?u\x1b]69"


@pytest.mark.parametrize("kinds", [(b"", END), (BEGIN, b""), (BEGIN, PROMPT), (PROMPT, END)])
def test_only_what_stands_between_a_beginning_and_an_end_is_kept(kinds):
    first, last = (kind and mark(kind) for kind in kinds)
    assert play(first + b"text" + last) == (b"text", b"")


def test_a_flood_is_kept_as_whole_lines_from_both_ends():
    line = b"x" * 999 + b"\n"
    flood = (line * 1000)[:-7]
    pieces = [flood[at : at + 4096] for at in range(0, len(flood), 4096)]
    kept = play(mark(BEGIN), *pieces, mark(END))[1]
    assert END_SIZE < len(kept) < 2 * END_SIZE + 4096
    assert set(kept.split(b"\n")[:-1]) == {line[:-1], b"[...]"}


@pytest.mark.parametrize(
    ("output", "text"),
    [
        (b"\x1b[31merror\x1b[0m \r\n10%\r99%\r\n", "error\n99%"),
        (b"at 5%\x1b[1m\x1b[7m%\x1b[27m\x1b[1m\x1b[0m      \r \r\x1b]2;title\a", "at 5%"),
        (b"done\r\n#       \r \r", "done"),
        (b"\x01\x1b]133;C\a\x02\x01\x02ls: |\b/\bno such file\a", "ls: no such file"),
        (b"caf\xe9\0 closed", "caf\ufffd closed"),
        (b"\x1b[H\x1b[2Jload 1\r\nroot sshd\r\n\x1b[51;1H\r\nfailed\r\n", "failed"),
        (b"\x1b[H\x1b[2J\x1b[3Jmain.c:1: error\r\n", "main.c:1: error"),
    ],
)
def test_bytes_become_the_text_that_was_left_showing(output, text):
    assert error_text(output) == text


def test_macos_lists_a_launch_in_one_block():
    block = (3).to_bytes(4, sys.byteorder) + b"/bin/zsh\0\0\0-zsh\0\0-i\0A=1\0B=\0\0\0ptr_munge=\0"
    assert from_sysctl(block) == (b"/bin/zsh", [b"-zsh", b"", b"-i"], [b"A=1", b"B="])
