from stores import captured

from learn_tui.core.cmdline.run import Run
from learn_tui.core.learnings.workspace import Workspace
from learn_tui.core.suggest.suggest import suggest

ERROR = "fatal: The current branch {0} has no upstream branch.\nUse\n\n    git push -u origin {0}\n"


def test_a_rule_answers_a_short_name_whose_error_shows_the_command():
    fix = "git push --set-upstream origin {}"
    captured("git push", ERROR.format("tax"), exit_code=128, correction=fix.format("tax"))
    assert suggest(Workspace(), Run("gps", 128, ERROR.format("vat"))).text == fix.format("vat")


def test_a_rule_is_found_for_a_program_behind_a_launcher():
    captured("wibble a", "bash: wibble: command not found", exit_code=127, correction="wobble a")
    run = Run("ls | xargs wibble", 127, "xargs: wibble: No such file or directory")
    assert suggest(Workspace(), run).text == "ls | xargs wobble"
