import sys

import pytest
from fake_secrets import github_token, jwt, noise, password, private_key, provider_tokens
from hypothesis import given
from hypothesis import strategies as st

from learn_tui.core.redaction.redact import REDACTED, Redactor

redact = Redactor().redact

# § is where the secret goes. Nothing else in the line may change.
BY_CONTEXT = [
    "DB_PASSWORD=§ ./migrate",
    "export AWS_SECRET_ACCESS_KEY=§; aws s3 ls",
    "export API_KEY='§' && make",
    'FOO_TOKEN="§" make',
    "MYSQL_PWD=§ mysql",
    "PGPASSWORD=§ psql",
    "DB_PASS=§| cat",
    "STRIPE_KEY=§ node pay.js",
    "SECRET_KEY_BASE=§ rails s",
    "(TOKEN=§)",
    'docker run -e "DB_PASSWORD=§" -p 80:80 app',
    "docker build --build-arg NPM_TOKEN=§ .",
    "set -x GITHUB_TOKEN §",
    "set -gx API_KEY '§'; make",
    "aws configure set aws_secret_access_key §",
    "npm config set //example.org/:_authToken §",
    "//example.org/:_authToken=§",
    "git config user.password §",
    "tool --password § --verbose",
    "tool --password=§ --verbose",
    "tool --token '§'",
    "tool --api-key \\\n  § --fast",
    "tool --client-secret §",
    "keytool -storepass § -list",
    "java -Dspring.datasource.password=§ -jar app.jar",
    "helm install db --set auth.rootPassword=§,replicas=2",
    "Command '['tool', '--password', '§']' returned non-zero exit status 1",
    "curl -u admin:§ https://example.org",
    "curl -sSu 'admin:§' https://example.org",
    'curl -H "Accept: a; b" --user admin:§ example.org',
    'curl -H "Authorization: Bearer §" example.org',
    "curl -H 'authorization: Basic §' example.org",
    "curl -H 'Authorization: §' example.org",
    "curl -H 'X-Api-Key: §' example.org",
    'curl -H "PRIVATE-TOKEN: §" example.org',
    "curl 'https://example.org/?page=2&access_token=§&x=1'",
    "curl https://example.org/maps?key=§",
    """curl -d '{"user": "a", "password": "§"}' example.org""",
    'curl -d "{\\"apiKey\\":\\"§\\"}" example.org',
    "curl -d 'user=a&password=§&go=1' example.org",
    "http -a admin:§ example.org",
    "mysql -uroot -p§ shop",
    "docker exec db mysqldump -u root -p'§' shop",
    'ssh host "mysql -p§"',
    "sshpass -p § ssh -p 22 host",
    "docker login -u me -p § example.org",
    "redis-cli -h db -a § ping",
    "openssl rsa -passin pass:§ -in key.pem",
    "kubectl create secret generic db --from-literal=url=§",
    "gh secret set DEPLOY --body §",
    "echo § | docker login --password-stdin",
    "printf '%s\\n' '§' | sudo -S ls",
    "sudo -S ls <<< §",
    "git clone https://me:§@example.org/a.git",
    "redis://:§@cache:6379/0",
    "Server=db;Password=§;Database=shop",
    "AccountName=a;AccountKey=§;EndpointSuffix=b",
    "db:\n  password: §\n  port: 5432",
    "api_key: §",
    "password = §",
    "client_secret = '§'",
    "{'token': '§'}",
    "<password>§</password>",
    "machine example.org login me password §",
    "CREATE USER a IDENTIFIED BY '§';",
    "ALTER ROLE a WITH PASSWORD '§';",
    "error: invalid token: §",
    "DB_PASS_PROD=§ DB_HOST=a make",
    "SMTP_CREDS=§ make",
    "set -x PASS §",
    "    client-key-data: §",
    "API_KEYS=§ make",
    "HASH_SALT=§ make",
    "mount -t cifs //h/s /m -o user=a,pass=§,vers=3",
    """curl -d '{"pwd":"§"}' example.org""",
    "Driver={x};Uid=sa; Pwd=§",
    "env:\n  - name: DB_PASSWORD\n    value: §\n",
    '{"name":"API_TOKEN","value":"§"}',
    "--parameters ParameterKey=DBPassword,ParameterValue=§",
    "aws ssm put-parameter --name /db --type SecureString --value §",
    "az keyvault secret set --name a --value §",
    "fly secrets set STRIPE=§",
    "echo -n '§' | gh secret set DEPLOY",
    "redis-cli AUTH §",
    "redis-server --requirepass §",
    ">>> 'requirepass §'",
    "/usr/bin/mysql -p§",
    "src/redis-cli -a §",
    "define('DB_PASSWORD', '§');",
    "Your temporary password is: §",
    "mysqladmin -u root password §",
    "sqlplus scott/§",
    "jdbc:oracle:thin:scott/§@db:1521/shop",
    "poetry publish -u me -p §",
    "poetry config http-basic.ours me §",
    "smbclient //h/s -U me%§",
    "mosquitto_pub -u me -P § -t a",
    "rabbitmqctl add_user me §",
    "security unlock-keychain -p § build.keychain",
    "curl --cert client.p12:§ example.org",
    "requests.get(url, auth=('me', '§'))",
    "connect(user='me', password='§')",
    "bcp shop.dbo.t out t.dat -U sa -P §",
    "sqlcmd.exe -U sa -P §",
    "cmdkey.exe /add:nas /user:kim /pass:§",
    "net use Z: \\\\nas\\s § /user:kim",
    "net use Z: \\\\nas\\s /user:kim §",
    "net user kim § /add",
    "schtasks /create /ru kim /rp § /tn a",
    "plink -pw § host",
    "ConvertTo-SecureString '§' -AsPlainText",
    "mysql -e \"SET PASSWORD FOR kim = '§'\"",
    "SET PASSWORD FOR 'kim'@'%' = PASSWORD('§');",
    "ALTER LOGIN sa WITH PASSWORD = N'§'",
    "mysql --password § shop",
    "tool --secret §",
    # Printed lists of arguments.
    "Command '['mysql', '-uroot', '-p§']' returned non-zero exit status 1",
    "args=('sshpass', '-p', '§', 'ssh', 'host')",
    '{"Cmd":["docker","login","-u","me","-p","§"]}',
    '{"msg": "ran [\\"redis-cli\\", \\"-a\\", \\"§\\"]"}',
    "[b'/usr/bin/curl', b'-u', b'me:§', b'example.org']",
    "['keytool', '-storepass', '§']",
    'failed: "mysqldump" "-uroot" "-p§" "shop"',
    "Cannot run [sshpass, -p, §, ssh]",
    "  path: 'mysql',\n  spawnargs: [\n    '-uroot',\n    '-p§'\n  ]",
    '{"command": "mysql", "args": ["-uroot", "-p§"]}',
    "args:\n  - --password\n  - §\n  - --fast",
    # Dumped structures.
    "Array\n(\n    [user] => kim\n    [password] => §\n)",
    "Array ( [db_password] => § [user] => kim )",
    '  ["password"]=>\n  string(14) "§"',
    'a:1:{s:8:"password";s:14:"§";}',
    '{:user=>"kim", :password=>"§"}',
    "{User:kim Password:§ Port:1}",
    'Config { password: Some("§"), port: 1 }',
    "{'password': b'§'}",
    "Login(user='kim', password=b'§')",
    "<QueryDict: {'password': ['§']}>",
    "[('user', 'kim'), ('password', '§')]",
    '[{password,<<"§">>}]',
    "[('Authorization', 'Basic §')]",
    '<add key="DbPassword" value="§"/>',
    # Encodings.
    "GET /go?to=postgres%3A%2F%2Fkim%3A§%40db%2Fshop",
    "/login?next=%2Fa%3Faccess_token%3D§%26x%3D1",
    "/a?b=https%253A%252F%252Fkim%253A§%2540example.org",
    "body=%7B%22password%22%3A%22§%22%7D",
    "user%5Bpassword%5D=§&go=1",
    '"https:\\/\\/kim:§@example.org\\/a"',
    '"/a?b=1\\u0026token=§"',
    "{&quot;password&quot;:&quot;§&quot;}",
    # Files.
    "db:\n  password: |\n    §\n  port: 5432",
    "- api_key: >-\n    §\n  name: a",
    "db.example.org:5432:shop:kim:§",
    "bad line: *:*:*:kim:§\nnext",
    "echo 'localhost:5433:*:kim:§' >> ~/.pgpass",
    "/home/kim/.pgpass:2:db:7000:shop:kim:§",
]

