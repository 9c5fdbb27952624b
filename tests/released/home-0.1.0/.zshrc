if [ -r ~/.local/share/learn-tui/hook.zsh ]; then . ~/.local/share/learn-tui/hook.zsh; fi  # learn-tui
