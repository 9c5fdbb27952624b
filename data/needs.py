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

# The variable that adds to where a language looks for modules.
MODULE_PATHS = {"python": "PYTHONPATH", "node": "NODE_PATH"}
# How an error's last line says that it lacks the variable that it names.
UNSET = r"KeyError|not set|must be set|unbound variable|is required|[Mm]issing env"

# The names that a library gives the linker, and how the linker names one that it missed.
LIBRARY_SYMBOLS = {
    "-lm": (
        r"_*c?(?:a?(?:sin|cos|tan)h?|atan2|sincos|sqrt|cbrt|pow|hypot|exp(?:2|10|m1)?"
        r"|log(?:2|10|1p|b)?|floor|ceil|trunc|l*round|l*rint|nearbyint|remainder|remquo"
        r"|f(?:abs|mod|min|max|dim|ma)|erfc?"
        r"|[lt]gamma|nan|next\w+|[jy][01n]|fe[a-z]+(?:round|except|env)|abs|arg)[fl]?"
    ),
    "-lpthread": r"_*(?:pthread|sem|thrd|mtx|cnd)_\w+",
}
MISSING_SYMBOL = r"undefined (?:reference to|symbol:) [`'‘]?(\w+)"

# How gcc and clang are given a folder of headers, and how they name one that they missed.
HEADER_FOLDER_OPTIONS = "-I -isystem -iquote"
MISSING_HEADER = r"fatal error: '?([\w./+-]+)(?:: No such file|' file not found)"

# Programs that unpack, and how they say that a file is not of their format.
UNPACKERS = "tar unzip gunzip unxz bunzip2"
NO_ARCHIVE = (
    r"not in gzip format|not look like a tar|is not a bzip2 file|format not recognized"
    r"|directory signature not found|Unrecognized archive format"
)
