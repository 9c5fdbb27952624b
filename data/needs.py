"""What a command needs to find in its folder. Literals only: hooks load this."""

# What a shell runs with no file on PATH: its builtins, and the functions that tools define.
SHELL_WORDS = (
    ". : [ [[ alias bg bind builtin case cd command declare dirs disown echo eval exec exit export "
    "false fc fg for function functions hash history jobs kill let local popd printf pushd pwd "
    "read readonly rehash return set setopt shift shopt source test time trap true type typeset "
    "ulimit umask unalias unset unsetopt wait whence where which abbr and begin end not or string "
    "conda deactivate mamba module nvm rvm sdk workon z"
)

# A word with one of these endings is a file; `app.main` and `user.email` are not.
FILE_ENDINGS = (
    "c cc cfg cjs conf cpp csv env go gz h ini jar java js json jsx lock md mjs mk pem php py rb "
    "rs sh sql tar tgz toml ts tsx txt xml yaml yml zip"
)

# Programs, and the slice of their operands that need not exist: they make it, or it is no file.
MAKERS = (
    ("mkdir touch tee echo printf export find jq git-lfs curl wget", (0, None)),
    ("npm pnpm yarn bun npx docker podman kubectl ssh scp rsync", (0, None)),
    ("cp mv ln", (-1, None)),
    ("zip grep rg sed awk", (0, 1)),
    ("tar", (0, 2)),
)

# For each task runner: its sort of task, the verbs ahead of one, and options that name a folder.
TASK_RUNNERS = {
    "npm": ("script", "run run-script", "--prefix"),
    "pnpm": ("script", "run", "-C --dir"),
    "yarn": ("script or program", "run", "--cwd"),
    "bun": ("script or program", "run", "--cwd"),
    "make": ("target", "", "-C --directory"),
    "just": ("recipe", "", ""),
}
# What a runner says only once it has read its file.
NO_SUCH_TASK = ("missing script", "does not contain recipe")

# How gcc and clang are given a folder of headers, and how they name one that they missed.
HEADER_FOLDER_OPTIONS = "-I -isystem -iquote"
MISSING_HEADER = r"fatal error: '?([\w./+-]+)(?:: No such file|' file not found)"

# Programs that unpack, and how they say that a file is not of their format.
UNPACKERS = "tar unzip gunzip unxz bunzip2"
NO_ARCHIVE = (
    r"not in gzip format|not look like a tar|is not a bzip2 file|format not recognized"
    r"|directory signature not found|Unrecognized archive format"
)
