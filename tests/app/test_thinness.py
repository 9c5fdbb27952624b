"""The front ends leave the index, the ledgers' files and what follows a write to `core`."""

import re
from pathlib import Path

import pytest

from learn_tui.core.knowledge.schema import LEDGERS

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("pattern", "sample"),
    [
        (r"\.db\b|\.execute(many|script)?\(|sqlite3\.connect", "index.db.execute(query)"),
        (rf"\b({'|'.join(LEDGERS.values())})\.jsonl|\bLEDGERS\b", '"batches.jsonl"'),
        (r"\b(keep_ready|keep_all_ready|enter_mistake)\b", "keep_all_ready(index)"),
    ],
)
def test_no_front_end_does_it_itself(pattern, sample):
    sources = [path for folder in ("app", "widgets") for path in (ROOT / folder).rglob("*.py")]
    assert sources and re.search(pattern, sample)
    assert [path for path in sources if re.search(pattern, path.read_text())] == []
