import pytest

from learn_tui.core.output.diagnostics import diagnostics_in

FORMATS = {
    "golangci-lint": (
        "[lint] a/b.go:95:24: string `user` has 5 occurrences, make it a constant (goconst)\n"
        '\t\tif role == "user" {\n\t\t           ^\n'
        "a/b.go:23:3: Error return value of `f.Close` is not checked (errcheck)\n"
        "a/b_test.go:281: 281-333 lines are duplicate of `a/b_test.go:337-392` (dupl)\n"
        "a/c.go:4:9: string `one\ntwo` has 3 occurrences, make it a constant (goconst)\n",
        ["goconst", "errcheck", "dupl"],
    ),
    "go": (
        '# shop\n./a.go:5:2: "fmt" imported and not used\n./a.go:9:4: undefined: total\n'
        "./a.go:12:4: undefined: tax (typecheck)\n./a.go:12:4: too many errors\n",
        ["unused-import", "undefined-name"],
    ),
    "staticcheck": ("a.go:3:6: func f is unused (U1000)\n", ["U1000"]),
    "ruff": (
        "F401 [*] `os` imported but unused\n --> a.py:1:8\n  |\n1 | import os\n  |        ^^\n\n"
        "invalid-syntax: Expected an expression\n  --> a.py:12:1\n",
        ["F401", "invalid-syntax"],
    ),
    "ruff concise": ("my app/a.py:1:8: F401 [*] `os` imported but unused\n", ["F401"]),
    "ruff grouped": ("a.py:\n  5:13 F821 Undefined name `z`\n", ["F821"]),
    "pylint": ("a.py:3:4: W0612: Unused variable 'y' (unused-variable)\n", ["unused-variable"]),
    "mypy": (
        'a.py:4: error: Incompatible return value type (got "int")  [return-value]\n'
        'a.py:4: note: See the docs [elsewhere]\na.py:5:1: error: Name "z"  [name-defined]\n',
        ["return-value", "name-defined"],
    ),
    "mypy --pretty": (
        'a.py:5:12: error: Incompatible return value type (got "int", expected "str") \n'
        "[return-value]\n        return x\n               ^\n"
        "a.py:7:1: error: Cannot find implementation or library stub for module named\n"
        '"requestsx"  [import-not-found]\n    import requestsx\n    ^\n',
        ["return-value", "import-not-found"],
    ),
    "ruff as pylint": ("a.py:1: [F401] `os` imported but unused\n", ["F401"]),
    "ruff for GitHub": (
        "::error title=ruff (F821),file=/srv/a.py,line=4,col=26::a.py:4:26: F821 Undefined `z`\n",
        ["F821"],
    ),
    "eslint on one line": ("a.js:3:7: Expected '===' (eqeqeq)\n", ["eqeqeq"]),
    "rustc through grep": ("error[E0382]: borrow of moved value: `s`\n", ["E0382"]),
    "clippy with no link": (
        "error: unneeded `return` statement\n --> src/a.rs:1:1\n  |\n"
        "  = note: `-D clippy::needless-return` implied by `-D warnings`\n",
        ["clippy::needless_return"],
    ),
    "g++": ("a.cpp:1:18: error: ‘vector’ is not a member of ‘std’\n", ["missing-member"]),
    "pyright": (
        '/srv/a.py\n  /srv/a.py:4:12 - error: Type "int" is not assignable to "str"\n'
        '    "int" is not assignable to "str" (reportReturnType)\n',
        ["reportReturnType"],
    ),
    "ty": ("error[unresolved-import]: Cannot resolve `x`\n --> a.py:1:8\n", ["unresolved-import"]),
    "eslint": (
        "\n/srv/a.ts\n  1:5   error    'a' is never used  @typescript-eslint/no-unused-vars\n"
        "  1:12  error    'b' is not defined  no-undef\n  2:1   warning  Unexpected  no-console\n",
        ["@typescript-eslint/no-unused-vars", "no-undef"],
    ),
    "eslint unix": ("/srv/a.js:1:12: 'b' is not defined. [Error/no-undef]\n", ["no-undef"]),
    "next lint": ("./a.tsx\n3:7  Error: 'a' is never used.  no-unused-vars\n", ["no-unused-vars"]),
    "biome": ("a.ts:1:1 lint/style/useConst  FIXABLE  ━━━━\n", ["lint/style/useConst"]),
    "tsc": ("a.ts(1,7): error TS2322: Type 'string' is not assignable.\r\n", ["TS2322"]),
    "tsc pretty": (
        "\x1b[96ma.ts\x1b[0m:\x1b[93m1\x1b[0m:\x1b[93m24\x1b[0m - \x1b[91merror\x1b[0m\x1b[90m "
        "TS2304: \x1b[0mCannot find name 'foo'.\n",
        ["TS2304"],
    ),
    "tsc under turbo": ("web:build: src/a.ts(1,7): error TS2322: Type 'x'.\n", ["TS2322"]),
    "tsc in docker": ("#12 3.41 src/a.ts(1,7): error TS2322: Type 'x'.\n", ["TS2322"]),
    "rustc": (
        "warning: unused variable: `x`\n --> a.rs:1:5\n\nerror[E0308]: mismatched types\n"
        " --> a.rs:1:39\n\nerror: aborting due to 1 previous error\n",
        ["E0308"],
    ),
    "clippy": (
        "error: unused variable: `x`\n --> b.rs:2:16\n  |\n"
        "  = help: to override `-D warnings` add `#[allow(unused_variables)]`\n\n"
        "error: unused variable: `y`\n --> b.rs:2:27\n\n"
        "error: unneeded `return` statement\n --> b.rs:1:17\n  |\n"
        "  = help: for further information visit https://example.org/index.html#needless_return\n",
        ["unused_variables", "clippy::needless_return"],
    ),
    "gcc": (
        "a.c: In function ‘main’:\n"
        "a.c:2:45: error: format ‘%s’ expects ‘char *’ [-Werror=format=]\n"
        "a.c:2:60: error: ‘z’ undeclared (first use in this function)\n"
        "a.c:2:60: note: each undeclared identifier is reported only once\n",
        ["-Wformat", "undefined-name"],
    ),
    "clang": ("a.cc:2:7: error: unused 'x' [-Werror,-Wunused-variable]\n", ["-Wunused-variable"]),
    "javac": ("A.java:1: error: cannot find symbol\n", ["undefined-name"]),
    "maven": ("[ERROR] /srv/A.java:[10,5] cannot find symbol\n", ["undefined-name"]),
    "dotnet": ("A.cs(3,9): error CS0103: The name 'x' does not exist [/a.csproj]\n", ["CS0103"]),
    "rubocop": ("a.rb:1:1: C: [Correctable] Style/Semicolon: Do not.\n", ["Style/Semicolon"]),
    "shellcheck": ("In a.sh line 2:\necho $1\n     ^-- SC2086 (info): Double quote.\n", ["SC2086"]),
    "tests": (
        "    cart_test.go:30: got 1 (expected)\n--- FAIL: TestCart (0.5s)\n"
        "    --- FAIL: TestCart/empty (0.0s)\nFAILED t/test_a.py::test_x[1] - assert 1 == 2\n",
        ["TestCart", "test_x"],
    ),
    "grep": ("a.go:12:func total(cart Cart) int {\nb.py:3: x = f(y)\n", []),
    "a stack": ("Error: no\n    at f (/srv/a.js:3:9)\n    at /srv/b.js:1:1\n", []),
}


@pytest.mark.parametrize(("output", "names"), FORMATS.values(), ids=FORMATS)
def test_each_tool_is_read_in_its_own_format(output, names):
    assert [found.name for found in diagnostics_in(output)] == names


def test_a_linter_of_many_rules_keeps_which():
    [found] = diagnostics_in("a.go:1:1: G304: Potential file inclusion via variable (gosec)")
    assert (found.name, found.sub_rule, found.language) == ("gosec", "G304", "Go")


def test_a_sentence_that_opens_with_error_stays_whole():
    [found] = diagnostics_in("a.go:1:1: Error return value is not checked (errcheck)")
    assert found.message == "Error return value is not checked"
