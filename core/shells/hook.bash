# learn-tui's hook for bash 5.1 and later, from `learn-tui shell-init bash`.
# It sets no trap and no option, and starts a process only for a failure or what may be its fix.

# `local` refuses a read-only name, where an assignment would abort the caller.
__learn_tui_may_assign() { local PROMPT_COMMAND; } 2>/dev/null

# Says why there is no hook, and leaves the reason for `doctor`.
__learn_tui_give_up() {
  unset LEARN_TUI_SESSION
  export LEARN_TUI_UNHOOKED="bash $1"
  builtin printf 'learn-tui records nothing in this shell: %s\n' "$1" >&2
}

if [[ $- != *i* ]]; then
  :
elif ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 501)); then
  __learn_tui_give_up "it needs bash 5.1 or later, and this one is $BASH_VERSION"
elif [[ ${PROMPT_COMMAND[*]-} != *__learn_tui_last* ]] && ! __learn_tui_may_assign; then
  __learn_tui_give_up 'PROMPT_COMMAND is made read-only before the hook is loaded'
else
  unset LEARN_TUI_UNHOOKED

  if [[ -z ${__learn_tui_session-} ]]; then
    unset LEARN_TUI_SESSION # exported at each prompt, so that `doctor` can tell a hook that runs
    __learn_tui_session=bash-$$-$EPOCHSECONDS
    __learn_tui_count='' __learn_tui_entry='' __learn_tui_cwd='' __learn_tui_drawn=0
    __learn_tui_left=0 __learn_tui_code=0
    __learn_tui_marker='' __learn_tui_rule='' __learn_tui_hint='' __learn_tui_fix=''
  fi

