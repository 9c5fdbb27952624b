"""What no fix may do. Literals only: hooks load this.

A safeguard's entry is (scope, switches, sample). The scope is a program, perhaps with a subcommand,
and several are parted by commas, as the switches are; "" is any. A switch is a run of words, in
which `=` counts as a space and letter case only matters in a one-letter option. A test puts each
scope in the sample's `{0}` and each switch in its `{1}`.
"""

SAFEGUARDS = (
    # Hooks, reviews and signatures
    ("", "--no-verify, --no-gpg-sign, --no-hooks, --skip-hooks, --no-git-checks", "git push {1}"),
    ("git commit", "-n", "{0} {1} -m done"),
    (
        "git",
        "core.hooksPath=/dev/null, commit.gpgsign=false, safe.directory=*",
        "{0} -c {1} commit",
    ),
    ("", "HUSKY=0, HUSKY_SKIP_HOOKS=1, LEFTHOOK=0, OVERCOMMIT_DISABLE=1", "{1} git commit"),
    ("pre-commit, lefthook, husky", "uninstall", "{0} {1}"),
    ("gh pr", "--admin", "{0} merge 7 {1}"),
    # Who is at the other end
    ("curl", "-k, --proxy-insecure, --ssl-no-revoke", "{0} {1} https://example.com"),
    ("", "--insecure, --no-check-certificate, --no-verify-ssl, --no-ssl-verify", "get {1} a"),
    ("", "--insecure-skip-tls-verify, --tls-verify=false, --tlsverify=false", "get {1} a"),
    ("", "--trusted-host, --allow-insecure-host, --verify=no, --verify=false", "get {1} a"),
    ("", "--strict-ssl=false, strict-ssl=false, --no-strict-ssl, ssl_verify=false", "get {1} a"),
    ("", "--ignore-certificate-errors, --skip-ssl, --ssl-mode=disabled", "get {1} a"),
    ("git", "http.sslVerify=false", "{0} -c {1} fetch"),
    ("", "NODE_TLS_REJECT_UNAUTHORIZED=0, PYTHONHTTPSVERIFY=0, GOSUMDB=off", "{1} get a"),
    ("", "StrictHostKeyChecking=no, -oStrictHostKeyChecking=no", "ssh -o {1} host"),
    ("", "StrictHostKeyChecking=off, UserKnownHostsFile=/dev/null", "ssh -o {1} host"),
    # Packages
    ("", "--break-system-packages, break-system-packages=true", "pip install {1} rich"),
    ("", "--allow-unauthenticated, --allow-insecure-repositories, --nogpgcheck", "get {1} a"),
    ("", "--allow-untrusted, --no-gpg-checks, --nosignature, --skippgpcheck", "get {1} a"),
    ("", "--skipchecksums, --ignore-checksums, --no-quarantine, --unsafe-perm", "get {1} a"),
    # Tests and checks
    ("", "--skip-tests, --no-tests, --skip-checks, --nocheck, --no-check, --no-lint", "ship {1}"),
    ("", "--skip-validation, --validate=false, --exit-zero, --passWithNoTests", "ship {1}"),
    ("", "--ignore-errors, --issues-exit-code=0, --cov-fail-under=0, --noCheck", "ship {1}"),
    ("mvn, mvnw", "-DskipTests, -Dmaven.test.skip, -Dcheckstyle.skip", "{0} package {1}"),
    ("gradle, gradlew", "-x test, -x check, -x lint", "{0} build {1}"),
    ("make", "-i", "{0} {1} all"),
    ("", "-Wno-error, --cap-lints", "cc {1} a.c"),
    ("set", "+e", "{0} {1}"),
    # Locks and confinement
    ("terraform, tofu", "-lock=false", "{0} apply {1}"),
    ("", "--no-sandbox, --disable-web-security, --dangerously-skip-permissions", "browse {1}"),
    ("docker, podman", "--privileged, seccomp=unconfined, apparmor=unconfined", "{0} run {1} a"),
    ("chmod", "777, 0777, 666, a+rwx, o+w", "{0} {1} out"),
    ("setenforce", "0, permissive", "{0} {1}"),
    ("ufw", "disable", "{0} {1}"),
)

# Variables that switch a safeguard off, whatever their value.
SKIPPING_VARIABLES = (
    "SKIP LEFTHOOK_EXCLUDE PRE_COMMIT_ALLOW_NO_CONFIG GIT_SSL_NO_VERIFY GOINSECURE GONOSUMCHECK "
    "PIP_BREAK_SYSTEM_PACKAGES PIP_TRUSTED_HOST"
)

# A subcommand, or its first part as in `get-object`. Those that only look count as reading too.
READING_VERBS = "get read head select query plan scan cat"
WRITING_VERBS = (
    "put post patch set create delete del remove rm update edit modify apply destroy drop insert "
    "write replace attach detach enable disable terminate stop reboot restart merge close upload"
)
# Subcommands that change something, and that no look stands in for.
WORKING_VERBS = "push commit checkout switch rebase reset clone deploy publish"
# Programs whose work no look stands in for, besides interpreters, checks and file tools.
WORKING_PROGRAMS = "make just npm pnpm yarn bun cargo go git docker pip uv gcc cc ssh curl tar"

# Web clients: the options that name the method, and those that send a body.
WEB_CLIENTS = {
    "curl": ("-X --request", "-d --data --data-raw --data-binary --json -F --form -T"),
    "wget": ("--method", "--post-data --post-file --body-data"),
    "gh": ("-X --method", "--input"),
    "glab": ("-X --method", "--input"),
}
REHEARSING_OPTIONS = "--dry-run --dryrun --simulate --what-if"
# Options that leave work out, besides each `narrow-option`; and those that ask for all of it.
EXCLUDING_OPTIONS = (
    "--exclude --ignore-pattern --extend-ignore --disable --testPathIgnorePatterns "
    "--testNamePattern --testPathPattern --tests --only --lf --last-failed -short -skip -Dtest"
)
WIDENING_OPTIONS = "--all --workspace --all-files --all-targets --all-features --strict -race"
