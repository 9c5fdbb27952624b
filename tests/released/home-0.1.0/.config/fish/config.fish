if test -r ~/.local/share/learn-tui/hook.fish; source ~/.local/share/learn-tui/hook.fish; end  # learn-tui
