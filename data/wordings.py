"""Faults that are worded in several ways, and have one cure. Literals only: hooks load this.

Under (name, cure) stand wordings, each with a sample. Cure and wordings are regular expressions for
lower-case text. A rule whose example had one wording, and whose fix has the cure, holds for all.
"""

LINE_ENDINGS = "Windows line endings"

SAME_FAULTS = {
    (LINE_ENDINGS, r"dos2unix|\\r|fromdos|ff=unix"): {
        r"\^m(?:[:'’\"]|$)": "sh: ./a.sh: /bin/bash^M: bad interpreter: No such file or directory",
        r"\\r['’\"]": "/usr/bin/env: ‘bash\\r’: No such file or directory",
    },
    # BSD sed takes the script for the backup's ending, and the file's name for the script.
    ("a file read as a script", r"-i (?:''|\"\")|^gsed "): {
        r'^sed: \d+: "(?!s\W)': 'sed: 1: "data.csv": extra characters at the end of d command',
    },
    ("a missing folder", r"\bmkdir "): {
        r"cannot (?:create regular file|move|touch) .*(?:: no such file|/.: not a dir)": (
            "cp: cannot create regular file 'site/docs/': Not a directory"
        ),
    },
    ("no rights", r"\b(?:sudo|doas) "): {
        r"permission denied(?! \(|, please)|\beacces\b": "E: open (13: Permission denied)",
        r"operation not permitted": "chown: changing ownership of 'a': Operation not permitted",
        r"are you root|(?:be|as|only) (?:root|superuser)|(?:root|superuser) (?:privilege|access)": (
            "error: requested operation requires superuser privilege"
        ),
        r"interactive authentication required": "Interactive authentication required.",
    },
    ("uncommitted changes", r"\bgit stash\b|\bgit commit .*&&"): {
        r"local changes .*would be overwritten": "error: your local changes would be overwritten",
        r"(?:have|contains) (?:unstaged|uncommitted) changes": (
            "error: cannot rebase: You have unstaged changes."
        ),
    },
    ("the remote is ahead", r"\bgit pull\b"): {
        r"\[rejected\] .*\((?:fetch first|non-fast-forward)\)": (
            " ! [rejected]        main -> main (non-fast-forward)"
        ),
    },
    ("nothing staged", r"\bgit add (?:-a|--all|\.)(?: |$)"): {
        r"^no(?: changes|thing) added to commit": "nothing added to commit but untracked files",
    },
    ("no identity", r"\bgit config .*user\."): {
        r"^(?:author|committer) identity unknown|tell me who you are": "Committer identity unknown",
    },
    ("no daemon", r"\b(?:start|open)\b.*\b(?:docker|colima)|\bcolima start"): {
        r"connect to the docker (?:daemon|api)": "Cannot connect to the Docker daemon at unix:///a",
    },
}
