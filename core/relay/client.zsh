  # The relay's folder, if this terminal is a relay's: tmux hands the variable to other terminals.
  typeset -g __learn_tui_desk='' __learn_tui_secret=''
  () {
    emulate -L zsh
    local known=${LEARN_TUI_RELAYED#$TTY:}
    [[ $known != "$LEARN_TUI_RELAYED" && $LEARN_TUI_RELAY != 0 ]] && builtin kill -0 ${known%%:*} &&
      builtin read -r __learn_tui_secret <${known#*:}/secret && __learn_tui_desk=${known#*:}
    return 0
  } 2>/dev/null

  __learn_tui_mark() {
    [[ -z $__learn_tui_desk ]] || builtin printf '\e]%s%s\a' $__learn_tui_secret $1 >$TTY
    return 0
  } 2>/dev/null
  __learn_tui_mark_command() { [[ $1 == ' '* ]] || __learn_tui_mark b; }
  __learn_tui_mark_prompt() { __learn_tui_mark p; }

  # Passes the request on standard input to the relay's warm helper, or else to a fresh Python.
  __learn_tui_ask() {
    [[ -n $__learn_tui_desk && -p $__learn_tui_desk/questions ]] || { @HOOK@; return; }
    zmodload -F zsh/datetime p:EPOCHREALTIME
    local __name __ticket=$EPOCHREALTIME
    __learn_tui_mark e
    {
      builtin printf '%s\0' "$__learn_tui_secret<$__ticket" $PWD
      for __name in ${(k)parameters[(R)*export*]}; builtin printf '%s\0' "$__name=${(P)__name}"
      builtin printf '\0'
      command -p cat
      builtin printf %s "$__learn_tui_secret>"
    } >$__learn_tui_desk/questions || return 0
    {
      while IFS= builtin read -r __name && [[ $__name != "<$__ticket" ]]; do :; done
      while IFS= builtin read -r __name && [[ $__name != ">$__ticket" ]]; do
        builtin print -r -- $__name
      done
    } <$__learn_tui_desk/answers
  }
