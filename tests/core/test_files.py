import os

import pytest

from learn_tui.core.errors import explain
from learn_tui.core.files import read_text


def test_a_folder_under_a_files_name_is_named_and_leaks_no_descriptor(tmp_path):
    open_before = len(os.listdir("/dev/fd"))
    with pytest.raises(IsADirectoryError) as raised:
        read_text(tmp_path, 100)
    assert explain(raised.value) == f"{tmp_path}: Is a directory"
    assert len(os.listdir("/dev/fd")) == open_before
