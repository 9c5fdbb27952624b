"""Terminals' own shell integration, loaded as they load it, and prompt themes."""

import shutil

import pexpect
import pytest
from relays import error_of, every_shell, set_up_relay
from terminals import environment

# Each takes its variable away before the user's files run, and marks every prompt afterwards.
MARK = "printf '\\033]133;A;%s\\a' \"$kept\""
BY_INIT_FILE = f"""kept=$INJECTED; unset INJECTED
. ~/.bashrc
theirs=${{PROMPT_COMMAND:-}}
prompted() {{ eval "$theirs"; {MARK}; }}
PROMPT_COMMAND=prompted
trap : DEBUG
"""
BY_ENV = f"""kept=$INJECTED; unset INJECTED ENV
set +o posix
. ~/.bashrc
prompted() {{ {MARK}; PS0='\\e]133;C\\a'${{PS0#*133;C\\\\a}}; }}
PROMPT_COMMAND+=(prompted)
"""
BY_ZSHENV = f"""kept=$INJECTED; unset INJECTED ZDOTDIR
. ~/.zshenv
prompted() {{ {MARK}; }}
precmd_functions+=(prompted)
"""
BY_DATA_DIRS = f"""set -g kept $INJECTED; set -e INJECTED
function prompted --on-event fish_prompt; {MARK}; end
"""
WAYS = {
    "--init-file": ("bash", "script", BY_INIT_FILE, ["--init-file", "{}/script"], {}),
    "ENV": ("bash", "script", BY_ENV, ["--posix"], {"ENV": "{}/script"}),
    "ZDOTDIR": ("zsh", ".zshenv", BY_ZSHENV, [], {"ZDOTDIR": "{}"}),
    "XDG_DATA_DIRS": (
        "fish",
        "fish/vendor_conf.d/it.fish",
        BY_DATA_DIRS,
        [],
        {"XDG_DATA_DIRS": "{}"},
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_terminals_integration_survives(relayed, way, home):
    shell, name, text, options, variables = WAYS[way]
    script = (folder := home / "terminal") / name
    script.parent.mkdir(parents=True)
    script.write_text(text)
    terminal = relayed(
        shell,
        *(option.format(folder) for option in options),
        before="echo rc >> ~/ran",
        INJECTED="nonce",
        **{variable: value.format(folder) for variable, value in variables.items()},
    )
    assert terminal.relay()
    terminal.enter("ship out figs")
    assert terminal.raw.count(b"\x1b]133;A;nonce\a") == 1
    assert error_of("ship out figs") == "fatal: the parcel figs has no target"
    assert (home / "ran").read_text() == "rc\n"


@every_shell
@pytest.mark.skipif(not shutil.which("starship"), reason="starship is not installed")
def test_starship_draws_the_prompt(relayed, shell, home):
    loading = (
        "starship init fish | source" if shell == "fish" else f'eval "$(starship init {shell})"'
    )
    set_up_relay(shell, after=loading)
    (home / "theme.toml").write_text(
        "format = 'star$status> '\n[status]\ndisabled = false\nformat = '$status'\n"
    )
    variables = environment(TERM="xterm", STARSHIP_CONFIG=str(home / "theme.toml"))
    child = pexpect.spawn(shell, env=variables, timeout=60)
    child.expect_exact("star> ")
    child.send("ship out figs\r")
    child.expect_exact("star9> ")
    assert error_of("ship out figs") == "fatal: the parcel figs has no target"
    child.close(force=True)
