import json
import os
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from command_line import data
from fake_secrets import password
from piloting import screen_text, until
from stores import captured, write_concept, write_terraphim
from textual.command import CommandList
from transcripts import claude_run, write

from learn_tui.app.tui.app import LearnApp


@asynccontextmanager
async def opened(first_sight, size=(80, 24)):
    async with LearnApp().run_test(size=size, notifications=True) as pilot:
        await until(pilot, lambda: pilot.app.syncer.has_synced)
        await until(pilot, first_sight)
        yield pilot


def stored(field="correction"):
    return {it["command"]: it[field] for it in data("list")["learnings"]}


def rows(pilot):
    listing = pilot.app.front.list
    return [listing.loaded[row].learning.command for row in listing.items]


@pytest.fixture
def three(project):
    write_concept(project / "kg", "bun", "npm")
    captured("make deploy", "no rule", days_ago=100, exit_code=137)
    captured("git push", "no upstream", days_ago=95, correction="git push -u", private=True)
    captured("npm ci", "ENOENT", days_ago=20)


async def test_search_as_you_type_and_escape(three):
    async with opened("3 learnings") as pilot:
        await pilot.press("/", *"upstr")
        await until(pilot, lambda: rows(pilot) == ["git push"])
        await until(pilot, "git push -u")
        await pilot.press(*"[/x")
        await until(pilot, "Nothing matches")
        await pilot.press("escape")
        await until(pilot, lambda: len(rows(pilot)) == 3)


@pytest.mark.parametrize(
    "choice, expected", [("auto", ["npm ci"]), ("global", ["git push"]), ("make", ["make deploy"])]
)
async def test_filters(three, choice, expected):
    async with opened("3 learnings") as pilot:
        await pilot.press("f")
        await until(pilot, "Type to narrow")
        await pilot.press(*choice)
        await pilot.pause()
        await pilot.press("enter")
        await until(pilot, lambda: rows(pilot) == expected)


async def test_sorting_by_importance(three):
    captured("ls", days_ago=25)
    async with opened("4 learnings") as pilot:
        await pilot.press("s")
        await until(pilot, lambda: rows(pilot) == ["npm ci", "git push", "make deploy", "ls"])


async def test_accept_edit_clear_and_undo(three):
    async with opened("Correction · auto-suggested") as pilot:
        await pilot.press("a")
        await until(pilot, "Correction · user-corrected")
        await pilot.press("e", *" -q", "enter")
        await until(pilot, lambda: stored()["npm ci"] == "bun ci -q")
        await pilot.press("e", *"oops", "escape", "x")
        await until(pilot, "None yet")
        await pilot.press("u", "u", "u")
        await until(pilot, "Correction · auto-suggested")
    assert stored()["npm ci"] == "bun ci"


async def test_undo_does_not_overwrite_someone_elses_change(three):
    async with opened("auto-suggested") as pilot:
        await pilot.press("x")
        await until(pilot, "None yet")
        data("correct", stored("id")["npm ci"], "--correction", "theirs")
        await pilot.press("u")
        await until(pilot, "has changed since")
    assert stored()["npm ci"] == "theirs"


async def test_marked_rows_are_copied_deleted_and_restored(three):
    async with opened("ENOENT") as pilot:
        await pilot.press("space", "space", "y")
        assert pilot.app.clipboard == "bun ci\ngit push -u"
        await pilot.press("d")
        await until(pilot, "Delete 2 learnings?")
        await pilot.press("y")
        await until(pilot, lambda: rows(pilot) == ["make deploy"])
        await pilot.press("u")
        await until(pilot, lambda: len(rows(pilot)) == 3)


@pytest.mark.parametrize("ending, expected", [("", "pnpm i"), ("; exit 1", "bun ci")])
async def test_the_editors_exit_status_decides(three, monkeypatch, ending, expected):
    monkeypatch.setenv("EDITOR", f"""sh -c 'echo pnpm i > "$0"{ending}'""")
    async with opened("ENOENT") as pilot:
        await pilot.press("o")
        await until(pilot, "exited with 1" if ending else "Corrected")
    assert stored()["npm ci"] == expected


async def test_the_prune_preview_follows_the_age_and_spares_unticked_rows(three):
    async with opened("ENOENT") as pilot:
        await pilot.press("p")
        await until(pilot, "1 of 2 files will go. Kept: 1 newer.")
        await pilot.press("0", "d")
        await until(pilot, "too short")
        await pilot.press("enter", "home", "1")
        await until(pilot, "2 of 2 files will go")
        await pilot.press("down", "space")
        await until(pilot, "Kept: 1 unticked")
        await pilot.press("enter")
        await until(pilot, "Delete 1 learning from the project store?")
        await pilot.press("y")
        await until(pilot, "2 learnings")
    assert set(stored()) == {"make deploy", "git push"}


async def test_the_prune_preview_of_the_global_store_says_what_is_kept(three):
    async with opened("ENOENT") as pilot:
        await pilot.press("p", "tab", "enter", "down", "enter")
        await until(pilot, "0 of 1 file will go. Kept: 1 corrected.")
        await pilot.press("tab", "space")
        await until(pilot, "1 of 1 file will go")


