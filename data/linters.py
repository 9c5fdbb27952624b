"""What linters, compilers and test runners print. Lean.

`core/output/diagnostics.py` reads the layouts that many tools share, such as
`file:line:column: message`. Only a tool with a layout of its own needs patterns, so write the
sample first. Patterns see the output without colours, a task runner's prefixes or trailing spaces.
A `name` is shown to agents, so let it match a rule's code and never a free sentence.
"""

from typing import TypedDict


class Linter(TypedDict, total=False):
    programs: list[str]
    """Names that make a command a check, whatever its arguments. So a tool that also does other
    work lists none, nor does a compiler, whose errors a flag often mends."""
    patterns: list[str]
    """Each matches from the start of a line, and may run over several. Its groups, all optional,
    are `name`, `message`, `file` (which gives the language) and `warning`."""
    otherwise: str
    """A pattern for when `patterns` find nothing."""
    only_with: str
    """What the output must hold somewhere, where the patterns could match another tool's."""
    name: str
    language: str
    """These two serve where the pattern has no group for them."""
    names_tests: bool
    samples: list[tuple[str, list[str]]]
    """An output, and the names read from it. A finding with no name stands as its message."""


LINTERS: dict[str, Linter] = {
    # Go
    "go": {
        "patterns": [r".*(?P<message>import cycle not allowed)$"],
        "name": "import-cycle",
        "language": "Go",
        "samples": [
            (
                '# shop\n./a.go:5:2: "fmt" imported and not used\n./a.go:9:4: undefined: total\n'
                "./a.go:12:4: undefined: tax (typecheck)\n./a.go:12:4: too many errors\n",
                ["unused-import", "undefined-name"],
            ),
            ("package shop\n\timports shop: import cycle not allowed\n", ["import-cycle"]),
        ],
    },
    "go test": {
        "patterns": [r"[ \t]*--- FAIL: (?P<name>\w{1,100})"],
        "names_tests": True,
        "samples": [
            (
                "    cart_test.go:30: got 1 (expected)\n--- FAIL: TestCart (0.5s)\n"
                "    --- FAIL: TestCart/empty (0.0s)\n",
                ["TestCart"],
            ),
        ],
    },
    "golangci-lint": {
        "programs": ["golangci-lint"],
        "samples": [
            (
                "[lint] a/b.go:95:24: string `user` has 5 occurrences, make it "
                "a constant (goconst)\n"
                '\t\tif role == "user" {\n\t\t           ^\n'
                "a/b.go:23:3: Error return value of `f.Close` is not checked (errcheck)\n"
                "a/b_test.go:281: 281-333 lines are duplicate of `a/b_test.go:337-392` (dupl)\n"
                "a/c.go:4:9: string `one\ntwo` has 3 occurrences, make it a constant (goconst)\n",
                ["goconst", "errcheck", "dupl"],
            ),
        ],
    },
    "staticcheck": {
        "programs": ["staticcheck"],
        "samples": [("a.go:3:6: func f is unused (U1000)\n", ["U1000"])],
    },
    # Python
    "ruff": {
        "programs": ["ruff"],
        "samples": [
            (
                "F401 [*] `os` imported but unused\n --> a.py:1:8\n  |\n1 | import os\n"
                "  |        ^^\n\n"
                "invalid-syntax: Expected an expression\n  --> a.py:12:1\n",
                ["F401", "invalid-syntax"],
            ),
            ("my app/a.py:1:8: F401 [*] `os` imported but unused\n", ["F401"]),
            ("a.py:\n  5:13 F821 Undefined name `z`\n", ["F821"]),
            ("a.py:1: [F401] `os` imported but unused\n", ["F401"]),
            (
                "::error title=ruff "
                "(F821),file=/srv/a.py,line=4,col=26::a.py:4:26: F821 Undefined `z`\n",
                ["F821"],
            ),
        ],
    },
    "black": {
        "patterns": [r"(?P<message>[Ww]ould reformat):? \S+\.pyi?$"],
        "name": "format",
        "language": "Python",
        "samples": [("Would reformat: a.py\n1 file would be reformatted\n", ["format"])],
    },
    "flake8": {
        "programs": ["flake8"],
        "samples": [("./a.py:3:80: E501 line too long (88 > 79 characters)\n", ["E501"])],
    },
    "pylint": {
        "programs": ["pylint"],
        "samples": [
            ("a.py:3:4: W0612: Unused variable 'y' (unused-variable)\n", ["unused-variable"])
        ],
    },
    "mypy": {
        "programs": ["mypy"],
        "samples": [
            (
                'a.py:4: error: Incompatible return value type (got "int")  [return-value]\n'
                "a.py:4: note: See the docs [elsewhere]\n"
                'a.py:5:1: error: Name "z"  [name-defined]\n',
                ["return-value", "name-defined"],
            ),
            (
                'a.py:5:12: error: Incompatible return value type (got "int", expected "str") \n'
                "[return-value]\n        return x\n               ^\n"
                "a.py:7:1: error: Cannot find implementation or library stub for module named\n"
                '"requestsx"  [import-not-found]\n    import requestsx\n    ^\n',
                ["return-value", "import-not-found"],
            ),
        ],
    },
    "pyright": {
        "programs": ["pyright", "basedpyright"],
        "samples": [
            (
                '/srv/a.py\n  /srv/a.py:4:12 - error: Type "int" is not assignable to "str"\n'
                '    "int" is not assignable to "str" (reportReturnType)\n',
                ["reportReturnType"],
            ),
        ],
    },
    "ty": {
        "samples": [
            ("error[unresolved-import]: Cannot resolve `x`\n --> a.py:1:8\n", ["unresolved-import"])
        ],
    },
    "pytest": {
        "programs": ["pytest"],
        "patterns": [r"(?:FAILED|ERROR) \S+\.py::(?:\w+::)*(?P<name>\w{1,100})"],
        "names_tests": True,
        "samples": [("FAILED t/test_a.py::Cart::test_x[1] - assert 1 == 2\n", ["test_x"])],
    },
    "unittest": {
        "programs": ["unittest"],
        "patterns": [r"(?:FAIL|ERROR): (?P<name>test\w{0,96})\w*+ \("],
        "names_tests": True,
        "samples": [("FAIL: test_total (test_cart.Cart.test_total)\n", ["test_total"])],
    },
    # JavaScript and TypeScript
    "eslint": {
        "programs": ["eslint"],
        "samples": [
            (
                "\n/srv/a.ts\n  1:5   error    'a' is never used  "
                "@typescript-eslint/no-unused-vars\n"
                "  1:12  error    'b' is not defined  no-undef\n"
                "  2:1   warning  Unexpected  no-console\n",
                ["@typescript-eslint/no-unused-vars", "no-undef"],
            ),
            ("a.js:3:7: Expected '===' (eqeqeq)\n", ["eqeqeq"]),
            ("/srv/a.js:1:12: 'b' is not defined. [Error/no-undef]\n", ["no-undef"]),
            ("./a.tsx\n3:7  Error: 'a' is never used.  no-unused-vars\n", ["no-unused-vars"]),
        ],
    },
    "tsc": {
        "programs": ["tsc"],
        "samples": [
            ("a.ts(1,7): error TS2322: Type 'string' is not assignable.\r\n", ["TS2322"]),
            (
                "\x1b[96ma.ts\x1b[0m:\x1b[93m1\x1b[0m:\x1b[93m24\x1b[0m - "
                "\x1b[91merror\x1b[0m\x1b[90m "
                "TS2304: \x1b[0mCannot find name 'foo'.\n",
                ["TS2304"],
            ),
            ("web:build: src/a.ts(1,7): error TS2322: Type 'x'.\n", ["TS2322"]),
            ("#12 3.41 src/a.ts(1,7): error TS2322: Type 'x'.\n", ["TS2322"]),
        ],
    },
    "biome": {
        "programs": ["biome"],
        "patterns": [
            r"(?: ?at )?(?P<file>\S+):\d+:\d+ (?P<name>(?:lint|assist)/[\w/]{1,50}|parse(?= ━)) .*"
            # It ends on "Some warnings were emitted" when the warnings are what failed it.
            r"(?:\n\n +(?:(?P<warning>[iℹ]|[!⚠](?!(?s:.{0,30000})Some warnings were))|[×✖!⚠])"
            r" (?P<message>.+))?",
            # With no `file`, since the formatter cures every language at once.
            r"(?: ?at )?\S+ (?P<name>format|organizeImports) ━++(?!\n\n.* aborted)"
            r"(?:\n\n +[×✖] (?P<message>.+))?",
        ],
        "samples": [
            ("a.ts:1:1 lint/style/useConst  FIXABLE  ━━━━\n", ["lint/style/useConst"]),
            (
                "a.ts:5:9 lint/suspicious/noExplicitAny ━━━━\n\n  ! Unexpected any.\n\n"
                " at a.ts:4:1 lint/suspicious/noDebugger  FIXABLE  ━━━━\n\n"
                "  × Unexpected debugger.\n\n"
                "a.ts:1:1 assist/source/organizeImports  FIXABLE  ━━━━\n\n  × Not sorted.\n",
                ["lint/suspicious/noDebugger", "assist/source/organizeImports"],
            ),
            (
                " at a.ts:5:9 lint/style/useConst ━━━━\n\n  ! Assigned once.\n\n"
                "  × Some warnings were emitted.\n",
                ["lint/style/useConst"],
            ),
            (
                "a.json format ━━━━\n\n  × Formatter would have printed the following content:\n",
                ["format"],
            ),
            (" at a.ts format ━━━━\n\ncheck ━━━━\n\n  × Some errors were emitted.\n", ["format"]),
            (
                "a.js:1:7 parse ━━━━\n\n  × Expected an expression.\n\n"
                "a.js format ━━━━\n\n  × Code formatting aborted due to parsing errors.\n",
                ["parse"],
            ),
        ],
    },
    "jest": {
        "programs": ["jest"],
        "patterns": [
            r"(?:  |(?=.* › ))● (?!Console$|Test suite failed to run|Cannot log "
            r"after|process\.exit)"
            r"(?!(?:Validation|Deprecation) (?:Error|Warning))(?P<name>\S.*)",
            r" ?FAIL +(?P<name>\S+\.(?:test|spec)\.\w+).*\n  ● Test suite failed to run",
        ],
        "otherwise": r" ?FAIL +(?P<name>\S+\.(?:test|spec)\.\w+)\b(?! > )",
        "only_with": r"FAIL |Tests: | › |expect\(",
        "names_tests": True,
        "samples": [
            (
                "FAIL src/till.test.js\n  ● Console\n\n    console.log\n\n"
                "  ● till › gives change\n\n"
                "  ● opens\n\nFAIL src/tax.test.js\n  ● Test suite failed to run\n",
                ["till › gives change", "opens", "src/tax.test.js"],
            ),
            ("FAIL src/till.spec.ts (5.2 s)\nTests: 1 failed, 1 total\n", ["src/till.spec.ts"]),
        ],
    },
    "vitest": {
        "programs": ["vitest"],
        "patterns": [
            r" ?FAIL +(?:\S+ +)?\S+\.[cm]?[jt]sx? > (?P<name>.+)",
            r" ?FAIL +(?:\S+ +)?(?P<name>\S+\.[cm]?[jt]sx?) \[ ",
        ],
        "names_tests": True,
        "samples": [
            (
                " FAIL  src/tax.test.ts [ src/tax.test.ts ]\nError: no module\n\n"
                " FAIL  src/till.test.ts > till > gives change\nAssertionError: no\n\n"
                " FAIL  |web| src/till.test.ts > opens\n",
                ["src/tax.test.ts", "till > gives change", "opens"],
            ),
        ],
    },
    "bun test": {
        "patterns": [r" *\(fail\) (?P<name>.+?)(?: \[[\d.]+m?s\])?$"],
        "language": "JS/TS",
        "names_tests": True,
        "samples": [
            (
                "(pass) till > opens [0.1ms]\n(fail) till > gives change [0.29ms]\n\n"
                "1 tests failed:\n(fail) till > gives change [0.29ms]\n",
                ["till > gives change"],
            ),
        ],
    },
    "playwright": {
        "patterns": [
            r" +(?:✘ +\d+|\d+\)) (?:\[[\w -]+\] › )?\S+:\d+:\d+ › (?P<name>.+?)"
            r"(?: \(retry #\d+\))?(?: \([\d.]+m?s?\))?(?: ─+)?$",
        ],
        "otherwise": r" +\d+ failed\n +(?:\[[\w -]+\] › )?\S+:\d+:\d+ › (?P<name>.+?)(?: ─+)?$",
        "language": "JS/TS",
        "names_tests": True,
        "samples": [
            (
                "  ✓  1 [chromium] › a.spec.ts:3:1 › till › opens (1.2s)\n"
                "  ✘  2 [chromium] › a.spec.ts:9:1 › till › pays (2ms)\n\n"
                "  1) [chromium] › a.spec.ts:9:1 › till › pays ─────\n",
                ["till › pays"],
            ),
            ("  1 failed\n    a.spec.ts:9:1 › till › pays\n  1 passed (8s)\n", ["till › pays"]),
        ],
    },
    "prettier": {
        "patterns": [r"(?:\[warn\] )?(?P<message>Code style issues found)"],
        "name": "format",
        "language": "JS/TS",
        "samples": [
            ("[warn] a.ts\n[warn] Code style issues found in the above file.\n", ["format"])
        ],
    },
    "mocha": {
        "programs": ["mocha"],
        "patterns": [r"  \d+\) (?P<name>.+(?:\n {7}.+){0,9}):\n\n? {5,6}\S"],
        "only_with": r"\d failing|at Context\.",
        "names_tests": True,
        "samples": [
            (
                "  1) opens\n  till\n    2) gives change\n\n  2 failing\n\n  1) opens:\n"
                "     Error: no\n\n"
                "  2) till\n       when full:\n         gives change:\n\n"
                "      AssertionError: no\n",
                ["opens", "till › when full: › gives change"],
            ),
        ],
    },
    # Rust
    "rustc": {
        # What `| grep error` leaves of a report.
        "patterns": [r"error\[(?P<name>E\d{4})\]: (?P<message>.*)"],
        "language": "Rust",
        "samples": [
            (
                "warning: unused variable: `x`\n --> a.rs:1:5\n\nerror[E0308]: mismatched types\n"
                " --> a.rs:1:39\n\nerror: aborting due to 1 previous error\n",
                ["E0308"],
            ),
            ("error[E0382]: borrow of moved value: `s`\n", ["E0382"]),
        ],
    },
    "rustfmt": {
        "patterns": [r"(?P<message>Diff in) \S+\.rs(?::\d+| at line \d+):"],
        "name": "format",
        "language": "Rust",
        "samples": [("Diff in /shop/src/main.rs:3:\n-fn main(){}\n", ["format"])],
    },
    "clippy": {
        "programs": ["clippy"],
        "samples": [
            (
                "error: unused variable: `x`\n --> b.rs:2:16\n  |\n"
                "  = help: to override `-D warnings` add `#[allow(unused_variables)]`\n\n"
                "error: unused variable: `y`\n --> b.rs:2:27\n\n"
                "error: unneeded `return` statement\n --> b.rs:1:17\n  |\n"
                "  = help: for further information visit "
                "https://example.org/index.html#needless_return\n",
                ["unused_variables", "clippy::needless_return"],
            ),
            (
                "error: unneeded `return` statement\n --> src/a.rs:1:1\n  |\n"
                "  = note: `-D clippy::needless-return` implied by `-D warnings`\n",
                ["clippy::needless_return"],
            ),
        ],
    },
    "cargo test": {
        "patterns": [r"test (?P<name>[\w:]{1,100})[\w:]*+ \.\.\. FAILED"],
        "names_tests": True,
        "samples": [("test till::opens ... ok\ntest till::adds ... FAILED\n", ["till::adds"])],
    },
    "cargo-nextest": {
        "programs": ["nextest"],
        "patterns": [
            r" *(?:TRY \d+ )?(?:FAIL|TIMEOUT|ABORT|SIG[A-Z]+) \[ *[\d.]+s\] +(?:\([^)\n]+\) +)?"
            r"\S+ (?P<name>[\w:]{1,100})"
        ],
        "names_tests": True,
        "samples": [
            (
                "        PASS [   0.006s] (1/3) shop till::opens\n"
                "        FAIL [   0.091s] (2/3) shop till::adds\n"
                "     SIGABRT [   0.006s] shop::api closes\nerror: test run failed\n",
                ["till::adds", "closes"],
            ),
        ],
    },
    # Other languages
    "gcc": {
        "samples": [
            (
                "a.c: In function ‘main’:\n"
                "a.c:2:45: error: format ‘%s’ expects ‘char *’ [-Werror=format=]\n"
                "a.c:2:60: error: ‘z’ undeclared (first use in this function)\n"
                "a.c:2:60: note: each undeclared identifier is reported only once\n",
                ["-Wformat", "undefined-name"],
            ),
            ("a.cpp:1:18: error: ‘vector’ is not a member of ‘std’\n", ["missing-member"]),
        ],
    },
    "clang": {
        "samples": [
            ("a.cc:2:7: error: unused 'x' [-Werror,-Wunused-variable]\n", ["-Wunused-variable"])
        ],
    },
    "javac": {
        "samples": [
            ("A.java:1: error: cannot find symbol\n", ["undefined-name"]),
            ("[ERROR] /srv/A.java:[10,5] cannot find symbol\n", ["undefined-name"]),
        ],
    },
    "kotlin": {
        "patterns": [
            r"(?:e|(?P<warning>w)): .+?\.kts?:(?: \(\d+, \d+\):|\d+:\d+:?) (?P<message>.+)"
        ],
        "language": "Kotlin",
        "samples": [
            ("e: /srv/Till.kt: (4, 17): Unresolved reference: tax\n", ["undefined-name"]),
            (
                "w: file:///srv/Till.kt:2:9 Unused variable\n"
                "e: file:///srv/Till.kt:4:17 Unresolved reference 'tax'.\n",
                ["undefined-name"],
            ),
        ],
    },
    "dotnet": {
        "samples": [
            ("A.cs(3,9): error CS0103: The name 'x' does not exist [/a.csproj]\n", ["CS0103"])
        ],
    },
    "rubocop": {
        "programs": ["rubocop"],
        "samples": [("a.rb:1:1: C: [Correctable] Style/Semicolon: Do not.\n", ["Style/Semicolon"])],
    },
    "phpstan": {
        "programs": ["phpstan"],
        "patterns": [
            r"  :?\d+ {2,}+(?P<message>.+)(?:(?:\n {8}.+){0,12}?\n +🪪 +(?P<name>[\w.]{1,60}))?",
            r"\S+\.php:\d+:(?P<message>.+) \[identifier=(?P<name>[\w.]{1,60})\]",
        ],
        "only_with": r"Line  +\S+\.php|🪪|\[identifier=",
        "language": "PHP",
        "samples": [
            (
                " ------ ------\n  Line   Till.php\n ------ ------\n"
                "  9      Method Till::add() should return int\n         but returns string.\n"
                "         🪪  return.type\n  :21    Syntax error, unexpected '}'\n ------ ------\n",
                ["return.type", "syntax-error"],
            ),
            (
                "/srv/Till.php:9:Undefined variable: $tax [identifier=variable.undefined]\n",
                ["variable.undefined"],
            ),
        ],
    },
    "shellcheck": {
        "programs": ["shellcheck"],
        "patterns": [r"[ \t]*\^-*\^? (?P<name>SC\d{4})(?: \(\w+\))?: (?P<message>.*)"],
        "language": "shell",
        "samples": [
            ("In a.sh line 2:\necho $1\n     ^-- SC2086 (info): Double quote.\n", ["SC2086"]),
            ("a.sh:1:6: note: Double quote to prevent globbing. [SC2086]\n", ["SC2086"]),
        ],
    },
    "terraform": {
        "patterns": [
            # `terraform init` or `-var` mends the first two, so the command is at fault.
            r"(?:│ )?Error: (?!Module |No value for required)(?P<message>[A-Z][\w \"-]{3,80})\n│?\n"
            r"(?:│? +with .*\n)?│? +on \S+\.(?:tf|tofu|tfvars) line \d"
        ],
        "language": "Terraform",
        "samples": [
            (
                "╷\n│ Error: Unsupported block type\n│ \n"
                '│   on dns.tf line 3, in module "zone":\n╵\n',
                ["Unsupported block type"],
            ),
            (
                "Error: Reference to undeclared resource\n\n  on dns.tf line 9:\n",
                ["undefined-name"],
            ),
            ("Error: Module not installed\n\n  on dns.tf line 1:\n", []),
        ],
    },
}

