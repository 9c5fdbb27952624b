# learn-tui's relay for zsh, from `learn-tui shell-init zsh --install --relay`.
# The relay starts zsh again on a pty, and this shell waits here, before it has run any of your
# files. If the relay declines or fails, this shell goes on as if these lines were not here.
[[ -o interactive && -t 0 && -t 1 && -t 2 && ${LEARN_TUI_RELAY-} != 0 ]] || return 0
# A file that is sourced by hand must not take the shell away from its jobs.
[[ $ZSH_EVAL_CONTEXT == file* && -z ${__learn_tui_tried-} ]] || return 0
[[ -z ${ZSH_EXECUTION_STRING+x}${ZSH_SCRIPT+x} ]] || return 0
typeset -g __learn_tui_tried=1
() {
  emulate -L zsh -o no_monitor -o no_rcs
  local said began
  local -a known=("${(@s.:.)LEARN_TUI_RELAYED}")
  [[ $known[1] == $TTY ]] && builtin kill -0 $known[2] 2>/dev/null && return 0
  @RELAY@ $$ @READERS@ @HELPER@ 2>/dev/null | while IFS= builtin read -r said; do
    case $said in
      /*) builtin cd -q -- $said 2>/dev/null ;;
      began) began=1 ;;
      exit* | kill*) exec /bin/sh -c $said ;;
    esac
  done
  [[ -z $began ]] || command stty sane 2>/dev/null
  return 0
}
