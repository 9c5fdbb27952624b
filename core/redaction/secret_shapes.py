"""Finding a secret by its own shape, or by its place in a URL, a header or a program's options."""

import re
from collections.abc import Iterator

from .secret_names import Span, is_option, is_reference, value_at

_URL_SAFE = r"[\w-]"
_ALNUM = r"[A-Za-z0-9]"
# Each row is (lowercase text that must be present, pattern). Only rows whose text is present
# are compiled. Lengths are minimums, since providers lengthen their tokens.
_TOKENS = (
    *((f"gh{kind}_", rf"gh{kind}_{_ALNUM}{{30,}}") for kind in "pour"),
    ("ghs_", r"ghs_[\w.-]{30,}"),
    ("github_pat_", r"github_pat_\w{40,}"),
    *((f"gl{kind}-", rf"gl{kind}-[\w.-]{{19,}}[\w-]") for kind in ("pat", "dt", "rt", "ptt")),
    ("akia", r"AKIA[A-Z0-9]{16,}"),
    ("asia", r"ASIA[A-Z0-9]{16,}"),
    ("aiza", rf"AIza{_URL_SAFE}{{35,}}"),
    ("ya29.", r"ya29\.[\w.-]{30,}"),
    ("gocspx-", rf"GOCSPX-{_URL_SAFE}{{24,}}"),
    ("sk-", rf"sk-(?:(?:ant|proj|svcacct|admin|or-v1)-{_URL_SAFE}{{20,}}|{_ALNUM}{{32,}})"),
    ("xox", rf"xox[abeoprs](?:\.xox[bp])?-{_URL_SAFE}{{10,}}"),
    ("xapp-", rf"xapp-\d-{_URL_SAFE}{{10,}}"),
    ("k_live_", rf"[sr]k_live_{_ALNUM}{{10,}}"),
    ("k_test_", rf"[sr]k_test_{_ALNUM}{{10,}}"),
    ("whsec_", rf"whsec_{_ALNUM}{{24,}}"),
    ("npm_", rf"npm_{_ALNUM}{{36,}}"),
    ("pypi-", rf"pypi-{_URL_SAFE}{{60,}}"),
    ("hf_", rf"hf_{_ALNUM}{{30,}}"),
    ("hvs.", rf"hvs\.{_URL_SAFE}{{24,}}"),
    ("_v1_", r"do[por]_v1_[0-9a-f]{64,}"),
    ("dapi", r"dapi[0-9a-f]{32,}"),
    ("pul-", r"pul-[0-9a-f]{40,}"),
    ("nfp_", rf"nfp_{_ALNUM}{{36,}}"),
    ("glsa_", r"glsa_\w{40,}"),
    ("sg.", rf"SG\.{_URL_SAFE}{{16}}[\w.-]{{30,}}"),
    ("shp", r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32,}"),
    ("lin_api_", rf"lin_api_{_ALNUM}{{40,}}"),
    ("age-secret-key-1", r"AGE-SECRET-KEY-1[A-Z0-9]{50,}"),
    ("dckr_pat_", rf"dckr_pat_{_URL_SAFE}{{20,}}"),
    ("gsk_", rf"gsk_{_ALNUM}{{40,}}"),
    ("xai-", rf"xai-{_ALNUM}{{60,}}"),
    ("tskey-", rf"tskey-[a-z]+-{_URL_SAFE}{{20,}}"),
    ("eyj", rf"(?<![_-])eyJ{_URL_SAFE}{{8,}}+\.{_URL_SAFE}{{2,}}+(?:\.{_URL_SAFE}*+){{1,3}}"),
)
# A token may follow `%3D` or a written-out `\n`, but no other letter or digit.
_TOKEN_START = r"(?:(?<![A-Za-z0-9])|(?<=%[0-9A-F]{2})|(?<=\\[nt]))"

_KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_USER = r"""[^\s:/?#'"\[]{0,256}"""
# host:port:database:user:password, which is neither grep's file:line:text nor an IPv6 address.
_PGPASS = (
    r"""(?m)(?:^|(?<=[\s"']))(?:\S{0,200}?pgpass:(?:\d+:)?)?(?:\*|[\w./-]{1,200}+)"""
    r"""(?<!\.py)(?<!\.[jt]s)(?<!\.rb)(?<!\.go)(?<!\.rs)(?<!\.[ch])(?<!\.log)(?<!\.txt)"""
    r""":(?:\d{4,5}|\*):(?![0-9a-f]{1,4}:[0-9a-f]{1,4}:)(?:(?:\*|[A-Za-z_][\w.@-]{0,99}+):){2}"""
    r"""([^\s"']{1,200}+)(?=["']|[ \t]{0,9}$| >)"""
)
# Here the secret is the pattern's one group.
_PLACES = (
    ("private key", rf"(?s)(-----BEGIN {_KEY_LABEL}.*?(?:-----END {_KEY_LABEL}|\Z))"),
    ("private key", rf"(?m)^((?:[A-Za-z0-9+/=]{{1,100}}+\n){{1,120}}+-----END {_KEY_LABEL})"),
    (
        "://",
        rf"""://{_USER}:(?!(?:\d{{1,5}}|\$\{{?[A-Z_]+\}}?)[/?#,])((?:(?!://)[^\s'"]){{1,512}}?)"""
        r"""@(?!sha256:|[^\s/'"]{0,200}@)""",
    ),
    ("://", r"://((?=[\w-]{0,200}\d)[\w-]{20,200})(?::x-oauth-basic|:)?@"),
    ("@tcp(", r"""\w:([^\s:'"]{1,200})@tcp\("""),
    ("hooks.slack.com", r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,})"),
    ("/api/webhooks/", r"discord(?:app)?\.com/api/webhooks/\d+/([\w-]{20,})"),
    ("api.telegram.org", r"api\.telegram\.org/bot(\d+:[\w-]{30,})"),
    (
        "authorization",
        r"""(?i)authorization\\?["']?\]?[ \t]{0,9}[:=][ \t]{0,9}\\?["']?"""
        r"""(?:bearer|basic|token|apikey|api-key|bot|key|negotiate|ntlm)[ \t]{1,9}"""
        r"""(?!(?:header|token|scheme)\b[^\w.~+/=-]|(?:header|token|scheme)$)"""
        r"""(\$\([^)\n]{0,400}\)|\$\{\{[^}\n]{0,200}\}\}|[^\s'"\\,]+)""",
    ),
    (
        "authorization",
        r"""(?i)authorization\\?["']?:[ \t]{0,9}\\?["']?"""
        r"""((?:digest|oauth|aws4-\S{1,20}) [^\n']+"""
        r"""|(?=[^\s'"]{0,99}\d)[^\s'"\\,]{6,}|[^\s'"\\,]{16,})""",
    ),
    ("bearer ", r"(?i)\bbearer ((?=[\w.~+/-]{0,200}\d)[\w.~+/=-]{12,})"),
    ("basic ", r"""["']Basic ((?=[^"']{0,99}[a-z][A-Z])[A-Za-z0-9+/]{8,}={0,2})["']"""),
    ("api key", r"""(?i)api key(?: provided| is)?:? ["']?((?=[\w-]{0,99}\d)[\w-]{16,})"""),
    ("auth", r"""[aA]uth(?:=|=?HTTPBasicAuth)?\(["'][^"'\n]{1,200}["'], ?["']([^"'\n]{1,200})"""),
    ("curl", r""" (?:-u|--user) ["']?([\w-]{20,200}):["']?(?:\s|$)"""),  # a key as the user
    ("password is", r"""(?i)password is:? ["']?((?=[^\s'"]{0,99}\d)[^\s'"]{6,200})"""),
    ("requirepass", r"""\brequirepass ["']?((?=[^\s'"]{0,99}\d)[^\s'"]{6,200})"""),
    ("jdbc:oracle", r"jdbc:oracle:\w{1,9}:\w{1,99}/([^\s@]{1,200})@"),
    ("cookie", r"""(?i)cookie["']?:[ \t]{0,9}["']?([\w.-]{1,100}=[^\n'"]+)"""),
    (
        "password",
        r"""(?i)\b(?:set password(?: for \S{1,200})? ?= ?(?:password ?\()?|password ?\("""
        r"""|(?:login|user|role) \S{1,99} (?:with )?password ?= ?N?)\\?['"]([^'"\n\\]{1,200})""",
    ),
    ("password", r"""(?i)\bs:\d{1,3}:"\w{0,40}password";s:\d{1,4}:"([^"\n]{1,200})"""),  # PHP
    (
        "authorization",
        r"""(?i)authorization["']?\]?(?:["'], b?| ?=> ?|: ?\[|=\[?)["']?"""
        r"""(?:bearer|basic|token) ([\w.~+/=-]{8,})""",
    ),
    *((gate, _PGPASS) for gate in (":*:", ":543", ":6432:", ":6543:", "pgpass", "postgres")),
    ("identified ", r"(?i)identified (?:with \w{1,40} )?by \\?['\"]([^'\"\n\\]{1,200})"),
)

