import base64
import json
from urllib.parse import quote, quote_plus

import pytest
from fake_secrets import noise, password

from learn_tui.core.redaction.redact import REDACTED, Redactor

NAMES = """DB_PASSWORD PGPASSWORD MYSQL_PWD API_TOKEN STRIPE_KEY SECRET_KEY_BASE db_pass SMTP_CREDS
DB_PASSWORD_REPLICA npm_config__authToken PASS GH_PAT PGPASS SMTPPWD"""


def output_of(command, output, **environment):
    return Redactor(environment=environment).redact_together(command, output)[1]


@pytest.mark.parametrize("name", NAMES.split())
def test_a_secret_named_value_is_masked_in_the_command_and_the_output(name):
    secret = password()
    masked = Redactor(environment={name: secret}).redact_together(f"go {secret}", f"no:{secret}x")
    assert masked == [f"go {REDACTED}", f"no:{REDACTED}x"]


@pytest.mark.parametrize(
    "name, value",
    [
        ("USE_TOKEN", "true"),
        ("DB_PASSWORD", "1"),
        ("API_SECRET", "false"),
        ("DB_PASSWORD", "/mnt/keys/db"),
        ("SSH_KEY", "/data/keys/id_ed25519"),
        ("SIGNING_KEY", "~/keys/a"),
        ("SSH_AUTH_SOCK", "/gone/agent.4711"),
        ("PASSWORD_FILE", "logins2024"),
        ("TOKEN_ISSUER", "accounts-service"),
        ("SECRET_REGION", "eu-west-1"),
        ("PROXY_BYPASS", "build01.example.org"),
        ("MAX_TOKENS", "128000"),
        ("SORT_KEY", "created_at"),
        ("OLDPWD", "/gone/my shop"),
        ("KEYMAP", "dvorak-2"),
        ("BUILD", "a1B2c3D4e5F6g7H8"),
    ],
)
def test_other_values_stay(name, value):
    assert output_of(f"go ${name}", f"bad {value} here", **{name: value}) == f"bad {value} here"


@pytest.mark.parametrize("value", ["postgres", "tulip", "4711"])
def test_an_everyday_word_is_masked_only_for_a_command_that_names_its_variable(value):
    said = f"{value} is wrong, as is {value}ish"
    assert output_of("make", said, DB_PASSWORD=value) == said
    masked = output_of('go "$DB_PASSWORD"', said, DB_PASSWORD=value)
    assert masked == f"{REDACTED} is wrong, as is {value}ish"


def test_a_password_that_is_also_the_users_name_stays():
    assert output_of("go", "no shop_dev", DB_PASS="shop_dev", DB_USER="shop_dev") == "no shop_dev"


@pytest.mark.parametrize(
    "spell",
    [
        lambda it: quote(it, safe=""),
        quote_plus,
        lambda it: json.dumps(it)[1:-1],
        lambda it: it.replace("'", "'\\''"),
        lambda it: base64.b64encode(it.encode()).decode().rstrip("="),
        lambda it: f"{it[:5]}\n{it[5:]}",
    ],
)
def test_it_is_found_however_it_is_spelled(spell):
    secret = f"{password()}/'é\" @x"
    assert output_of("go", f"bad: {spell(secret)} !", API_TOKEN=secret) == f"bad: {REDACTED} !"


def test_the_password_in_a_url_and_one_line_of_a_key_are_secrets_too():
    secret, lines = password(), [noise(40), noise(40)]
    variables = {"DATABASE_URL": f"pg://kim:{secret}@db/shop", "TLS_KEY": "\n".join(lines)}
    assert output_of("go", f"kim {secret} {lines[1]}", **variables) == f"kim {REDACTED} {REDACTED}"
