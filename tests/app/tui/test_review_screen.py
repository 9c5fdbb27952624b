import pytest
from failures import happen, push
from graphs import Script, by_statement, take
from piloting import screen_text, until
from textual.widgets import Input

from learn_tui.app.tui.app import LearnApp
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.learnings import catalog, library


@pytest.mark.parametrize(
    ("typed", "graded", "last_say", "event"),
    [
        ("git push -u origin login", "✓ right", "enter", "recall-at-delay"),
        ("git push -u origin login", "✓ right", "n", "recall-incorrect"),
        ("git publish", "not a fix that is known", "enter", "recall-incorrect"),
        ("git publish", "not a fix that is known", "y", "recall-at-delay"),
        ("", "a gap to fill", "enter", "dontKnow"),
    ],
)
async def test_a_fix_is_typed_and_the_person_has_the_last_say(typed, graded, last_say, event):
    happen(push("cart"), push("login"), actor="human")
    app = LearnApp(tab="knowledge")
    async with app.run_test(size=(80, 24)) as pilot:
        await until(pilot, "1 due (v)")
        await pilot.press("v")
        await until(pilot, "What fixes it?")
        assert "--set-upstream" not in screen_text(app)
        app.screen.query_one(Input).value = typed
        await pilot.press("enter")
        await until(pilot, graded)
        assert "The fix    git push --set-upstream origin login" in screen_text(app)
        await pilot.press(last_say)
        await until(pilot, " of 1 right")
        await pilot.press("enter")
        await until(pilot, lambda: " due" not in screen_text(app))
    (gap,) = (concept for concept in by_statement().values() if concept.events)
    assert gap.events[-1].kind == event


async def test_skipping_and_leaving_write_nothing():
    lesson = Script()
    lesson.quiz("Is [bold]this[/] markup?")
    lesson.quiz("And a second?")
    take(lesson)
    app = LearnApp(tab="lessons")
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("v")
        await until(pilot, "Recall")
        assert "Is [bold]this[/] markup?" in screen_text(app)
        await pilot.press("enter")
        await until(pilot, "I don't know")
        await pilot.press("s")
        await until(pilot, "2 of 2")
        await pilot.press("escape")
        await until(pilot, "2 due")
    assert len(list(Ledger().sessions_dir.iterdir())) == 1


async def test_evidence_jumps_to_the_failure_or_says_that_it_is_gone():
    workspace = happen(push("cart"), push("login"), [("ls x", 2, "ls: no x")], actor="human")
    app = LearnApp(tab="knowledge")
    async with app.run_test(size=(120, 30)) as pilot:
        await until(pilot, "Evidence · 2")
        await pilot.press("l", "l", "j", "enter")
        await until(pilot, lambda: app.front.id == "learnings")
        await until(pilot, "git push --set-upstream origin cart")
        library.delete(
            workspace, [it.path for it in catalog.learnings(workspace, catalog.Filter())]
        )
        await pilot.press("3", "enter")
        await until(pilot, lambda: any("was pruned" in n.message for n in app._notifications))
        assert app.front.id == "knowledge"
