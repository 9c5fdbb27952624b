from learn_tui.core.demo import sample_home
from learn_tui.core.learnings import catalog
from learn_tui.core.learnings.learning import INFERRED
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.mistakes.awaiting import awaiting
from learn_tui.core.mistakes.cause_index import EVERYTHING
from learn_tui.core.mistakes.helping import helping
from learn_tui.core.suggest.rule_overview import all_entries


def test_the_demo_has_something_for_every_view():
    with sample_home():
        workspace = Workspace()
        found = helping(workspace, EVERYTHING)
        assert all(found.hints) and found.repeats_among_mistakes()[0]
        entries = all_entries(workspace)
        assert {it.origin for it in entries} == {"yours", "teammate's", "starter"}
        remedies = [it.right.partition(" && ")[0] for it in entries if it.kind == "remedy"]
        assert sorted(remedies) == ["# a plain retry", "ruff format ."]
        assert {it.kind for it in awaiting(workspace)} == {"fix", "advice"}
        assert any(INFERRED in it.tags for it in catalog.learnings(workspace, catalog.Filter()))
