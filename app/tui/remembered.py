"""What the app remembers between runs: its theme, its tab and the learner's aim."""

import contextlib
import json
import os

from ...core import paths
from ...core.errors import LearnError
from ...core.files import read_text, write_atomic


def _path() -> str:
    return os.path.join(paths.state_dir(), "app.json")


def recall() -> dict[str, str]:
    try:
        return {key: str(value) for key, value in json.loads(read_text(_path(), 2**16)).items()}
    except (OSError, ValueError, AttributeError, LearnError):
        return {}


def remember(**values: str) -> None:
    """Not worth troubling anyone about if it fails."""
    known = recall()
    with contextlib.suppress(OSError):
        if known | values != known:
            write_atomic(_path(), json.dumps(known | values), durable=False)
