"""Finding a secret by the name in front of it: `DB_PASSWORD=…`, `--token …`, `"apiKey": "…"`."""

import re
from collections.abc import Iterator
from functools import lru_cache

Span = tuple[int, int]

HINTS = {"pass", "secret", "token", "key", "pw", "cred", "auth", "_pat", "sig", "_salt"}
_NAME_CHARS = "abcdefghijklmnopqrstuvwxyz0123456789_.-"
_LONGEST_NAME = 80
# The patterns stay strings until needed: compiling them all would slow every hook.
_SECRET_NAME = (
    r"pass(?:words?|wd|phrase|code)|(?:secret|token)(?![a-z])|_secrets$|credentials?$|_creds$"
    r"|(?:api|access|private|account|secret|encryption|signing|master|license|auth|app"
    r"|subscription|client)_?keys?(?![a-z])"
    r"|(?:_|ssh|store|key|db|require|admin|root)pass(?:_?\d+|_prod|_dev|_staging|_test)?$"
    r"|_(?:pwd|pw|pat|auth|salt)$|amz_signature$|goog_signature$"
)
# Such a name holds all sorts of things, so its value has to look generated.
_DOUBTFUL_NAME = r"(?:^|_)(?:keys?|tokens|secrets|auth|creds|pass)(?:_|$)"
# A name that ends so speaks about a secret without holding one.
_ABOUT_A_SECRET = (
    r"(?:^|_)no_|^(?:use|has|is|ask|skip|show|max|min|num)_|(?:^|_)public_key"
    r"|(?:^|_)(?:eos|bos|pad|unk|sep|cls|mask)_token|(?:proxy|fastcgi|uwsgi|grpc)_pass$"
    r"|(?:file|path|dir|_url|_uri|name|_type|_length|_len|_ttl|_stdin|_count|_limit|_header"
    r"|_endpoint|_env|_var|_ref|_arn|_expiry|_expires(?:_in|_at)?|_expiration|_timeout|_size"
    r"|_policy|_prompt|_command|_cmd|_helper|_enabled|_required|_fd|_mode|_format|_version"
    r"|_ms|_store|_budget|_usage|_provider|authentication|_(?:py|rs|go|js|ts|txt|json|ya?ml|md))$"
)
_ORDINARY_KEY = (
    r"(?:^|_)(?:public|pub|sort|cache|primary|foreign|partition|hash|range|object|s3|project"
    r"|issue|routing|idempotency|hot|gpg|host|recv|websocket)_keys?$|_id$"
)
_REFERENCE = (
    r"(?:[:/@_.-]?(?:\$[A-Za-z_]\w*|\$\{\{.*?\}\}|\$\{\w+(?::?\?[^}]*|:?-)?\}|\$\(.*\)|`.*`))++"
    r"|\$\d|\{\{.*\}\}|\{\w*\}|%\w+%|%s|<[\w -]+>|\*+|\.{3}|\([a-z]+ .*\)"
)
_SIGNS_OF_REFERENCE = (*"$`{%<*(", "...")
# A generated secret may begin with a slash too, so only the usual roots count.
_PATH = (
    r"(?:~|\.\.?|\$\{?\w+\}?|/(?:home|Users|root|etc|run|var|tmp|opt|usr|srv|mnt|app|secrets))"
    r"/[\w./-]*|[\w./-]+\.(?:json|pem|p12|txt|ya?ml)"
)
# `name: DB_PASSWORD` and then `value: …`, as Kubernetes and the clouds' tools spell a setting.
_PAIRED_VALUE = r"""["']?(?:[,\s]{1,40}["']?(?:Parameter)?[Vv]alue["']?[:=] ?| --value[ =])"""
# What a language prints in front of a string: `b'…'`, `Some("…")`, `string(3) "…"`, `["…"]`.
_WRAPPER = (
    r"""(?:\s{0,40}string\(\d+\) |\(string\) (?:\(len=\d+\) )?|[buN]|<<|\[\s{0,40}|\[\]string\{"""
    r"""|(?:(?:Some|Ok|String|Secret\w{0,9})[(\[]){1,3})(?=\\?["'])"""
)
# These name a secret that is kept elsewhere, unless the value looks like no name.
_NAMES_A_SECRET = r"(?:^|_)(?:existing\w*_|(?:pull|tls|from|cert)_)secret"
_NAME_PART = r"(?:[A-Za-z][a-z]+(?:[A-Z][a-z]{2,})*|[A-Z]+|v?\d{1,4}|[a-z]{1,5}\d[a-z]?(?=[_./-]))"
_NAME = rf"(?=\D){_NAME_PART}(?:[_./:-]{_NAME_PART}){{0,12}}"
# With these, `--password` asks for it, and the next word is a database.
_ASKS_FOR_IT = r"\b(?:mysql\w*|mariadb[\w-]*|psql|pg_\w+|createdb|dropdb)(?:\.exe)? [^;&|]*$"
_SEARCH = r"""\b(?:[ef]?grep|rg|ag|ack)(?: +-[\w=*.-]+| +\d+)* +["']?\^?$"""
# What a validator says of a field.
_MESSAGE = (
    r"(?i)(?=[a-z][a-z' ]*(?:$|[\d.,;:(\[]))(?:[a-z']+ ){0,6}(?:required|must|should|invalid"
    r"|blank|empty|missing|too (?:short|long|weak|common)|cannot|can't|may not|(?:does|do|is) not"
    r"|not (?:set|found|provided|valid|allowed|permitted)|incorrect|expired|expected|at least)"
    r"(?: |[.,;:]?$)"
)
_ENDS_AS_A_SECRET = (
    r"(?:pass(?:words?|wd|phrase|code)?|secrets?|tokens?|keys?|pwd?|pat|auth|salt|cred\w*)"
    r"(?:_?\d+|_(?:prod\w*|dev|staging|test|old|new|base|value))?$"
)
_PASSWORD_FOLLOWS = r"\b(?:login \S+|(?:mysqladmin|nmcli) [^;&|]*) $"
_COMPLAINTS = ("command not found", "No such file", "Permission denied", "unbound variable")
_VERSION = r"[~^<>=]*\d{1,3}(?:\.[\dx]+){1,2}"
_CODE = r"[A-Za-z_][\w.]*[(\[]|(?:self|this|os|process)\."
_NO_SECRET = {"true", "false", "null", "none", "nil", "undefined", "yes", "no", "on", "off"}
_NO_SECRET |= {"str", "string", "int", "bool", "bytes", "required", "missing", "unset", "0", "1"}
_NO_SECRET |= {"include", "omit", "same-origin"}
# What follows an option's name in an error message.
_PROSE = {"a", "an", "and", "are", "argument", "as", "can", "cannot", "flag", "for", "from"}
_PROSE |= {"if", "in", "instead", "is", "may", "must", "needs", "not", "on", "option", "or"}
_PROSE |= {"requires", "should", "the", "to", "via", "was", "when", "will", "with"}
_QUOTED = r"""\$?'[^']{0,8192}'|"(?:[^"\\]|\\.){0,8192}"|\\"[^"\n]{0,8192}\\\""""
_SUBSTITUTION = (
    r"\$\{\{[^}\n]{0,200}\}\}|\$\([^)\n]{0,400}\)|`[^`\n]{1,400}`|\([a-z]+ [^)\n]{0,400}\)"
)
# Punctuation belongs to a bare value unless a blank, the end or another setting comes next.
_BARE = (
    r"""(?:[^\s'"\\;&|,)}]|\\[^\n"]|(?<=\w)\}(?!["'])"""
    r"""|(?!&&|\|\||[;&,][\w .-]{1,40}=)[;&|,)}'"](?![;&|,)}\]'"]{0,8}(?:\s|$)|,?["']))+"""
)


