from contextlib import asynccontextmanager

from command_line import learn
from graphs import ADDING, PARTS, SCALING, Script, by_statement, fractions, states, take
from piloting import screen_text, until

from learn_tui.app.tui.app import LearnApp
from learn_tui.core.knowledge.amend import retract
from learn_tui.core.knowledge.ledger import Ledger


@asynccontextmanager
async def opened(wait_for, tab="knowledge"):
    async with LearnApp(tab=tab).run_test(size=(80, 24), notifications=True) as pilot:
        await until(pilot, wait_for)
        yield pilot, pilot.app.front


def centre(tab):
    return tab.drawing.around.centre.statement


async def test_an_empty_graph_offers_ingest_and_fills_from_a_plan(home):
    (home / "plan.mmd").write_text('graph TD\nA["ls [/tmp] is [b]safe\x1b[31m"] --> B')
    async with opened("Nothing in the graph yet") as (pilot, tab):
        await pilot.press("x", "y", "a", "l", "i", *"plan.mmd", "enter")
        await until(pilot, "○ ls [/tmp] is [b]safe")
        assert tab.nodes.has_focus


async def test_walking_the_graph_and_back():
    take(fractions(T1=False, G=True))
    async with opened("Repairs") as (pilot, tab):
        assert centre(tab) == PARTS
        await pilot.press("enter", "j", "enter")
        assert centre(tab) == ADDING
        assert "weakest link" in screen_text(pilot.app)
        await pilot.press("backspace")
        assert (centre(tab), tab.subject.statement) == (PARTS, ADDING)


async def test_evidence_jumps_to_its_entry_after_the_file_has_moved_and_escape_returns(home):
    script = fractions()
    for number in range(30):
        script.teacher(f"Aside {number}")
    entry = script.quiz("The very question?", False, step="T1")
    script.teacher("\n".join(["And more"] * 40))
    take(script)
    (home / "s1.jsonl").unlink()
    async with opened("Repairs") as (pilot, tab):
        await pilot.press("l", "l", "enter")
        await until(pilot, "Quiz · wrong")
        assert pilot.app.front.reader.current.id == entry
        assert "The very question?" in screen_text(pilot.app)
        await pilot.press("escape")
        await until(pilot, lambda: pilot.app.front is tab and tab.evidence.has_focus)

        (Ledger().sessions_dir / "s1.jsonl").unlink()
        await pilot.press("enter")
        await until(pilot, "file is gone")
        await until(pilot, lambda: pilot.app.front is tab)


async def test_marking_retracting_and_undoing():
    take(fractions(T1=False))
    async with opened("Repairs") as (pilot, tab):
        await pilot.press("l", "l", "x")
        await until(pilot, "Retract this evidence?")
        await pilot.press("y")
        await until(pilot, lambda: tab.subject.state == "candidate")
        await pilot.press("y")
        await until(pilot, "1 of 3 known")
        assert by_statement()[PARTS].decided_by.kind == "marked-known"
        await pilot.press("u")
        await until(pilot, "0 of 3 known")
        await pilot.press("u")
        await until(pilot, "Repairs")
        assert states()[PARTS] == "not-held"


async def test_a_merge_is_reviewed_and_undone():
    take(fractions("first"), fractions("second", day=2))
    async with opened("0 of 3 known") as (pilot, _):
        await pilot.press("m")
        await until(pilot, "equal statements")
        await pilot.press("x", "y")
        await until(pilot, "0 of 4 known")


async def test_search_then_a_goal_then_topics():
    take(fractions(T2=True))
    async with opened("Territory") as (pilot, tab):
        await pilot.press("slash", *"denominator")
        await until(pilot, "1 match")
        await pilot.press("enter", "a")
        await until(pilot, "2 steps")
        assert [row.node.statement for row in tab.nodes.items[1:3]] == [PARTS, ADDING]
        await pilot.press("o")
        await until(pilot, "1 understood, 2 not tried")
        await pilot.press("enter")
        await until(pilot, lambda: len(tab.nodes.items) == 3)
        assert SCALING in [row.node.statement for row in tab.nodes.items]
        for title in ("Topics", "Route", "What next"):
            await pilot.press("escape")
            await until(pilot, title)


async def test_thousands_of_neighbours_and_more_rows_on_request(home):
    arrows = "\n".join(f"root --> n{number:04}" for number in range(3000))
    (home / "wide.mmd").write_text(f"graph TD\n{arrows}")
    take("wide.mmd")
    async with opened("Territory") as (pilot, tab):
        await pilot.press("l", "G")
        await until(pilot, "n2999")
        shown = len(tab.nodes.items)
        await pilot.press("h", "G", "enter")
        await until(pilot, lambda: len(tab.nodes.items) > shown)


async def test_another_process_changes_the_open_graph():
    take(fractions())
    async with opened("0 of 3 known") as (pilot, _):
        take(fractions(T1=True))
        await until(pilot, "1 of 3 known")


async def test_the_reader_shows_every_line_of_a_message_taller_than_the_pane():
    script = Script()
    script.teacher("\n".join(f"line {number} [/x] <T>" for number in range(50)))
    script.dispute(script.quiz("Last?", False))
    script.quiz("Counts?")
    script.save(Ledger().sessions_dir / "s1.jsonl")
    async with opened("line 0 [/x] <T>", tab="lessons") as (pilot, tab):
        assert "not in the graph" in screen_text(pilot.app)
        await pilot.press("enter")
        seen = ""
        while tab.reader.cursor < 3:
            await pilot.press("j")
            seen += screen_text(pilot.app)
        assert all(f"line {number} " in seen for number in range(50))
        assert "disputed" in seen


async def test_an_aim_is_kept_until_it_is_left_or_its_node_is_gone():
    take(fractions(T2=True))
    async with opened("Territory") as (pilot, _):
        await pilot.press("j", "a")
        await until(pilot, "2 steps")
    async with opened("2 steps") as (pilot, _):
        await pilot.press("escape")
        await until(pilot, "What next")
    async with opened("What next") as (pilot, _):
        await pilot.press("j", "a")
        await until(pilot, "2 steps")
    retract(Ledger(), by_statement()[ADDING].id)
    async with opened("What next") as (pilot, tab):
        assert not tab.check_action("leave", ())


async def test_a_node_is_merged_by_hand_and_that_is_undone():
    take(fractions(T2=True))
    async with opened("Territory") as (pilot, _):
        await pilot.press("M", *"scaling", "enter")
        await until(pilot, "1 of 2 known")
        assert states() == {SCALING: "known", ADDING: "candidate"}
        await pilot.press("u")
        await until(pilot, "1 of 3 known")


async def test_evidence_shows_the_code_of_a_quiz_and_of_its_answer():
    script = fractions()
    sample = "```python\nif a:\n    b()\n```"
    script.quiz("Which is the same?", step="T1", key="while a:\n    c()", context=sample)
    take(script)
    printed = learn("evidence", PARTS).stdout
    assert "    if a:\n        b()\n  You:\n    while a:\n        c()\n" in printed
    async with LearnApp(tab="knowledge").run_test(size=(120, 40)) as pilot:
        await until(pilot, "Fading")
        await pilot.press("G")
        await until(pilot, "        c()")
        assert "        b()" in screen_text(pilot.app)
