from clones import pulled
from failures import happen, hint_taken, push
from piloting import screen_text, until

from learn_tui.app.tui.app import LearnApp
from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.mistakes.cause_index import EVERYTHING
from learn_tui.core.mistakes.helping import helping
from learn_tui.core.suggest import rule_list, starter_list
from learn_tui.core.suggest.rulebook import Rulebook
from learn_tui.core.suggest.suggest import suggest

ERROR = "ship: error: unknown command out"
UNFORMATTED = ("cargo fmt --check", 1, "Diff in /shop/src/main.rs:3:\n-fn  a(){}\n+fn a() {}\n")
FORMATTED = [UNFORMATTED, ("cargo fmt", 0, ""), ("cargo fmt --check", 0, "")]


def opened(tab="learnings", size=(80, 24)):
    return LearnApp(tab=tab).run_test(size=size, notifications=True)


async def press_when_synced(pilot, *keys):
    await until(pilot, lambda: pilot.app.syncer.has_synced)
    await pilot.press(*keys)


def cursor_row(pilot):
    return next(line for line in screen_text(pilot.app).splitlines() if "│ ▸" in line)


def hint_for(command, exit_code, output, actor="human"):
    found = suggest(Workspace(), Run(command, exit_code, output, actor=actor))
    return found.text if found else ""


async def test_a_rule_shows_its_record_and_is_switched_off_and_on(project):
    hint_taken(happen(push("cart"), push("tax")), *push("nav")[0])
    async with opened() as pilot:
        await press_when_synced(pilot, "R")
        await until(pilot, "Rules · yours 1 · starter")
        assert cursor_row(pilot).split("yours")[1].split()[:3] == ["1", "1", "1"]
        await pilot.press("space")
        await until(pilot, "off  yours")
        assert suggest(Workspace(), Run(*push("pay")[0])).source == "own-advice"
        await pilot.press("space")
        await until(pilot, lambda: "off" not in cursor_row(pilot))
        assert suggest(Workspace(), Run(*push("pay")[0])).source == "rule"
        await pilot.press("u")
        await until(pilot, "off  yours")


async def test_the_palette_offers_the_rules_and_the_chart(project):
    async with opened() as pilot:
        titles = [it.title for it in pilot.app.get_system_commands(pilot.app.screen)]
    assert sum(title.startswith(("Show all rules", "Is this helping?")) for title in titles) == 2


async def test_a_teammates_rule_is_accepted_stays_theirs_and_leads_to_its_learning(
    project, monkeypatch
):
    monkeypatch.setattr("clones.author_id", lambda: "u0123")
    pulled("ship out", "ship dev '[b]x'", ERROR)
    happen([("ls x", 2, "no x")], days_ago=0.01)
    async with opened("mistakes") as pilot:
        await press_when_synced(pilot, "R")
        await until(pilot, "awaits you")
        assert "teammate's" in cursor_row(pilot) and "[b]x" in cursor_row(pilot)
        assert not hint_for("ship out", 1, ERROR, "claude")
        await pilot.press("a")
        await until(pilot, lambda: "!" not in cursor_row(pilot))
        assert hint_for("ship out", 1, ERROR, "claude") and "teammate's" in cursor_row(pilot)
        await pilot.press("enter")
        await until(pilot, "Correction · user-corrected")


async def test_a_starter_is_found_by_searching_and_switched_off(project):
    async with opened() as pilot:
        await press_when_synced(pilot, "R")
        await until(pilot, "Rules · starter")
        await pilot.press("slash", *"brew cask", "enter", "space")
        await until(pilot, "off  starter")
        await pilot.press("escape")
        assert len(pilot.app.screen.rows.items) > 100 and "brew" in cursor_row(pilot)
    off = [it.command for it in starter_list.list_starters(Workspace()) if it.state == "off"]
    assert off == ["brew cask install firefox"]


def test_switching_one_on_leaves_off_another_whose_id_begins_alike(project):
    workspace = happen(push("cart"))
    for rule_id in ("starter/a", "starter/a-b"):
        rule_list.switch_off(workspace, rule_id)
    rule_list.switch_on(workspace, "starter/a")
    book = Rulebook(workspace)
    assert (book.is_off("starter/a"), book.is_off("starter/a-b")) == (False, True)


async def test_a_remedy_is_shown_with_its_group_rejected_there_and_switched_on_again(project):
    happen(FORMATTED, FORMATTED)
    async with opened("mistakes") as pilot:
        await until(pilot, "Remedy · seen to work")
        assert "→ cargo fmt && " in screen_text(pilot.app) and "✓" in screen_text(pilot.app)
        await pilot.press("x")
        await until(pilot, lambda: "Remedy ·" not in screen_text(pilot.app))
        assert not hint_for(*UNFORMATTED)
        await pilot.press("R")
        await until(pilot, "off  yours")
        await pilot.press("space")
        await until(pilot, lambda: hint_for(*UNFORMATTED).startswith("cargo fmt &&"))


async def test_one_glance_shows_the_repeats_and_the_hints_that_worked(project):
    happen(push("cart"), push("tax"), push("vat"), days_ago=35)
    hint_taken(happen(push("pay"), days_ago=0.0001), *push("nav")[0])
    async with opened("mistakes") as pilot:
        await until(pilot, "1 this week · 1 hint worked · 0 prevented")
        await pilot.press("W")
        await until(pilot, "1 of 1 mistake in the last 4 weeks")
        assert "2 of 3 mistakes in the 4 before" in screen_text(pilot.app)
    async with opened("mistakes", (160, 45)) as pilot:
        await until(pilot, "1 shown · 1 taken · 1 worked")


def test_the_weeks_of_an_old_history_end_with_it(project):
    found = helping(happen(push("cart"), push("tax"), days_ago=300), EVERYTHING)
    assert not found.is_current and found.repeats_among_mistakes() == (1, 2)