def is_reference(value: str) -> bool:
    """Whether `value` only stands for a secret, as `$TOKEN` or `<password>` does."""
    has_sign = len(value) < 500 and any(sign in value for sign in _SIGNS_OF_REFERENCE)
    return has_sign and re.fullmatch(_REFERENCE, value) is not None


def looks_random(value: str, least: int) -> bool:
    """A long enough word that mixes letters and digits, and is no path or call."""
    if len(value) < least or re.search(r"^[/~.]|[\s(]|://|\.[a-z]{1,4}(?::\d+)*:?$", value):
        return False
    return any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def looks_generated(value: str) -> bool:
    """It holds a long run that mixes both letter cases and digits, as no hash or UUID does."""
    is_one_word = looks_random(value, 16) and re.fullmatch(r"[\w+/=.:,-]+", value)
    runs = re.findall(r"[A-Za-z0-9]{14,}", value[:200]) if is_one_word else []
    return any(
        all(re.search(kind, run) for kind in ("[a-z]", "[A-Z]", r"\d[A-Za-z]")) for run in runs
    )


def is_trivial(value: str) -> bool:
    """A switch, a path or a reference, which no name makes a secret."""
    if value.lower() in _NO_SECRET or is_reference(value):
        return True
    if "/" not in value and "." not in value:
        return False
    is_path = re.fullmatch(rf"{_PATH}|(?:/[\w.-]+)+/?", value[:500]) is not None
    return is_path and not (value[0] == "/" and looks_generated(value.lstrip("/")))


