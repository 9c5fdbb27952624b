"""All that differs between shells. Each has an entry here, and a script `hook.NAME`. Lean."""

from typing import NamedTuple


class Dialect(NamedTuple):
    rc_file: str
    """Under the folder that `rc_variable` names, or else under `rc_folder`."""
    control_key: str
    """Ctrl and the letter `{}`, as a word of the script."""
    alt_key: str = r"'\e{}'"
    rc_variable: str = ""
    rc_folder: str = ""
    """Under the home folder."""
    loading: str = "if [ -r {0} ]; then . {0}; fi"
    """What loads the script `{0}`, if it is there."""
    oldest: tuple[int, ...] = ()
    escapes_in_quotes: bool = False
    """Whether a backslash is still an escape between single quotes."""
    sends_history: bool = False
    """Whether its script sends a numbered, timed entry of the history, and no plain command."""
    hook_list: str = ""
    """The variable that holds the hook, and that an rc file may replace or make read-only."""
    system_files: tuple[str, ...] = ()
    """Globs for what it may read before the rc file."""
    first_file: str = ""
    """Where the relay's line goes, beside the rc file: the first of the user's files to be read."""
    profiles: tuple[str, ...] = ()
    """A login shell reads the first of these that exists instead, and so may other shells."""


SHELLS = {
    "bash": Dialect(
        ".bashrc",
        r"'\C-{}'",
        oldest=(5, 1),
        sends_history=True,
        hook_list="PROMPT_COMMAND",
        system_files=("/etc/profile", "/etc/profile.d/*.sh", "/etc/bash.bashrc", "/etc/bashrc"),
        first_file=".bashrc",
        profiles=(".bash_profile", ".bash_login", ".profile"),
    ),
    "zsh": Dialect(
        ".zshrc",
        "'^{}'",
        rc_variable="ZDOTDIR",
        hook_list="precmd_functions",
        first_file=".zshenv",
    ),
    "fish": Dialect(
        "fish/config.fish",
        r"\c{}",
        alt_key=r"\e{}",
        rc_variable="XDG_CONFIG_HOME",
        rc_folder=".config",
        loading="if test -r {0}; source {0}; end",
        oldest=(3, 4),
        escapes_in_quotes=True,
        first_file="conf.d/00-learn-tui-relay.fish",
    ),
}