# Here only a value that looks generated is a secret.
BY_A_GENERATED_VALUE = [
    "KEY=§ make",
    "tool --key § --fast",
    "curl -H 'X-Functions-Key: §' example.org",
    "curl -u §: example.org",
    "cargo login §",
    "Incorrect API key provided: §.",
]

HARMLESS = [
    "git show 9fceb02d0ae598e95dc970b74767f19372d61af8",
    'git checkout "9fceb02d0ae598e95dc970b74767f19372d61af8"',
    "docker pull app@sha256:" + "ab12" * 16,
    "rm 123e4567-e89b-12d3-a456-426614174000.json",
    "NODE_ENV=test MAX_TOKENS=4096 PWD=/x OLDPWD=/y TOKENIZERS_PARALLELISM=false make",
    "mkdir -p a && ssh -p 22 host && docker run -u 1000:1000 -p 8080:80 app",
    "mysql -p shop",
    "mysql -P3306 --port 3306; mkdir -pv a",
    "git push -u origin a:b",
    "curl example.org && docker run -u 1000:1000 app",
    "docker login --password-stdin example.org",
    "tool --token-file path --password --verbose",
    "tool --no-password shop",
    'FOO_TOKEN=$TOKEN BAR_TOKEN="${TOKEN}" API_KEY=$(cat key.txt) make',
    'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" example.org',
    "echo $AWS_SECRET_ACCESS_KEY",
    'echo "$TOKEN" | docker login --password-stdin',
    "psql postgres://shop:$DB_PASSWORD@localhost/shop",
    "kubectl get secret db-credentials-2024 -o yaml",
    "aws secretsmanager get-secret-value --secret-id prod/db",
    "git clone git@host:a/b.git && curl http://host:8080/path@v1",
    "ssh://git@host:2222/a/b.git",
    "./multitool.py --task task-0123456789abcdef0123456789abcdef012 disk-0123456789abcdef0123",
    "pip install sk-video; echo $npm_config_cache; grep hf_hub_download .",
    "PASSWORD_FILE=/run/secrets/db SSH_KEY=~/.ssh/id_rsa SORT_KEY=name TOKEN_URL=/oauth make",
    "invalid token: expected ')'",
    "syntax error near unexpected token `('",
    "SyntaxError: Unexpected token '<'",
    "bash: GITHUB_TOKEN: unbound variable",
    "passwd: user 'x' does not exist",
    "FATAL: password authentication failed for user",
    "option --password requires an argument",
    "usage: tool [--token TOKEN]",
    "    token = get_token()\n    password: str",
    "auth/token.go:12:3: undefined: token",
    "tests/test_password.py::test_token FAILED",
    "--- PASS: TestLogin (0.00s)",
    "grep -r password src/ && cat /etc/passwd",
    "git commit -m 'rotate the secret key'",
    "-----BEGIN CERTIFICATE-----\nMIIBszCCAVmgAwIBAgIUY\n-----END CERTIFICATE-----",
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl",
    "GOOGLE_APPLICATION_CREDENTIALS=/home/me/key.json DB_PASSWORD=~/.pgpass node app.js",
    "docker run --name mysql -p3306:3306 mysql",
    "docker run -d --name=mongo -p 27017:27017 mongo",
    "find /var/lib/mysql -print; find . -name mysql -prune",
    "docker build --secret id=npmrc,src=.npmrc .",
    "docker pull example/passwords:1.2 && skopeo inspect docker://alpine:3.1@sha256:ab12",
    "src/auth/token.tsx:12:5 and token.cpp:1:1",
    "password: command not found",
    "for name in ('API_TOKEN', 'USER'): print('the password is too short')",
    "    connect(user=user, password=password)",
    '    client = Client(api_key=os.environ["KEY"], token=settings.TOKEN)',
    "    self.token = token\n    token: Token,",
    '    "jsonwebtoken": "^9.0.0",\ntiktoken = "0.5"',
    '{"next_page_token": null}',
    "PASS=3 FAIL=0 pass=12 pwd=/work",
    "curl 'http://localhost:$PORT/@me?key=name'",
    "Missing Authorization: Bearer header",
    "fetch(url, {credentials: 'include'})",
    'train.py --eos-token "</s>"',
    "grep -r SECRET_KEY settings_v2",
    "cache restore --key 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "aws s3api get-object --key reports/2024/AnnualReport2024.pdf out",
    "password: Field required",
    "  password: must be at least 8 characters\n  token: can't be blank",
    '{"password": ["This field is required."], "api_key": "Invalid value"}',
    "gcloud secrets versions access latest --secret=db-login",
    "docker service create --secret DB_PASSWORD --secret site.key --secret k8s-login-v2 app",
    "helm install db --set auth.existingSecret=db-login,imagePullSecret=regcred",
    "  existingSecret: shop-db\n  existingSecretPasswordKey: password",
    "mysql -u kim --password shopdb; psql --password shop_dev",
    "grep -rn password: config/",
    "rg -i 'api_key:' src/ 'lib'",
    'grep "password=" .env "b"',
    "    password: Optional[str]\n    token: getToken(user)\n    secret: z.string(),",
    "    password = hash(raw)\n    token = tokens[0]",
    "Array ( [password] => [user] => kim )",
    "['mysql', '-p', 'shop'] ['ssh', '-p', '22'] ['password', 'username']",
    "description: |\n  the password goes here",
    "app.py:5432:error:unused:name 2001:5432:ab:cd:ef:1 127.0.0.1:5432:5432",
    "GET /a?next=%2Fpassword%2Freset%3Fstep%3D2 took 100%",
    "net use Z: \\\\nas\\s /persistent:yes",
    "Idempotency-Key: 123e4567-e89b-12d3-a456-426614174000",
]