@RELAY_CLIENT@
  # First at each prompt, before anything can reload the history.
  __learn_tui_first() {
    { local code=$? -; set +x; } 2>/dev/null
    __learn_tui_check "$code"
    return "$code"
  }

  # Last at each prompt. It stands in for the first, and puts it back, if that was displaced.
  __learn_tui_last() {
    { local code=$? -; set +x; } 2>/dev/null
    __learn_tui_check "$code"
    # `&& :` keeps the status without setting off `set -e` or an ERR trap.
    if [[ ${PROMPT_COMMAND[0]-} != '__learn_tui_first && :'* ]] && __learn_tui_may_assign; then
      PROMPT_COMMAND=('__learn_tui_first && :' "${PROMPT_COMMAND[@]}")
    fi
    __learn_tui_entry='' __learn_tui_cwd=$PWD __learn_tui_drawn=$EPOCHSECONDS
    if [[ -o history ]]; then __learn_tui_entry=$HISTCMD; fi
    export LEARN_TUI_SESSION=$__learn_tui_session
    __learn_tui_mark_prompt
    return "$code"
  }

  __learn_tui_check() {
    # \# counts the commands that ran: no empty line, comment or syntax error.
    local code=$1 count='\#' ran newer_than=0
    count=${count@P}
    ran=$((count - ${__learn_tui_count:-$count}))
    __learn_tui_count=$count
    [[ $ran -gt 0 && -n $__learn_tui_entry && -o history ]] || return 0
    case $code in
      130 | 141 | 14[5-9] | 150) return 0 ;;
      0)
        [[ $__learn_tui_left -gt 0 && -e $__learn_tui_marker ]] || return 0
        __learn_tui_left=$((__learn_tui_left - 1))
        ;;
    esac

    # A line kept out of the history leaves the one before it there, which must not be blamed.
    if ((HISTCMD - __learn_tui_entry < ran)); then
      local control=:${HISTCONTROL-}:
      if [[ -n ${HISTIGNORE-} || $control == *:ignorespace:* || $control == *:ignoreboth:* ]]; then
        # erasedups adds an entry without a new number; then only its time tells.
        if [[ $control == *:erasedups:* && $ran == 1 ]]; then
          newer_than=$__learn_tui_drawn
        else
          __learn_tui_unanswered "$code" may-repeat
          return 0
        fi
      fi
    fi

    local reply
    reply=$(
      exec 2>/dev/null
      {
        builtin printf '%s\0' 1 bash "$__learn_tui_session" @KEY_NAME@ "$code" "$__learn_tui_cwd" \
          "$newer_than" "$__learn_tui_rule" "$__learn_tui_fix"
        HISTTIMEFORMAT='%s ' builtin history 1
        builtin printf '\0'
        for __learn_tui_name in "${!BASH_ALIASES[@]}"; do
          builtin printf 'alias %s=%s\0' "$__learn_tui_name" "${BASH_ALIASES[$__learn_tui_name]}"
        done
        if ((code == 127)); then
          builtin printf 'shell names='
          builtin compgen -a -b -A function
          builtin printf '\0shell history='
          HISTTIMEFORMAT='' builtin history 200
          builtin printf '\0'
        fi
      } | __learn_tui_ask
    )
    if [[ -z $reply ]]; then
      __learn_tui_unanswered "$code" "${newer_than#0}"
      return 0
    fi
    # Not a here-string, which can be a file on disk.
    local field
    reply+=$'\n\n\n'
    for field in marker rule hint; do
      builtin printf -v "__learn_tui_$field" %s "${reply%%$'\n'*}"
      reply=${reply#*$'\n'}
    done
    __learn_tui_fix=${reply%$'\n\n\n'}
    [[ $reply == *[!$'\n']* ]] || __learn_tui_fix=''
    __learn_tui_left=@PATIENCE@ __learn_tui_code=$code __learn_tui_choices=()
    __learn_tui_remind "$code"
  }

  # A failure with no answer takes the earlier one's fix off the key, unless it may be a repeat.
  __learn_tui_unanswered() {
    if [[ -n $2 && $1 == "$__learn_tui_code" ]]; then
      __learn_tui_remind "$1"
    elif (($1)); then
      __learn_tui_rule='' __learn_tui_hint='' __learn_tui_fix='' __learn_tui_choices=()
    fi
  }

  # Shows the hint, if this status may be the last failure's over again.
  __learn_tui_remind() {
    if [[ -n $__learn_tui_hint && $1 == "$__learn_tui_code" && $__learn_tui_left == @PATIENCE@ ]]; then
      builtin printf '%s\n' "$__learn_tui_hint" >&2
    fi
  }

  # Types the fix. Pressed again, it puts the next candidate in its place, and at last the first.
  __learn_tui_insert() {
    [[ -n $__learn_tui_fix ]] || return 0
    local before=${READLINE_LINE:0:READLINE_POINT} after=${READLINE_LINE:READLINE_POINT} typed next
    __learn_tui_choices[0]=$__learn_tui_fix
    typed=${__learn_tui_choices[${__learn_tui_at:=0}]-$__learn_tui_fix}
    if [[ $READLINE_LINE == "$typed" ]]; then before=$typed after=''; fi
    if [[ $before == *"$typed" ]]; then
      before=${before%"$typed"} __learn_tui_at=$((__learn_tui_at + 1))
      if ((__learn_tui_at >= ${#__learn_tui_choices[@]})); then
        __learn_tui_at=${#__learn_tui_choices[@]}
        if next=$(@NEXT@ 2>/dev/null </dev/null); then
          __learn_tui_choices+=("$next")
        else
          __learn_tui_at=0
        fi
      fi
    else
      __learn_tui_at=0
    fi
    before+=${__learn_tui_choices[__learn_tui_at]}
    READLINE_LINE=$before$after READLINE_POINT=${#before}
  }

  if [[ -n @KEY@ ]]; then
    builtin bind -m emacs -x '"'@KEY@'": __learn_tui_insert' 2>/dev/null
    builtin bind -m vi-insert -x '"'@KEY@'": __learn_tui_insert' 2>/dev/null
  fi

  # A user's element 0 stays in its place until the first prompt, since `PROMPT_COMMAND=x` assigns to it.
  if [[ ${PROMPT_COMMAND[*]-} != *__learn_tui_last* ]]; then
    # It must not be empty: kitty's shell integration would then replace the whole array.
    PROMPT_COMMAND[0]=${PROMPT_COMMAND[0]:-'__learn_tui_first && :'}
    PROMPT_COMMAND+=('__learn_tui_last && :')
  fi
fi
