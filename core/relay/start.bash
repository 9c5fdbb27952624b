# learn-tui's relay for bash, from `learn-tui shell-init bash --install --relay`.
# The relay starts bash again on a pty, and this shell waits here, before it has run any of your
# files. If the relay declines or fails, this shell goes on as if these lines were not here.
__learn_tui_start_relay() {
  [[ $- == *i* && -t 0 && -t 1 && -t 2 && ${LEARN_TUI_RELAY-} != 0 ]] || return 0
  [[ -z ${BASH_EXECUTION_STRING+x}${__learn_tui_tried-} && ! -o posix ]] || return 0
  ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)) || return 0
  __learn_tui_tried=1
  local count='\#' terminal='\l' said='' began='' IFS=' '
  # An rc file that is sourced by hand must not take the shell away from its jobs.
  [[ ${count@P} == 0 ]] || return 0
  [[ ${LEARN_TUI_RELAYED-} =~ ^[^:]*/"${terminal@P}":([0-9]+): ]] &&
    builtin kill -0 "${BASH_REMATCH[1]}" 2>/dev/null && return 0
  # A status over 128 is $TMOUT running out.
  while IFS= builtin read -r said || (($? > 128)); do
    case $said in
      /*) builtin cd -- "$said" 2>/dev/null || : ;;
      began) began=1 ;;
      exit* | kill*) exec /bin/sh -c "$said" ;;
    esac
  done < <(exec @RELAY@ $$ @READERS@ @HELPER@ 2>/dev/null)
  if [[ -n $began ]]; then command stty sane 2>/dev/null || :; fi
}
__learn_tui_start_relay
unset -f __learn_tui_start_relay