FILE_ENDINGS = {
    "Python": "py pyi ipynb",
    "JS/TS": "js jsx mjs cjs ts tsx mts cts vue svelte astro",
    "Go": "go",
    "Rust": "rs",
    "C/C++": "c h cc cpp cxx hh hpp m mm",
    "C#": "cs",
    "Java": "java",
    "Kotlin": "kt kts",
    "Swift": "swift",
    "Ruby": "rb",
    "shell": "sh bash",
    "CSS": "css scss less",
    "Markdown": "md",
    "YAML": "yml yaml",
}

# Compilers that have no error codes say the same few things. These names are ours.
UNCODED_ERRORS = {
    "unused-import": r"imported (?:as \w+ )?and not used|unused import",
    "unused-variable": r"declared (?:and|but) not used|unused variable",
    "missing-member": r"has no (?:field or method|member)|no member named|unknown field"
    r"|is not a member of",
    "undefined-name": r"^undefined: |undeclared|not declared|cannot find (?:symbol|'|macro)"
    r"|unknown type name|unresolved reference|is not a type",
    "missing-import": r"no such file or dir|file not found|package \S+ does not exist"
    r"|no required module|is not in (?:std|goroot)|could not import",
    "argument-count": r"(?:not enough|too many|too few) (?:arguments|return values)"
    r"|assignment mismatch",
    "type-mismatch": r"^cannot use .* as |mismatched types|incompatible types?|cannot convert"
    r"|invalid conversion|type mismatch",
    "redeclared": r"redeclared|redefinition|already (?:declared|defined)|no new variables",
    "syntax-error": r"syntax ?error|^expected |' expected$|parsing error",
}
