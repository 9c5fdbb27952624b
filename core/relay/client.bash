  # The relay's folder, if this terminal is a relay's: tmux hands the variable to other terminals.
  __learn_tui_find_relay() {
    local terminal='\l' known=${LEARN_TUI_RELAYED-}
    __learn_tui_tty=${known%%:*} __learn_tui_desk='' __learn_tui_secret='' known=${known#*:}
    if [[ ${__learn_tui_tty##*/} == "${terminal@P}" && ${LEARN_TUI_RELAY-} != 0 ]] &&
      builtin kill -0 "${known%%:*}" && IFS= builtin read -r __learn_tui_secret <"${known#*:}/secret"
    then
      __learn_tui_desk=${known#*:}
    fi
  } 2>/dev/null
  __learn_tui_find_relay

  __learn_tui_mark() {
    builtin printf '\e]%s%s\a' "$__learn_tui_secret" "$1" >"$__learn_tui_tty" || :
  } 2>/dev/null

  __learn_tui_may_mark() { local PS0; } 2>/dev/null

  # Has the relay forget the last command's output. bash prints PS0 as the next one starts.
  __learn_tui_mark_prompt() {
    [[ -n $__learn_tui_desk ]] || return 0
    __learn_tui_mark p
    local begin="\\e]${__learn_tui_secret}b\\a"
    if [[ ${PS0-} != *"$begin"* ]] && __learn_tui_may_mark; then PS0+=$begin; fi
  }

  # Passes the request on standard input to the relay's warm helper, or else to a fresh Python.
  __learn_tui_ask() {
    [[ -n $__learn_tui_desk && -p $__learn_tui_desk/questions ]] || exec @HOOK@
    local __name __ticket=$BASHPID IFS=$'\n'
    __learn_tui_mark e
    {
      builtin printf '%s\0' "$__learn_tui_secret<$__ticket" "$PWD"
      for __name in $(builtin compgen -e); do builtin printf '%s\0' "$__name=${!__name-}"; done
      builtin printf '\0'
      command -p cat || :
      builtin printf %s "$__learn_tui_secret>"
    } >"$__learn_tui_desk/questions" || return 0
    {
      while IFS= builtin read -r __name && [[ $__name != "<$__ticket" ]]; do :; done
      while IFS= builtin read -r __name && [[ $__name != ">$__ticket" ]]; do
        builtin printf '%s\n' "$__name"
      done
    } <"$__learn_tui_desk/answers"
  }
