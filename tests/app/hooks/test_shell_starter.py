"""The very first failures in a fresh home, in real shells."""

import pytest
from terminals import SHELLS, Tmux


@pytest.mark.parametrize("shell", SHELLS)
def test_common_mistakes_get_their_fix_with_nothing_taught(start, shell, home):
    (home / "deploy.sh").write_text("#!/bin/sh\n")
    terminal = start(Tmux, shell)
    assert terminal.hint_after("mkdir a/b/c") == "mkdir -p a/b/c  [Alt-I]"
    assert terminal.hint_after("./deploy.sh") == "chmod +x deploy.sh && ./deploy.sh  [Alt-I]"
    assert terminal.hint_after("mkdir deploy.sh") is None