@pytest.mark.parametrize("template", BY_CONTEXT)
def test_only_the_value_is_masked(template):
    assert redact(template.replace("§", password())) == template.replace("§", REDACTED)


@pytest.mark.parametrize("template", BY_A_GENERATED_VALUE)
def test_a_generated_value_is_masked_and_a_word_is_not(template):
    assert redact(template.replace("§", f"a1B{noise(29)}")) == template.replace("§", REDACTED)
    assert redact(template.replace("§", "name")) == template.replace("§", "name")


@pytest.mark.parametrize(
    "template, start", [("tool --token § -v", "-"), ("set -x TOKEN §", "-"), ("MAP_KEY=§", "/a+")]
)
def test_a_generated_value_may_begin_like_an_option_or_a_path(template, start):
    assert redact(template.replace("§", start + password())) == template.replace("§", REDACTED)


@pytest.mark.parametrize("text", HARMLESS)
def test_look_alikes_stay(text):
    assert redact(text) == text


def test_provider_tokens_and_jwts_go_whole():
    for token in [*provider_tokens(), jwt()]:
        assert redact(f"deploy {token} now") == f"deploy {REDACTED} now", token[:8]


@pytest.mark.parametrize(
    "template, tail",
    [
        ("tool --password '§' x", " two words; and|more"),
        ('docker run -e "DB_PASSWORD=§" x', " two words"),
        ("psql postgres://me:§@db/shop", "x/y#z@w"),
        ("DB_PASSWORD=§\nPORT=1", "&x;y)z"),
        ("  password: §\n", " horse battery"),
        ("TOKEN=§ make", "=="),
        ("['mysql', '-p§', 'shop']", " two; words"),
        ("    [password] => §\n", " two (words)"),
        ("password: |\n  §\nport: 1", "\n\n  second line"),
        ("password: §\n", "(kq)"),
        ("password = §\n", "[kq]9"),
        ("to=redis%3A%2F%2F%3A§%40db", "%2521%23x"),
    ],
)
def test_a_value_with_punctuation_goes_whole(template, tail):
    assert redact(template.replace("§", password() + tail)) == template.replace("§", REDACTED)


