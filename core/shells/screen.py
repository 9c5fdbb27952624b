"""Reading a failed command's output from a terminal's text, and asking tmux for it. Lean.

No prompt mark survives every theme, so the command's own echo marks where its output starts.
Where that is not found there is no output: a blind tail could be another command's.
"""

import os

_SCROLLBACK = 200
_LONGEST_ANCHOR = 200
# `zsh: command not found: gti` ends as its command does, at most this far below it.
_QUOTED_WITHIN = 2
_SHORTEST_PROMPT = 3
# bash's history joins the lines of such a block, so only its last word is as it was typed.
_BLOCK_ENDS = ("; done", "; fi", "; esac", "; }")


def ask_for_screen(pane: str) -> int:
    """Start tmux, which answers on the descriptor that is returned while the caller works on."""
    return start(
        "tmux",
        *("display-message", "-p", "-t", pane, "#{pane_pid} #{pane_width}", ";"),
        *("capture-pane", "-p", "-J", "-S", f"-{_SCROLLBACK}", "-t", pane),
    )


def output_on_screen(command: str, answer: int, session: int = 0) -> str:
    """`session` is the pane's own, where a proxy has given this process another."""
    facts, _, screen = answer_of(answer).partition("\n")
    leader, _, width = facts.partition(" ")
    # A terminal that was opened from inside tmux inherits the variable, but is not that pane.
    if leader != str(session or os.getsid(0)):
        return ""
    return output_after(command, screen, int(width))


def output_after(command: str, screen: str, width: int) -> str:
    lines = screen.rstrip("\n").split("\n")
    typed = command.rpartition("\n")[2]
    if typed.endswith(_BLOCK_ENDS):
        typed = typed.rpartition(" ")[2]
    found: tuple[int, str] | None = None
    for at in range(len(lines) - 1, -1, -1):
        if found and found[0] - at > _QUOTED_WITHIN:
            break
        if (prompt := _before(typed, lines, at, width)) is not None:
            if not found or not prompt.endswith(":"):
                found = at, prompt
            if not prompt.endswith(":"):
                break
    if not found:
        return ""
    output, prompt = lines[found[0] + 1 :], found[1]
    if len(prompt) >= _SHORTEST_PROMPT and any(_squeezed(o).startswith(prompt) for o in output):
        return ""  # another prompt follows, so this was an earlier run of the same command
    while output and not output[-1].strip():
        output.pop()
    if output and len(output[-1]) >= width and output[-1].rstrip().endswith(("%", "#")):
        output[-1] = output[-1].rstrip()[:-1]  # zsh's padded mark of an unfinished line
    return "\n".join(line.rstrip() for line in output).strip("\n")


def _before(typed: str, lines: list[str], at: int, width: int) -> str | None:
    """What stands before `typed`, without blanks, if it ends on this line. None if it does not."""
    wanted = _squeezed(typed)[-_LONGEST_ANCHOR:]
    line = lines[at].rstrip()
    endings = [line]
    if width - 2 <= len(line) <= width:  # it may end in a right-hand prompt
        while "  " in line:
            endings.append(line := line.rpartition("  ")[0].rstrip())
    for text in filter(None, map(_squeezed, endings)):
        # zsh and fish break a long line themselves, which no terminal can undo.
        above = at
        while above and len(text) < len(wanted) and wanted.endswith(text):
            above -= 1
            text = _squeezed(lines[above]) + text
        if text.endswith(wanted) and (above < at or _starts_a_word(typed, endings)):
            return text[: -len(wanted)]
    return None


def _starts_a_word(typed: str, endings: list[str]) -> bool:
    """False for `ls` at the end of `see the details`."""
    before = (ending[: -len(typed)][-1:] for ending in endings if ending.endswith(typed))
    return not any(char.isalnum() or char in ("/", "-", "_", ".") for char in before)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def start(*words: str) -> int:
    """Start a program, and return the descriptor on which it answers."""
    reading, writing = os.pipe()
    try:
        actions = [(os.POSIX_SPAWN_DUP2, writing, 1)]
        os.posix_spawnp(words[0], words, os.environ, file_actions=actions)
    except FileNotFoundError:  # as in a container that was handed the variable
        pass
    finally:
        os.close(writing)
    return reading


def answer_of(descriptor: int) -> str:
    with open(descriptor, "rb") as stream:
        return stream.read().decode(errors="replace")
