from command_line import data, learn
from stores import captured, write_concept

from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.suggest import rule_list
from learn_tui.core.suggest.suggest import candidates, chosen, suggest

NO_UPSTREAM = "fatal: The current branch {} has no upstream branch."
PUSH = Run("git push", 128, NO_UPSTREAM.format("nav"))


def teach_push(remote="origin", **more):
    fix = f"git push -u {remote} cart"
    return captured("git push", NO_UPSTREAM.format("cart"), exit_code=128, correction=fix, **more)


def verdicts(run, source="rule", gates=()):
    weighed = candidates(Workspace(), run, gates)
    assert chosen(weighed) == suggest(Workspace(), run, gates)
    assert sum(not each.dropped for each in weighed) <= 1
    return {c.suggestion.text: c.dropped for c in weighed if c.suggestion.source == source}


def test_what_is_outranked_says_so(project):
    write_concept(project / "kg", "jj", "git")
    teach_push("fork", days_ago=3), teach_push()
    assert verdicts(PUSH) == {
        "git push -u origin nav": "",
        "git push -u fork nav": "another ranks higher",
    }
    assert verdicts(PUSH, "thesaurus") == {"jj push": "another ranks higher"}


def test_a_gate_gives_its_reason_and_the_next_candidate_wins():
    def no_origin(_, candidate):
        return "there is no such remote" if "origin" in candidate.suggestion.text else ""

    teach_push("fork", days_ago=3), teach_push()
    assert verdicts(PUSH, gates=[no_origin]) == {
        "git push -u origin nav": "there is no such remote",
        "git push -u fork nav": "",
    }


def test_unasked_nothing_is_weighed_after_the_answer(project):
    write_concept(project / "kg", "jj", "git")
    teach_push("fork", days_ago=3), teach_push()
    seen = []
    suggest(Workspace(), PUSH, [lambda _, candidate: seen.append(candidate.suggestion.text) or ""])
    assert seen == ["git push -u origin nav"]


def test_a_rule_of_the_program_says_why_it_does_not_apply():
    teach_push()
    captured("rm a", "rm: cannot remove 'a': Is a directory", correction="rm -r a")
    for run, reason in [
        (PUSH._replace(output="fatal: not a repository"), "learned from another error"),
        (PUSH._replace(output=""), "no error text"),
        (PUSH._replace(command="git pull"), "lacks a word"),
        (PUSH._replace(command="git push fork"), "the command has its own"),
        (PUSH._replace(command="git push -u"), "has what the fix would add"),
        (PUSH._replace(command="git push; git push"), "several commands"),
    ]:
        found = verdicts(run)
        assert list(found) == ["git push → git push -u origin <branch>"]
        assert reason in found["git push → git push -u origin <branch>"]


def test_a_rule_that_is_worn_out_or_off_says_so():
    teach_push()
    rule_id = suggest(Workspace(), PUSH).rule_id
    for key in ("one", "two"):
        rule_list.advice_failed(Workspace(), rule_id, PUSH._replace(run_key=key))
    assert "worn out" in verdicts(PUSH)["git push -u origin nav"]
    rule_list.switch_off(Workspace(), rule_id)
    assert verdicts(PUSH) == {"git push -u origin nav": "it is switched off"}


def test_habits_that_disagree_are_both_dropped():
    for folder in ("a/b", "c/d", "e/f"):
        captured(f"mkdir {folder}", correction=f"mkdir -p {folder}")
        captured(f"mkdir {folder}2", correction=f"mkdir -v {folder}2")
    found = verdicts(Run("mkdir x/y", 1))
    assert set(found) == {"mkdir -p x/y", "mkdir -v x/y"}
    assert all("disagree" in reason for reason in found.values())


def test_an_earlier_fix_says_why_it_is_not_repeated(project):
    advice, run = "Check the VPN first", Run("make deploy", 2, "error: no route to host")
    captured(run.command, run.output, exit_code=2, correction=advice)
    assert verdicts(run, "last-time") == {advice: ""}
    for other, reason in [
        (run._replace(actor="claude"), "shared store"),
        (run._replace(output="error: the disk is full"), "error was another"),
        (Run("make deploy", 127), "exit code was another"),
    ]:
        assert reason in verdicts(other, "last-time")[advice]


def test_debug_adds_the_candidates_and_changes_nothing_else():
    assert "no candidates" in learn("suggest", "git push", "--debug").stderr
    assert data("suggest", "git push", "--debug")["candidates"] == []
    learning = teach_push()
    ask = ("suggest", PUSH.command, "--error", PUSH.output)
    done = learn(*ask, "--debug")
    assert done.stdout == learn(*ask).stdout == "git push -u origin nav\n"
    assert "chosen   git push -u origin nav" in done.stderr
    assert "because: there is error text to compare" in done.stderr
    answer = data(*ask, "--debug")
    rule, earlier = answer.pop("candidates")
    assert answer == data(*ask)
    assert (rule["source"], rule["learning_id"], rule["dropped"]) == ("rule", learning.id, None)
    assert (earlier["source"], earlier["text"]) == ("last-time", "git push -u origin cart")
