import os
import time

import pytest
from terminals import configure

from learn_tui.core import paths, worker
from learn_tui.core.capture.recorder import LiveRecorder
from learn_tui.core.cmdline.run import Run
from learn_tui.core.errors import LearnError
from learn_tui.core.learnings import catalog, library
from learn_tui.core.learnings.workspace import Workspace

NOW = time.time()
TYPO = Run("gti status", 127, "gti: command not found", time=NOW, session="a")
MENDED = Run("git status", 0, time=NOW + 5, session="a")


def record(*runs, **options):
    """Each Run in a recorder of its own, as the hooks' worker does it."""
    for run in runs:
        with LiveRecorder() as recorder:
            outcome = recorder.record(run, **options)
    return outcome


def stored():
    workspace = Workspace()
    worker.refresh(workspace)
    return list(catalog.load(workspace, catalog.find(workspace, catalog.Filter())).values())


def test_a_fix_is_learned_across_processes_and_kept_private(project):
    assert record(TYPO, Run("ls", 0, session="a"), MENDED).fixed == 1
    [learning] = stored()
    assert (learning.correction, learning.correction_type) == ("git status", "learned")
    assert learning.source == "Global"
    assert learning.captured_at == pytest.approx(NOW)


def test_the_runs_own_folder_gives_settings_and_thesaurus(home):
    shop = home / "shop"
    (shop / ".terraphim" / "kg").mkdir(parents=True)
    (shop / ".terraphim/kg/bun.md").write_text("# bun\n\nsynonyms:: npm\n")
    (shop / ".terraphim/learning-capture.toml").write_text('[learnings.ignore]\ncommands=["make*"]')
    assert record(Run("make", 2, cwd=str(shop))).added is None
    added = record(Run("npm build", 1, cwd=str(shop), session="a")).added
    assert (added.correction, added.project) == ("bun build", "~/shop")
    record(Run("npm run build", 0, cwd=str(shop), session="a"))
    assert [learning.correction for learning in stored()] == ["npm run build"]


def test_a_setting_sends_it_to_the_project_store(project, home):
    os.makedirs(paths.config_dir())
    with open(paths.config_file(), "w") as file:
        file.write('[learnings]\nunasked_store = "project"')
    record(TYPO._replace(cwd=str(project)), MENDED._replace(cwd=str(home)))
    assert [(it.source, it.correction) for it in stored()] == [("Project", "git status")]


def test_a_users_correction_stays():
    library.correct(Workspace(), record(TYPO).added.path, "git st")
    assert record(MENDED).fixed == 0
    assert stored()[0].correction == "git st"


def test_nothing_is_stored_twice_even_without_the_index():
    record(TYPO)
    os.unlink(Workspace().index.path)
    assert record(TYPO).added is None
    record(TYPO._replace(run_key="call-1"), TYPO._replace(run_key="call-1", time=NOW + 9))
    assert len(stored()) == 2


def test_what_was_deleted_stays_away():
    library.delete(Workspace(), [record(TYPO).added.path])
    record(MENDED, TYPO, MENDED)
    record(TYPO._replace(session="other", run_key="atuin-1"), in_history=True)
    assert stored() == []


def test_a_hook_and_a_shell_history_see_one_failure():
    record(TYPO)
    twin = TYPO._replace(output="", time=NOW - 30, session="other", run_key="atuin-1")
    assert record(twin, duration=30, in_history=True).added is None
    assert record(twin._replace(run_key="atuin-2"), duration=1, in_history=True).added


def test_no_file_holds_a_secret(home):
    secret = "ghp_" + os.urandom(18).hex()
    record(Run(f"deploy --token {secret} --prdo", 2, f"bad {secret}", session="a"))
    record(Run(f"export KEY={secret}", 0, secret, session="a"))
    written = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"export KEY=" in written
    assert secret.encode() not in written
    record(Run(f"deploy --token {secret} --prod", 0, session="a"))
    assert stored()[0].correction == "deploy --token [REDACTED] --prod"


def test_unreadable_redaction_settings_stop_it(project):
    (project / ".terraphim/learning-capture.toml").write_text("[learnings")
    with pytest.raises(LearnError, match="Nothing is stored"):
        record(TYPO)


def test_damaged_state_is_started_afresh():
    record(TYPO)
    with open(os.path.join(paths.state_dir(), "recorder-1.sqlite3"), "wb") as file:
        file.write(b"not a database" * 100)
    assert record(TYPO._replace(time=NOW + 1), MENDED).fixed == 1


def test_the_wait_for_a_fix_counts_from_the_end_of_a_long_command():
    failed = Run("ship out", 1, "error: no target given", time=NOW - 1900, session="a")
    record(failed, duration=1900)
    assert record(Run("ship out --target eu", 0, time=NOW + 5, session="a")).fixed == 1


def test_a_test_runner_that_never_started_is_learned_but_the_users_own_patterns_hold():
    missing = Run("pytest -q", 127, "pytest: command not found", time=NOW, session="a")
    assert not record(missing._replace(exit_code=1, output="1 failed")).added
    assert record(missing, Run("python -m pytest -q", 0, time=NOW + 5, session="a")).fixed == 1
    configure('[learnings.ignore]\ncommands = ["vault *"]\n')
    assert not record(Run("vault read a", 127, time=NOW, session="b")).added
