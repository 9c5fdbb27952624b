import shutil
import subprocess
import sys

from command_line import data, learn
from stores import captured, files_holding, write_concept

from learn_tui.core import paths, worker
from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings import library
from learn_tui.core.learnings.learning import AUTO_SUGGESTED
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.suggest import rule_list
from learn_tui.core.suggest.suggest import suggest, suggest_before_running

NO_UPSTREAM = "fatal: The current branch {} has no upstream branch."
PUSH = Run("git push", 128, NO_UPSTREAM.format("nav"))


def teach_push(branch="cart", remote="origin", **more):
    fix = f"git push -u {remote} {branch}"
    return captured("git push", NO_UPSTREAM.format(branch), exit_code=128, correction=fix, **more)


def text_for(run):
    found = suggest(Workspace(), run)
    return found and found.text


def rebuild_index():
    shutil.rmtree(paths.cache_dir())
    worker.refresh(Workspace())


def test_a_rule_comes_before_the_thesaurus_and_names_its_learning(project):
    write_concept(project / "kg", "jj", "git")
    learning = teach_push()
    found = suggest(Workspace(), PUSH)
    assert (found.text, found.source) == ("git push -u origin nav", "rule")
    assert learning.short_id in found.why
    assert text_for(Run("git push", 128, "fatal: not a repository")) == "jj push"


def test_capture_uses_rules_but_its_suggestion_teaches_nothing():
    teach_push()
    second = captured("git push", PUSH.output, exit_code=128)
    assert (second.correction, second.correction_type) == ("git push -u origin nav", AUTO_SUGGESTED)
    assert [rule.examples for rule in rule_list.list_rules(Workspace())] == [1]


def test_rules_follow_their_files(home):
    first, second = teach_push("cart"), teach_push("xylophone")
    assert [rule.examples for rule in rule_list.list_rules(Workspace())] == [2]
    library.delete(Workspace(), [second.path])
    assert [rule.examples for rule in rule_list.list_rules(Workspace())] == [1]
    assert not files_holding("xylophone", home)
    library.correct(Workspace(), first.path, "git push fork cart")
    assert text_for(PUSH) == "git push fork nav"
    library.correct(Workspace(), first.path, "")
    assert text_for(PUSH) is None


def test_another_projects_store_is_not_seen(project, home, monkeypatch):
    teach_push()
    monkeypatch.chdir(home)
    assert text_for(PUSH) is None


def test_the_same_project_ranks_first(project, home, monkeypatch):
    teach_push(remote="fork", private=True, days_ago=9)
    monkeypatch.chdir(home)
    teach_push(), teach_push()
    assert text_for(PUSH) == "git push -u origin nav"
    monkeypatch.chdir(project)
    assert text_for(PUSH) == "git push -u fork nav"


def test_failed_advice_wears_a_rule_out_for_good_until_it_is_taught_again():
    teach_push()
    rule_id = suggest(Workspace(), PUSH).rule_id
    for key in ("one", "one"):
        rule_list.advice_failed(Workspace(), rule_id, PUSH._replace(run_key=key))
    assert text_for(PUSH)
    rule_list.advice_failed(Workspace(), rule_id, PUSH._replace(run_key="two"))
    rebuild_index()
    assert text_for(PUSH) is None
    assert rule_list.get_rule(Workspace(), rule_id).state == "worn-out"
    teach_push("more")
    assert text_for(PUSH)


def test_without_error_text_it_says_what_was_done_last_time():
    teach_push()
    found = suggest(Workspace(), Run("cd app && git  push", 128))
    assert found.hint == "last time: git push -u origin cart"
    assert text_for(Run("git push", 1)) is None
    assert text_for(Run("git push origin", 128)) is None
    assert not captured("git push", exit_code=128).correction


def test_three_examples_are_enough_without_error_text():
    for folder in ("a/b", "c/d", "e/f"):
        assert text_for(Run("mkdir x/y", 1)) is None
        captured(f"mkdir {folder}", correction=f"mkdir -p {folder}")
    assert text_for(Run("mkdir x/y", 1)) == "mkdir -p x/y"


def test_a_shared_stores_prose_is_shown_to_a_person_but_not_to_an_agent(project):
    captured("make deploy", "error: no route to host", correction="Check the VPN first")
    run = Run("make deploy", 2, "error: no route to host")
    found = suggest(Workspace(), run)
    assert (found.hint, found.is_command) == ("last time: Check the VPN first", False)
    assert text_for(run._replace(actor="claude")) is None
    assert text_for(run._replace(output="error: the disk is full")) is None


def test_a_command_is_warned_of_once_it_has_failed_repeatedly_here(project, home, monkeypatch):
    teach_push(private=True)
    assert suggest_before_running(Workspace(), "git push") is None
    captured("git push", PUSH.output, exit_code=128, private=True)
    found = suggest_before_running(Workspace(), "git push")
    assert found.text == "git push -u origin cart"
    assert "2 times" in found.why
    monkeypatch.chdir(home)
    assert suggest_before_running(Workspace(), "git push") is None


def test_the_rules_command_lists_and_switches():
    assert "No rules yet" in learn("rules").stdout
    teach_push()
    assert "git push → git push -u origin <branch>" in learn("rules").stdout
    prefix = data("rules")["rules"][0]["id"][:5]
    assert data("rules", "--off", prefix)["state"] == "off"
    rebuild_index()
    assert text_for(PUSH) is None
    assert text_for(Run("git push", 128)) is None
    assert data("rules", "--on", prefix)["state"] == "on"
    assert text_for(PUSH)
    assert learn("rules", "--off", "zzz").returncode == 4


def test_suggest_marks_what_is_destructive_and_where_advice_came_from():
    captured("rm a", "rm: cannot remove 'a': Is a directory", correction="rm -rf a")
    answer = data("suggest", "rm b", "--error", "rm: cannot remove 'b': Is a directory")
    assert (answer["suggestion"], answer["destructive"]) == ("rm -rf b", True)
    answer = data("suggest", "pip lsit", "--error", 'unknown "lsit" - maybe you meant "list"')
    assert (answer["suggestion"], answer["why"]) == ("pip list", "pip's own advice, in its error")


def test_answering_imports_nothing_of_the_learning_half():
    teach_push()
    script = (
        "import sys; from learn_tui.core.suggest.suggest import *;"
        f"print(suggest(Workspace(), {PUSH!r}).text, *sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.startswith("git push -u origin nav")
    assert not {"difflib", "hashlib", "learn_tui.core.rules.generalise"} & set(done.stdout.split())
