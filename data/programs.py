"""What programs, subcommands and options are for. Literals only: every hook loads this.

An entry is (names, roles, sample). A test puts each name in the sample's `{}` and checks each role;
`tests/data/test_programs.py` thereby says what every role means.
"""

PROGRAMS = (
    ("head tail", "look filter trim", "make | {} -5"),
    ("less more cat wc sort uniq cut tr column awk", "look filter", "make | {}"),
    ("grep egrep rg", "look filter question", "make | {} error"),
    ("sed", "look filter edit-in-place", "make | {} s/a/b/"),
    ("tee", "look filter", "make | {} build.log"),
    ("ls ll la l dir eza exa tree pwd bat file stat du df find fd", "look", "{} src"),
    ("type whereis man info tldr help readlink realpath ldd", "look", "{} git"),
    ("printenv env id whoami top htop lsof ss netstat history clear date uname", "look", "{}"),
    ("true : jq xxd od strings nl zcat learn-tui", "look", "{}"),
    ("ps", "look bare-letters", "{} aux"),
    ("echo", "look print filler", "{} done"),
    ("printf", "look print", "{} done"),
    ("sleep", "look filler", "{} 2"),
    ("for case", "filler", "{} name in a"),
    ("fgrep zgrep ag ack pgrep pidof diff cmp test [ [[ which false", "question", "{} a b"),
    ("cd pushd", "staging change-folder", "{} web"),
    ("export set unset source . eval", "staging", "{} NAME"),
    ("vi vim nvim nano emacs hx micro code subl kak ed patch apply_patch tee", "edit", "{} a.py"),
    ("touch mkdir rmdir chmod chown dos2unix fromdos xattr", "file-tool", "{} out"),
    ("mv cp ln", "file-tool forced-by-f", "{} a b"),
    ("rm", "file-tool destroy", "{} out"),
    ("shred dd truncate mkfs wipefs killall", "destroy", "{} out"),
    ("kill pkill", "destroy prepare", "{} 4242"),
    ("git gzip gunzip xz npm umount", "forced-by-f", "{} out"),  # elsewhere `-f` names a file
    ("sudo doas", "elevate", "{} make"),
    ("tar ar jar", "bare-letters", "{} xf out"),
    ("gh aws gcloud az", "two-verbs", "{} repo create"),
    ("python node ruby php java Rscript", "interpreter", "{} main"),
    ("perl", "interpreter edit-in-place", "{} main"),
    ("sh bash dash ksh", "interpreter shell", "{} main"),
    ("zsh fish", "interpreter shell fault-first", "{} main"),
    ("(eval)", "shell fault-first", "{}"),  # zsh, as it signs an error inside `eval`
    ("cmake venv configure maturin", "prepare", "{} ."),
    # A check's name counts as a program, a subcommand, a task or a word in a script's name.
    # The programs in `linters.py` are checks too.
    ("test tests spec check checks verify validate vet fmt", "check", "make {}"),
    ("doctest tox", "check", "python -m {}"),
    ("ctest rspec phpunit kotlinc", "check", "{} src"),
    ("*lint", "check", "kt{} src"),
    ("*check", "check", "shell{} run.sh"),
    # These are checks too, but a script such as `build_index.py` does other work.
    ("build assemble", "build", "./gradlew {}"),
)

SUBCOMMANDS = (
    ("status log show diff list ls ps info help version doc view search", "look-verb", "tool {} a"),
    ("blame reflog describe ls-files ls-remote rev-parse", "look-verb", "git {} main"),
    ("inspect logs tasks freeze outdated why tree", "look-verb", "tool {} a"),
    ("branch tag remote run config images env", "list-verb", "tool {}"),
    ("diff diff-index diff-files grep check-ignore merge-base", "git-question", "git {} main"),
    ("run exec", "run-verb", "npm {} start"),
    ("install i add", "prepare package-verb", "npm {} eslint"),
    ("uninstall remove", "package-verb", "npm {} eslint"),
    ("ci init sync pull fetch stash update upgrade tidy download generate", "prepare", "tool {}"),
    ("migrate build compile start up login auth trust allow use activate", "prepare", "tool {}"),
    ("rebuild setup bootstrap codegen gen vendor seed", "prepare", "tool {}"),
    ("config create new", "prepare", "tool {} a"),
    ("clean restore", "prepare destroy-verb", "git {} ."),
    ("rm remove uninstall delete drop", "remove-verb", "tool {} web"),
    # In another subcommand's place, these prepare for it; they do not stand in for it.
    ("pull fetch add stash commit branch rm remove uninstall", "detour-verb", "tool {} web"),
    ("rm rmi delete destroy drop prune purge clear", "destroy-verb", "docker {} web"),
)