def test_a_weak_password_is_a_password():
    assert redact("tool --password letmein") == f"tool --password {REDACTED}"


@pytest.mark.parametrize("value", ["Zx(kq)", "Tulip(kettle)", "ab(c)d", "q7[x]", "Zx(kq"])
def test_a_password_may_look_like_a_call(value):
    assert redact(f"  password: {value}\n") == f"  password: {REDACTED}\n"


def test_a_cookie_goes_whole():
    assert redact(f"-H 'Cookie: a=1; sid={noise(20)}' x") == f"-H 'Cookie: {REDACTED}' x"


def test_a_private_key_goes_even_without_one_of_its_ends():
    key = private_key()
    assert redact(f"a\n{key}\nb") == f"a\n{REDACTED}\nb"
    assert redact(f"a:\n{key[:200]}") == f"a:\n{REDACTED}"
    assert redact(f"a:\n{key[120:]}\nb") == f"a:\n{REDACTED}\nb"


def test_a_secret_of_the_command_is_masked_where_the_output_echoes_it():
    secret = password()
    _, output = Redactor().redact_together(f"mysql -p{secret}", f"denied: '{secret}' is wrong")
    assert output == f"denied: '{REDACTED}' is wrong"


def test_a_password_that_is_a_word_does_not_eat_its_command():
    command, output = Redactor().redact_together("psql postgres://a:postgres@db", "bad: postgres")
    assert (command, output) == (f"psql postgres://a:{REDACTED}@db", f"bad: {REDACTED}")


