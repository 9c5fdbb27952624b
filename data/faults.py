"""How programs word their faults. Literals only: hooks load this.

Under (name, traits) stand phrases, each a regular expression for lower-case text with a sample.
A name is our own words for the fault, which an agent may be shown where the error's own may not;
the first that fits a line wins. `tests/data/test_faults.py` says what every trait means.
"""

_REFUSED = r"(?:unknown|unrecogni[sz]ed|invalid|illegal|bad|no such"

FAULTS = {
    ("network fault", "transient"): {
        r"could(?:n't| not) resolve (?:host|proxy)|no such host|failure in name resolution"
        r"|\b(?:enotfound|eai_again)\b|nodename nor servname": "Could not resolve host: a.example",
        r"connection (?:reset|timed out|closed by|was reset|aborted)|\be(?:connreset|timedout)\b"
        r"|socket hang up|closed by remote host": "read: connection reset by peer",
        r"(?:i/o|handshake|gateway|read) time(?:out|d out)|client\.timeout exceeded"
        r"|(?:port \d+|connect|recv failure): operation timed out": "TLS handshake timeout",
        r"network is (?:unreachable|down)|no route to host|error connecting to [\w-]+\.\w"
        r"|check your (?:internet|network) connection|spurious network error"
        r"|could not connect to the endpoint url": "error connecting to api.example.com",
        r"end hung up unexpectedly|early eof|unexpected disconnect|ssl_error_syscall"
        r"|\"http\S+ (?:unexpected )?eof|http/?2.{0,40}(?:stream|framing)": "fatal: early EOF",
        r"bad gateway|service (?:temporarily )?unavailable"
        r"|(?:http|error:|status(?: code)?:?) 50[234]\b": "HTTP 502: Bad Gateway",
        # A server on this machine does not come up by itself.
        r"(?:dial tcp:?|(?:failed to|couldn't) connect to|ssh: connect to host) "
        r"(?!localhost|127\.|\[?::1|0\.0)(?:lookup |\S+\.\w)": "dial tcp 192.0.2.1:443",
        r"rpc failed; curl|ssl_connect|kex_exchange_identification|gnutls_handshake|proxyconnect"
        r"|empty reply from server|can't assign requested address": "error: RPC failed; curl 56",
        r"request failed after \d|operation timed out|internal server error$|returned error: 5\d\d"
        r"|something went wrong while executing": "error: Request failed after 3 retries",
        r"x509: osstatus": "tls: failed to verify certificate: x509: OSStatus -26276",
    },
    ("rate limit", "transient"): {
        r"rate limit (?:exceeded|reached)|too ?many ?requests|throttlingexception": (
            "API rate limit exceeded"
        ),
    },
    ("held lock", "transient"): {
        r"\.lock'?: file exists|another git process|could not get lock|database is locked"
        r"|timeout waiting to lock|parallel golangci-lint is running|text file busy": (
            "fatal: Unable to create '.git/index.lock': File exists."
        ),
    },
    ("signing fault", "transient"): {
        r"1password: |communication with agent failed|agent refused operation": (
            "error: 1Password: failed to fill whole buffer"
        ),
    },
    ("delay on the server", "transient"): {
        r"no checks reported on|base branch was modified|please try again (?:later|in )": (
            "no checks reported on the 'tax' branch"
        ),
    },
    ("command not found", "missing no-program"): {
        r"command not found": "bash: gti: command not found",
        r"not recognized as": "'gti' is not recognized as an internal or external command",
        r"未找到命令|指令找不到|コマンドが見つかりません|명령어를 찾을 수 없|команда не найдена"
        r"|kommando nicht gefunden|commande introuvable|orden no encontrada"
        r"|comando (?:não encontrado|non trovato)": "bash: gti: 未找到命令",
    },
    ("no such option", "usage"): {
        _REFUSED + r"|unexpected) (?:\w+ )?(?:option|flag|switch|argument)": "unknown flag: --al",
        r"flag provided but": "flag provided but not defined: -x",
        r"(?:不适用|未识别|无效)的?选项|未知选项|無效選項|無効なオプション|(?:부적절한|없는) 옵션"
        r"|(?:ungültige|unbekannte) option|option (?:invalide|non reconnue)|opzione non valida"
        r"|op(?:ción|ção) inválida|неверный ключ|нераспознанный": "ls: Ungültige Option -- y",
    },
    ("no such subcommand", "usage"): {
        r"is not a \S+ command": "git: 'psh' is not a git command.",
        r"(?:unknown|no such|unrecogni[sz]ed) (?:sub)?command": "error: no such command: `biuld`",
        r"不是一[个個] git|깃 명령이 아닙|kein git-befehl|pas une commande|no es un comando"
        r"|non è un comando|не является командой": "git: 'psh' ist kein Git-Befehl.",
    },
    ("no such task", "missing not-rights"): {
        r"no rule to make": "make: *** No rule to make target 'al'.",
        r"missing script": 'npm error Missing script: "dve"',
        r"script not found|selected packages has an? \S+ script": 'error: Script not found "dve"',
        r"no task ": "error: no task named dve",
    },
    ("no such repository", "missing"): {
        r"could not resolve to a repository|repository not found": "ERROR: Repository not found.",
    },
    ("module not found", "missing not-installed"): {r"no module named": "No module named pytest"},
    ("module not found", "missing"): {r"cannot find (?:module|package)": "Cannot find module 'a'"},
    ("the glob matches nothing", "usage"): {r"no matches found": "zsh: no matches found: a[b]"},
    ("permission denied", "missing"): {
        r"permission denied|eacces": "a.sh: Permission denied",
        r"权限不够|拒絕不符權限|許可がありません|허가 거부|keine berechtigung|отказано в доступе"
        r"|permission non accordée|perm\w+ (?:denegado|negada|negato)": "a.sh: Permiso denegado",
    },
    ("no such path", "missing no-file"): {
        r"no such file|directory not found|enoent": "cat: a: No such file or directory",
        r"没有那个文件|沒有此一檔案|そのようなファイル|그런 파일이나|verzeichnis nicht gefunden"
        r"|aucun fichier ou|no existe el (?:fichero|archivo)|diretório inexistente"
        r"|directory non esistente|нет такого файла": "cat: a: 没有那个文件或目录",
    },
    ("syntax error", "usage"): {r"(?:syntax|parse) error": "jq: syntax error at end of input"},
    ("rejected by the remote", ""): {r"failed to push|\[rejected\]": "failed to push some refs"},
    ("build constraints exclude its files", "setup"): {
        r"build constraints exclude": "package a: build constraints exclude all Go files in /a",
    },
    ("no upstream branch", ""): {r"no upstream": "The current branch a has no upstream branch."},
    ("in use by a worktree", ""): {
        r"used by worktree|already checked out at": "error: cannot delete 'a' used by worktree",
    },
    ("already exists", "exists"): {
        r"already exists|file exists": "tag 'v1' already exists",
        r"已[经經]?存在|が存在します|이미 있|existiert bereits|existe déjà|(?:ya|já) existe"
        r"|esiste già|уже существует": "致命错误：标签 'v1' 已存在",
    },
    ("wrong arguments", "usage"): {
        r"usage:": "usage: cp source target",
        r"accepts (?:at most )?\d|too (?:many|few) arg": "accepts 1 arg(s), received 2",
    },
    ("", "usage"): {
        _REFUSED + r"|unsupported|missing) (?:[\w-]+ )?(?:option|flag|arg|switch|command|subcommand"
        r"|choice|mode|operand|value|number|format|predicate|primary)": "chmod: invalid mode: 'q'",
        r"try .{0,30}--help": "Try 'ls --help' for more information.",
        r"unknown json field": 'Unknown JSON field: "status"',
        r"unexpected arg|extra operand": "uniq: extra operand 'c'",
        r"requires an? |are required": "the following arguments are required: path",
    },
    ("", "usage offer"): {r"did you mean|most similar": "Did you mean this?"},
    ("", "syntax"): {r"syntax": "SyntaxError: invalid syntax"},
    ("", "exists"): {r"\bexists": "ref 'web' exists; cannot create it"},
    ("", "missing no-file"): {r"cannot find|file not found": "cannot find the path specified"},
    ("", "missing"): {
        r"no such|not found|missing": "Error: No such container: web",
        r"(?:cannot|can't|could not|couldn't|unable to) (?:find|open|access|stat|locate|read)": (
            "E: Unable to locate package rg"
        ),
        r"does(?: not|n't) (?:exist|match|appear)|did not match": 'role "kim" does not exist',
        r"not a \w+ repository": "fatal: not a git repository",
        r"unknown revision|invalid reference": "fatal: invalid reference: mian",
        r"undefined reference": "undefined reference to `sqrt'",
        r"not set|unbound variable|keyerror": "PORT: unbound variable",
        r"no (?:\w+ \S+|\w*file) found": "error: No justfile found",
        r"未匹配|未发现|未找到|不存在|nicht gefunden|stimmt mit keine|ne correspond à aucun"
        r"|no concord|non corrisponde|не найден": "错误：分支 'a' 未发现。",
    },
    ("", "wrong-kind folder"): {
        r"is a directory|not\s+empty": "rm: a: is a directory",
        r"是一?[个個]目[录錄]|目录非空|ディレクトリです|디렉터리입니다|ist ein verzeichnis"
        r"|est un dossier|es un directorio|é um diretório|è una directory|это каталог": (
            "rm: a: Ist ein Verzeichnis"
        ),
    },
    ("", "wrong-kind"): {
        r"\bnot\s+(?:an?\s|in \w+ format)": "gzip: stdin: not in gzip format",
        r"does not look like": "tar: This does not look like a tar archive",
    },
    ("", "setup"): {
        r"relative import": "attempted relative import with no known parent package",
        r"not (?:yet )?installed": "Error: Module not installed",
        r"(?:token|session) (?:has |is )?expired|not logged in": "Token has expired",
        r"not trusted": "Config file mise.toml is not trusted.",
        r"migrations are pending|unapplied migration": "Migrations are pending.",
        r"compiled against a different": "a.node was compiled against a different Node.js version",
        r"inconsistent vendoring|updates to go\.mod needed|missing go\.sum entry": (
            "go: inconsistent vendoring in /a"
        ),
        r"lock ?file needs to be updated|outdated_lockfile": "The lockfile needs to be updated",
        r"no (?:library|test|bin) targets?\b": "error: no library targets found in package `a`",
        r"version \S+ is required|requires (?:rustc|go|python) ?[>\d]": "a requires rustc 1.85",
        r"set `?\w+_\w+`? to |environment variable \S+ (?:is )?required": "set `DB_URL` to go on",
        r"bad credentials|authentication (?:failed|required)": "HTTP 401: Bad credentials",
        r"option \S+ was (?:replaced|removed|renamed)": 'Option "a" was replaced by "--b".',
        r"failed to (?:spawn|resolve entry)": "error: Failed to spawn: `ruff`",
        r"no files match": "No files matching the pattern were found.",
    },
    ("", "passing in-use"): {r"\bin use\b": "bind: address already in use"},
    ("", "passing"): {
        r"connection refused|econnrefused": "port 5432: Connection refused",
        r"(?:cannot|could not|couldn't|failed to) connect": "Cannot connect to the Docker daemon",
    },
    ("", "verdict conflict"): {
        r"^conflict \(": "CONFLICT (content): Merge conflict in a.py",
        r"could not apply [0-9a-f]{7}": "error: could not apply 1a2b3c4... Add tax",
    },
    ("", "verdict"): {
        r"^[ \t]*(?:--- fail|failed (?!to )|fail:|not ok )": "--- FAIL: TestCart (0.00s)",
        r"^fail\s+\S+\s+[\d.]+s$": "FAIL\tshop/cart\t0.01s",
        r"assertion ?(?:error|failed)|panic(?:ked at|:)": "AssertionError: 1 != 2",
        # A count, unlike `port 5432 failed` or `10.0.0.1:80 failed`.
        r"(?:(?<![\w.:/#-])(?<![a-z] )|\b(?:tests?|files|and|with|has) )[1-9]\d* "
        r"(?:failed|failing)\b": "Tests: 1 failed, 3 passed",
        r"^ *[1-9]\d* fail$": " 4 pass\n 2 fail",
        r"^husky - \S+ (?:script failed|hook exited)|^- hook id: ": "- hook id: mypy",
        r"test result: failed|test run failed": "error: test run failed",
        r"^conflict |could not apply": "error: could not apply the patch",
        r"\[error\] found \d+ error": " [ERROR] Found 1 error",
        r"(?:unsupported|missing required) argument\n[│\s]*on ": (
            "│ Error: Unsupported argument\n│\n│   on main.tf line 7"
        ),
    },
    ("", "not-rights"): {
        r"unknown|unrecogni|invalid|unsupported|usage|syntax|not specified": "invalid choice: 'a'",
        r"upstream|not fully merged|rejected": "error: the branch 'a' is not fully merged",
        r"not in \w+ format|is a directory": "cat: src: Is a directory",
    },
    ("", "closing"): {
        r"exit(?:ed with)? (?:status|code)|exiting with": "ld returned 1 exit status",
        r"log of this run|for more information": "A complete log of this run can be found in:",
        r"aborting due|previous errors?|\d+ errors?\b": "error: aborting due to previous error",
        r"not recoverable|compilation terminated": "tar: Error is not recoverable: exiting now",
        r"\*\*\* \[|^fail(?:ed)?(?:\t|\W*$)": "make: *** [Makefile:2: all] Error 1",
    },
}