def is_secret_variable(name: str, value: str) -> bool:
    snake = _snake_case(name)
    if not (re.search(_ENDS_AS_A_SECRET, snake) or looks_random(value, 8)):
        return False  # as for most settings, which spares a hook the patterns below
    is_certain = _is_secret_name(f"{name.upper()}=", 0, len(name)) or _is_secret_name(
        f"{name}=", 0, len(name)
    )
    if name == "OLDPWD" or is_trivial(value) or re.search(_NAMES_A_SECRET, snake):
        return False
    if is_certain and re.search(_ENDS_AS_A_SECRET, snake):
        return True
    # `TOKEN_ISSUER` and `SECRETS_REGION` hold settings.
    may_be = _is_doubtful_name(snake) or snake.endswith(("pass", "pwd"))  # as `PGPASS` does
    if is_certain or (may_be and re.search(_ENDS_AS_A_SECRET, snake)):
        return looks_random(value, 8) and not re.fullmatch(_NAME, value)
    return _is_doubtful_name(snake) and looks_generated(value)


def is_option(value: str) -> bool:
    """`--password -v` asks for the password, but a generated one may begin with a dash."""
    return value.startswith("-") and (value.startswith("--") or not looks_random(value, 8))


def value_at(text: str, at: int) -> Span | None:
    """The value that begins at `at`, inside its quotes; None if it is empty or a reference."""
    start, end = _word_at(text, at)
    value = text[start:end]
    # Single quotes make `$ecret` literal, though `'$TOKEN'` is still a reference gone wrong.
    literal = text[start - 1 : start] == "'" and value[:1] == "$" and value[1:2].islower()
    if not value or value.lower().rstrip("}") in _NO_SECRET:
        return None
    is_path = len(value) < 500 and re.fullmatch(_PATH, value)
    return None if is_path or (is_reference(value) and not literal) else (start, end)


def _word_at(text: str, at: int) -> Span:
    if quoted := re.compile(_QUOTED, re.S).match(text, at):
        opening = 2 if text[at] in "$\\" else 1
        glued = re.compile(r"""(?:\\'|["']'["']|\w)[^\s;&|]*""").match(text, quoted.end())
        if glued:  # 'it'\''s' and the like
            return at, glued.end()
        return at + opening, quoted.end() - (2 if text[at] == "\\" else 1)
    at += text[at : at + 1] in ("'", '"')  # never closed
    found = re.compile(f"{_SUBSTITUTION}|{_BARE}").match(text, at)
    return found.span() if found else (at, at)


def named_secrets(
    text: str, lowered: str, hints: list[int], *, only_options: bool = False
) -> Iterator[Span]:
    """`hints` are positions inside each of the HINTS that the text holds, in order."""
    done = 0
    for at in hints:
        if at < done:
            continue
        before, after = lowered[max(at - _LONGEST_NAME, 0) : at], lowered[at : at + _LONGEST_NAME]
        start = at - (len(before) - len(before.rstrip(_NAME_CHARS)))
        done = end = at + len(after) - len(after.lstrip(_NAME_CHARS))
        if (text[start] == "-" or not only_options) and (span := _secret_after(text, start, end)):
            yield span
            done = span[1]


