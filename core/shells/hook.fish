# learn-tui's hook for fish 3.4 and later, from `learn-tui shell-init fish`.
# It starts a process only for a failure or what may be its fix.
if status is-interactive

    if not set -q __learn_tui_session
        set -g __learn_tui_session fish-$fish_pid-(random 1 999999999)
        set -g __learn_tui_left 0
        set -g __learn_tui_rule ''
        set -g __learn_tui_fix ''
    end
    set -gx LEARN_TUI_SESSION $__learn_tui_session

@RELAY_CLIENT@
    function __learn_tui_preexec --on-event fish_preexec
        set -g __learn_tui_cwd $PWD
        set -g __learn_tui_generation $status_generation
    end

    # An alias is a function that is described as `alias NAME=TEXT` or `alias NAME TEXT`.
    function __learn_tui_aliases --argument-names line depth
        test $depth -gt 0; or return
        for name in (string match -arg '(?:^|[;&|(])\s*(\w[\w.+-]*)' -- $line)
            set -l about (functions --details --verbose -- $name)[5]
            set -l text (string replace -rf '^alias [^ =]+[ =]' '' -- "$about"); or continue
            printf 'alias %s=%s\n' $name $text
            __learn_tui_aliases $text (math $depth - 1)
        end
    end

    function __learn_tui_postexec --on-event fish_postexec
        set -l code $status
        set -l line $argv[1]
        set -q __learn_tui_cwd; or return

        # `set`, a comment, `job &` and Ctrl-Z leave the last command's status standing.
        # Before fish 4 so does an unknown command, though it sets 127.
        if test $status_generation = $__learn_tui_generation
            set -l word (string match -r '^[^\s;#]+' -- $line)
            if test "$word" = set
                set code 0
            else if not contains $code 126 127; or test -z "$word"; or type -q -- $word
                return
            end
        end
        switch $code
            case 130 141 145 146 147 148 149 150
                return
            case 0
                test $__learn_tui_left -gt 0; and test -e "$__learn_tui_marker"; or return
                set -g __learn_tui_left (math $__learn_tui_left - 1)
        end

        set -l told
        if test $code = 127
            set told "shell names=$(functions --names; builtin --names; abbr --list)" \
                "shell history=$(builtin history --max 200)"
        end
        # Whatever becomes of a failure, the earlier one's fix leaves the key.
        set -l last "$__learn_tui_rule" "$__learn_tui_fix"
        if test $code != 0
            set -g __learn_tui_rule ''
            set -g __learn_tui_fix ''
        end
        if test -n "$fish_private_mode"; or string match -q ' *' -- $line
            return
        end

        set -l answer (__learn_tui_ask 1 fish $__learn_tui_session @KEY_NAME@ $code $__learn_tui_cwd \
            (math -s0 $CMD_DURATION / 1000) $last $line \
            (__learn_tui_aliases $line 3) $told)
        test -n "$answer[1]"; or return
        set -g __learn_tui_marker $answer[1]
        set -g __learn_tui_rule "$answer[2]"
        set -g __learn_tui_fix "$(string join \n -- $answer[4..])"
        set -g __learn_tui_choices "$__learn_tui_fix"
        set -g __learn_tui_at 1
        set -g __learn_tui_left @PATIENCE@
        test -z "$answer[3]"; or printf '%s\n' $answer[3] >&2
    end

    # Types the fix. Pressed again, it puts the next candidate in its place, and at last the first.
    function __learn_tui_insert
        test -n "$__learn_tui_fix"; or return
        set -q __learn_tui_at; or set -g __learn_tui_at 1
        set -q __learn_tui_choices; or set -g __learn_tui_choices $__learn_tui_fix
        set -l typed $__learn_tui_choices[$__learn_tui_at]
        set -l size (string length -- $typed)
        test "$(commandline)" != "$typed"; or commandline --cursor $size
        set -l before "$(commandline --cut-at-cursor)"
        if test "$(string sub --start -$size -- $before)" = "$typed"
            set -l cursor (commandline --cursor)
            set -l line "$(commandline)"
            set -l start (math $cursor - $size)
            commandline --replace -- \
                "$(string sub --length $start -- $line)$(string sub --start (math $cursor + 1) -- $line)"
            commandline --cursor $start
            set -g __learn_tui_at (math $__learn_tui_at + 1)
            if test $__learn_tui_at -gt (count $__learn_tui_choices)
                set -l ask @NEXT@
                test -x $ask[1]; and set -l next "$($ask 2>/dev/null </dev/null)"
                test -n "$next"; and set -ga __learn_tui_choices $next; or set -g __learn_tui_at 1
            end
        else
            set -g __learn_tui_at 1
        end
        commandline --insert -- $__learn_tui_choices[$__learn_tui_at]
    end

    if test -n @KEY@
        bind @KEY@ __learn_tui_insert
        bind -M insert @KEY@ __learn_tui_insert
    end
end
