"""The whole road with no model: real shells and git, then the app, a course and a review."""

import re
import subprocess
import time
from contextlib import closing

from piloting import screen_text, until
from terminals import Pty, drained, set_up, stored
from terminals import until as wait_until
from textual.widgets import Input

from learn_tui.app.tui.app import LearnApp
from learn_tui.core.clock import DAY
from learn_tui.core.courses.catalogue import Catalogue
from learn_tui.core.knowledge.graph import load_graph
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.review.review import FIX_QUESTION, agenda

CLONE = """git init -q --bare ~/origin.git; git init -q -b main; git remote add origin ~/origin.git
git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m Start"""


def push_with_no_upstream(shell):
    set_up(shell)
    with closing(Pty(shell)) as terminal:
        terminal.enter("gti status")
        terminal.enter("git status")
        terminal.enter(f"git checkout -qb {shell}")
        terminal.enter("git push")
        terminal.enter(fix := f"git push -u origin {shell}")
        wait_until(lambda: fix in [learning.correction for learning in stored()])
    drained()


async def answer_rightly(pilot):
    await until(pilot, "enter answer")
    course = Catalogue(Workspace()).courses["git"]
    quizzes = [quiz for it in course.propositions.values() for quiz in it.quizzes]
    keys = {q.options[q.correct_positions[0] - 1].label.replace("`", "") for q in quizzes}
    shown = re.findall(r"(\d) (.+?) *│", screen_text(pilot.app).rpartition("─ Quiz")[2])
    await pilot.press(next(digit for digit, label in shown if label in keys), "enter")
    await until(pilot, "enter go on")
    await pilot.press("enter")


async def test_a_mistake_in_three_shells_leads_to_a_lesson_and_days_later_a_review(monkeypatch):
    subprocess.run(["sh", "-ec", CLONE], check=True)
    for shell in ("bash", "zsh", "fish"):
        push_with_no_upstream(shell)
    (gap,) = (concept for concept in load_graph(Ledger()).nodes.values() if concept.events)
    assert gap.statement == "A local branch tracks no remote one until it is told to"

    async with LearnApp(tab="knowledge").run_test(size=(120, 40)) as pilot:
        await until(pilot, "behind 3 failed commands")
        await until(pilot, "beneath a mistake of yours")
        await until(pilot, "│    git push ")
        await pilot.press("t")
        for _ in range(4):
            await answer_rightly(pilot)
        await until(pilot, "Press Enter to go on")
        await pilot.press("enter")
        for _ in range(2):
            await answer_rightly(pilot)
        await until(pilot, "Press Enter to finish")
        await pilot.press("enter")
        await until(pilot, "5 of 20 known")
        await until(pilot, lambda: "Repairs" not in screen_text(pilot.app))
    assert not agenda(Workspace(), Ledger()).cards

    real = time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: real() + 4 * DAY * 10**9)
    monkeypatch.setattr(time, "time", lambda: time.time_ns() / 10**9)
    cards = agenda(Workspace(), Ledger()).cards
    assert [card.question == FIX_QUESTION for card in cards] == [False] * 4 + [True]
    async with LearnApp(tab="knowledge").run_test(size=(120, 40)) as pilot:
        await until(pilot, "5 due (v)")
        await pilot.press("v")
        for number, card in enumerate(cards[:4], 1):
            await until(pilot, f"{number} of 5")
            if not card.options:
                await until(pilot, "enter show the options")
                await pilot.press("enter")
            await answer_rightly(pilot)
        await until(pilot, "What fixes it?")
        pilot.app.screen.query_one(Input).value = "git push -u origin fish"
        await pilot.press("enter")
        await until(pilot, "Fix · ✓ right")
        await pilot.press("enter")
        await until(pilot, "5 of 5 right")
    assert load_graph(Ledger()).nodes[gap.id].events[-1].kind == "recall-at-delay"
