"""Two people, two home folders and two clones of one project."""

import os
import subprocess

import pytest
from command_line import data, learn
from fake_secrets import github_token, password
from stores import files_holding, write_terraphim


class Person:
    def __init__(self, home, remote):
        self.home, self.clone = home, home / "shop"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("XDG_")}
        self.env = inherited | {"HOME": str(home)}
        home.mkdir()
        subprocess.run(["git", "clone", remote, self.clone], check=True, capture_output=True)

    def does(self, *arguments):
        return data(*arguments, cwd=self.clone, env=self.env)

    def git(self, *arguments, check=True):
        settings = [
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.org",
            "-c",
            "pull.rebase=false",
        ]
        command = ["git", *settings, *arguments]
        subprocess.run(command, cwd=self.clone, env=self.env, check=check, capture_output=True)

    def syncs(self, first=False):
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "learnings")
        if not first:
            self.git("pull", "--no-edit", "origin", "trunk")
        self.git("push", "origin", "HEAD:trunk")


@pytest.fixture
def team(home):
    subprocess.run(
        ["git", "init", "--bare", "-b", "trunk", home / "remote"], check=True, capture_output=True
    )
    one = Person(home / "first-user", home / "remote")
    one.does("init")
    one.syncs(first=True)
    return one, Person(home / "second-user", home / "remote")


def test_captures_merge_and_one_persons_correction_is_the_others_suggestion(team):
    one, other = team
    secret = password()
    error = "fatal: The current branch {} has no upstream branch."
    failed = one.does("capture", "git push", "--error", error.format("cart"), "--exit-code", "128")
    one.does("correct", failed["id"], "--correction", "git push --set-upstream origin cart")
    for person in team:
        command = f"{person.home}/bin/deploy --password {secret}"
        person.does("capture", command, "--error", f"{person.clone}/x: {secret} is wrong")
        private = person.does("capture", f"cat {person.home}/notes", "--global")
        person.does("share", private["id"])
    for person in (one, other, one):
        person.syncs()

    answer = other.does("suggest", "git push", "--error", error.format("tax"), "--exit-code", "128")
    assert answer["suggestion"] == "git push --set-upstream origin tax"
    for person in team:
        learnings = person.does("list")["learnings"]
        assert (len(learnings), len({learning["author"] for learning in learnings})) == (5, 2)
        for private in (secret, "first-user", "second-user"):
            assert files_holding(private, person.clone / ".terraphim") == []


def test_both_deleting_one_learning_is_no_conflict(team):
    one, other = team
    learning = one.does("capture", "make")
    one.syncs(), other.syncs()
    for person in team:
        person.does("delete", learning["id"])
    one.syncs(), other.syncs()
    assert other.does("list") == {"learnings": [], "unreadable": []}


def test_doctor_finds_and_redacts_the_secrets_of_older_files(project):
    token = github_token()
    leaky = write_terraphim(project, f"deploy {token}", chain=f"cd a && deploy {token}")
    noted = write_terraphim(project, "make", number=2)
    noted.write_text(noted.read_text() + f"## Notes\n\nUse {token} here.\n")
    clean = write_terraphim(project, "ls: x", number=3)
    (leaky.parent / "learning-torn.md").write_text(f"---\ncommand: deploy {token}")
    before = clean.read_text()

    report = learn("doctor").stdout
    assert "in 3 files" in report and leaky.name in report and token not in report
    assert len(files_holding(token, project)) == 3

    assert "redacted in 3 files" in learn("doctor", "--fix").stdout
    assert files_holding(token, project) == []
    assert clean.read_text() == before
    assert "Use [REDACTED] here." in noted.read_text()
    assert data("show", f"{1:032x}")["command"] == "cd a && deploy [REDACTED]"
    assert "none found" in learn("doctor").stdout
