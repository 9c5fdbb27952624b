# learn-tui's hook for zsh, from `learn-tui shell-init zsh`.
# It changes no option, and starts a process only for a failure or what may be its fix.
if [[ -o interactive ]]; then

  if [[ -z ${__learn_tui_session-} ]]; then
    unset LEARN_TUI_SESSION # exported at each prompt, so that `doctor` can tell a hook that runs
    zmodload -F zsh/datetime p:EPOCHSECONDS
    typeset -g __learn_tui_session=zsh-$$-$EPOCHSECONDS
    typeset -g __learn_tui_command='' __learn_tui_cwd='' __learn_tui_began=0 __learn_tui_left=0
    typeset -g __learn_tui_marker='' __learn_tui_rule='' __learn_tui_fix=''
  fi

@RELAY_CLIENT@
  __learn_tui_preexec() {
    __learn_tui_command=$1 __learn_tui_cwd=$PWD __learn_tui_began=$EPOCHSECONDS
  }

  __learn_tui_precmd() {
    local code=$?
    emulate -L zsh -o no_xtrace
    local line=$__learn_tui_command
    __learn_tui_command=''
    export LEARN_TUI_SESSION=$__learn_tui_session
    [[ -n $line ]] || return 0
    case $code in
      130 | 141 | 14[5-9] | 150) return 0 ;;
      0)
        [[ $__learn_tui_left -gt 0 && -e $__learn_tui_marker ]] || return 0
        __learn_tui_left=$((__learn_tui_left - 1))
        ;;
    esac

    # Whatever becomes of a failure, the earlier one's fix leaves the key.
    local rule=$__learn_tui_rule fix=$__learn_tui_fix
    ((code == 0)) || __learn_tui_rule='' __learn_tui_fix=''
    [[ $line != ' '* ]] || return 0

    local -a answer
    answer=("${(@f)$(
      exec 2>/dev/null
      {
        builtin printf '%s\0' 1 zsh $__learn_tui_session @KEY_NAME@ $code "$__learn_tui_cwd" \
          $((EPOCHSECONDS - __learn_tui_began)) "$rule" "$fix" "$line"
        builtin printf 'alias %s=%s\0' "${(@kv)aliases}"
        if ((code == 127)); then
          builtin printf 'shell names=%s\0shell history=' \
            "${(k)aliases} ${(k)builtins} ${(j: :)${(@k)functions}:#_*}"
          builtin fc -ln -200
          builtin printf '\0'
        fi
      } | __learn_tui_ask
    )}")
    [[ -n $answer[1] ]] || return 0
    __learn_tui_marker=$answer[1] __learn_tui_rule=$answer[2] __learn_tui_left=@PATIENCE@
    __learn_tui_fix=${(F)answer[4,-1]}
    typeset -ga __learn_tui_choices=("$__learn_tui_fix")
    typeset -g __learn_tui_at=1
    [[ -z $answer[3] ]] || builtin print -ru2 -- $answer[3]
    return 0
  }

  # Types the fix. Pressed again, it puts the next candidate in its place, and at last the first.
  __learn_tui_insert() {
    emulate -L zsh
    [[ -n $__learn_tui_fix ]] || return 0
    local typed=${__learn_tui_choices[${__learn_tui_at:-1}]-} next
    [[ $BUFFER != "$typed" ]] || CURSOR=$#BUFFER
    if [[ -n $typed && $LBUFFER == *"$typed" ]]; then
      LBUFFER=${LBUFFER%"$typed"}
      if ((++__learn_tui_at > $#__learn_tui_choices)); then
        next=$(@NEXT@ 2>/dev/null </dev/null) && __learn_tui_choices+=("$next") || __learn_tui_at=1
      fi
    else
      __learn_tui_at=1
    fi
    LBUFFER+=${__learn_tui_choices[__learn_tui_at]-$__learn_tui_fix}
  }

  autoload -Uz add-zsh-hook
  add-zsh-hook preexec __learn_tui_preexec
  add-zsh-hook precmd __learn_tui_precmd
  if [[ -n $__learn_tui_desk ]]; then
    add-zsh-hook preexec __learn_tui_mark_command
    add-zsh-hook precmd __learn_tui_mark_prompt
  fi
  zle -N learn-tui-fix __learn_tui_insert
  if [[ -n @KEY@ ]]; then
    bindkey -M emacs @KEY@ learn-tui-fix
    bindkey -M viins @KEY@ learn-tui-fix
  fi
fi
