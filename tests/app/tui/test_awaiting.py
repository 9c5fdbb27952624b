from clones import pulled
from piloting import screen_text, until

from learn_tui.app.tui.app import LearnApp
from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.suggest.suggest import suggest

ERROR = "ship: error: unknown command out"


def agent_is_told():
    return bool(suggest(Workspace(), Run("ship out", 1, ERROR, actor="claude")))


async def test_the_app_counts_what_awaits_and_a_key_accepts_it(project):
    pulled("ship out", "ship dev '[b]x' && sh -c 'rm y'", ERROR)
    async with LearnApp().run_test(size=(80, 24)) as pilot:
        await until(pilot, "1 proposal (A)")
        await pilot.press("A")
        await until(pilot, "[destructive]")
        assert "ship dev '[b]x'" in screen_text(pilot.app) and not agent_is_told()
        await pilot.press("a")
        await until(pilot, "Nothing awaits you.")
        assert agent_is_told()
        await pilot.press("u")
        await until(pilot, "[destructive]")
        assert not agent_is_told()
        await pilot.press("T", "y")
        await until(pilot, agent_is_told)
        await pilot.press("escape")
        await until(pilot, lambda: "proposal" not in screen_text(pilot.app))


async def test_the_accept_key_of_the_learnings_tab_takes_a_teammates_fix(project):
    pulled("ship out", "ship dev", ERROR, sessions=1)
    async with LearnApp().run_test(size=(80, 24)) as pilot:
        await until(pilot, "1 proposal")
        await until(pilot, "ship dev")
        await pilot.press("a")
        await until(pilot, agent_is_told)
