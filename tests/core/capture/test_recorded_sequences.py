import re
import shutil
import subprocess
import sys
from pathlib import Path

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"


def test_nine_in_ten_recorded_sequences_are_right_and_hardly_any_fix_is_wrong(tmp_path):
    # The unseen set stays a measure, so no test asks the pairer to fit it.
    leave_out = shutil.ignore_patterns("*-unseen.jsonl")
    cases = shutil.copytree(BENCHMARKS / "cases", tmp_path / "cases", ignore=leave_out)
    command = [sys.executable, BENCHMARKS / "pairing.py", cases]
    report = subprocess.check_output(command, text=True)
    for name, most_wrong in ((r"\.jsonl", 1), ("blanked", 4)):
        scores = re.findall(rf"{name}: (\d+) of (\d+) right, (\d+) wrong", report)
        right, total, wrong = (sum(map(int, column)) for column in zip(*scores, strict=True))
        assert right >= 0.9 * total
        assert wrong <= most_wrong