def _secret_after(text: str, start: int, end: int) -> Span | None:
    snake = _snake_case(text[start:end])
    is_certain = _is_secret_name(text, start, end)
    if not (is_certain or _is_doubtful_name(snake)) or not (span := _value_after(text, start, end)):
        return None
    value = text[slice(*span)]
    if not is_certain:
        is_several = snake.endswith(("tokens", "secrets")) and text[start:end].isupper()
        return span if looks_generated(value) or (is_several and looks_random(value, 6)) else None
    if snake in ("pass", "pwd", "key"):  # a count of tests, a folder, a field to sort by
        ordinary = r"[a-z_]{1,12}" if snake == "key" else r"\d{1,4}|/.*"
        return None if re.fullmatch(ordinary, value) else span
    is_named = text[start:end] == "--secret" or re.search(_NAMES_A_SECRET, snake)
    if is_named and len(value) < 200 and re.fullmatch(_NAME, value):
        return None
    is_version = "password" not in snake and re.fullmatch(_VERSION, value)
    is_mount = snake == "secret" and value.startswith(("id=", "type=", "source="))
    return None if is_version or is_mount else span


@lru_cache(maxsize=4096)
def _is_doubtful_name(snake: str) -> bool:
    if not re.search(_DOUBTFUL_NAME, snake):
        return False
    return not (re.search(_ORDINARY_KEY, snake) or re.search(_ABOUT_A_SECRET, snake))


@lru_cache(maxsize=4096)
def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[.-]", "_", name.lstrip("-")).lower()


def _is_secret_name(text: str, start: int, end: int) -> bool:
    name, before = text[start:end], text[start - 1 : start]
    snake = _snake_case(name)
    if snake in ("key", "sig", "signature", "auth", "pass", "pwd", "pw"):
        if before in ("?", "&", ";"):
            return text.startswith("=", end)
        if snake == "auth" and before == '"':  # docker's config.json
            return looks_random(text[slice(*_word_at(text, end + 3))], 12)
        is_set = text.startswith(("=", '":"', '": "', "': '"), end) and name != "PWD"
        is_named = name in ("--pass", "--pwd", "--pw", "PASS") and text[end : end + 1] != ":"
        return is_named or (snake in ("pass", "pwd") and is_set)
    if name.startswith("-") and snake.endswith("_id"):
        return False
    if re.search(_SECRET_NAME, snake):
        return not re.search(_ABOUT_A_SECRET, snake)
    is_key_variable = name.isupper() and snake.endswith("_key") and text.startswith("=", end)
    is_path = re.compile(r"""=["']?[/~.][\w./~-]{0,500}+(?![+=])""").match(text, end)
    return is_key_variable and not is_path and not re.search(_ORDINARY_KEY, snake)


def _value_after(text: str, start: int, end: int) -> Span | None:
    found = re.compile(
        r"""(\\?["']\]?|\](?==| =>))?([ \t]*)(=>|:=|=(?!=)|:(?!:)|>|,)?([ \t]*)"""
    ).match(text, end)
    if not found:
        return None
    name, (name_quote, blank, sign, _), at = text[start:end], found.groups(), found.end()
    lead = text[max(start - 200, 0) : start].rpartition("\n")[2]
    if paired := re.compile(_PAIRED_VALUE).match(text, end):
        return value_at(text, paired.end())
    if sign and _ends_a_search(text, lead, found.end(3)):
        return None
    if sign and (wrapper := re.compile(_WRAPPER).match(text, at)):
        at = wrapper.end()
    elif sign == "=>" and name_quote == "]" and blank:  # PHP's print_r quotes nothing
        return _rest_of_line(text, at)
    elif sign == ":" and (block := re.compile(r"[|>][+\d-]{0,2}[ \t]*\n").match(text, at)):
        return _block_scalar(text, block.end(), lead)
    elif name == "--password" and not sign and re.search(_ASKS_FOR_IT, lead):
        span = _option_value(text, name, at)
        return span if span and not re.fullmatch(_NAME, text[slice(*span)][:200]) else None
    if sign == "=" and at == end + 1:
        return (
            None if _is_keyword_argument(text, name, at, lead) else _assigned_value(text, at, lead)
        )
    if sign == ":" and at == end + 1 and _is_file(name, lead, text[at : at + 1]):
        return None
    if sign == ">":
        return _element_text(text, at, lead)
    if sign == ",":
        return _value_after_comma(text, name, at, lead, bool(name_quote), bool(blank))
    if not (sign or blank):
        return None
    return _setting(text, name, _continued(text, at) if blank else at, lead, sign, bool(name_quote))


