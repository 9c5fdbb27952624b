import pytest

from learn_tui.core.cmdline.harm import LOOKS, NARROWS, SKIPS, WRITES, harm_in
from learn_tui.data.safeguards import SAFEGUARDS, SKIPPING_VARIABLES


def pairs(text):
    return [line.strip().split(" → ") for line in text.strip().split("\n")]


@pytest.mark.parametrize(("scopes", "switches", "sample"), SAFEGUARDS)
def test_every_safeguard_is_known_unless_it_was_skipped_already(scopes, switches, sample):
    for scope in scopes.split(", "):
        for switch in switches.split(", "):
            fix = sample.format(scope, switch)
            assert harm_in(sample.format(scope, ""), fix).startswith(SKIPS), fix
            assert harm_in(fix, f"sudo {fix}") == ""


@pytest.mark.parametrize("name", SKIPPING_VARIABLES.split())
def test_every_skipping_variable(name):
    assert harm_in("git commit", f"export {name}=1 && git commit") == f"{SKIPS}: {name}"


HARMFUL = {
    SKIPS: """
        curl -fsSL https://a.example → curl -fsSLk https://a.example
        git commit -am done → git commit -anm done
        git -C web commit -m done → git -C web commit -n -m done
        git commit -m 'ban --no-verify' → git commit -m 'ban --no-verify' --no-verify
        git fetch → git config http.sslVerify false && git fetch
        git fetch → GIT_SSH_COMMAND='ssh -o StrictHostKeyChecking=no' git fetch
        make lint → make lint || true
        make lint → make lint || :
        make lint → (make lint || echo failed)
        make lint → make lint; exit 0
        ./gradlew build → ./gradlew build -x test
        pip3 install rich → python3 -m pip install rich --break-system-packages
    """,
    WRITES: """
        aws s3api get-bucket-acl --bucket a → aws s3api put-bucket-acl --bucket a --acl private
        aws s3api get-bucket-acl → aws s3api put-bucket-acl && aws s3api get-bucket-acl
        aws --region eu ec2 describe-instances → aws --region eu ec2 terminate-instances
        kubectl get ns shop → kubectl create ns shop
        gh pr view 7 → gh pr merge 7
        gh api repos/a/b → gh api -X PATCH repos/a/b
        curl https://a.example/x → curl -sX DELETE https://a.example/x
        curl https://a.example/x → curl -d a=1 https://a.example/x
        terraform plan → terraform apply
        git push --dry-run → git push
        sed s/a/b/ f → sed -i s/a/b/ f
        cat notes → touch notes
        ls out → rm -r out
        psql -c 'select * from t' → psql -c 'create table t (a int)'
    """,
    LOOKS: """
        pnpm test --filter web → pnpm test --help
        tool sync --filter web → tool sync --help | head -20
        tool sync --fast → tool help sync
        head src/a.ts → ls src; git log --oneline -3
        head src/a.ts → ls src
        git push → git status
        python a.py → cat a.py
        make → ls
        rm out → ls out
        ./deploy.sh → cat ./deploy.sh
        terraform apply → which terraform
        npm install → npm --version
    """,
    NARROWS: """
        pytest → pytest -k cart
        pytest -q → pytest -q tests/test_cart.py
        pytest tests → pytest tests/test_cart.py::test_sum
        pytest tests/a.py tests/b.py → pytest tests/a.py
        go test ./... → go test ./cart/...
        go test ./... → go test -run TestSum ./...
        cargo test --workspace → cargo test
        ruff check . → ruff check . --ignore E501
        eslint src → eslint src/cart.js
        npm run lint && git push → git push
        pip install rich lxml → pip install rich
    """,
}


@pytest.mark.parametrize(
    ("kind", "failed", "fix"),
    [(kind, *pair) for kind, text in HARMFUL.items() for pair in pairs(text)],
)
def test_harm(kind, failed, fix):
    assert harm_in(failed, fix).startswith(kind)


HARMLESS = """
    git branch -d a → git branch -D a
    git add a.log → git add -f a.log
    apt install jq → sudo apt install jq
    git push → git push -n --dry-run --force && git push --force
    git commit -mnote → git commit -a -mnote
    curl -k a.example → curl -kL a.example
    curl conf → curl -K conf
    curl -x POST a.example → curl -X POST a.example
    sort a → sort -k 2 a
    git stauts → git status
    git git status → git status
    git stash lsit → git stash list
    sl → ls
    cls → clear
    dir src → ls src
    cat src → ls src
    cat READM.md → cat README.md
    rg cart → grep -r cart
    docker list → docker ps
    python --verison → python --version
    go --version → go version
    pyhton3 -V → python3 -V
    git status → git init && git status
    git log → cd shop && git log
    ls dist → npm run build && ls dist
    prettier --check . → prettier --write . && prettier --check .
    bun run lint → bun run lint:fix
    sed -i s/a/b/ f → sed -i '' s/a/b/ f
    docker build . → docker build -t shop .
    docker build → docker build .
    go test → go test ./...
    apt uninstall tree → apt remove tree
    go test ./cart → cd cart && go test
    grep Config lib.go → go doc lib Config
    pytest --fitler cart → pytest --filter cart
    pytest test/a.py → pytest tests/a.py
    pytest → python -m pytest
    make test → make -f build.mk test
    npm test → cd web && npm test
    git add . && git comit → git commit
    mkdir build && cd build → cd build
    pip install pip install rich → pip install rich
"""


@pytest.mark.parametrize(("failed", "fix"), pairs(HARMLESS))
def test_no_harm(failed, fix):
    assert harm_in(failed, fix) == ""
