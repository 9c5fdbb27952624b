"""Running the installed `learn-tui` as a user would."""

import json
import subprocess
import sys
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("learn-tui"))


def learn(*arguments, stdin=b"", **options):
    """The finished process, with its output as text."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    words = [word if isinstance(word, bytes) else str(word) for word in arguments]
    done = subprocess.run([PROGRAM, *words], input=data, capture_output=True, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def envelope(command, *arguments, **options):
    return json.loads(learn(command, "--json", *arguments, **options).stdout)


def data(command, *arguments, **options):
    """The `data` of a command that must succeed."""
    answer = envelope(command, *arguments, **options)
    assert answer["success"], answer["errors"]
    return answer["data"]
