import os
import stat

import pytest
from command_line import data, learn

from learn_tui.core import hint_record, worker
from learn_tui.core.capture import following, spool
from learn_tui.core.cmdline.run import Run
from learn_tui.core.hint_record import HintCounts, HintRecord
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.suggest.candidate import Suggestion
from learn_tui.core.suggest.live_hint import live_hint
from learn_tui.core.suggest.outcomes import IGNORED_TOO_OFTEN
from learn_tui.core.suggest.suggest import suggest

ERROR = "sortit: 'stauts' is not a sortit command.\n\nDid you mean this?\n\tstatus"
LEARNED, ADVISED = "sortit --all stauts", "sortit status"


def meet(command, fix, *then, actor="human", session="one"):
    """Show `fix` for `command`. `then` holds the next commands, each with its exit code."""
    workspace, failed = Workspace(), Run(command, 1, session=session, actor=actor)
    following.note_shown(workspace, failed, Suggestion(fix, "", rule_id="r" + fix[:3]))
    with HintRecord() as record:
        worker.drain()
        for typed, exit_code in then:
            following.follow(record, failed._replace(command=typed, exit_code=exit_code))
        return record.counts()[:3]


@pytest.mark.parametrize(
    ("fix", "then", "counts"),
    [
        ("make -B x", [("make  -B 'x'", 0)], (1, 1, 1)),
        ("make -B x", [("make -B x", 2)], (1, 1, 0)),
        ("make -B x", [("cd /w && make -B x 2>&1 | tail", 0)], (1, 1, 1)),
        ("make -B x", [("make x", 0), ("make y", 0)], (1, 0, 0)),
        ("make -B x", [*[("ls", 0)] * 9, ("make -B x", 0)], (1, 0, 0)),
        ("cd web && make x", [("cd web", 0)], (1, 1, 0)),
        ("cd web && make x", [("cd web", 0), ("ls", 0), ("make x", 0)], (1, 1, 1)),
        ("cd web && make x", [("make x", 0)], (1, 0, 0)),
    ],
)
def test_what_counts_as_taking_a_hint(fix, then, counts):
    assert meet("make x", fix, *then) == counts


def test_the_last_hint_is_the_last_shown_however_late_the_worker_comes():
    workspace = Workspace()
    following.note_shown(workspace, Run("cd dcos", 1, session="one"), Suggestion("cd docs", ""))
    spool.submit(workspace, Run("cd docs", 0, session="one"))
    following.note_shown(workspace, Run("gti", 127, session="one"), Suggestion("git", ""))
    worker.drain()
    hints = HintRecord().of_session("one")
    assert [(it.fix, it.taken) for it in hints] == [("git", False), ("cd docs", True)]


def test_the_record_is_private_redacted_and_bounded(monkeypatch):
    monkeypatch.setattr(hint_record, "MOST_HINTS", 3)
    secret = "ghp_" + "a1B2" * 9
    for number in range(5):
        counts = meet(f"lgoin {number} --token {secret}", f"login {number} --token {secret}")
    assert counts == (3, 0, 0)
    with HintRecord() as record:
        assert record.of_session("one")[0].fix == "login 4 --token [REDACTED]"
        assert secret not in str(record.of_session("one"))
        assert stat.S_IMODE(os.stat(record.path).st_mode) == 0o600


def test_a_prevention_is_counted_for_its_rule_by_the_worker():
    run = Run("make x", 0, session="one", actor="claude")
    following.note_prevented(Workspace(), run, Suggestion("make -B x", "", rule_id="abc"))
    assert spool.waiting() and HintRecord().counts() == HintCounts()
    assert data("stats")["hints"] == {"shown": 0, "taken": 0, "worked": 0, "prevented": 1}
    assert HintRecord().counts_by_rule() == {"abc": HintCounts(prevented=1)}
    assert data("stats")["total"] == 0


@pytest.fixture
def failure():
    taught = data("capture", "sortit stauts", "--error", ERROR, "--exit-code", 1)
    learn("correct", taught["id"], "--correction", LEARNED)
    return Run("sortit stauts", 1, ERROR)


def test_a_fix_that_worked_goes_ahead_of_one_that_was_passed_over(failure):
    meet(failure.command, LEARNED)
    assert suggest(Workspace(), failure).text == LEARNED
    meet(failure.command, ADVISED, (ADVISED, 0))
    assert suggest(Workspace(), failure).text == ADVISED


def test_a_fix_that_failed_twice_goes_behind(failure):
    for expected in (LEARNED, ADVISED):
        meet(failure.command, LEARNED, (LEARNED, 1))
        assert suggest(Workspace(), failure).text == expected


def test_an_agent_silences_a_hint_only_for_agents_and_only_if_it_is_seen_to_go_on(failure):
    def hint(actor):
        return getattr(live_hint(Workspace(), failure._replace(actor=actor), {}), "source", None)

    for number in range(IGNORED_TOO_OFTEN):
        meet(failure.command, LEARNED, actor="codex", session=f"unheard{number}")
    assert hint("codex") == "rule"
    for number in range(IGNORED_TOO_OFTEN):
        meet(failure.command, LEARNED, ("ls", 0), actor="claude", session=f"heard{number}")
    assert (hint("claude") != "rule", hint("human")) == (True, "rule")


def test_a_damaged_record_costs_no_hint(failure):
    meet(failure.command, LEARNED)
    with open(HintRecord().path, "wb") as file:
        file.write(b"rubbish" * 999)
    assert live_hint(Workspace(), failure, {}).text == LEARNED
    assert meet(failure.command, LEARNED) == (1, 0, 0)
