if [ -r ~/.local/share/learn-tui/hook.bash ]; then . ~/.local/share/learn-tui/hook.bash; fi  # learn-tui
