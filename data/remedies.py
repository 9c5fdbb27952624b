"""What cures a check without a change to the code. Literals only: hooks load this."""

# How a check says that a program can mend what it found: phrases in lower case, and a sample.
# Two failures share a formatter only if they share an entry.
FIXABLE = {
    "Biome": (
        ("formatter would have printed", " format ━", " safe fix: ", "imports and exports are not"),
        " at a.ts format ━━━━",
    ),
    "Prettier": (
        ("code style issues", "prettier/prettier"),
        "[warn] Code style issues found in 2 files. Run Prettier with --write to fix.",
    ),
    "ESLint": (("potentially fixable with",), "1 error potentially fixable with `--fix`."),
    "Python's formatter": (
        ("would reformat", "would be reformatted", " file reformatted", " files reformatted"),
        "Would reformat: a.py",
    ),
    "Ruff": (("fixable with the `--fix` option",), "[*] 2 fixable with the `--fix` option."),
    "isort": (("imports are incorrectly sorted",), "ERROR: a.py Imports are incorrectly sorted"),
    "rustfmt": (("diff in /", "diff in ~/"), "Diff in /shop/src/main.rs:3:"),
    "Clippy": (("run `cargo clippy --fix", "run `cargo fix"), "(run `cargo fix --lib` to apply 1)"),
    "gofmt": (
        ("(gofmt)", "(gofumpt)", "(goimports)", "(gci)", "not properly formatted", "need gofmt"),
        "a.go:3:1: File is not properly formatted (gofmt)",
    ),
    "Spotless": (("had format violations",), "The following files had format violations:"),
    "ktlint": (("(standard:",), "a.kt:1:1: Unexpected indentation (standard:indent)"),
    "RuboCop": (("[correctable]", " autocorrectable"), "1 offense detected, 1 autocorrectable"),
    "clang-format": (("should be clang-formatted",), "a.c:1:4: code should be clang-formatted"),
    "dotnet format": (("fix whitespace formatting",), "WHITESPACE: Fix whitespace formatting."),
    "the linter": (("--fix` to fix", "with --fix"), "Run `standardrb --fix` to fix 2 problems."),
    "the hook": (("files were modified by this hook",), "- files were modified by this hook"),
    "the formatter": (
        ("not formatted", "need formatting", "needs formatting", "formatting issues"),
        "These files are not formatted: a.ex",
    ),
}  # fmt: skip

# A step mends files if one of these is its program, its task or a part of its task's name.
FIXERS = "fmt format fix autofix reformat apply black isort rustfmt autopep8 swiftformat pint"
# These mend files only with one of the options beside them. "" stands for any program.
FIXING_OPTIONS = {
    "": "--fix --write --apply --autocorrect --autocorrect-all --auto-correct",
    "gofmt gofumpt goimports prettier shfmt": "-w",
    "rubocop": "-a -A -x",
    "clang-format yapf": "-i",
    "ktlint": "-F",
}
ONLY_CHECKING = "check verify diff dry"

# Two checks do the same work if their names hold a part of the same kind.
KINDS_OF_CHECK = {
    "types": r"type-?check|check[:-]types|\btsc\b|mypy|pyright",
    "lint": r"lint|clippy|rubocop|\bruff check",
    "test": r"test|jest|spec\b|mocha|phpunit",
    "format": r"fmt|format|prettier",
    "build": r"build|assemble",
}

# With no operand after it, such a subcommand fetches whatever the project declares.
FETCHING_ALL = "install i ci sync tidy vendor download restore"

# No edit to the project changes what these do, so if one passes when sent again, that cured it.
SERVICE_CLIENTS = "gh glab aws gcloud az ssh"

# Removing is learned as a remedy only for these, and for what lies in them.
DISPOSABLE = (
    "tmp temp .tmp cache .cache node_modules dist build out target coverage .next .nuxt .turbo "
    ".vite .svelte-kit .parcel-cache __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .venv "
    ".gradle DerivedData _build index.lock tsconfig.tsbuildinfo .eslintcache"
)
