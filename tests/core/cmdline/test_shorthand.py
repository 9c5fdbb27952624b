import pytest

from learn_tui.core.cmdline.shorthand import Shorthand, guessed_meaning

ALIASES = {"g": "git", "up": "g push", "ls": "ls --color", "cd": "z", "a": "b", "b": "a"}


def read(line, home, **aliases):
    return Shorthand(line, ALIASES | aliases, str(home / "shop/src"), {"HOME": str(home)})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("up -f && CI=1 g log g", "git push -f && CI=1 git log g"),
        ("ls docs; cd web", "ls docs; cd web"),
        (r"\up; 'up'; sudo up; echo up", r"\up; 'up'; sudo up; echo up"),
        ("a", "a"),
    ],
)
def test_an_alias_counts_where_the_shell_expands_it(home, typed, meant):
    assert read(typed, home).line == meant


def test_sudo_passes_on_to_an_alias_if_its_own_ends_in_a_space(home):
    assert read("sudo up", home, sudo="sudo ").line == "sudo git push"


def test_a_fix_keeps_the_alias_unless_the_error_spells_it_out(home):
    shorthand, fix = read("up", home), "git push -u origin nav"
    assert shorthand.as_typed(fix, "no upstream") == "up -u origin nav"
    assert shorthand.as_typed(fix, f"use\n  {fix}") == fix


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_git_aliases_are_read_from_its_configuration(home, start, newline):
    own = '[Alias]\n\tCo = checkout # short\n\n lg = "log -3"\n x = !rm a\n[user]\n st = no\n'
    own += "[include]\npath = ~/more\n"
    (home / ".gitconfig").write_text(start + own, encoding="utf-8", newline=newline)
    (home / "more").write_text("[alias] br = branch\nci = show\n")
    (home / "shop/.git").mkdir(parents=True)
    (home / "shop/.git/config").write_text("[alias]\nci = commit\n")
    shorthand = read("g co a; git -C co lg; git x; git st; git br; git ci", home)
    meant = "git checkout a; git -C co log -3; git x; git st; git branch; git commit"
    assert shorthand.line == meant
    assert read("g co a", home).as_typed("git checkout -b a", "") == "g co -b a"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("gps -q", "git push -q"), ("g push", "git push"), ("gh pr create", ""), ("make", "")],
)
def test_an_error_shows_what_a_short_name_stands_for(typed, meant):
    assert guessed_meaning(typed, "To push it, use\n\n    git push -u origin a") == meant
