from piloting import screen_text
from textual.app import App
from textual.widgets import ProgressBar

from learn_tui.widgets.top_bar import TopBar

TABS = ("Learnings", "Mistakes", "Knowledge", "Lessons")


async def test_a_job_is_named_in_full_at_80_columns_and_one_of_one_step_shows_no_share():
    app, bar = App(), TopBar({title: title for title in TABS})
    async with app.run_test(size=(80, 24)) as pilot:
        await app.mount(bar)
        bar.show_fact("due", "12 due (v)")
        bar.show_fact("tab", "9 of 40 known")
        for total, share in ((1, None), (4, 0)):
            bar.show_progress("finding causes", 0, total)
            await pilot.pause()
            assert "finding causes ━" in screen_text(app).replace("╺", "━").replace("╸", "━")
            assert bar.query_one(ProgressBar).percentage == share
        bar.show_progress("finding causes", 4, 4)
        await pilot.pause()
        assert screen_text(app).splitlines()[0].endswith("12 due (v) · 9 of 40 known ")


async def test_short_of_room_it_keeps_the_counts_that_name_a_key_and_cuts_none():
    app, bar = App(), TopBar({title: title for title in TABS})
    async with app.run_test(size=(80, 24)) as pilot:
        await app.mount(bar)
        for fact in ("2 proposals (A)", "10 due (v)", "shop · 51 learnings"):
            bar.show_fact(fact, fact)
        await pilot.pause()
        assert screen_text(app).splitlines()[0].endswith(" 2 proposals (A) · 10 due (v) ")