def palette_choice(app):
    """What Enter would run, once the command palette has finished its search."""
    lists = app.screen.query(CommandList)
    chosen = lists.first().highlighted_option if lists else None
    is_searching = any(
        worker.node is app.screen and not worker.is_finished for worker in app.workers
    )
    return str(chosen.hit.text) if chosen and not is_searching else ""


async def test_quick_capture_from_the_palette_shows_what_will_be_stored(three):
    async with opened("ENOENT") as pilot:
        await pilot.press("ctrl+p", *"failed")
        await until(pilot, lambda: "Capture a failed" in palette_choice(pilot.app))
        await pilot.press("enter")
        await until(pilot, "Capture a failure")
        await pilot.press(*f"npm x --token {password()}")
        await until(pilot, "auto-suggested: bun x --token [REDACTED]")
        await pilot.press("enter")
        await until(pilot, "4 learnings")
    assert "npm x --token [REDACTED]" in stored()


async def test_changes_by_other_processes_appear(project):
    async with opened("three ways in") as pilot:
        data("capture", "first thing", "--global")
        await until(pilot, "$ first thing")
        path = write_terraphim(project, "pulled thing")
        await until(pilot, "pulled thing")
        os.unlink(path)
        await until(pilot, lambda: rows(pilot) == ["first thing"])


async def test_stored_text_stays_text_and_a_bad_file_is_named(project):
    write_terraphim(project, "ls [/tmp] [A-Z]*\x1b]0;t\x07", "[b]x\x1b[31m\x08", correction="ls [/")
    (project / ".terraphim/learnings/learning-x.md").touch()
    async with opened("learning-x.md: the file is empty", size=(120, 30)) as pilot:
        await until(pilot, "$ ls [/tmp] [A-Z]*")
        assert "[b]x\\x08" in screen_text(pilot.app)
        assert "\x1b" not in screen_text(pilot.app)


async def test_the_end_of_a_long_list_is_loaded_when_reached(project):
    for number in range(1, 601):
        write_terraphim(project, f"job {number}", number=number)
    async with opened("600 learnings") as pilot:
        listing = pilot.app.front.list
        await until(pilot, "1 of 600")
        assert listing.items[-1] not in listing.loaded
        await pilot.press("G")
        await until(pilot, lambda: listing.current_listed)
        await until(pilot, f"$ {listing.loaded[listing.items[-1]].learning.command} ")


async def test_the_theme_and_the_tab_are_remembered(three):
    async with opened("ENOENT") as pilot:
        pilot.app.theme = "textual-light"
        await pilot.press("3")
        await until(
            pilot, lambda: "knowledge" in Path("../.local/state/learn-tui/app.json").read_text()
        )
    async with opened("Knowledge") as pilot:
        assert (pilot.app.theme, pilot.app.front.id) == ("textual-light", "knowledge")


async def test_a_rebound_key_works_and_the_help_shows_it(three, home):
    (home / ".config/learn-tui/config.toml").write_text('[keys]\n"learnings.accept" = "z"')
    async with opened("z accept") as pilot:
        await pilot.press("z")
        await until(pilot, "Correction · user-corrected")
        await pilot.press("?")
        await until(pilot, " z          Accept the suggestion")


async def test_the_first_screen_imports_history_and_a_key_shows_its_transcript(home):
    lines = []
    for number, (command, error) in enumerate(
        [("ls src", ""), ("make tset", "Exit code 2\nno rule")]
    ):
        use = {
            "type": "tool_use",
            "id": f"t{number}",
            "name": "Bash",
            "input": {"command": command},
        }
        result = {
            "type": "tool_result",
            "tool_use_id": f"t{number}",
            "is_error": bool(error),
            "content": error,
        }
        common = {
            "sessionId": "s",
            "cwd": str(home),
            "timestamp": f"2026-03-01T10:00:0{number}Z",
            "uuid": "u",
        }
        for role, block in (("assistant", use), ("user", result)):
            lines.append(
                json.dumps({"type": role, **common, "message": {"content": [block]}}) + "\n"
            )
    (home / ".claude/projects/p").mkdir(parents=True)
    (home / ".claude/projects/p/s.jsonl").write_text("".join(lines))
    async with opened("Import your history") as pilot:
        await pilot.press("i")
        await until(pilot, "Added 1 learning")
        await pilot.press("escape")
        await until(pilot, "$ make tset")
        await pilot.press("t")
        await until(pilot, "ls src")


async def test_the_first_screen_sets_up_after_asking(home, monkeypatch):
    monkeypatch.setenv("SHELL", "/bin/zsh")
    runs = (claude_run(f"c{n}", "cd [b]web", 1, "cd: no such file", at=n * 60) for n in range(2))
    write(home / ".claude/projects/p/s.jsonl", *(record for run in runs for record in run))
    async with opened("Hook your shell") as pilot:
        await pilot.press("H")
        await until(pilot, "add a hook to ~/.zshrc and ~/.zshenv")
        await pilot.press("r")
        await until(pilot, "without the relay")
        assert not (home / ".zshrc").exists()
        await pilot.press("y")
        await until(pilot, "2 times")
        await pilot.press("escape")
        await until(pilot, lambda: rows(pilot)[:1] == ["cd [b]web"])
    assert "learn-tui" in (home / ".zshrc").read_text() and not (home / ".zshenv").exists()
    assert "learn-tui" in (home / ".claude/settings.json").read_text()
