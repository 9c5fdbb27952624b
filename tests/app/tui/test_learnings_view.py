"""What the Learnings tab shows of a fix: in the row, under the error, and as a rule."""

import pytest
from command_line import data
from failures import happen, hint_taken, push
from piloting import screen_text, until
from stores import captured

from learn_tui.app.tui.app import LearnApp
from learn_tui.widgets import command_text
from learn_tui.widgets.command_text import coloured, fix_row


def opened(size=(160, 45)):
    return LearnApp(tab="learnings").run_test(size=size, notifications=True)


def line_with(pilot, text):
    lines = screen_text(pilot.app).splitlines()
    return next((at, line) for at, line in enumerate(lines) if text in line)


async def test_a_wide_row_shows_its_fix_and_the_correction_follows_the_error(project):
    captured("rm build", "rm: it is a folder", correction="rm -rf build", days_ago=1)
    captured("mkdir a/b", "no parent", correction="mkdir -p a/b", days_ago=2)
    async with opened() as pilot:
        await until(pilot, "! destructive")
        assert "! rm -rf build" in line_with(pilot, "▸ rm build")[1]
        assert "→ mkdir -p a/b" in line_with(pilot, "mkdir a/b")[1]
        assert line_with(pilot, "Correction ·")[0] == line_with(pilot, "it is a folder")[0] + 2


async def test_a_long_error_leaves_room_for_the_correction_its_editor_and_its_rule(project):
    captured("mkdir a/b", "no parent\n" * 90, correction="mkdir -p a/b")
    async with opened((80, 24)) as pilot:
        await until(pilot, "Not shown as a hint yet")
        await pilot.press("e", "ctrl+j", "ctrl+j", *"last")
        await until(pilot, "  last")
        assert "Not shown as a hint yet" in screen_text(pilot.app)


async def test_a_learning_shows_its_rule_and_what_that_has_done(project):
    workspace = happen(push("cart"), push("tax"), actor="human")
    hint_taken(workspace, *push("nav")[0])
    async with opened() as pilot:
        await until(pilot, "shown 1 · taken 1 · worked 1")
        await until(pilot, "Rule · yours · 2 examples")
        assert "→ git push --set-upstream origin <branch>" in screen_text(pilot.app)


async def test_repeats_fold_into_a_row_that_is_deleted_whole_and_folding_is_remembered(project):
    for days, (command, code) in enumerate(
        [("ls x", 2), *[("git push", 128)] * 3, ("git push", 1)]
    ):
        captured(command, "no", days_ago=days + 1, exit_code=code)
    async with opened() as pilot:
        await until(pilot, "1 of 5")
        await pilot.press("j", "j", "j", "z")
        await until(pilot, "2 of 3")
        assert "3×" in line_with(pilot, "▸ git push")[1]
    async with opened() as pilot:
        await until(pilot, "1 of 3")
        await pilot.press("j", "d")
        await until(pilot, "Delete 3 learnings?")
        await pilot.press("y")
        await until(pilot, "2 learnings")
    assert sorted(it["exit_code"] for it in data("list")["learnings"]) == [1, 2]


@pytest.mark.parametrize(
    "line, style, expected",
    [
        ("A=1 sudo make -j2 | tee x", "PROGRAM", ["sudo", "make", "tee"]),
        ("git commit -m 'a -b' --author=me", "OPTION", ["-m", "--author"]),
        ("echo 'a && b' $HOME", "QUOTED", ["'a && b'", "$HOME"]),
        ("cd <folder of file> && ls 2>&1", "PUNCTUATION", ["&&", "2>&1"]),
    ],
)
def test_syntax_colours(line, style, expected):
    spans = [it for it in coloured(line).spans if it.style == getattr(command_text, style)]
    assert [text for it in spans if (text := line[it.start : it.end].strip())] == expected


def test_a_change_past_the_edge_of_a_row_is_brought_into_view():
    command = "gcc " + "some/long/path.c " * 6
    shown = fix_row(command, command + "-lm", 30)
    assert shown.plain.endswith("-lm") and shown.cell_length <= 30


async def test_in_the_terminals_own_colours_the_cursors_row_stays_readable(project):
    captured("make -j2 all", "no rule")
    async with opened() as pilot:
        pilot.app.theme = "ansi-dark"
        await until(pilot, "▸ make -j2 all")
        styles = [it.style for it in pilot.app.front.list.render_line(0) if it.text.strip()]
        assert len({it.color for it in styles}) == 1 and styles[0].color != styles[0].bgcolor


async def test_a_hidden_failure_says_so_and_is_found_in_its_transcript(project):
    happen(
        [
            ("ls src", 0, ""),
            ("make tset 2>&1 | tail", 0, "make: *** No rule to make target 'tset'.  Stop."),
        ]
    )
    async with opened() as pilot:
        await until(pilot, "· hidden failure")
        await pilot.press("t")
        await until(pilot, "this one · ✗ hidden failure")
        assert "ls src" in screen_text(pilot.app)
