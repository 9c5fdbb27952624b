"""Taking home folders, and so people's names, out of text that others will read."""

import os
import re

from .. import paths


def without_home(text: str) -> str:
    """This user's own becomes `~`, whether it is written through a link or not."""
    for home in {paths.home().rstrip("/"), os.path.realpath(paths.home()).rstrip("/")}:
        if home and home in text:
            pattern = rf"(?:(?<![\w.~-])|(?<=\s-[A-Za-z])){re.escape(home)}(?![\w-]|\.\w)"
            text = re.sub(pattern, "~", text)
    return text


def without_any_home(text: str) -> str:
    """Other people's too, as in a history that came from another machine."""
    return re.sub(r"(?<![\w.])/(?:home|Users)/[\w.-]+(?=/)", "~", without_home(text))
