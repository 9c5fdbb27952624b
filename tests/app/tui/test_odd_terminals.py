import pexpect
import pytest
from command_line import PROGRAM
from failures import happen, push
from graphs import fractions, take
from piloting import screen_text, until

from learn_tui.app.tui.app import LearnApp
from learn_tui.app.tui.tab import TAB_TITLES


@pytest.mark.parametrize("tab", TAB_TITLES)
async def test_a_tab_survives_a_window_of_a_few_cells(project, tab):
    happen(push("a"), push("b"))
    take(fractions(T1=False, G=True))
    async with LearnApp(tab=tab).run_test(size=(80, 24)) as pilot:
        await until(pilot, lambda: pilot.app.syncer.has_synced)
        await pilot.app.workers.wait_for_complete()
        for size in [*((width, 24) for width in range(1, 9)), (80, 1), (80, 3), (80, 24)]:
            await pilot.resize_terminal(*size)
            await pilot.pause()
            screen_text(pilot.app)
        assert TAB_TITLES[tab] in screen_text(pilot.app)


def test_the_app_goes_on_after_a_byte_that_is_not_utf8(project):
    happen(push("a"))
    child = pexpect.spawn(str(PROGRAM), dimensions=(24, 80), timeout=60)
    child.expect_exact("upstream")
    child.send(b"\xff\xe9?")
    child.expect_exact("Help")
    child.send(b"\x11")
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 0 and b"Traceback" not in child.before
