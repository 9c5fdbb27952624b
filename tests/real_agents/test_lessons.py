"""A lesson that each real agent gives through the MCP server."""

import json
import os
import re
import subprocess
import tempfile
import time

import pytest
from agent_lessons import BRANCH, PLAN, QUIZ, RIGHT, SNAPSHOT, evidence, letter
from model_server import text_in
from terminals import require, until


def latest(key, request):
    """The last value of that key in the tools' results."""
    return json.loads(re.findall(rf'"{key}":\s*("(?:[^"\\]|\\.)*")', text_in(request))[-1])


def in_lesson(agent, tool, **arguments):
    return lambda request: agent.mcp(tool, lesson_id=latest("lesson_id", request), **arguments)


def opening(agent):
    agent.add_mcp_server()
    return agent.mcp("start_lesson", topic="git branches"), in_lesson(agent, "plan_lesson", **PLAN)


def test_with_no_form_the_agent_relays_the_answer_even_in_a_new_session(agent):
    def relay(request):
        ids = {key: latest(key, request) for key in ("lesson_id", "quiz_id")}
        return agent.mcp("relay_answer", **ids, choice=letter(latest("ask", request), RIGHT))

    turns = agent.session(*opening(agent), in_lesson(agent, "quiz", **QUIZ))
    assert "Find what they hold" in turns[1] and "Find what they hold" not in turns[0]
    assert latest("status", turns[-1]) == "waiting" and evidence(SNAPSHOT) == []

    turns = agent.session(agent.mcp("resume_lesson"), relay, in_lesson(agent, "end_lesson"))
    assert "Right. The learner chose" in turns[-1] and "Lessons tab" in turns[-1]
    [(kind, answer, how)] = evidence(SNAPSHOT)
    assert (kind, answer) == ("check-correct", f"You: {RIGHT}")
    assert how.startswith(f"Relayed by {agent.name}")


class AtTheTerminal:
    """A person at Claude Code's own screen, 80 columns wide."""

    def __init__(self, agent, folder):
        require("tmux")
        self._agent, self._socket = agent, f"{folder}/socket"
        settled = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [agent.environment["ANTHROPIC_API_KEY"]]},
            "projects": {str(agent.project): {"hasTrustDialogAccepted": True}},
        }
        agent.write(".claude.json", settled)

    def tmux(self, *arguments):
        words = ["tmux", "-u", "-f", os.devnull, "-S", self._socket, *arguments]
        where = {"env": self._agent.environment, "cwd": self._agent.project}
        return subprocess.run(words, **where, capture_output=True, text=True).stdout

    def sees(self, text):
        """The screen, once the text is on it."""
        return until(lambda: text in (screen := self.tmux("capture-pane", "-p")) and screen)

    def press(self, key, *, then):
        self.tmux("send-keys", key)
        return self.sees(then)

    def confirm(self, text):
        """Press Enter until the text has gone: a dialog that has just opened ignores it."""

        def has_gone():
            self.tmux("send-keys", "Enter")
            time.sleep(1)
            return text not in self.tmux("capture-pane", "-p")

        until(has_gone)

    def answer(self, label):
        """Fill in the form, and return the screen as it was with the options open."""
        shown = self.press("Right", then="space to select")
        for below in "BCD"[: "ABCD".index(letter(shown, label))]:
            self.press("Down", then=f"❯ ◯ {below}.")
        self.press("Space", then="→ to expand")
        self.press("Enter", then="❯ Your reasoning")
        self.press("Enter", then="❯ Accept")
        self.confirm("❯ Accept")
        return shown


@pytest.fixture
def person(agent):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:  # a socket's path must be short
        yield (terminal := AtTheTerminal(agent, folder))
        print(terminal.tmux("capture-pane", "-p"))
        terminal.tmux("kill-server")


@pytest.mark.only("claude")
def test_a_person_reads_each_quiz_whole_and_answers_it_directly(agent, person):
    def show_and_collect(request):
        ids = {key: latest(key, request) for key in ("lesson_id", "quiz_id")}
        return agent.mcp("collect_answer", **ids)._replace(saying=latest("ask", request))

    question = "A commit changed one file of fifty, and all the others were lost. " * 3 + "Restore?"
    widest = "Only the lines that it changed, and more"
    wordy = "Nothing at all, unless every commit before it is there to be replayed"
    code = "git switch -c cart\ngit commit -m one\ngit commit -m two\ngit switch main"
    long = {"question": "What is in cart?", "details": f"```\n{code}\n```", "step": "S2"}
    agent.model.script = [
        *opening(agent),
        in_lesson(agent, "quiz", **QUIZ | {"question": question, "options": [RIGHT, widest]}),
        in_lesson(agent, "quiz", **QUIZ | long | {"options": [RIGHT, wordy]}),
        show_and_collect,
    ]
    person.tmux("new-session", "-d", "-x", "80", "-y", "40", *agent.program)
    person.sees("keep manual mode")
    person.press("Down", then="❯ No")
    person.confirm("keep manual mode")
    person.sees("for shortcuts")
    person.press("/teach", then="Take a lesson")
    person.press("Tab", then="❯\xa0/mcp__learn-tui__teach")
    person.press("branches", then="branches")
    person.press("Enter", then="Your answer")
    shown = " ".join(person.answer(RIGHT).split())
    assert question in shown and widest in shown
    person.sees("shown above")
    shown = person.answer(RIGHT)
    assert all(line in shown for line in [*code.split("\n"), wordy])
    assert QUIZ["explanation"] not in shown
    person.sees("Finished.")
    assert "Teach me: branches" in text_in(agent.model.turns[0])
    # It was never ended, and counts all the same.
    assert evidence(SNAPSHOT) == [("check-correct", f"You: {RIGHT}")]
    assert evidence(BRANCH)[0][0] == "check-correct" and "Relayed" not in str(evidence(BRANCH))
