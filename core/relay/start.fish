# learn-tui's relay for fish, from `learn-tui shell-init fish --install --relay`.
# The relay starts fish again on a pty, and this shell waits here, before it has run any of your
# files. If the relay declines or fails, this shell goes on as if these lines were not here.
function __learn_tui_start_relay
    status is-interactive; and test -t 0 -a -t 1 -a -t 2 -a "$LEARN_TUI_RELAY" != 0; or return 0
    # A file that is sourced by hand must not take the shell away from its jobs.
    set -q CMD_DURATION; and test "$CMD_DURATION" != 0; and return 0
    set -q __learn_tui_session; and return 0
    if set -q LEARN_TUI_RELAYED
        set -l known (string split -m2 : -- $LEARN_TUI_RELAYED)
        set -g __learn_tui_tty "$(command tty)"
        test "$known[1]" = "$__learn_tui_tty" -a -d "$known[3]"; and return 0
    end
    set -l relay @RELAY@
    test -x $relay[1]; or return 0
    set -l control interactive
    status is-full-job-control; and set control full
    set -l began
    status job-control none
    $relay $fish_pid @READERS@ @HELPER@ 2>/dev/null | while read -l said
        switch $said
            case '/*'
                builtin cd $said 2>/dev/null
            case began
                set began 1
            case 'exit*' 'kill*'
                exec /bin/sh -c $said
        end
    end
    status job-control $control
    test -z "$began"; or command stty sane 2>/dev/null
    return 0
end
__learn_tui_start_relay
functions -e __learn_tui_start_relay
