from failures import happen, push
from graphs import Script, by_statement, take
from piloting import screen_text, until

from learn_tui.app.tui.app import LearnApp
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.learnings import catalog, library
from learn_tui.widgets.lessons.quiz_panel import QuizPanel


async def test_a_mistake_is_counted_recalled_answered_and_cleared():
    happen(push("cart"), push("login"), actor="human")
    app = LearnApp(tab="knowledge")
    async with app.run_test(size=(80, 24)) as pilot:
        await until(pilot, "1 due (v)")
        await until(pilot, "failed 2 times")
        await pilot.press("v")
        await until(pilot, "What fixes it?")
        assert "--set-upstream" not in screen_text(app)
        await pilot.press(*"-u", "enter")
        await until(pilot, "git push --set-upstream origin login")
        (right,) = app.screen.query_one(QuizPanel).call.correct_positions
        await pilot.press(str(right), "enter", "enter")
        await until(pilot, "1 of 1 right")
        await pilot.press("enter")
        await until(pilot, lambda: "1 of 1 known" in screen_text(app))
        await until(pilot, lambda: " due" not in screen_text(app))
        await pilot.press("v")
        await until(pilot, lambda: any("Nothing is due" in n.message for n in app._notifications))
    (truth,) = (c for c in by_statement().values() if c.kind == "truth")
    assert [(e.kind, e.evidence.note) for e in truth.events] == [("recall-at-delay", "-u")]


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
