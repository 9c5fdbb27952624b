from failures import ERRCHECK, group, happen, lint, push
from piloting import screen_text, until

from learn_tui.app.tui.app import LearnApp
from learn_tui.core.mistakes import advice, groups
from learn_tui.core.mistakes.digest import build_digest


def mkdir(path):
    return [(f"mkdir {path}", 1, f"mkdir: cannot create directory '{path}': No such file")]


def opened():
    return LearnApp(tab="mistakes").run_test(size=(80, 24), notifications=True)


async def test_empty_it_says_how_to_fill_it_and_no_key_hurts(project):
    async with opened() as pilot:
        await until(pilot, "No mistakes yet")
        await pilot.press("e", "n", "a", "x", "y", "u", "enter", "l", "p")
        await until(pilot, "None in this project")


async def test_one_correction_for_the_group_and_its_undo(project):
    workspace = happen(mkdir("a/b"), mkdir("c/d"))

    def corrections():
        return [it.correction for it in groups.examples(workspace, group(workspace, "mkdir"))]

    async with opened() as pilot:
        await until(pilot, "2× in 2 sessions")
        await pilot.press("e", *["left"] * 3, *"-p ", "enter")
        await until(pilot, "Rule · accepted")
        assert corrections() == ["mkdir -p c/d", "mkdir -p a/b"]
        await pilot.press("u")
        await until(pilot, "writes a fix")
        assert corrections() == ["", ""]


async def test_reject_and_accept_a_rule_then_jump_to_an_example(project):
    happen(push("cart"), push("tax"), mkdir("[/b]"))
    async with opened() as pilot:
        await until(pilot, "Rule · learned")
        await pilot.press("x")
        await until(pilot, "Rule · rejected")
        await pilot.press("a")
        await until(pilot, "Rule · accepted")
        await pilot.press("enter", "j", "enter")
        await until(pilot, lambda: pilot.app.front.id == "learnings")
        await until(pilot, lambda: "cart" in str(pilot.app.front.list.current_listed))


async def test_a_proposal_is_accepted_with_one_key(project):
    workspace = happen(push("a"), push("b"), lint(ERRCHECK), lint(ERRCHECK))
    advice.propose(workspace, group(workspace, "errcheck"), "Check [b]all[/] errors", "codex")
    async with opened() as pilot:
        await until(pilot, "Check [b]all[/] errors")
        await until(pilot, "1 proposal (A)")
        assert "? 1 proposed" in screen_text(pilot.app)
        await pilot.press("a")
        await until(pilot, "✓ errcheck")
    assert "Check [b]all[/] errors" in build_digest(workspace)


async def test_advice_on_a_group_found_by_name(project):
    workspace = happen(push("a"), lint(ERRCHECK), lint(ERRCHECK))
    async with opened() as pilot:
        await until(pilot, "errcheck")
        await pilot.press("slash", *"errch", "enter")
        await until(pilot, "attaches advice")
        await pilot.press("n", *"Wrap it", "enter")
        await until(pilot, "✓ errcheck")
    assert "`errcheck` in 2 sessions. Wrap it" in build_digest(workspace)
