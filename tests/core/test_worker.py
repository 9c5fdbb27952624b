"""What follows a write."""

import shutil

from command_line import learn
from failures import happen, push

from learn_tui.core.knowledge import commits
from learn_tui.core.knowledge.ledger import Ledger
from learn_tui.core.mistakes.ready_digest import stored_digest
from learn_tui.core.suggest.rule_list import list_rules
from learn_tui.core.worker import after_change


def test_the_graph_and_the_digest_follow_a_change():
    workspace = happen(push("cart"), push("login"), actor="human")
    assert (stored_digest(workspace), commits.extent()) == (None, 0)
    assert after_change(workspace) == (("git push",), ())
    assert "--set-upstream" in stored_digest(workspace) and commits.extent()
    assert after_change(workspace) == ((), ())


def test_switching_a_rule_off_leaves_a_digest_without_it():
    after_change(workspace := happen(push("cart"), push("login")))
    learn("rules", "--off", list_rules(workspace)[0].id)
    assert "--set-upstream" not in stored_digest(workspace)


def test_emptied_ledgers_are_filled_again_though_their_folder_stayed():
    after_change(workspace := happen(push("cart"), push("login"), actor="human"))
    after_change(workspace)
    for path in Ledger().folder.glob("*.jsonl"):
        path.unlink()
    assert after_change(workspace).commands == ("git push",)


def test_trouble_with_the_graph_is_returned_and_spares_the_digest():
    workspace = happen(push("cart"), push("login"), actor="human")
    shutil.rmtree(folder := Ledger().folder, ignore_errors=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.write_text("")
    (problem,) = after_change(workspace).problems
    assert "did not reach the graph" in problem and stored_digest(workspace)