_CREDENTIAL_READERS = (
    r"--password-stdin|--with-token|--passphrase-fd|\bchpasswd\b|\bpasswd --stdin"
    r"|\bsecret (?:set|put|create)\b|\bsecrets (?:create|versions add)\b"
    r"|\bsudo(?: +-\w+){0,4} +-[a-zA-Z]*S"
)
_ATTACHED_P = r"-p(?!(?:rint[0f]?|rune|erm|ath)\b)(?=\S)"  # but not in `find /var/lib/mysql -print`
# (program, the pattern of its name, what precedes the secret). `-p` is a port anywhere else.
_OPTIONS = (
    (
        "curl",
        r"curl",
        r"""(?:-[a-zA-Z]{0,6}[uU] *|--(?:proxy-)?user[ =]+)(["']?)[^\s:'"]{0,200}:""",
    ),
    ("curl", r"curl", r"""(?:-b|--cookie) +(?=["']?[\w.-]{1,100}=)"""),
    ("curl", r"curl", r"--oauth2-bearer[ =]"),
    ("curl", r"curl", r"""(?:-E|--cert) +(["']?)[^\s:'"]{1,200}:"""),
    ("http", r"(?:https?|xh)(?= )", r"""(?:-a +|--auth[ =])(["']?)[^\s:'"]{1,200}:"""),
    ("mysql", r"mysql\w*", _ATTACHED_P),
    ("mariadb", r"mariadb[\w-]*", _ATTACHED_P),
    ("mycli", r"mycli", r"-p *"),
    ("sshpass", r"sshpass(?= +-p)", r"(?<=sshpass )-p *"),
    ("login", r"(?:docker|podman|buildah|skopeo|nerdctl|oras|registry|oc|az|cf) login", r"-p[ =]*"),
    ("-cli", r"(?:redis|valkey)-cli", r"(?:-a|AUTH|auth) +"),
    ("mongo", r"mongo(?:sh|dump|restore|export|import)?(?= )", r"-p +"),
    *((name, name, r"-P *") for name in ("sqlcmd", "bcp", "osql", "isql", "tsql", "sqsh")),
    ("cmdkey", r"cmdkey", r"(?i:/pass(?:word)?:)"),
    ("schtasks", r"schtasks", r"(?i:/r?p) +"),
    ("signtool", r"signtool", r"/p +"),
    ("psexec", r"(?i:psexec(?:64)?)", r"-p +"),
    ("certutil", r"certutil", r"-p +"),
    ("rdesktop", r"rdesktop", r"-p +"),
    ("-pw ", r"(?:plink|pscp|psftp|putty)", r"-pw +"),
    ("snmp", r"snmp(?:bulk)?(?:walk|get|set)", r"-[AXc] +"),
    ("net use", r"net(?:\.exe)? use", r"(?i:/user:)\S{1,99} +(?![/*])"),
    ("net use", r"net(?:\.exe)? use", r"\\\\\S{1,200} +(?![/*])"),
    ("net use", r"net(?:\.exe)? user", r"(?<=user )[^\s/]{1,99} +(?![/*])"),
    ("securestring", r"(?i:ConvertTo-SecureString)", r"(?<=[sS]tring )(?:-String +)?(?=[\"'])"),
    ("ldap", r"ldap(?:search|add|modify|delete|whoami|passwd)", r"-w +"),
    ("zip", r"(?:un)?zip(?= )", r"-P +"),
    ("7z", r"7za?(?= )", r"-p(?=\S)"),
    ("rar", r"(?:un)?rar(?= [aextu] )", r"-h?p(?=\S)"),
    ("twine", r"twine(?= upload)", r"-p +"),
    ("publish", r"(?:poetry|uv) publish", r"-p +"),
    ("http-basic.", r"poetry config", r"http-basic\.\S{1,99} +\S{1,99} +"),
    ("--otp", r"(?:p?npm|yarn|gem)", r"--otp[ =]"),
    ("nuget", r"nuget(?= push)", r"-k +"),
    ("sonar.login", r"(?:mvnw?|gradlew?|sonar-scanner)", r"-Dsonar\.login="),
    ("login", r"(?:cargo|wandb|vault)(?= login)", r"login +(?=[\w.-]{16,200}(?:\s|$))"),
    ("unseal", r"vault(?= operator)", r"unseal +"),
    ("cqlsh", r"cqlsh", r"-p +"),
    ("cypher-shell", r"cypher-shell", r"-p +"),
    ("sqlplus", r"sqlplus", r"\w{1,99}/"),
    ("mosquitto_", r"mosquitto_[ps]ub", r"-P +"),
    ("ipmitool", r"ipmitool", r"-P +"),
    ("rabbitmqctl", r"rabbitmqctl", r"(?:add_user|change_password) +\S{1,99} +"),
    ("alias set", r"mc alias", r"set(?: +\S{1,200}){3} +"),
    ("smbclient", r"smbclient", r"""(?:-U *|--user[ =])(["']?)[^\s%'"]{1,200}%"""),
    ("lftp", r"lftp", r"""-u +(["']?)[^\s,'"]{1,200},"""),
    ("freerdp", r"[xw]freerdp3?", r"/p:"),
    ("wpa_passphrase", r"wpa_passphrase", r"""(?<=wpa_passphrase )(?:"[^"]{1,99}"|\S{1,99}) +"""),
    ("security ", r"security [a-z-]{1,30}-(?:keychain|password)", r"-[pw] +"),
    ("useradd", r"useradd", r"-p +"),
    ("usermod", r"usermod", r"-p +"),
    ("openssl", r"openssl", r"""(?:-k +|-pass(?:in|out|word)? +(["']?)pass:)"""),
    ("ssh-keygen", r"ssh-keygen", r"-[NP] +"),
    ("secret", r"gh secret set", r"(?:-b *|--body[ =])"),
    ("secret", r"create secret", r"""--from-literal[ =](["']?)[\w.-]{1,100}="""),
    ("secret", r"(?:create|update|put)-secret", r"--secret-string[ =]"),
    ("secret", r"keyvault secret set", r"--value[ =]"),
    ("securestring", r"put-parameter", r"--value[ =]"),
    ("secrets set", r"secrets set", r"""(["']?)\w{1,99}="""),
    ("htpasswd", r"htpasswd(?= -\w{0,5}b)", r"(?<!htpasswd )(?=[^\s-]\S{0,200}\s*$)"),
)
_REST_OF_COMMAND = r"""(?:'[^']{0,8192}'|"[^"]{0,8192}"|\\.|>&|[^\n;|&])*"""
# After `--name` the same word is a container, or a file to find.
_PROGRAM_START = r"(?<![\w-])(?<!-name[ =])"
_PIPE_GATES = {"sudo", "pass", "secret", "--with-token"}
GATES = {row[0] for row in (*_TOKENS, *_PLACES, *_OPTIONS)} | _PIPE_GATES