OPTIONS = (
    ("--help --version --dry-run --list --usage --collect-only", "ask-option", "tool {}"),
    ("-help -version", "ask-option", "java {}"),
    ("-v -vv -vvv --verbose -q --quiet --silent --debug --trace", "chatter-option", "tool go {}"),
    ("-k -run -t --filter --grep --ignore --deselect --skip", "narrow-option", "tool go {} cart"),
    ("--check -check", "check-option", "black . {}"),
    ("--force --hard --delete -delete --overwrite", "destroy-option", "tool {}"),
    ("--break-system-packages", "destroy-option", "pip install {} rich"),
)

# Programs that run the rest of the line: options that take a value, own operands, and a sample.
WRAPPERS = {
    "sudo": ("-u -g -h -p -C -D -R -T -U --user --group", 0, "sudo -u root {}"),
    "doas": ("-u -C", 0, "doas -u root {}"),
    "env": ("-u -C --unset --chdir", 0, "env -u HOME CI=1 {}"),
    "exec": ("-a", 0, "exec -a name {}"),
    "noglob": ("", 0, "noglob {}"),
    "nocorrect": ("", 0, "nocorrect {}"),
    "caffeinate": ("-t -w", 0, "caffeinate -i {}"),
    "stdbuf": ("-i -o -e", 0, "stdbuf -o L {}"),
    "nice": ("-n", 0, "nice -n 5 {}"),
    "nohup": ("", 0, "nohup {}"),
    "time": ("-f -o", 0, "time -o times.txt {}"),
    "timeout": ("-k -s --kill-after --signal", 1, "timeout -s KILL 30 {}"),
}

# Programs that hand part of their line to another, and have faults of their own too: the words
# that open that part, options that take a value, own operands, and a sample.
LAUNCHERS = {
    "xargs": ("", "-I -n -P -L -d -s -a -E -J", 0, "ls | xargs -n 1 {}"),
    "find": ("-exec -execdir -ok -okdir", "", 0, "find . -name a -exec {} ';' -print"),
    "fd": ("-x -X --exec --exec-batch", "", 0, "fd a -x {}"),
    "command": ("", "", 0, "command {}"),
    "watch": ("", "-n --interval", 0, "watch -n 5 {}"),
    "uv": ("run", "--with --python -p --project --extra --group", 0, "uv run --with rich {}"),
    "poetry": ("run", "", 0, "poetry run {}"),
    "pipenv": ("run", "", 0, "pipenv run {}"),
    "pdm": ("run", "", 0, "pdm run {}"),
    "bundle": ("exec", "", 0, "bundle exec {}"),
    "pnpm": ("exec dlx", "", 0, "pnpm exec {}"),
    "npx": ("", "-p --package", 0, "npx --yes {}"),
    "uvx": ("", "--from --with --python", 0, "uvx {}"),
    "python": ("-m", "", 0, "python3 -m {}"),
    "direnv": ("exec", "", 1, "direnv exec . {}"),
}
# A subcommand that stands in for the program of that name.
STAND_INS = {"uv": "pip"}

# Options that come ahead of the subcommand, and take the next word as their value.
GLOBAL_OPTIONS = {
    "git": "-C -c --git-dir --work-tree --namespace",
    "docker": "-H --host -c --context --config -l --log-level",
    "kubectl": "-n --namespace --context --kubeconfig",
    "helm": "-n --namespace --kube-context",
    "npm": "--prefix -w --workspace",
    "pnpm": "-C --dir -F --filter",
    "yarn": "--cwd",
    "cargo": "-C -Z --config --color",
    "go": "-C",
    "uv": "--directory --project",
    "poetry": "-C --directory",
    "aws": "--profile --region",
    "systemctl": "-H -M",
}
