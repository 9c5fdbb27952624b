"""How programs report their own outcome. Literals only: hooks load this.

A phrase is a regular expression for lower-case text that matches from the start of a line, after
any indent. It stands with a sample, which `tests/core/output/test_hidden.py` runs.
"""

_COUNT = r"[1-9]\d*"
_CODE = rf"(?P<code>{_COUNT})"
_TASK = r"(?P<task>[\w:./-]{1,60})"

# The last words of a task runner or a git hook, on the task that it ran.
RUNNER_FAILED = {
    rf'error: script "{_TASK}" exited with code {_CODE}': 'error: script "lint" exited with code 1',
    rf"err_pnpm_\w+\s+(?:\S+ {_TASK}: )?": "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL  a@1 lint: `x`",
    r"elifecycle\s.*failed": " ELIFECYCLE  Command failed with exit code 1.",
    rf"npm (?:error|err!) lifecycle script `{_TASK}`": "npm error Lifecycle script `lint` failed",
    rf"error command failed with exit code {_CODE}": "error Command failed with exit code 1.",
    rf"g?make(?:\[\d+\])?: \*\*\* \[(?:[^\]\n]*: )?{_TASK}\] error": (
        "make: *** [Makefile:2: lint] Error 1"
    ),
    rf"error: recipe `{_TASK}` failed": "error: Recipe `lint` failed on line 2 with exit code 1",
    rf"\[{_TASK}\] error task failed": "[lint] ERROR task failed",
    rf'task: failed to run task "{_TASK}"': 'task: Failed to run task "lint": exit status 1',
    r"error\s+run failed: command": " ERROR  run failed: command  exited (1)",
    rf"execution failed for task '(?:[\w:-]*:)?{_TASK}'": "Execution failed for task ':lint'.",
    r"rake aborted!": "rake aborted!",
    rf"- hook id: {_TASK}\n- (?:exit code|files were)": "- hook id: lint\n- exit code: 1",
    r"husky - \S+ (?:script failed|hook exited)": "husky - pre-commit script failed (code 1)",
}

# A check's verdict, which a passing test does not print by the way.
CHECK_FAILED = {
    rf"(?:=+ )?(?:\d+ \w+, )*{_COUNT} (?:fail|failed|failing|errors?)(?:$|, \d| in \d)": (
        "=== 1 failed, 4 passed in 0.2s ==="
    ),
    rf"(?:tests?|test suites|test files):?\s+{_COUNT} failed": "Tests:  2 failed, 3 passed",
    r"--- fail: |fail\t|fail$": "FAIL\tshop/cart\t0.01s",
    r"fail +\S+\.(?:test|spec)\.": "FAIL src/till.test.js",
    r"\(fail\) ": "(fail) till > opens [0.2ms]",
    r"(?:failed|error) \S+\.py(?:::| - |$)": "FAILED tests/test_a.py::test_b - assert 1 == 2",
    r"failed \((?:failures|errors)=": "FAILED (failures=1)",
    r"test result: failed|error: test (?:run )?failed": "test result: FAILED. 1 passed; 1 failed",
    r"error(?:\[e\d+\]|: could not compile)": "error[E0425]: cannot find value `a`",
    r"(?:\[\w+\] )?build fail(?:ed|ure)\b|\*\* \w+ failed \*\*": "BUILD FAILED in 2s",
    rf"\d+ (?:examples?|tests?|runs), (?:\d+ \w+, )*{_COUNT} (?:failure|error)": (
        "3 examples, 1 failure"
    ),
    rf"(?:\[\w+\] )?tests run: \d+, failures: (?:{_COUNT}|0, errors: {_COUNT})": (
        "[ERROR] Tests run: 3, Failures: 1, Errors: 0"
    ),
    rf"failed! +- failed: +{_COUNT}|failures!$|# fail {_COUNT}|ℹ fail {_COUNT}": "# fail 2",
    rf"found {_COUNT} errors?\b(?! \(\d+ fixed, 0 remaining)": "Found 2 errors in 1 file",
    rf"✖ \d+ problems? \({_COUNT} error": "✖ 3 problems (1 error, 2 warnings)",
    rf"{_COUNT} issues?:$": "2 issues:",
    rf"\d+ files? inspected, {_COUNT} offenses? detected(?!.* corrected)": (
        "4 files inspected, 1 offense detected"
    ),
    r"× some \w+ were emitted": "  × Some errors were emitted while running checks.",
    r"(?:error: )?failed to solve: ": "failed to solve: node:22: not found",
    r"failed to compile\b|error during build": "Failed to compile.",
    r"\S+\.\w+(?:\(\d+,\d+\):|:\d+(?::\d+)?(?::| -)) (?:fatal )?error\b": (
        "a.ts(1,2): error TS2322: no"
    ),
    r"\S+\.go:\d+:\d+: ": "./a.go:9:4: undefined: total",
    r"\[warn\] code style issues|would reformat: |diff in [/~]": "Would reformat: a.py",
    r"(?:the following|these) files are not formatted": "The following files are not formatted:",
    r"-- configuring incomplete, errors": "-- Configuring incomplete, errors occurred!",
    rf"{_COUNT} files? would be reformatted": "2 files would be reformatted, 9 files left alone",
}

# What a program says as it gives up. A test may log the same and pass.
GAVE_UP = {
    r"(?:\S+: |│ )?(?:error|fatal): ": "fatal: not a git repository",
    r"(?:/bin/)?(?:ba)?sh: (?:line )?(?:\d+: )?\S+: (?:command )?not found$": "sh: vite: not found",
    r"\S+\.rb:\d+:in .+ \([\w:]+(?:error|exception|notfound)\)$": "a.rb:3:in `b': no (LoadError)",
    r"\*\* \((?:mix|\w+error)\) ": "** (Mix) The task could not be found",
    r"graphql: ": "GraphQL: Could not resolve to an issue with the number of 7.",
    r"npm (?:error|err!) ": "npm error Missing script: dve",
    r"traceback \(most recent call last\)": "Traceback (most recent call last):",
    r"\w+error: |panic: ": "ModuleNotFoundError: No module named 'rich'",
    r"\S+: no module named ": "/usr/bin/python3: No module named pytest",
    r"g?make: \*\*\* ": "make: *** No rule to make target 'al'.  Stop.",
    r"unknown (?:flag|command|shorthand|json field)": "unknown flag: --al",
    r"an error occurred \(": "An error occurred (AccessDenied) when calling the List operation",
    r"error connecting to |(?:get|post) \"http\S+ .+|http [45]\d\d: ": (
        "error connecting to api.example.com"
    ),
}

# The last words of a check that passed.
PASSED = {
    r"(?:=+ )?\d+ passed(?:, \d+ (?:skipped|warnings?|deselected))* in ": "4 passed in 0.2s",
    r"0 fail\n(?:.*\n)?\s*ran \d+ tests": " 0 fail\nRan 4 tests across 2 files.",
    r"tests:?\s+\d+ passed": "Tests:  3 passed, 3 total",
    r"test result: ok|ok +\t|all checks passed|success: no issues": "ok  \tshop/cart\t0.01s",
    r"\d+ examples?, 0 failures|(?:\[\w+\] )?build success": "3 examples, 0 failures",
}

# Programs whose output is somebody else's text, beside those that only look.
RELAYS = "curl wget ssh journalctl dmesg xargs sqlite3 watch"
