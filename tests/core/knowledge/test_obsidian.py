import re
from pathlib import Path

import frontmatter
import pytest
from command_line import data, envelope
from graphs import ADDING, PARTS, SCALING, fractions, sketch, take

from learn_tui.core.knowledge.obsidian import write_notes
from learn_tui.core.knowledge.schema import Node

VAULT = Path("vault")


def texts():
    return {path.stem: path.read_text() for path in VAULT.glob("*.md")}


def links(text):
    return re.findall(r"(?<!\\)\[\[(.+?)\]\]", text)


def test_each_node_is_a_note_that_links_to_its_neighbours():
    take(fractions(T1=True, G=False))
    export = "graph", "--format", "obsidian", "--output", VAULT
    assert data(*export)["written"] == 4
    notes = texts()
    assert set(links(notes[ADDING].partition("## Rests on")[2])) == {PARTS, SCALING}
    assert frontmatter.loads(notes[ADDING])["tags"] == ["learn-tui/not-held"]
    assert "Question on G?" in notes[ADDING]
    assert {link for text in notes.values() for link in links(text)} == set(notes)
    assert data(*export)["written"] == 0


@pytest.mark.parametrize("words", [("--format", "obsidian"), ("--output", VAULT)])
def test_the_format_and_the_folder_go_together(words):
    assert envelope("graph", *words)["errors"][0]["code"] == "usage"


def test_a_note_of_the_users_keeps_its_name_and_links_go_to_ours():
    VAULT.mkdir()
    (VAULT / "A.md").write_bytes(b"mine \xff")
    (VAULT / "b.md").symlink_to("elsewhere")
    write_notes(sketch("a>b"), VAULT)
    write_notes(sketch("a>b"), VAULT)
    assert (VAULT / "A.md").read_bytes() == b"mine \xff"
    assert (VAULT / "b.md").is_symlink()
    assert "a (2)" in links((VAULT / "b (2).md").read_text())
    assert len(list(VAULT.iterdir())) == 5


def test_what_the_user_adds_edits_or_copies_is_kept_and_the_rest_follows_the_graph():
    write_notes(sketch("a>b b>c c>d d>e"), VAULT)
    old = texts()
    (VAULT / "a.md").write_text(f"\ufeff{old['a']}My thought\n", newline="\r\n")
    (VAULT / "b.md").write_text(edited := old["b"].replace("# b", "# b, in my words"))
    (VAULT / "c copy.md").write_text(old["c"])
    (VAULT / "d.md").write_text(old["d"] + "Worth keeping")
    changes = write_notes(sketch("a>b b>c", a="check-correct"), VAULT)
    new = texts()
    assert "learn-tui/fading" in new["a"]
    assert new["a"].endswith("%%\nMy thought\n")
    assert (new["b"], new["c copy"], new["d"]) == (edited, old["c"], old["d"] + "Worth keeping")
    assert "d" not in links(new["c"])
    assert "e" not in new
    assert [problem.split()[0] for problem in changes.problems] == ["vault/b.md"]


def test_any_statement_gives_a_note_inside_the_folder_and_stays_text():
    odd = ["../../up", "???", "***", "é" * 400, "![[secret]] <b> #tag %% `a[0]`", ".hidden"]
    write_notes(sketch(nodes=[Node(id=f"n{n}", statement=it) for n, it in enumerate(odd)]), VAULT)
    notes = texts()
    assert len(notes) == len(odd) + 1
    assert not any(name.startswith(".") for name in notes)
    assert {link for text in notes.values() for link in links(text)} == set(notes)
    assert r"# !\[\[secret\]\] \<b\> \#tag \%\% `a[0]`" in "".join(notes.values())
