"""Coreutils and text tools, as GNU and as macOS word their errors."""

FOLDER = (
    (
        "mkdir -p src/app docs old/x; touch src/main.py docs/guide.md old/x/y; "
        "printf 'TODO a,b\\n' | tee a.txt notes.txt src/todo > docs/todo"
    ),
    ('echo \'{"name": "a", "port": 1}\' | tee a.json > b.json; touch run.sh go.sh'),
)

EXAMPLES = {
    "mkdir-parents": {
        "kind": "gap",
        "proposition": "shell/parent-folders",
        "first": ("mkdir a/b/c", "mkdir -p a/b/c"),
        "second": ("mkdir build/out", "mkdir -p build/out"),
        "written": (
            (
                "macOS",
                1,
                "mkdir: a/b: No such file or directory",
                "mkdir: build: No such file or directory",
            ),
        ),
        "unlike": ("mkdir docs", "mkdir a.txt/b"),
    },
    "mkdir-then-cd": {
        "kind": "gap",
        "proposition": "shell/exit-status",
        "first": ("mkdir docs && cd docs", "mkdir -p docs && cd docs"),
        "second": ("mkdir src && cd src", "mkdir -p src && cd src"),
        "written": (("macOS", 1, "mkdir: docs: File exists", "mkdir: src: File exists"),),
        "when": r"mkdir (\S+) && cd \1(?:\s|$)",
    },
    "mkdir-system-folder": {
        "kind": "gap",
        "proposition": "shell/root",
        "first": ("mkdir /usr/local/shop", "sudo mkdir /usr/local/shop"),
        "second": ("mkdir -p /srv/shop/data", "sudo mkdir -p /srv/shop/data"),
        "unprivileged": True,
        "try_fix": False,
        "when": r"\s/(?:opt|usr|etc|var|srv|mnt)/",
    },
    "cp-no-destination": {
        "kind": "slip",
        "first": ("cp src/main.py", "cp src/main.py ."),
        "second": ("cp docs/guide.md", "cp docs/guide.md ."),
        "when": r"^cp (?:-\w+ )?\S+/[^\s/]+$",
        "unlike": ("cp a.txt",),
    },
    "name-with-space": {
        "kind": "gap",
        "proposition": "shell/word-splitting",
        "first": ("cat my list.txt", 'cat "my list.txt"'),
        "second": ("cat read me.md", 'cat "read me.md"'),
        "setup": ("touch 'my list.txt' 'read me.md'",),
        "says": r"cat: ([\w.-]+): No such.*\ncat: ([\w.-]+): No such",
        "present": r"\1 \2",
    },
    "grep-open-bracket": {
        "kind": "gap",
        "proposition": "shell/regular-expressions",
        "first": ("grep 'args[0' a.txt", "grep -F 'args[0' a.txt"),
        "second": ("grep 'data[key' notes.txt", "grep -F 'data[key' notes.txt"),
        "try_fix": False,
        "unless": r"\]|\\|\s-\w*[EP]",
    },
    "touch-parents": {
        "kind": "gap",
        "proposition": "shell/parent-folders",
        "first": ("touch lib/util/a.py", "mkdir -p lib/util && touch lib/util/a.py"),
        "second": ("touch tests/test_a.py", "mkdir -p tests && touch tests/test_a.py"),
        "written": (
            (
                "macOS",
                1,
                "touch: lib/util/a.py: No such file or directory",
                "touch: tests/test_a.py: No such file or directory",
            ),
        ),
    },
    "cp-folder": {
        "kind": "gap",
        "proposition": "shell/recursive",
        "first": ("cp src backup", "cp -r src backup"),
        "second": ("cp docs manual", "cp -r docs manual"),
        "written": (
            (
                "macOS",
                1,
                "cp: src is a directory (not copied).",
                "cp: docs is a directory (not copied).",
            ),
        ),
        "unlike": ("cp missing backup",),
    },
    "cp-into-missing-folder": {
        "kind": "gap",
        "proposition": "shell/parent-folders",
        "first": (
            "cp a.txt backup/2024/b.txt",
            "mkdir -p backup/2024 && cp a.txt backup/2024/b.txt",
        ),
        "second": ("cp notes.txt out/notes.txt", "mkdir -p out && cp notes.txt out/notes.txt"),
        "says": "cannot create regular file",
        "unlike": ("cp missing.txt docs/b.txt",),
    },
    "cp-into-missing-slash": {
        "kind": "gap",
        "proposition": "shell/parent-folders",
        "first": ("cp a.txt backup/", "mkdir -p backup && cp a.txt backup/"),
        "second": ("cp notes.txt out/", "mkdir -p out && cp notes.txt out/"),
        "when": "/$",
        "unlike": ("cp a.txt notes.txt/x",),
    },
    "cp-many-into-missing": {
        "kind": "gap",
        "proposition": "shell/parent-folders",
        "first": ("cp a.txt notes.txt backup", "mkdir -p backup && cp a.txt notes.txt backup"),
        "second": (
            "cp a.txt a.json b.json out/data",
            "mkdir -p out/data && cp a.txt a.json b.json out/data",
        ),
        "says": "target '[^'.]+': No such file",
        "unless": r"\*",
    },
    "mv-into-missing-folder": {
        "kind": "gap",
        "proposition": "shell/parent-folders",
        "first": (
            "mv a.txt archive/2024/b.txt",
            "mkdir -p archive/2024 && mv a.txt archive/2024/b.txt",
        ),
        "second": ("mv notes.txt out/notes.txt", "mkdir -p out && mv notes.txt out/notes.txt"),
        "unlike": ("mv missing.txt docs/b.txt",),
    },
    "mv-into-missing-slash": {
        "kind": "gap",
        "proposition": "shell/parent-folders",
        "first": ("mv a.txt archive/", "mkdir -p archive && mv a.txt archive/"),
        "second": ("mv notes.txt out/", "mkdir -p out && mv notes.txt out/"),
        "when": "/$",
    },
    "mv-many-into-missing": {
        "kind": "gap",
        "proposition": "shell/parent-folders",
        "first": ("mv a.txt notes.txt backup", "mkdir -p backup && mv a.txt notes.txt backup"),
        "second": (
            "mv a.txt a.json b.json out/data",
            "mkdir -p out/data && mv a.txt a.json b.json out/data",
        ),
        "says": "target '[^'.]+': No such file",
    },
    "rm-folder": {
        "kind": "gap",
        "proposition": "shell/recursive",
        "first": ("rm old", "rm -r old"),
        "second": ("rm docs", "rm -r docs"),
        "written": (("macOS", 1, "rm: old: is a directory", "rm: docs: is a directory"),),
        "unless": r"\*",
        "unlike": ("rm missing",),
    },
    "rmdir-not-empty": {
        "kind": "gap",
        "proposition": "shell/recursive",
        "first": ("rmdir old", "rm -r old"),
        "second": ("rmdir docs", "rm -r docs"),
        "written": (
            ("macOS", 1, "rmdir: old: Directory not empty", "rmdir: docs: Directory not empty"),
        ),
        "unless": r"\*| -",
        "unlike": ("rmdir missing",),
    },
    "cat-folder": {
        "kind": "slip",
        "first": ("cat src", "ls src"),
        "second": ("cat docs", "ls docs"),
        "when": r"^cat [^\s*]+$",
        "unlike": ("cat missing",),
        "unless": "[|>]",
    },
    "grep-folder": {
        "kind": "gap",
        "proposition": "shell/recursive",
        "first": ("grep TODO src", "grep -r TODO src"),
        "second": ("grep -n a,b docs", "grep -r -n a,b docs"),
        "unless": r"\*",
        "unlike": ("grep TODO missing",),
    },
    "grep-dash-pattern": {
        "kind": "gap",
        "proposition": "shell/end-of-options",
        "first": ("grep --force a.txt", "grep -- --force a.txt"),
        "second": ("grep --dry-run notes.txt", "grep -- --dry-run notes.txt"),
        "try_fix": False,
        "when": "^grep (?:-[rniR]+ )?[\"']?--[\\w-]+[\"']? [^\\s-]\\S*$",
        "unlike": ("grep --colr TODO a.txt",),
        "unless": r"\|",
    },
    "ln-folder": {
        "kind": "gap",
        "proposition": "shell/links",
        "first": ("ln src code", "ln -s src code"),
        "second": ("ln docs manual", "ln -s docs manual"),
        "written": (("macOS", 1, "ln: src: Is a directory", "ln: docs: Is a directory"),),
    },
    "chmod-order": {
        "kind": "slip",
        "first": ("chmod run.sh +x", "chmod +x run.sh"),
        "second": ("chmod go.sh +x", "chmod +x go.sh"),
        "written": (
            ("macOS", 1, "chmod: Invalid file mode: run.sh", "chmod: Invalid file mode: go.sh"),
        ),
        "when": r"chmod \S+ (?:[ugoa]*\+[rwx]+|[0-7]{3,4})$",
        "unlike": ("chmod abc run.sh",),
    },
    "chmod-plus": {
        "kind": "slip",
        "first": ("chmod x run.sh", "chmod +x run.sh"),
        "second": ("chmod x go.sh", "chmod +x go.sh"),
        "when": r"chmod x\s",
    },
    "head-count": {
        "kind": "slip",
        "first": ("head 5 a.txt", "head -n 5 a.txt"),
        "second": ("head 20 notes.txt", "head -n 20 notes.txt"),
        "also": ("tail",),
        "written": (
            (
                "macOS",
                1,
                "head: 5: No such file or directory",
                "head: 20: No such file or directory",
            ),
        ),
        "when": r"(?:head|tail) \d+(?:\s|$)",
        "unlike": ("head missing.txt",),
    },
    "find-double-dash": {
        "kind": "slip",
        "first": ("find . --name a.txt", "find . -name a.txt"),
        "second": ("find src --name main.py", "find src -name main.py"),
        "written": (
            (
                "macOS",
                1,
                "find: --name: unknown primary or operator",
                "find: --name: unknown primary or operator",
            ),
        ),
        "says": r"`?--(?:i?name|type|m..depth|path|exec|mtime|size)\b",
        "unlike": ("find . --nmae a.txt",),
    },
    "find-pattern-expanded": {
        "kind": "gap",
        "proposition": "shell/globbing",
        "first": ("find . -name *.txt", "find . -name '*.txt'"),
        "second": ("find . -name *.json", "find . -name '*.json'"),
        "when": "-i?name [^\\s'\"]*\\*",
    },
    "find-exec-end": {
        "kind": "gap",
        "proposition": "shell/quoting",
        "first": ("find . -name a.txt -exec cat {}", "find . -name a.txt -exec cat {} \\;"),
        "second": (
            "find src -name main.py -exec wc -l {}",
            "find src -name main.py -exec wc -l {} \\;",
        ),
        "written": (
            (
                "macOS",
                1,
                'find: -exec: no terminating ";" or "+"',
                'find: -exec: no terminating ";" or "+"',
            ),
        ),
        "when": r"\{\}$",
    },
    "sed-unterminated": {
        "kind": "slip",
        "first": ("sed s/foo/bar a.txt", "sed s/foo/bar/ a.txt"),
        "second": ("sed s/TODO/DONE notes.txt", "sed s/TODO/DONE/ notes.txt"),
        "when": "\\bs/[^/]+/[^/'\" ]+['\"]?(?:\\s|$)",
    },
    "sed-extended": {
        "kind": "gap",
        "proposition": "shell/regular-expressions",
        "first": ("sed 's/(a),b/\\1/' a.txt", "sed -E 's/(a),b/\\1/' a.txt"),
        "second": ("sed 's/(TO)DO/\\1/' notes.txt", "sed -E 's/(TO)DO/\\1/' notes.txt"),
        "when": r"[^\\]\(",
    },
    "sed-in-place-macos": {
        "kind": "gap",
        "proposition": "shell/bsd-and-gnu",
        "first": ("sed -i s/foo/bar/ ./main.py", "sed -i '' s/foo/bar/ ./main.py"),
        "second": ("sed -i s/a/b/g ./config.py", "sed -i '' s/a/b/g ./config.py"),
        "recorded": False,
        "written": (
            (
                "macOS",
                1,
                'sed: 1: "./main.py": invalid command code .',
                'sed: 1: "./config.py": invalid command code .',
            ),
        ),
        "unless": "-i ?(?:''|\"\"|\\.)",
        "says": r'sed: 1: "(?!s/)[\w./ -]+":',
    },
    "sed-in-place-macos-text": {
        "kind": "gap",
        "proposition": "shell/bsd-and-gnu",
        "first": ("sed -i s/foo/bar/ app.py", "sed -i '' s/foo/bar/ app.py"),
        "second": ("sed -i s/a/b/g about.md", "sed -i '' s/a/b/g about.md"),
        "recorded": False,
        "written": (
            (
                "macOS",
                1,
                'sed: 1: "app.py": command a expects \\ followed by text',
                'sed: 1: "about.md": command a expects \\ followed by text',
            ),
        ),
        "unless": "-i ?(?:''|\"\"|\\.)",
        "says": r'sed: 1: "[\w/-]+\.\w+":',
    },
    "sed-in-place-linux": {
        "kind": "gap",
        "proposition": "shell/bsd-and-gnu",
        "first": ("sed -i '' s/foo/bar/ a.txt", "sed -i s/foo/bar/ a.txt"),
        "second": ("sed -i '' s/a/b/g notes.txt", "sed -i s/a/b/g notes.txt"),
        "says": r"can't read s\W",
        "unlike": ("sed -i s/a/b/ missing.txt",),
    },
    "grep-perl-macos": {
        "kind": "gap",
        "proposition": "shell/bsd-and-gnu",
        "first": ("grep -P 'a+b' a.txt", "grep -E 'a+b' a.txt"),
        "second": ("grep -P '^v[0-9]+' notes.txt", "grep -E '^v[0-9]+' notes.txt"),
        "recorded": False,
        "written": (("macOS", 2, "grep: invalid option -- P", "grep: invalid option -- P"),),
        "unless": r"\\|\(\?|[*+]\?",
    },
    "du-depth-macos": {
        "kind": "gap",
        "proposition": "shell/bsd-and-gnu",
        "first": ("du -h --max-depth=1", "du -h -d 1"),
        "second": ("du -h --max-depth=1 src", "du -h -d 1 src"),
        "recorded": False,
        "written": (
            (
                "macOS",
                64,
                "du: unrecognized option `--max-depth=1'",
                "du: unrecognized option `--max-depth=1'",
            ),
        ),
    },
    "sha256sum-macos": {
        "kind": "gap",
        "proposition": "shell/bsd-and-gnu",
        "first": ("sha256sum a.iso", "shasum -a 256 a.iso"),
        "second": ("sha256sum notes.txt", "shasum -a 256 notes.txt"),
        "recorded": False,
        "written": (
            (
                "macOS",
                127,
                "zsh: command not found: sha256sum",
                "zsh: command not found: sha256sum",
            ),
        ),
    },
    "xdg-open-macos": {
        "kind": "gap",
        "proposition": "shell/bsd-and-gnu",
        "first": ("xdg-open index.html", "open index.html"),
        "second": ("xdg-open report.pdf", "open report.pdf"),
        "recorded": False,
        "written": (
            ("macOS", 127, "zsh: command not found: xdg-open", "zsh: command not found: xdg-open"),
        ),
        "platform": "darwin",
    },
    "developer-tools-macos": {
        "kind": "gap",
        "first": ("git status", "xcode-select --install && git status"),
        "second": ("git log", "xcode-select --install && git log"),
        "recorded": False,
        "also": ("make", "cc", "gcc", "clang", "python"),
        "written": (
            (
                "macOS",
                1,
                (
                    "xcrun: error: invalid active developer path "
                    "(/Library/Developer/CommandLineTools), missing xcrun at: "
                    "/Library/Developer/CommandLineTools/usr/bin/xcrun"
                ),
                (
                    "xcrun: error: invalid active developer path "
                    "(/Library/Developer/CommandLineTools), missing xcrun at: "
                    "/Library/Developer/CommandLineTools/usr/bin/xcrun"
                ),
            ),
        ),
    },
    "jq-dot": {
        "kind": "gap",
        "first": ("jq name a.json", "jq .name a.json"),
        "second": ("jq port b.json", "jq .port b.json"),
        "when": r"jq (?:-\w+ )*[a-z_]+(?:\s|$)",
    },
    "jq-order": {
        "kind": "slip",
        "first": ("jq a.json .name", "jq .name a.json"),
        "second": ("jq b.json .port", "jq .port b.json"),
        "when": r"jq \S+\.json \S*\.",
    },
    "scp-folder": {
        "kind": "gap",
        "proposition": "shell/recursive",
        "first": ("scp src backup", "scp -r src backup"),
        "second": ("scp docs manual", "scp -r docs manual"),
        "written": (
            (
                "Linux",
                1,
                'scp: local "src" is not a regular file',
                'scp: local "docs" is not a regular file',
            ),
            ("Linux", 1, "src: not a regular file", "docs: not a regular file"),
        ),
    },
}