def _ends_a_search(text: str, lead: str, at: int) -> bool:
    """As in `grep password: config/`, where a path comes next."""
    return text.startswith((" ", '" ', "' "), at) and re.search(_SEARCH, lead) is not None


def _rest_of_line(text: str, at: int) -> Span | None:
    line = re.compile(r"[^\n]{0,500}?(?= {0,9}(?:\n|\Z|\[\w+\] =>|\) *(?:\n|\Z)))").match(text, at)
    if not line or line[0] in ("", "Array") or is_trivial(line[0]):
        return None
    # A bracket that the value opens is its own to close.
    return at, line.end() + (
        line[0].count("(") > line[0].count(")") and text.startswith(")", line.end())
    )


def _block_scalar(text: str, at: int, lead: str) -> Span | None:
    """The lines that are indented further than their key."""
    depth = len(lead) if not lead.strip(" -") else 0
    lines = re.compile(rf"(?:\n*+ {{{depth + 1}}}[^\n]*+)++").match(text, at)
    if not lines or not (value := lines[0].strip()) or is_reference(value):
        return None
    return (start := at + lines[0].index(value)), start + len(value)


def _is_file(name: str, lead: str, following: str) -> bool:
    """Whether what follows the name's colon is a line number, or an image's tag."""
    return bool(re.search(r"\S/$", lead)) or ("." in name and following.isdigit())


def _continued(text: str, at: int) -> int:
    """Where the text goes on, after a backslash that ends the line."""
    ahead = text[at : at + 200] if text.startswith("\\\n", at) else ""
    return at + len(ahead) - len(ahead.lstrip("\\\n \t"))


def _element_text(text: str, at: int, lead: str) -> Span | None:
    element = re.compile(r"([^<\s]{1,500})</").match(text, at) if lead[-1:] == "<" else None
    return element.span(1) if element and not is_reference(element[1]) else None


def _value_after_comma(
    text: str, name: str, at: int, lead: str, name_quoted: bool, spaced: bool
) -> Span | None:
    is_pair = lead[-2:-1] in ("(", "[") or lead[-3:-1] == "(b" or lead[-1:] == "{"
    if name[0] != "-" and is_pair and text.startswith(("'", '"'), at):
        span = value_at(text, at)  # define("DB_PASSWORD", "…")
        return span if span and looks_random(text[slice(*span)], 6) else None
    if name_quoted and name.startswith("--"):  # an argv printed as a list
        return _option_value(text, name, _continued(text, at) if spaced else at)
    return None


def _option_value(text: str, name: str, at: int) -> Span | None:
    if not (span := value_at(text, at)) or span[0] > at:  # what is quoted is always a value
        return span
    value = text[slice(*span)]
    is_value = not (value[0] in "<>[|" or is_option(value) or value.rstrip(".,:") in _PROSE)
    is_usage = value.rstrip("],") == name.lstrip("-").upper().replace("-", "_")
    return span if is_value and not is_usage else None


def _setting(
    text: str, name: str, at: int, lead: str, sign: str | None, name_quoted: bool
) -> Span | None:
    """The value in `name value`, `name: value` or `name = value`."""
    if name.startswith("-") and not sign:
        return _option_value(text, name, at)
    if not (span := value_at(text, at)):
        return None
    value, quoted = text[slice(*span)], span[0] > at
    if not sign:
        return span if _is_argument(name, value, lead, quoted) else None
    if sign == ":" and re.match(_MESSAGE, value[:200] if quoted else _line_from(text, at)):
        return None
    if quoted:
        is_prose = sign == ":" and name.isalpha() and not name_quoted and lead[-2:-1].isalpha()
        return span if not is_prose or looks_random(value, 8) or "pass" in name.lower() else None
    return _unquoted_setting(text, name, span, lead, sign)


