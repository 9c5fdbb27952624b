import pytest
from command_line import data, learn
from fake_secrets import github_token

from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.settings_files import save_user_settings


@pytest.fixture
def theirs(project):
    return project / ".terraphim/learning-capture.toml"


@pytest.fixture
def own(home):
    (home / ".config/learn-tui").mkdir(parents=True)
    return home / ".config/learn-tui/config.toml"


def test_a_projects_capture_settings_work_as_saved_on_windows(theirs, project):
    lines = ["[Learnings]", "project_dir = 'notes'", "max-output-kb = 1", "[learnings.ignore]"]
    lines += ["commands = ['make *']", "[learnings.redaction]", r"custom_patterns = ['ACME-\d+']"]
    theirs.write_bytes(b"\xef\xbb\xbf" + "\r\n".join(lines).encode())
    assert data("capture", "make all") is None
    learning = data("capture", "pytest ACME-42", "--error", "line\n" * 1000)
    assert learning["command"] == "pytest [REDACTED]"
    assert learning["path"].startswith(str(project / "notes"))
    assert len(learning["error_output"]) <= 1024
    theirs.write_text("[learnings]\nenabled = false")
    assert data("capture", "ls") is None


def test_a_project_cannot_reach_beyond_itself(theirs, home):
    theirs.write_text(
        f"[learnings]\nproject_dir = '../out'\nglobal_dir = '{home}/out'\n"
        "[learnings.redaction]\nenabled = false\n[model]\nbase_url = 'http://localhost:1'"
    )
    learning = data("capture", f"deploy {github_token()}")
    assert (learning["command"], learning["source"]) == ("deploy [REDACTED]", "Global")
    assert not (home / "out").exists()
    assert Workspace().settings.model.base_url == ""
    assert len(Workspace().problems) == 3
    assert learn("prune", "--older-than", "1d", "--yes").returncode == 2


def test_a_store_that_is_a_link_out_of_the_project_is_not_used(project, home):
    (home / "out").mkdir()
    (project / ".terraphim/learnings").rmdir()
    (project / ".terraphim/learnings").symlink_to(home / "out")
    assert data("capture", "make")["source"] == "Global"


def test_a_projects_pattern_does_not_eat_stored_private_learnings(theirs, home):
    learning = data("capture", "make all", cwd=home)
    theirs.write_text("[learnings.redaction]\ncustom_patterns = ['make']")
    assert data("correct", learning["id"], "--correction", "just")["command"] == "make all"


@pytest.mark.parametrize(
    "text, cause",
    [
        ("[learnings", "line 1|end of document"),
        ("[learnings.redaction]\ncustom_patterns = ['(']", "pattern 1"),
    ],
)
def test_nothing_is_stored_while_redaction_settings_are_unreadable(theirs, text, cause):
    theirs.write_text(text)
    done = learn("capture", "make")
    assert done.returncode == 1
    assert any(part in done.stderr for part in cause.split("|"))
    assert data("list")["learnings"] == []


def test_a_bad_value_is_named_and_the_rest_holds(own):
    own.write_text(
        "[shell]\nhints = 'maybe'\nread_screen = false\nhint = 1\n[keys]\nlearnings.edit = 'E'"
    )
    workspace = Workspace()
    assert (workspace.settings.shell.hints, workspace.settings.shell.read_screen) == (True, False)
    assert workspace.settings.keys == {"learnings.edit": "E"}
    assert [problem.split(": ")[1] for problem in workspace.problems] == [
        "shell.hints",
        "shell.hint",
    ]


def test_saving_keeps_comments(own):
    own.write_text("# mine\n[shell]\nhints = false\n")
    save_user_settings("model", name="openai:small")
    assert own.read_text().startswith("# mine\n")
    assert (Workspace().settings.model.name, Workspace().settings.shell.hints) == (
        "openai:small",
        False,
    )


def test_doctor_names_a_mistyped_or_clashing_key(own):
    own.write_text('[keys]\n"learnings.edti" = "E"\n"learnings.sort" = "F2, d"')
    report = learn("doctor").stdout
    assert "did you mean learnings.edit?" in report
    assert "learnings.sort takes the key of learnings.delete" in report
