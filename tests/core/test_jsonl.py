import pytest

from learn_tui.core import jsonl


@pytest.mark.parametrize("bom", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_lines_keep_their_numbers_however_the_file_was_saved(bom, ending):
    content = bom + ending.join([b'{"a": 1}', b" ", b'{"torn', b"[1]", b'{"b": 2}'])
    found = {number: jsonl.parse_object(line) for number, line in jsonl.numbered_lines(content)}
    assert found == {1: {"a": 1}, 3: None, 4: None, 5: {"b": 2}}


def test_bytes_that_are_not_utf_8_spoil_a_line_unless_they_may_be_replaced():
    assert jsonl.parse_object(b'{"a": "\xff"}') is None
    assert jsonl.parse_object(b'{"a": "\xff"}', "replace") == {"a": "\ufffd"}


def test_an_append_ends_a_torn_line_first(tmp_path):
    path = tmp_path / "log.jsonl"
    with pytest.raises(FileNotFoundError):
        jsonl.append(path, ["{}"])
    jsonl.append(path, ["1", "2"], create=True)
    path.write_bytes(path.read_bytes() + b'{"to')
    jsonl.append(path, ["3"])
    jsonl.append(path, ["4"])
    assert path.read_text() == '1\n2\n{"to\n3\n4\n'