def _line_from(text: str, at: int) -> str:
    return text[at : at + 200].partition("\n")[0].rstrip()


def _is_code(line: str, sign: str) -> bool:
    """Whether a value that has a bracket is a call or a type, as `Zx(kq)` is not."""
    if not re.match(_CODE, line):
        return False
    if re.fullmatch(r"\w+[(\[][^\s.'\"]*[)\]][^\s.,;:()\[\]]\S*|\w+[(\[]\w+", line):
        return False
    call = re.fullmatch(r"([A-Za-z0-9]+)([(\[])([^\s'\"_.=]+)[)\]]", line)
    if sign != ":" or not call:
        return True
    is_worded = len(call[1]) > 2 and (call[1] + call[3]).isalpha()
    return is_worded and (call[2] == "[" or call[1][0].islower())


def _is_keyword_argument(text: str, name: str, at: int, lead: str) -> bool:
    """As in a traceback's `connect(password=password)` or `Client(api_key=settings.KEY)`."""
    if name.isupper() or not re.search(r"\w\((?:[^()]*, *)?$|^\s+$", lead):
        return False
    variable = re.compile(r"[A-Za-z_.]+(?=[,)])").match(text, at)
    if variable:
        return variable[0] == name or "_" in variable[0] or "." in variable[0]
    return re.compile(r"[a-z_.]+[(\[]").match(text, at) is not None


def _assigned_value(text: str, at: int, lead: str) -> Span | None:
    """The value in `NAME=value`, which fills the quotes in `-e "NAME=two words"`."""
    span = value_at(text, at)
    is_new = span and span[0] == at and not text.startswith("[REDACTED]", at)
    if span and is_new and lead[-2:] in (' "', " '", '="', "='"):
        rest = re.compile(rf"[^{lead[-1]}\n=]{{1,200}}(?={lead[-1]})").match(text, at)
        return (at, max(span[1], rest.end())) if rest else span
    return span


def _is_argument(name: str, value: str, lead: str, quoted: bool) -> bool:
    """Whether `name value` sets a secret, as in `set -x API_TOKEN abc`, and is not prose."""
    if value[0] in "<>|&" or is_option(value) or value in _PROSE:
        return False
    if name.lower() in ("secret", "credential", "credentials"):
        return False
    if re.search(r"\b(?:[ef]?grep|rg|unset|printenv)(?: +-[\w-]+)* +$", lead):
        return False
    if re.search(r"\b(?:set|setenv|setx|config)(?: +-[\w-]+)* +(?:\S*[:/])?$", lead):
        return True
    if name.lower() == "password":
        return quoted or looks_random(value, 6) or bool(re.search(_PASSWORD_FOLLOWS, lead))
    return looks_random(value, 16 if name.islower() and "_" not in name else 8)


def _unquoted_setting(text: str, name: str, span: Span, lead: str, sign: str) -> Span | None:
    """The value in YAML, an INI file or a header, told apart from prose and from source code."""
    value = text[slice(*span)]
    if value[0] in "{[|>(" or _is_code(_line_from(text, span[0]), sign) or re.match(_CODE, name):
        return None
    if value.count("(") > value.count(")") and text.startswith(")", span[1]):
        span = span[0], span[1] + 1
    rest = _line_from(text, span[1])
    is_declaration = rest == "," and _snake_case(value) == _snake_case(name)
    if is_declaration or (value + rest).startswith(_COMPLAINTS):
        return None
    begins_entry = not lead.strip(" \t-<>#") or lead.rstrip()[-1] in "{,\"'"
    ends_entry = not rest or rest[0] in "\"'\\,}" or rest.lstrip()[0] == "#"
    if begins_entry and not ends_entry and sign == ":" and name.endswith(("password", "phrase")):
        return span[0], span[1] + len(re.split(r"""["']|\s#""", rest)[0])
    is_plain_word = name.isalpha() and "pass" not in name.lower()
    if ends_entry and (begins_entry or not is_plain_word):
        return span
    return span if looks_random(value, 8) else None