def shaped_secrets(text: str, gates: set[str]) -> Iterator[Span]:
    """`gates` are those of GATES that the text holds."""
    for gate, pattern in _TOKENS:
        if gate in gates:
            yield from (found.span() for found in re.finditer(_TOKEN_START + pattern, text))
    opened = (it for gate, it in _PLACES if gate in gates and (gate != "://" or "@" in text))
    for pattern in dict.fromkeys(opened):
        places = re.finditer(pattern, text)
        yield from (found.span(1) for found in places if not is_reference(found[1]))
    yield from option_secrets(text, gates)
    if gates & _PIPE_GATES and ("|" in text or "<<<" in text):
        yield from _piped_passwords(text)


def option_secrets(text: str, gates: set[str]) -> Iterator[Span]:
    for gate, program, option in _OPTIONS:
        if gate in gates:
            yield from _option_values(text, program, option)


def _option_values(text: str, program: str, option: str) -> Iterator[Span]:
    commands = rf"(?s){_PROGRAM_START}{program}(?:\.exe)?(?![\w.:]){_REST_OF_COMMAND}"
    for command in re.finditer(commands, text):
        done = 0
        for found in re.compile(rf"(?<=\s){option}").finditer(text, *command.span()):
            if found.start() < done:
                continue
            quote = found[1] if found.groups() else ""
            closing = text.find(quote, found.end(), command.end()) if quote else -1
            span = (found.end(), closing) if closing > 0 else value_at(text, found.end())
            if span and not is_reference(value := text[slice(*span)]):
                done = span[1]
                is_port = re.fullmatch(r"[\d.]+(?::\d+){1,2}(?:/tcp|/udp)?", value)
                if not (is_port or is_option(value)):
                    yield span


def _piped_passwords(text: str) -> Iterator[Span]:
    """What `echo … |` or `<<<` hands to a program that reads a password from its input."""
    for reader in re.finditer(_CREDENTIAL_READERS, text):
        start = max(reader.start() - 1000, 0)
        echo = r"""\b(?:echo|printf)(?: +-[neE]+| +["']?%s(?:\\n)?["']?)* +(?=[^\n]*\|[^|\n]*$)"""
        feeds = [*re.compile(echo).finditer(text, start, reader.start())][-1:]
        here_string = re.compile(r"[^\n|;]{0,500}?<<< *").match(text, reader.end())
        for feed in [*feeds, here_string]:
            if feed and (span := value_at(text, feed.end())):
                yield span
