import frontmatter
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stores import terraphim_text

from learn_tui.core.errors import LearnError
from learn_tui.core.learnings.learning import Learning
from learn_tui.core.learnings.markdown import Document, parse, render
from learn_tui.core.text import terminal_text

PATH = "/store/learning-abc-1.md"
BASE = Learning("abc-1", "make", 2, "no rule", 1777104123.5, "/srv", "Project", path=PATH)
SUGGESTED = BASE._replace(correction="make all", correction_type="auto-suggested")


def read(text):
    return parse(text, PATH, "Project")


def rewritten(text, **changes):
    document = read(text)
    return render(document._replace(learning=document.learning._replace(**changes)))


AWKWARD = [
    'git commit -m "fix: totals #12"',
    "[ -f x ] && ls",
    "{ ls; }",
    "*.sh",
    "! grep x",
    '"$HOME/bin/tool"',
    "'a' 'b'",
    "true",
    "null",
    "0123",
    "echo `date`",
    "```",
    "cat <<EOF\n---\nexit_code: 9\ncommand: other\n---\n\n## Command\n\n`x`\nEOF",
    "cat > a.md <<EOF\n" + terraphim_text("inner", "boom") + "EOF",
    "for x in a; do\n  # note\n  echo $x\n\ndone",
    "cat <<EOF\nlearn_tui: 1\n<<<<<<< HEAD\nEOF",
]
OUTPUTS = ["", "one\n", "```\ncode\n```\n\n## Usage\n\nmore", "```", "a\n```\n\n## Notes\nb", "---"]


@pytest.mark.parametrize("command", AWKWARD)
@pytest.mark.parametrize("output", OUTPUTS)
def test_terraphims_raw_values_are_read_whole_and_survive_a_rewrite(command, output):
    text = terraphim_text(command, output, correction=command + " --again")
    for version in (text, rewritten(text)):
        learning = read(version).learning
        assert (learning.command, learning.error_output) == (command, output)
        assert (learning.correction, learning.exit_code) == (command + " --again", 1)
        assert learning.correction_type == "user-corrected"
    assert frontmatter.loads(rewritten(text))["command"] == command


@pytest.mark.parametrize("piece", AWKWARD)
def test_the_chain_is_the_command(piece):
    chain = f"sleep 1 && {piece} | tail"
    text = terraphim_text(piece, "boom", chain=chain)
    assert read(text).learning.command == read(rewritten(text)).learning.command == chain
    assert read(text).learning.error_output == "boom"
    assert frontmatter.loads(rewritten(text))["failing_subcommand"] == piece


_MARKDOWN = ["`", "```", "\n", "---", "## Error Output", "## Suggested Correction", ": ", " #", "'"]
texts = st.lists(st.sampled_from(_MARKDOWN) | st.text(max_size=6), max_size=10).map("".join)
commands = texts.filter(str.strip)


@given(commands, texts.map(terminal_text), commands, texts)
def test_any_command_and_output_survive_writing_and_reading(command, output, correction, folder):
    learning = BASE._replace(
        command=command,
        error_output=output,
        correction=correction,
        correction_type="learned",
        working_dir=folder,
    )
    text = render(Document(learning))
    assert read(text.replace("\r\n", "\n").replace("\r", "\n")).learning == learning
    assert frontmatter.loads(text)["command"] == command


def test_values_are_plain_where_yaml_allows():
    text = render(Document(SUGGESTED))
    assert "\ncommand: make\n" in text
    assert "\ncaptured_at: 2026-04-25T08:02:03.500000+00:00\n" in text
    assert "\ncorrection_type: auto-suggested\n" in text


def test_a_rewrite_keeps_unknown_keys_comments_and_notes():
    notes = "## Notes\n\nAsk ops:\n\n```\nmake -n\n```"
    text = terraphim_text("make", "boom") + notes
    text = text.replace("tags:", "# mine\nticket: OPS-0123\nhostname: a: b\ntags:")
    text = text.replace("## Command", "# My title\n\n## Command")
    after = rewritten(text, correction="make all", correction_type="user-corrected")
    for kept in (notes, "# mine", "ticket: OPS-0123", "importance_total: 0.2900", "# My title"):
        assert kept in after
    assert frontmatter.loads(after)["hostname"] == "a: b"
    assert read(after).learning.error_output == "boom"
    assert rewritten(after) == after


@pytest.mark.parametrize(
    "old, new, correction",
    [
        ("correction: make all", "correction: make -j: x #2", "make -j: x #2"),
        ("`make all`", "`make docs`", "make docs"),
        ("make all", "make both", "make both"),
        ("correction: make all\n", "", ""),
    ],
)
def test_a_correction_changed_by_hand_is_the_persons_own(old, new, correction):
    learning = read(render(Document(SUGGESTED)).replace(old, new)).learning
    assert learning.correction == correction
    assert learning.correction_type == ("user-corrected" if correction else "")


@pytest.mark.parametrize(
    "written",
    [
        "2026-04-25T08:02:00Z",
        "'2026-04-25 10:02:00+02:00'",
        "25 April 2026 08:02",
        "2026/04/25 8:02",
        "25.04.2026 08:02 # ok",
    ],
)
def test_other_spellings_of_a_date(written):
    text = f"\n---\nCommand: make\nExit_Code: 2\nCaptured_At: {written}\n---\n"
    assert read(text).learning[:5] == ("abc-1", "make", 2, "", 1777104120)


@pytest.mark.parametrize(
    "old, new, reason",
    [
        ("2026-04-25T08:02:03.500000+00:00", "01/02/2026", "could mean several days"),
        ("2026-04-25T08:02:03.500000+00:00", "soon", "is not a date"),
        ("exit_code: 2", "exit_code: two", "not a whole number"),
        ("learn_tui: 1", "learn_tui: 2", "needs a newer learn-tui"),
        (
            "correction: make all",
            "<<<<<<< HEAD\ncorrection: a\n=======\n>>>>>>> b",
            "merge conflict",
        ),
        ("exit_code: 2", "exit_code: 2\nexit_code: 3", "gives exit_code twice"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(old, new, reason):
    with pytest.raises(LearnError, match=reason):
        read(render(Document(SUGGESTED)).replace(old, new))


def test_a_file_cut_short_is_never_read_as_another_learning():
    text = render(Document(BASE))
    for length in range(len(text) - 1):
        if text[length - 1] != "\n":  # A person may remove whole sections.
            with pytest.raises(LearnError):
                read(text[:length])


def test_terraphims_preference_opens_and_survives_a_rewrite():
    text = (
        "---\nid: abc-1\ntype: correction\ncorrection_type: other:team\nsource: Project\n"
        "captured_at: 2026-04-25T08:02:03+00:00\nworking_dir: /srv\nsession_id: s1\n---\n\n"
        "## Original\n\n`npm`\n\n## Corrected\n\n`bun`\n\n## Context\n\n`npm` is slow\nhere\n\n"
    )
    for version in (text, rewritten(text)):
        it = read(version).learning
        assert (it.command, it.correction, it.error_output) == ("npm", "bun", "`npm` is slow\nhere")
        assert (it.category, it.correction_type, it.session) == (
            "other:team",
            "user-corrected",
            "s1",
        )


@pytest.mark.parametrize("stray", ["# note\n---\nmore", "extra: 1\n---"])
def test_a_stray_rule_in_the_front_matter_cannot_end_it_after_a_rewrite(stray):
    text = terraphim_text("make", "boom").replace("source:", f"{stray}\nsource:")
    after = rewritten(text)
    assert read(after).learning == read(text).learning
    assert after.count("\n---\n") == 1
