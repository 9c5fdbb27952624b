import io

from learn_tui.core.cmdline.scrub import read_output


def test_a_long_stream_keeps_both_its_ends_and_stops_at_a_nul():
    stream = io.BytesIO(b"\xef\xbb\xbffirst" + b"." * 2**23 + b"last\0" + b"x" * 2**22)
    text = read_output(stream)
    assert text.startswith("first.") and text.endswith(".last\0")
    assert len(text) <= 2**21
    assert stream.read(1) == b"x"
