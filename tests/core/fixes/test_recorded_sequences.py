import subprocess
import sys
from pathlib import Path

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"


def test_the_recorded_sequences_give_no_wrong_fix():
    command = [sys.executable, BENCHMARKS / "pairing.py", BENCHMARKS / "cases"]
    scores = subprocess.check_output(command, text=True).splitlines()
    assert len(scores) == 4
    for score in scores:
        assert score.endswith(" of 40 right, 0 wrong fixes")
        assert int(score.split(": ")[1].split()[0]) >= 36
