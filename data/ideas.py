"""What a repeated mistake shows not to be understood, beyond what an example or a fault names.

Model-written. Only these words reach the ledgers, never the user's own command.
"""

# A proposition, by a pattern that the fix matches and the command does not; with both as a sample.
MENDED_BY = {
    "git/branches": (
        r"\bgit (?:checkout -b|switch -c) ",
        ("git checkout cart", "git checkout -b cart"),
    ),
    "node/local-bin": (
        r"^(?:npx |(?:npm|pnpm|yarn) exec |(?:\./)?node_modules/\.bin/)",
        ("semver 1.2.3", "npx semver 1.2.3"),
    ),
    "node/script-arguments": (
        r"^npm (?:run \S+|test|start) -- ",
        ("npm test --watch", "npm test -- --watch"),
    ),
    "python/modules": (r"^python[\d.]* -m (?!pip )", ("json.tool a", "python3 -m json.tool a")),
    "python/pip-module": (r"^python[\d.]* -m pip ", ("pip freeze", "python3 -m pip freeze")),
    "shell/execute-permission": (r"\bchmod [ua]?\+x ", ("bin/up", "chmod u+x bin/up && bin/up")),
    "shell/parent-folders": (r"\bmkdir -p ", ("up -o a/b", "mkdir -p a && up -o a/b")),
    "shell/root": (r"^sudo [^&;|]*$", ("mount /mnt/disk", "sudo mount /mnt/disk")),
}

# For the starter examples whose idea no course has.
IDEAS = {
    "On macOS, `git` and `make` come with Apple's command line tools": "developer-tools-macos",
    "A `jq` filter reaches a key with a dot": "jq-dot",
    "An archive opens only with the tool and options of its own format": (
        "tar-not-gzip tar-on-zip unzip-on-tar gunzip-on-zip"
    ),
    "`tar` takes the archive's name from the word after `-f`": (
        "tar-order tar-f-last-create tar-f-last-extract tar-no-archive-name tar-without-f"
    ),
    "`tar` must be told whether to create, list or extract": "tar-no-mode",
    "`zip` takes the archive's name first, then what goes into it": "zip-no-archive-name",
    "`cargo new` makes a folder, and `cargo init` uses one that exists": "cargo-new-existing",
    "`cargo install` is for programs, and `cargo add` for libraries": "cargo-install-library",
    "`go` works on the packages that you name: `.` is this one, `./...` all below": (
        "go-run-nothing go-test-subfolders"
    ),
    "Go builds only with modules that `go.sum` lists": "go-missing-sum",
    "Outside a module, `go install` needs a version": "go-install-version",
    "C's maths functions are in a library that must be linked by name": "gcc-maths",
    "`g++` links the C++ library, and `gcc` does not": "gcc-on-cpp",
    "`javac` takes a file's name, and `java` a class's": "javac-without-ending java-class-ending",
    "`java` runs a jar only when told that it is one": "java-jar",
    "`docker build` must be given the folder to build from": "docker-build-context",
    "Compose is now a subcommand of `docker`, not a program of its own": "docker-compose-plugin",
    "`docker exec` starts a program that the container has, while it is running": (
        "docker-exec-no-command docker-no-bash docker-exec-stopped"
    ),
    "A running container must be stopped before it is removed": "docker-rm-running",
    "`ssh-add` hands keys to an agent, which must be running already": "ssh-add-no-agent",
    "A port is an option: `-p` for `ssh`, and `-P` for `scp`": "scp-port ssh-port-after-colon",
    "A server that speaks plain HTTP does not answer `https://`": "curl-https-to-http",
    "`curl` reads brackets in a URL as a range": "curl-brackets",
    "Homebrew installs a cask with an option of `install`": "brew-cask",
}
