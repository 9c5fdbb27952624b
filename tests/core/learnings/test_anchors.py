"""Decisions outlive a change to the engine. A copy of the product, edited, is the next release."""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from command_line import data
from failures import ERRCHECK, GOCONST, group
from released_home import recorded, unpack
from stores import captured, files_holding

import learn_tui.core
from learn_tui.core import worker
from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings import decisions, index, library
from learn_tui.core.learnings.decisions import Decision
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.mistakes import advice
from learn_tui.core.suggest import rule_list

PACKAGE = Path(learn_tui.core.__file__).parent.parent
# Each change is a line added to the end of a module.
MORE_TROUBLE = (
    "core/output/error_signature.py",
    '_TROUBLE = re.compile(f"{_TROUBLE.pattern}|halt")',
)
OTHER_WORDS = (
    "core/output/error_text.py",
    "word_of = lambda it, usual=word_of: ANY if it in ('directory', 'found', 'no') else usual(it)",
)
NO_RULES = ("core/rules/generalise.py", "learn_rule = lambda *_: None")
IS_A_DIRECTORY = "removal halted\nrm: cannot remove '{}': Is a directory"


@pytest.fixture(scope="module")
def engines(tmp_path_factory):
    made = {}
    for change in (MORE_TROUBLE, OTHER_WORDS, NO_RULES):
        made[change] = folder = tmp_path_factory.mktemp("engine")
        for part in ("app", "core", "data", "kg"):
            shutil.copytree(PACKAGE / part, folder / "learn_tui" / part)
        with open(folder / "learn_tui" / change[0], "a") as source:
            source.write(f"\n{change[1]}\n")
    return made


@pytest.fixture
def later(engines):
    def run(*words, change=OTHER_WORDS):
        # However learn_tui was installed, the copy takes its place.
        start = "import sys, types; sys.modules['learn_tui'] = it = types.ModuleType('learn_tui')"
        start += f"; it.__path__ = [{str(engines[change] / 'learn_tui')!r}]"
        code = f"{start}; from learn_tui.app.main import main; main()"
        done = subprocess.run([sys.executable, "-c", code, *words, "--json"], capture_output=True)
        assert done.returncode == 0, done
        return json.loads(done.stdout)["data"]

    return run


def taught(name="build", fix="rm -rf {}"):
    learning = captured(f"rm {name}", IS_A_DIRECTORY.format(name), correction=fix.format(name))
    return learning, rule_list.rule_taught_by(Workspace(), learning.id).id


def states(shown):
    return {rule["command"]: rule["state"] for rule in shown["rules"]}


def advised(shown, key="advice"):
    return {it[key]: it["id"] for it in shown["mistakes"] + shown["checks"] if it[key]}


def forget_cache(home):
    shutil.rmtree(home / ".cache")


def decisions_check():
    return next(check for check in data("doctor")["checks"] if check["name"] == "decisions")


@pytest.mark.parametrize("change, cache_is_kept", [(MORE_TROUBLE, True), (OTHER_WORDS, False)])
def test_a_changed_word_list_leaves_a_rule_off_and_advice_attached(
    home, later, change, cache_is_kept
):
    later = partial(later, change=change)
    _, rule_id = taught()
    rule_list.switch_off(workspace := Workspace(), rule_id)
    rule_list.advice_failed(workspace, rule_id, Run("rm -rf /x", 1, run_key="once"))
    advice.attach(workspace, removal := group(workspace, "rm"), "Use git clean")
    if not cache_is_kept:
        forget_cache(home)

    [rule] = later("rules")["rules"]
    assert rule["id"] != rule_id
    assert (rule["state"], rule["failures"]) == ("off", 1)
    assert not later("suggest", "rm dist", "--error", IS_A_DIRECTORY.format("dist"))["suggestion"]
    assert advised(later("mistakes"))["Use git clean"] != removal.id

    assert later("rules", "--on", rule["id"])["state"] == "on"
    assert states(data("rules")) == {"rm build": "on"}


def test_the_decisions_of_0_1_0_survive_a_changed_word_list(home, later, monkeypatch):
    monkeypatch.chdir(shop := unpack(home))
    shared = {path: path.read_bytes() for path in shop.rglob("*") if path.is_file()}
    later("list")
    forget_cache(home)
    now = states(rules := later("rules"))
    released = {
        rule["id"] for rule in recorded("shown")["rules"]["rules"] if rule["state"] == "off"
    }
    assert released.isdisjoint(rule["id"] for rule in rules["rules"])
    assert [now[it] for it in ("rm build", "gti status", "mkdir a/b")] == ["off", "off", "worn-out"]
    groups = later("mistakes")
    assert len(advised(groups)) == 3
    assert list(advised(groups, "proposed_advice")) == ["Set push.autoSetupRemote"]
    assert shared == {path: path.read_bytes() for path in shop.rglob("*") if path.is_file()}


