    # The relay's folder, if this terminal is a relay's: tmux hands the variable to other terminals.
    set -g __learn_tui_desk
    if set -q LEARN_TUI_RELAYED; and test "$LEARN_TUI_RELAY" != 0
        set -l known (string split -m2 : -- $LEARN_TUI_RELAYED)
        set -q __learn_tui_tty; or set -g __learn_tui_tty "$(command tty)"
        if test -r "$known[3]/secret" -a "$known[1]" = "$__learn_tui_tty"
            and begin
                test -d /proc/$known[2]; or command sh -c 'kill -0 "$0"' $known[2] 2>/dev/null
            end
            read -g __learn_tui_secret <$known[3]/secret
            set -g __learn_tui_desk $known[3]
        end
    end

    function __learn_tui_mark
        test -z "$__learn_tui_desk"; or printf '\e]%s%s\a' $__learn_tui_secret $argv >$__learn_tui_tty
    end

    function __learn_tui_mark_command --on-event fish_preexec
        test -n "$fish_private_mode"; or string match -q ' *' -- $argv[1]; or __learn_tui_mark b
    end

    function __learn_tui_mark_prompt --on-event fish_prompt
        __learn_tui_mark p
    end

    # Passes the request's fields to the relay's warm helper, or else to a fresh Python.
    function __learn_tui_ask
        if test -z "$__learn_tui_desk"; or not test -p $__learn_tui_desk/questions
            set -l hook @HOOK@
            test -x $hook[1]; and printf '%s\0' $argv | $hook 2>/dev/null
            return
        end
        set -l __ticket (random 1 999999999)
        __learn_tui_mark e
        begin
            printf '%s\0' "$__learn_tui_secret<$__ticket" $PWD
            for __name in (set --names --export)
                printf '%s\0' "$__name=$$__name"
            end
            printf '%s\0' '' $argv
            printf %s "$__learn_tui_secret>"
        end >$__learn_tui_desk/questions
        begin
            while read -l __line; and test "$__line" != "<$__ticket"
            end
            while read -l __line; and test "$__line" != ">$__ticket"
                printf '%s\n' "$__line"
            end
        end <$__learn_tui_desk/answers
    end
