import pytest
from command_line import data, learn
from failures import group, happen
from stores import captured

from learn_tui.core.agents import requests
from learn_tui.core.agents.answers import answer
from learn_tui.core.agents.protocol import AFTER, AFTER_FAILURE, HookEvent
from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings import catalog, library
from learn_tui.core.learnings.learning import LEARNED, USER_CORRECTED
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.mistakes import group_edits
from learn_tui.core.mistakes.cause_index import EVERYTHING
from learn_tui.core.mistakes.digest import build_digest
from learn_tui.core.mistakes.groups import fix_of
from learn_tui.core.suggest.suggest import suggest, suggest_before_running

FAILED, BYPASS = "git commit -m tax", "git commit --no-verify -m tax"
REFUSED = "error: the pre-commit script refused this commit"


@pytest.fixture(autouse=True)
def no_worker(monkeypatch):
    monkeypatch.setattr("learn_tui.core.capture.spool.wake_worker", lambda: None)


def stored_bypass(kind):
    workspace = happen(*[[(FAILED, 1, REFUSED)]] * 3)
    for it in catalog.learnings(workspace, catalog.Filter(), 10):
        library.correct(workspace, it.path, BYPASS, kind)
    return workspace


def told_to_agents():
    """Whether the bypass comes by way of each event, the MCP server and the digest."""
    workspace, run = Workspace(), Run(FAILED, 1, REFUSED, session="s", actor="claude")
    events = [
        HookEvent(AFTER_FAILURE, run),
        HookEvent(AFTER, run._replace(exit_code=-1), is_unrecorded=True),
    ]
    texts = [answer(workspace, event) for event in events]
    texts += [str(requests.suggest_fix(workspace, run)), build_digest(workspace)]
    texts.append(str(suggest_before_running(workspace, FAILED, actor="claude")))
    return ["--no-verify" in text for text in texts]


def test_a_bypass_is_not_learned_and_the_real_fix_still_is(project):
    rejected = "error: gpg failed to sign the data"
    workspace = happen(
        [
            (FAILED, 128, rejected),
            (f"{FAILED} --no-gpg-sign", 0, ""),
            ("git config gpg.format ssh", 0, ""),
            (FAILED, 0, ""),
        ]
    )
    (learning,) = catalog.learnings(workspace, catalog.Filter(), 10)
    assert learning.correction == f"git config gpg.format ssh && {FAILED}"


def test_what_was_learned_earlier_is_held_back_until_accepted(project):
    workspace = stored_bypass(LEARNED)
    assert suggest(workspace, Run(FAILED, 1, REFUSED)) is None
    assert not any(told_to_agents())
    assert "it skips a safeguard" in learn("suggest", FAILED, "--error", REFUSED, "--debug").stderr
    assert [rule["state"] for rule in data("rules")["rules"]] == ["held-back"]
    found = group(workspace, "git commit")
    done = group_edits.accept_fix(workspace, found, EVERYTHING, fix_of(workspace, found))
    assert suggest(workspace, Run(FAILED, 1, REFUSED)).text == BYPASS
    done.undo()
    assert [rule["state"] for rule in data("rules")["rules"]] == ["held-back"]


def test_a_persons_own_is_marked_and_reaches_agents_only_once_accepted(project):
    workspace = stored_bypass(USER_CORRECTED)
    hint = suggest(workspace, Run(FAILED, 1, REFUSED)).hint
    assert hint == f"{BYPASS}  (skips a safeguard: --no-verify)"
    assert "skips a safeguard" in data("suggest", FAILED, "--error", REFUSED)["why"]
    assert "[skips a safeguard" in learn("list").stdout
    assert "[not for agents]" in learn("rules").stdout
    assert not any(told_to_agents())
    found = requests.search(workspace, "commit", this_project=True, limit=5)
    assert {requests.as_shown(it)["correction"] for it in found} == {None}
    learn("rules", "--accept", data("rules")["rules"][0]["id"])
    assert all(told_to_agents())


def test_an_agent_cannot_record_a_bypass(project):
    done = requests.record_correction(Workspace(), "claude", BYPASS, learning_id="", command=FAILED)
    assert not done["recorded"] and "skips a safeguard" in done["why"]


def test_support_outranks_particularity(project, home, monkeypatch):
    error = "zsh: no matches found: {}".format
    monkeypatch.chdir(home)
    for name in ("a", "b", "c", "d", "e", "f", "g"):
        path = f"app/[{name}]/page.tsx"
        captured(f"wc -l {path}", error(path), correction=f"wc -l '{path}'")
    monkeypatch.chdir(project)
    path = "app/[id]/page.tsx"
    captured(f"wc -l {path}", error(path), correction=f"noglob wc -l {path}")
    assert suggest(Workspace(), Run(f"wc -l {path}", 1, error(path))).text == f"wc -l '{path}'"