def test_a_bare_decision_is_anchored_when_first_seen(home, later):
    _, rule_id = taught()
    decisions.write(Workspace().global_store, Decision("rule-off", rule_id, {}))
    data("list")
    forget_cache(home)
    assert states(later("rules")) == {"rm build": "off"}


def test_a_rejected_fix_that_teaches_no_rule_any_more_is_not_offered(later):
    _, rule_id = taught()
    asked = ("suggest", "rm build", "--error", IS_A_DIRECTORY.format("build"))
    assert "rm -rf build" in later(*asked, change=NO_RULES)["suggestion"]
    data("rules", "--off", rule_id)
    assert later(*asked, change=NO_RULES)["suggestion"] is None


def test_a_better_correction_of_the_same_failure_is_not_switched_off(later):
    learning, rule_id = taught()
    rule_list.switch_off(Workspace(), rule_id)
    library.correct(Workspace(), learning.path, "rmdir build")
    assert states(later("rules")) == {"rm build": "on"}


def test_one_half_of_a_rule_that_was_split_is_switched_on_alone():
    (_, forced), (_, gentle) = taught("build"), taught("dist", "rmdir {}")
    workspace = Workspace()
    both = [
        decisions.Anchor("", f"rm {name}", 1, IS_A_DIRECTORY.format(name), f"{fix} {name}")
        for name, fix in (("build", "rm -rf"), ("dist", "rmdir"))
    ]
    library.decide(workspace, workspace.global_store, Decision("rule-off", "0" * 12, {}, both))
    assert states(data("rules")) == {"rm build": "off", "rm dist": "off"}
    rule_list.switch_on(workspace, gentle)
    assert states(data("rules")) == {"rm build": "off", "rm dist": "on"}
    rule_list.switch_on(workspace, forced)
    assert os.listdir(decisions.folder_of(workspace.global_store)) == []


def test_advice_on_one_finding_does_not_spread_to_its_neighbour():
    captured("make lint", ERRCHECK + GOCONST)
    workspace = Workspace()
    advice.attach(workspace, errcheck := group(workspace, "errcheck"), "Handle it")
    [path] = Path(decisions.folder_of(workspace.global_store)).iterdir()
    path.write_text(path.read_text().replace(errcheck.id, "0" * 12))
    assert advised(data("mistakes")) == {"Handle it": errcheck.id}
    advice.attach(workspace, errcheck, "")
    assert advised(data("mistakes")) == {}


def test_a_projects_advice_holds_no_private_failure_and_still_reaches_a_teammate(
    home, project, later
):
    captured("rm payroll", IS_A_DIRECTORY.format("payroll"), private=True)
    advice.attach(workspace := Workspace(), removal := group(workspace, "rm"), "Use git clean")
    assert files_holding("payroll", project) == []
    forget_cache(home)
    shutil.rmtree(home / ".local")
    later("capture", "rm dist", "--error", IS_A_DIRECTORY.format("dist"), "--global")
    assert advised(later("mistakes"), "proposed_advice")["Use git clean"] != removal.id


def test_deleting_a_learning_takes_its_text_out_of_decisions(home, later):
    learning, rule_id = taught("payroll")
    rule_list.switch_off(Workspace(), rule_id)
    later("delete", learning.id)
    assert files_holding("payroll", home) == []
    again = later("capture", "rm dist", "--error", IS_A_DIRECTORY.format("dist"))
    later("correct", again["id"], "--correction", "rm -rf dist")
    assert states(later("rules")) == {"rm dist": "off"}


@pytest.mark.parametrize("examples", [7, [None, {"command": 1}], [{"command": "", "error": ""}]])
def test_spoilt_examples_leave_the_decision_in_force(examples):
    _, rule_id = taught()
    rule_list.switch_off(workspace := Workspace(), rule_id)
    path = Path(decisions.path_of(workspace.global_store, "rule-off", rule_id))
    text = json.dumps(json.loads(path.read_text()) | {"examples": examples}, indent=1)
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert states(data("rules")) == {"rm build": "off"}


def test_doctor_names_a_decision_that_matches_nothing():
    _, rule_id = taught()
    rule_list.switch_off(workspace := Workspace(), rule_id)
    assert decisions_check()["summary"] == "1 in force"
    lost = decisions.write(workspace.global_store, Decision("rule-off", "0" * 12, {}))
    worker.refresh(workspace)
    check = decisions_check()
    assert check["status"] == "warning"
    assert [os.path.basename(lost) in line for line in check["details"]] == [True]


def test_the_index_is_stamped_with_all_the_code_that_makes_ids():
    code = "import sys, learn_tui.core.output.causes, learn_tui.core.rules.generalise, "
    code += "learn_tui.core.rules.identity; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    modules = [name.split(".")[1:] for name in loaded.split() if name.startswith("learn_tui.")]
    folders = {"/".join(parts[:-1]) for parts in modules}
    assert folders - {"", "core", "core/redaction"} == set(index.ENGINE_FOLDERS)
