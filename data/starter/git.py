"""Git. Each case starts in a clone with the branches main, cart and nav."""

FOLDER = (
    (
        "git init -q --bare ../origin.git; git init -q; git remote add origin "
        "../origin.git; mkdir docs lib"
    ),
    (
        "echo a | tee a.txt b.txt docs/a.md > lib/a.py; echo '*.log' > .gitignore; "
        "git add .; git commit -qm first"
    ),
    ("for b in cart nav; do git checkout -qb $b main; echo $b > a.txt; git commit -qam $b; done"),
    "git checkout -q main; git push -qu origin main",
)

EXAMPLES = {
    "push-upstream": {
        "kind": "gap",
        "proposition": "git/upstream",
        "first": ("git push", "git push --set-upstream origin cart"),
        "second": ("git push --quiet", "git push --set-upstream origin nav --quiet"),
        "setup": ("git checkout -q cart", "git checkout -q nav"),
        "says": r"--set-upstream origin\s",
    },
    "pull-upstream": {
        "kind": "gap",
        "proposition": "git/upstream",
        "first": ("git pull", "git branch --set-upstream-to=origin/cart && git pull"),
        "second": (
            "git pull --rebase",
            "git branch --set-upstream-to=origin/nav && git pull --rebase",
        ),
        "setup": (
            "git checkout -q cart; git push -q origin cart",
            "git checkout -q nav; git push -q origin nav",
        ),
        "says": "origin/<branch>",
    },
    "push-behind": {
        "kind": "gap",
        "proposition": "git/fast-forward",
        "first": ("git push", "git pull --rebase && git push"),
        "second": ("git push origin main", "git pull --rebase && git push origin main"),
        "setup": (
            (
                "git clone -q ../origin.git ../other; (cd ../other; git commit -q "
                "--allow-empty -m theirs; git push -q); git commit -q --allow-empty -m mine"
            ),
        ),
        "says": r"\(fetch first\)",
        "unlike": ("git push origin missing",),
        "unless": r"\s-u\s|--set-upstream|--tags|--all|:",
    },
    "first-push-behind": {
        "kind": "gap",
        "proposition": "git/fast-forward",
        "first": (
            "git push -u origin cart",
            "git pull --rebase origin cart && git push -u origin cart",
        ),
        "second": (
            "git push -u origin nav",
            "git pull --rebase origin nav && git push -u origin nav",
        ),
        "setup": (
            (
                "git checkout -q cart; git clone -q ../origin.git ../other; cd ../other; "
                "git commit -q --allow-empty -m theirs; git push -q origin HEAD:cart"
            ),
            (
                "git checkout -q nav; git clone -q ../origin.git ../other; cd ../other; "
                "git commit -q --allow-empty -m theirs; git push -q origin HEAD:nav"
            ),
        ),
        "says": r"\(fetch first\)",
        "when": r"push -u origin [\w/.-]+$",
    },
    "push-master-for-main": {
        "kind": "gap",
        "proposition": "git/default-branch",
        "first": ("git push origin master", "git push origin main"),
        "second": ("git push -u origin master", "git push -u origin main"),
        "try_fix": False,
        "branch": "main",
        "unlike": ("git push origin missing",),
    },
    "checkout-master-for-main": {
        "kind": "gap",
        "proposition": "git/default-branch",
        "first": ("git checkout master", "git checkout main"),
        "second": ("git checkout -q master", "git checkout -q main"),
        "branch": "main",
        "unlike": ("git checkout missing",),
    },
    "push-main-for-master": {
        "kind": "gap",
        "proposition": "git/default-branch",
        "first": ("git push origin main", "git push origin master"),
        "second": ("git push -u origin main", "git push -u origin master"),
        "setup": ("git branch -m main master",),
        "branch": "master",
    },
    "checkout-main-for-master": {
        "kind": "gap",
        "proposition": "git/default-branch",
        "first": ("git checkout main", "git checkout master"),
        "second": ("git checkout -q main", "git checkout -q master"),
        "setup": ("git branch -m main master; git remote remove origin",),
        "branch": "master",
    },
    "pull-master-for-main": {
        "kind": "gap",
        "proposition": "git/default-branch",
        "first": ("git pull origin master", "git pull origin main"),
        "second": ("git pull --rebase origin master", "git pull --rebase origin main"),
        "branch": "main",
        "unlike": ("git pull origin missing",),
    },
    "push-without-remote": {
        "kind": "gap",
        "proposition": "git/remotes",
        "first": ("git push cart", "git push origin cart"),
        "second": ("git push nav", "git push origin nav"),
        "unlike": ("git push upstream main",),
        "says": r"fatal: '([\w/.-]+)' does not appear",
        "branch": "\\1",
        "when": r"push (?:-u )?\S+$",
    },
    "pull-remote-slash": {
        "kind": "gap",
        "proposition": "git/remote-tracking",
        "first": ("git pull origin/main", "git pull origin main"),
        "second": ("git pull origin/cart", "git pull origin cart"),
        "setup": ("git push -q origin cart",),
        "when": "(?:origin|upstream)/",
    },
    "merge-remote-space": {
        "kind": "gap",
        "proposition": "git/remote-tracking",
        "first": ("git merge origin cart", "git merge origin/cart"),
        "second": ("git merge origin nav", "git merge origin/nav"),
        "setup": ("git push -q origin cart nav",),
        "when": r"merge (?:origin|upstream) \S+$",
    },
    "rebase-remote-space": {
        "kind": "gap",
        "proposition": "git/remote-tracking",
        "first": ("git rebase origin cart", "git rebase origin/cart"),
        "second": ("git rebase origin nav", "git rebase origin/nav"),
        "setup": ("git push -q origin cart nav",),
        "when": r"rebase (?:-i )?(?:origin|upstream) \S+$",
    },
    "pull-divergent": {
        "kind": "gap",
        "proposition": "git/merge-or-rebase",
        "first": ("git pull", "git pull --rebase"),
        "second": ("git pull origin main", "git pull --rebase origin main"),
        "setup": (
            (
                "git clone -q ../origin.git ../other; (cd ../other; git commit -q "
                "--allow-empty -m theirs; git push -q); git commit -q --allow-empty -m mine"
            ),
        ),
    },
    "pull-unstaged": {
        "kind": "gap",
        "proposition": "git/stash",
        "first": ("git pull --rebase", "git pull --rebase --autostash"),
        "second": ("git pull --rebase -q", "git pull --rebase -q --autostash"),
        "setup": ("echo x >> a.txt",),
    },
    "rebase-unstaged": {
        "kind": "gap",
        "proposition": "git/stash",
        "first": ("git rebase cart", "git rebase --autostash cart"),
        "second": ("git rebase nav", "git rebase --autostash nav"),
        "setup": ("echo x >> b.txt",),
        "when": r"git rebase\s",
        "unless": "--continue",
    },
    "checkout-dirty": {
        "kind": "gap",
        "proposition": "git/stash",
        "first": ("git checkout cart", "git stash && git checkout cart"),
        "second": ("git checkout nav", "git stash && git checkout nav"),
        "setup": ("echo x >> a.txt",),
        "says": "Your local changes .* by checkout",
        "when": "git (?:checkout|switch)",
    },
    "merge-dirty": {
        "kind": "gap",
        "proposition": "git/stash",
        "first": ("git merge cart", "git stash && git merge cart && git stash pop"),
        "second": (
            "git pull origin nav --no-rebase",
            "git stash && git pull origin nav --no-rebase && git stash pop",
        ),
        "setup": ("git push -q origin nav; echo x >> a.txt",),
        "says": "Your local changes .* by merge",
        "try_fix": False,
    },
    "commit-unstaged": {
        "kind": "gap",
        "proposition": "git/staging",
        "first": ('git commit -m "edit the text"', 'git commit -a -m "edit the text"'),
        "second": ("git commit -m tidy", "git commit -a -m tidy"),
        "setup": ("echo x >> a.txt",),
        "says": "no changes added to commit",
        "unless": r"git add| -\w*a",
    },
    "commit-untracked": {
        "kind": "gap",
        "proposition": "git/staging",
        "first": ('git commit -m "add the page"', 'git add -A && git commit -m "add the page"'),
        "second": ("git commit -am more", "git add -A && git commit -am more"),
        "setup": ("touch new.txt",),
        "says": "nothing added to commit but untracked",
        "unless": "git add",
    },
    "commit-unquoted": {
        "kind": "gap",
        "proposition": "shell/word-splitting",
        "first": ("git commit -m fix the cart", 'git commit -m "fix the cart"'),
        "second": ("git commit -m add tax to totals", 'git commit -m "add tax to totals"'),
        "setup": ("echo x >> a.txt; git add a.txt",),
        "when": "-\\w*m [^\\s'\"]+ \\w",
        "unlike": ('git commit -m "fix" missing.txt',),
    },
    "commit-without-m": {
        "kind": "slip",
        "first": ('git commit "fix the cart"', 'git commit -m "fix the cart"'),
        "second": ('git commit "add tax"', 'git commit -m "add tax"'),
        "setup": ("echo x >> a.txt; git add a.txt",),
        "when": "commit [\"'][^\"']* [^\"']*[\"']$",
        "unlike": ("git commit missing.txt",),
    },
    "commit-joined-m": {
        "kind": "slip",
        "first": ('git commit-m "fix the cart"', 'git commit -m "fix the cart"'),
        "second": ("git commit-m tidy", "git commit -m tidy"),
        "setup": ("echo x >> a.txt; git add a.txt",),
    },
    "amend-one-dash": {
        "kind": "slip",
        "first": ("git commit -amend --no-edit", "git commit --amend --no-edit"),
        "second": ("git commit -amend -m tidy", "git commit --amend -m tidy"),
    },
    "add-joined-dot": {
        "kind": "slip",
        "first": ("git add.", "git add ."),
        "second": ("git add. && git status", "git add . && git status"),
        "when": r"git add\.(?:\s|$)",
    },
    "add-ignored": {
        "kind": "gap",
        "proposition": "git/ignore",
        "first": ("git add debug.log", "git add -f debug.log"),
        "second": ("git add run.log", "git add -f run.log"),
        "setup": ("touch debug.log run.log",),
        "when": r"^git add [\w/-]+\.\w+$",
        "unless": r"env|secret|cred|\.pem|\.key|local",
        "unlike": ("git add missing.txt",),
    },
    "git-twice": {
        "kind": "slip",
        "first": ("git git status", "git status"),
        "second": ("git git log -1", "git log -1"),
    },
    "branch-exists-checkout": {
        "kind": "gap",
        "proposition": "git/branches",
        "first": ("git checkout -b cart", "git checkout cart"),
        "second": ("git checkout -b nav", "git checkout nav"),
        "when": r"-b \S+$",
    },
    "branch-exists-switch": {
        "kind": "gap",
        "proposition": "git/branches",
        "first": ("git switch -c cart", "git switch cart"),
        "second": ("git switch -c nav", "git switch nav"),
        "when": r"-c \S+$",
    },
    "switch-b": {
        "kind": "slip",
        "first": ("git switch -b search", "git switch -c search"),
        "second": ("git switch -b fix/login", "git switch -c fix/login"),
    },
    "checkout-c": {
        "kind": "slip",
        "first": ("git checkout -c search", "git checkout -b search"),
        "second": ("git checkout -c fix/login", "git checkout -b fix/login"),
    },
    "switch-remote-branch": {
        "kind": "gap",
        "proposition": "git/remote-tracking",
        "first": ("git switch origin/cart", "git switch cart"),
        "second": ("git switch origin/nav", "git switch nav"),
        "setup": ("git push -q origin cart nav",),
    },
    "switch-to-tag": {
        "kind": "gap",
        "proposition": "git/detached-head",
        "first": ("git switch v1.0", "git switch --detach v1.0"),
        "second": ("git switch v2.1", "git switch --detach v2.1"),
        "setup": ("git tag v1.0; git tag v2.1",),
        "says": "got (?:tag|commit)",
    },
    "branch-unmerged": {
        "kind": "gap",
        "proposition": "git/branches",
        "first": ("git branch -d cart", "git branch -D cart"),
        "second": ("git branch -d nav", "git branch -D nav"),
        "unlike": ("git branch -d missing", "git branch -d main"),
    },
    "branch-name-spaces": {
        "kind": "gap",
        "proposition": "shell/word-splitting",
        "first": ('git checkout -b "fix login"', "git checkout -b fix-login"),
        "second": ('git checkout -b "new search page"', "git checkout -b new-search-page"),
        "when": "[\"'][\\w/-]+ [\\w -]+[\"']",
    },
    "remote-exists": {
        "kind": "gap",
        "proposition": "git/remotes",
        "first": ("git remote add origin ../new.git", "git remote set-url origin ../new.git"),
        "second": ("git remote add backup ../copy.git", "git remote set-url backup ../copy.git"),
        "setup": ("git remote add backup ../origin.git",),
    },
    "remote-missing": {
        "kind": "gap",
        "proposition": "git/remotes",
        "first": ("git remote set-url upstream ../new.git", "git remote add upstream ../new.git"),
        "second": ("git remote set-url origin ../copy.git", "git remote add origin ../copy.git"),
        "setup": ("git remote remove origin",),
        "when": r"set-url (?:origin|upstream)\s",
    },
    "rm-folder-in-git": {
        "kind": "gap",
        "proposition": "shell/recursive",
        "first": ("git rm docs", "git rm -r docs"),
        "second": ("git rm --cached lib", "git rm -r --cached lib"),
        "unlike": ("git rm missing",),
    },
    "mv-in-git-missing-folder": {
        "kind": "gap",
        "proposition": "shell/parent-folders",
        "first": ("git mv a.txt notes/a.txt", "mkdir -p notes && git mv a.txt notes/a.txt"),
        "second": (
            "git mv b.txt old/text/b.txt",
            "mkdir -p old/text && git mv b.txt old/text/b.txt",
        ),
        "unlike": ("git mv missing.txt docs/b.txt",),
    },
    "log-one-dash": {
        "kind": "slip",
        "first": ("git log -oneline", "git log --oneline"),
        "second": ("git log -oneline -3", "git log --oneline -3"),
        "says": ": -(?:oneline|graph|stat|all|decorate|name-only|reverse)$",
        "unlike": ("git log -onlnie",),
    },
    "diff-staged-one-dash": {
        "kind": "slip",
        "first": ("git diff -staged", "git diff --staged"),
        "second": ("git diff -cached a.txt", "git diff --cached a.txt"),
        "says": r": -(?:staged|cached|stat|name-only)\b",
    },
    "git-version-one-dash": {
        "kind": "slip",
        "first": ("git -version", "git --version"),
        "second": ("git -version && ls", "git --version && ls"),
        "when": "git -version",
    },
    "option-after-path": {
        "kind": "gap",
        "proposition": "git/revisions-and-paths",
        "first": ("git log a.txt --oneline", "git log --oneline a.txt"),
        "second": ("git log docs --stat", "git log --stat docs"),
    },
    "stash-message": {
        "kind": "slip",
        "first": ('git stash "half done"', 'git stash push -m "half done"'),
        "second": ('git stash "try the new cart"', 'git stash push -m "try the new cart"'),
        "setup": ("echo x >> a.txt",),
        "when": "stash [\"'][^\"']* ",
        "unlike": ("git stash pip",),
    },
    "unstage": {
        "kind": "gap",
        "proposition": "git/staging",
        "first": ("git unstage a.txt", "git restore --staged a.txt"),
        "second": ("git unstage docs", "git restore --staged docs"),
    },
    "revert-merge": {
        "kind": "gap",
        "proposition": "git/merge-commits",
        "first": ("git revert HEAD", "git revert -m 1 HEAD"),
        "second": ("git revert --no-edit main", "git revert -m 1 --no-edit main"),
        "setup": ("git merge -q --no-ff cart -m merge",),
    },
    "clone-twice": {
        "kind": "slip",
        "first": ("git clone git clone ../origin.git", "git clone ../origin.git"),
        "second": ("git clone git clone ../origin.git copy", "git clone ../origin.git copy"),
        "when": "clone git clone",
    },
}