# The course proposition behind a cause, for wordings that leave no doubt about it.
PROPOSITIONS = {
    "git/upstream": {
        r"has no upstream branch|no tracking information for": "branch a has no upstream branch.",
    },
    "git/fast-forward": {
        r"\[rejected\].*\((?:fetch first|non-fast-forward)\)": "! [rejected] a -> a (fetch first)",
    },
    "git/merge-or-rebase": {r"you have divergent branches": "hint: You have divergent branches"},
    "git/staging": {r"(?:no changes|nothing) added to commit": "no changes added to commit"},
    "git/stash": {
        r"your local changes to .* would be overwritten": (
            "Your local changes to the following files would be overwritten by checkout:"
        ),
    },
    "git/detached-head": {r"not currently on a branch": "You are not currently on a branch."},
    "git/ignore": {
        r"ignored by one of your \.gitignore": "ignored by one of your .gitignore files"
    },
    "git/conflicts": {r"you have unmerged files": "not possible because you have unmerged files."},
    "shell/globbing": {r"no matches found: ": "zsh: no matches found: a[b]"},
    "shell/line-endings": {r"\^m: bad interpreter|\$'\\r': command": "sh^M: bad interpreter"},
    "shell/recursive": {r"-r not specified": "cp: -r not specified; omitting directory 'a'"},
    "python/externally-managed": {
        r"externally-managed-environment": "error: externally-managed-environment",
    },
    "python/relative-imports": {
        r"relative import with no known parent": "relative import with no known parent package",
    },
    "node/ci": {r"`npm ci`.* can only install": "The `npm ci` command can only install with"},
    "node/peers": {r"code eresolve": "npm error code ERESOLVE"},
    "node/module-type": {
        r"import statement outside a module|require is not defined in es module": (
            "Cannot use import statement outside a module"
        ),
    },
}
