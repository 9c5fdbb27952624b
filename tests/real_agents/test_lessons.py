"""A lesson that each real agent gives through the MCP server."""

import json
import re
import sys

import pytest
from agent_lessons import PLAN, QUIZ, RIGHT, SNAPSHOT, evidence, letter
from command_line import PROGRAM
from model_server import text_in

# Claude Code lets a hook fill in a form, which stands for the person at its dialog.
LEARNER = f"""
import json, sys
lines = json.load(sys.stdin)["requested_schema"]["properties"]["answer"]["enum"]
content = {{"answer": next(line for line in lines if {RIGHT!r} in line)}}
reply = {{"hookEventName": "Elicitation", "action": "accept", "content": content}}
print(json.dumps({{"hookSpecificOutput": reply}}))
"""


def lesson_steps(agent, *after_the_quiz):
    def step(tool, arguments):
        def call(request):
            lesson = re.search(r'lesson_id":\s*"([\w-]{36})"', text_in(request))[1]
            given = arguments(text_in(request)) if callable(arguments) else arguments
            return agent.mcp(tool, lesson_id=lesson, **given)

        return call

    agent.run("mcp", "add", "learn-tui", "--", PROGRAM, "mcp")
    later = [("plan_lesson", PLAN), ("quiz", QUIZ), *after_the_quiz]
    return [agent.mcp("start_lesson", topic="git branches"), *(step(*it) for it in later)]


@pytest.mark.only("claude", "codex")
def test_with_nobody_to_ask_the_agent_relays_the_answer(agent):
    def chosen(seen):
        quiz = re.search(r'quiz_id":\s*"(\w+)"', seen)[1]
        return {"quiz_id": quiz, "choice": letter(seen, RIGHT)}

    turns = agent.session(*lesson_steps(agent, ("relay_answer", chosen), ("end_lesson", {})))
    assert "Find what they hold" in turns[1] and "Find what they hold" not in turns[0]
    assert "Right. The learner chose" in turns[-1] and "Lessons tab" in turns[-1]
    [(kind, answer, how)] = evidence(SNAPSHOT)
    assert (kind, answer) == ("check-correct", f"You: {RIGHT}")
    assert how.startswith(f"Relayed by {agent.name}")


@pytest.mark.only("claude")
def test_a_form_is_answered_directly_and_a_lesson_that_is_never_ended_counts(agent):
    agent.write("learner.py", LEARNER)
    hook = {"type": "command", "command": f"{sys.executable} {agent.home}/learner.py"}
    settings = json.dumps({"hooks": {"Elicitation": [{"hooks": [hook]}]}})
    turns = agent.session(
        *lesson_steps(agent),
        prompt="/mcp__learn-tui__teach branches",
        options=("--settings", settings),
    )
    assert "Teach me: branches" in turns[0]
    assert evidence(SNAPSHOT) == [("check-correct", f"You: {RIGHT}")]
