"""Does the merge shortlist hold the statement that a paraphrase restates?

    python benchmarks/shortlist.py PAIRS.tsv

The file has the columns `statement`, `paraphrase`, `near_miss` and `related`. Each paraphrase is
sought among every statement, near miss and related fact.
"""

import argparse
import csv
import os
import tempfile

from learn_tui.core.ingest.merge import false_twins
from learn_tui.core.ingest.shortlist import Shortlister, nearest_by_words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs")
    with open(parser.parse_args().pairs, encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    known = [row[column] for column in ("statement", "near_miss", "related") for row in rows]
    paraphrases = [row["paraphrase"] for row in rows]

    shortlister = Shortlister()
    shortlister.nearest(["load the model"], ["before its cache folder moves"])
    if shortlister.notice:
        raise SystemExit(shortlister.notice)
    with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
        for name, nearest in (("embeddings", shortlister.nearest), ("text", nearest_by_words)):
            lists = list(enumerate(nearest(paraphrases, known)))
            listed = sum(own in found for own, found in lists)
            first = sum(found[:1] == [own] for own, found in lists)
            twin = sum(found[:1] == [own + len(rows)] for own, found in lists)
            print(
                f"{name:<10}  shortlisted {listed}/{len(rows)} among {len(known)}; "
                f"first {first}; its false twin first {twin}"
            )
    for column in ("near_miss", "paraphrase"):
        refused = sum(bool(false_twins(row["statement"], row[column])) for row in rows)
        print(f"{column:<10}  code refuses `same` for {refused}/{len(rows)}")


if __name__ == "__main__":
    main()