def test_custom_patterns_add_to_the_table_and_spare_the_placeholder():
    redactor = Redactor([r"[A-Z]{8}", "x*"])
    assert redactor.redact(f"ABCDEFGH {github_token()}") == f"{REDACTED} {REDACTED}"


_PIECES = ["password", "TOKEN", "=", ":", " ", "'", '"', "\n", "-p", "mysql ", "curl -u ", "://"]
_DISGUISED = ["'mysql', '-pa', ", "token%3Da%26", "token: |\n ", "[token] => a ", "- --token\n"]
_PIECES += ["@", "a1b2c3d4", "$X", REDACTED, "--", "\\", ";", "&", "Bearer ", github_token()]


@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=3), max_size=14).map("".join))
def test_redacting_twice_changes_nothing_more(text):
    assert redact(redact(text)) == redact(text)


@pytest.mark.parametrize(
    "unit", ["token=a ", "a", "mysql -pa ", "curl -u a:b ", "x://a:b@ ", "key ", *_DISGUISED]
)
def test_the_steps_taken_grow_linearly(unit):
    def steps(repeats):
        taken = []
        sys.setprofile(lambda *_: taken.append(None))
        try:
            redact(unit * repeats)
        finally:
            sys.setprofile(None)
        return len(taken)

    steps(2)  # compiles the patterns
    assert steps(2000) < 12 * steps(200)


def test_a_masked_value_does_not_grow_over_the_quotes_that_follow():
    once = redact('env "A_TOKEN=abc' + ' -H "x' * 12)
    assert once.endswith('-H "x') and redact(once) == once
