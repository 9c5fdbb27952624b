import pytest
from stores import write_concept

from learn_tui.core.capture.capture import record_preference
from learn_tui.core.learnings import thesaurus
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.suggest.suggest import suggest_correction_from_kg


@pytest.fixture(autouse=True)
def kg(project):
    folder = project / "docs/src/kg"
    write_concept(folder, "bun", "npm, yarn")
    write_concept(folder, "bun install", "npm install, yarn install")
    write_concept(folder, "docker compose", "docker compose, docker-compose")
    write_concept(folder, "brew install", "sudo apt-get install")
    return folder


def suggested(command):
    return suggest_correction_from_kg(command, Workspace().thesaurus())


@pytest.mark.parametrize(
    "command, expected",
    [
        ("npm install foo", "bun install foo"),
        ("NPM  Install Foo", "bun install Foo"),
        ("npm installer", "bun installer"),
        ("cd a && npm install  'x y' | tee log; yarn", "cd a && bun install  'x y' | tee log; bun"),
        ("CI=1 A='b c' sudo -u me npm install", "CI=1 A='b c' sudo -u me bun install"),
        ("(npm ci)\nif npm t; then :; fi", "(bun ci)\nif bun t; then :; fi"),
        ("echo İé && npm install ü", "echo İé && bun install ü"),
        ("sudo apt-get install jq", "brew install jq"),
        ("docker-compose up", "docker compose up"),
        ("docker compose up", None),
        ("cat npm-debug.log", None),
        ("npm-check", None),
        ("which npm", None),
        ('git commit -m "npm install"', None),
        ("echo 'a && npm install' \\; npm", None),
        ("cat <<EOF\nnpm install\nEOF", None),
        ("ls # && npm install", None),
        ("sudo -u npm ls > npm", None),
        ("echo 'unclosed; npm", None),
        ("", None),
    ],
)
def test_whole_words_where_a_command_begins(command, expected):
    assert suggested(command) == expected


def test_no_thesaurus_is_no_suggestion(home):
    assert suggest_correction_from_kg("npm install", None) is None
    assert suggest_correction_from_kg("npm install", Workspace(str(home)).thesaurus()) is None


def test_the_automaton_is_built_once():
    thesaurus._automaton.cache_clear()
    assert [suggested("npm i"), suggested("yarn x")] == ["bun i", "bun x"]
    assert thesaurus._automaton.cache_info().misses == 1


def test_a_heading_spells_the_concept_and_the_nearest_shape_wins_a_clash(kg):
    (kg / "uv_add.md").write_bytes(b"\xef\xbb\xbf# uv add\r\n\r\nSynonyms:: `pip install`,\r\n")
    write_concept(kg, "uv", "pip install")
    assert suggested("pip install httpx") == "uv add httpx"


def test_synonyms_in_front_matter_count_and_those_in_code_do_not(kg):
    (kg / "rg.md").write_text("---\nsynonyms:: grep\n---\n```\nsynonyms:: ack\n```\n")
    assert (suggested("grep x"), suggested("ack x")) == ("rg x", None)


def test_an_edit_is_seen_and_a_bad_file_hides_no_other(kg):
    assert suggested("pnpm x") is None
    (kg / "bad.md").write_bytes(b"\xff\xfe")
    write_concept(kg, "bun", "pnpm")
    assert suggested("pnpm x") == "bun x"


def test_the_project_comes_before_the_user_and_a_preference_before_both(home):
    write_concept(home / ".config/learn-tui/kg", "deno", "npm, node")
    assert (suggested("npm x"), suggested("node x")) == ("bun x", "deno x")
    record_preference(Workspace(), "npm", "pnpm", "tool-preference")
    record_preference(Workspace(), "node", "js", "naming")
    assert (suggested("npm install x"), suggested("node x")) == ("pnpm install x", "deno x")


def test_a_preference_that_adds_words_is_not_added_twice():
    record_preference(Workspace(), "git pull", "git pull --rebase", "tool-preference")
    assert suggested("git pull origin") == "git pull --rebase origin"
    assert suggested("git pull --rebase origin") is None
