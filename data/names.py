"""Names that a near name is judged by. Literals only: hooks load this.

The lists are model-written, and none needs to be complete.
"""

# Programs that people type all day. A loose slip leads only to these, or to what the person uses.
EVERYDAY_PROGRAMS = (
    "git ls cd cat less more head tail grep find sed awk sort uniq wc echo touch mkdir cp mv ln "
    "chmod chown pwd tar zip unzip gzip gunzip curl wget ssh scp rsync ping sudo man which whoami "
    "history clear exit export source alias ps top htop df du diff tree make cmake gcc clang "
    "python python3 pip pip3 pytest node npm npx yarn pnpm cargo rustc go java ruby docker "
    "kubectl terraform vim nvim nano code tmux bash zsh brew apt apt-get systemctl journalctl "
    "date xargs sleep mount uname ruff mypy poetry"
)

# Like those above, each of these is a program that is not installed, and never a slip for another.
OTHER_PROGRAMS = (
    "7z ab ack act adb ag age air alr amp ant apk apm ark asdf at atop aws az bat batcat bats "
    "bazel bc bd bear bfg bison black bmake bmon borg bower broot btm btop buck buf bun bundle "
    "bunx bzr cabal cal cap cast cc ccat cdk cf chef choco chsh ci clj cloc cls cmd cmp cn co "
    "codex col comm composer conan conda copy cpan cpp cr crane crun csh ctags ctop cue curlie "
    "cut cvs dart dash dbt dc dd del delta deno dep dex dig dir direnv dive dlv dnf doas doctl "
    "dog dos dot dotnet drill dua duf dune dust dvc eb ed elm emacs entr env erl esbuild eslint "
    "eval ex exa expo eza fd fdfind feh ffmpeg fig fish flask flex flit flow flux fly fmt fnm "
    "fold foot forge fossil fping free ftp fx fzf g++ gac gas gatsby gawk gcloud gdb gdc gdu "
    "gedit gem gh ghc ghci ghq gimp gin gist gitg gitk gitui gjs glab glow gm gmake gn gnat godoc "
    "gofmt gpg gpt gradle grip groovy grpc grunt gs gsed gt gtar gtop gulp gum gvim gzcat hatch "
    "hd helm hexo hg hop host http httpie https hub hugo hurl hx ifconfig iftop iotop ip ipconfig "
    "ipython irb isort jar javac jdb jed jest jj jo joe jq jql julia just k3d k3s k6 k9s kak kate "
    "kc kind kitty kn ko kops kotlin ksh kubectx kubens la lazygit ld ldd lein lerna lessc lf "
    "lftp lima links lint ll llc lld lldb lli llm locate lp lpr lsd lsof lsp lua luac lxc lxd "
    "lynx lz4 m4 mage mail mamba mark mas mask mawk mc md md5 meld meson mg micro mill mise mix "
    "mocha mod mongo mongosh mosh most mpc mpd mpv msg mtr mutt mvn mvnw mycli mysql nala nasm "
    "nats nawk nc ncat ncdu neo nest netcat next ng nginx nim ninja nix nl nmake nmap nnn nodemon "
    "nomad nox nr nu nuxt nvm nvtop nx oc ocaml od op opa opam open pac pack packer pacman pandoc "
    "paru pass pbcopy pbpaste pdb pdm perf perl pex pg pgcli pgrep php pi pig pigz pio pipenv "
    "pipx pixi pkg pm2 pnpx pod podman port prek prettier procs psql pug pulumi pv pwsh py pyenv "
    "pylint pypy pypy3 pyright qmake qq r rabin rails rake ranger rar rbenv rc rclone rdoc redis "
    "rg rga ri rip roc rpm rq rsh rspec rush rustup rvm rye sad sam sass sbcl sbt scala scc scons "
    "scoop screen sd sdk serve sftp sg sk slack sls snap snyk socat sops sox sphinx spin sq "
    "sqlite3 ss sshd sshfs sst st stack stat stern stow strace su subl svn swc swift tac tag tap "
    "task tcc tcl tclsh tcsh tee telnet tex tf tfenv tflint tig tilt tldr tmate tofu tokei tox tr "
    "trash trivy ts ts-node tsc tsh tslint tsx tty turbo twine ty typst ufw ugrep unrar upx uv "
    "uvicorn uvx vagrant vale vault vercel vi vifm vite vitest vlc volta vue w3m wasm watch wg "
    "whois wine wire wp wrk wsl xclip xh xo xsel xsv xxd xz yacc yadm yasm yay yazi yo yq yum z "
    "zap zbar zed zellij zig zola zoxide zstd zypper"
)

# Where a project keeps its own commands.
SCRIPT_FOLDERS = "bin scripts script tools"

# In a sentence, two of these may well be no commands: "use more instead of less".
WORDLIKE_PROGRAMS = (
    "alias apply at black clear code column copy cut date delta diff dot echo env eval exit "
    "expand export false file find flex flow fold free go groups head history host http https id "
    "install join just kill kind last less link links look mail make mark mask more most next "
    "open pass paste patch port print printf red reset screen script seq size sleep sort source "
    "split stack stat strings sum sync tabs tag tail task test time timeout top touch tree true "
    "users view watch which who write yes zip"
)

# For programs whose error lists no choices, and for failures that come with no error text.
SUBCOMMANDS_OF = {
    "git": (
        "add am apply archive bisect blame branch bundle checkout cherry cherry-pick clean clone "
        "commit config describe diff difftool fetch format-patch fsck gc grep help init lfs log "
        "ls-files ls-remote ls-tree merge merge-base mergetool mv notes prune pull push rebase "
        "reflog remote reset restore rev-list rev-parse revert rm shortlog show stage stash "
        "status submodule switch tag version worktree"
    ),
    "git stash": "apply branch clear create drop list pop push save show store",
    "git remote": "add get-url prune remove rename rm set-head set-url show update",
    "git worktree": "add list lock move prune remove repair unlock",
    "git submodule": "add deinit foreach init status summary sync update",
    "npm": (
        "audit cache ci config dedupe doctor exec explain fund help info init install link list "
        "login logout ls outdated pack ping prune publish rebuild remove restart run run-script "
        "search start stop test uninstall unlink unpublish update upgrade version view whoami why"
    ),
    "pnpm": (
        "add audit create dlx exec init install link list outdated pack prune publish remove run "
        "start store test update why"
    ),
    "yarn": (
        "add audit cache config create dlx info init install link list outdated pack publish "
        "remove run start test upgrade why workspace workspaces"
    ),
    "docker": (
        "attach build builder buildx commit compose container context cp create diff events exec "
        "export history image images import info inspect kill load login logout logs network "
        "pause port ps pull push rename restart rm rmi run save search start stats stop swarm "
        "system tag top unpause update version volume wait"
    ),
    "docker compose": (
        "build config cp create down events exec images kill logs ls pause port ps pull push "
        "restart rm run start stats stop top unpause up version watch"
    ),
    "docker container": (
        "attach commit cp create diff exec inspect kill list logs ls pause port prune rename "
        "restart rm run start stats stop top"
    ),
    "docker image": "build history import inspect list load ls prune pull push rm save tag",
    "kubectl": (
        "annotate apply attach auth cluster-info config cordon cp create debug delete describe "
        "diff drain edit exec explain expose get label logs patch port-forward proxy replace "
        "rollout run scale set taint top version wait"
    ),
    "kubectl config": (
        "current-context delete-context get-clusters get-contexts rename-context set set-context "
        "unset use-context view"
    ),
    "go": (
        "bug build clean doc env fix fmt generate get help install list mod run test tool version "
        "vet work"
    ),
    "go mod": "download edit graph init tidy vendor verify why",
    "cargo": (
        "add bench build check clean clippy doc fetch fix fmt init install new publish remove run "
        "search test tree uninstall update"
    ),
    "pip": "cache check config download freeze install list show uninstall wheel",
    "rustup": "check component default doc override run self show target toolchain update which",
    "apt": (
        "autoremove full-upgrade install list purge reinstall remove search show update upgrade"
    ),
    "apt-get": (
        "autoremove clean dist-upgrade install purge reinstall remove source update upgrade"
    ),
    "brew": (
        "cleanup doctor info install link list outdated reinstall search services tap uninstall "
        "unlink update upgrade"
    ),
    "systemctl": (
        "cat daemon-reload disable edit enable is-active is-enabled list-timers list-units mask "
        "reload restart show start status stop unmask"
    ),
    "conda": (
        "activate clean config create deactivate env info init install list remove run search "
        "update"
    ),
}
OPTIONS_OF = {
    "git log": (
        "--abbrev-commit --all --author --date --decorate --first-parent --follow --format "
        "--graph --grep --max-count --merges --name-only --name-status --no-merges --oneline "
        "--patch --pretty --reverse --since --stat --until"
    ),
    "git show": "--format --name-only --name-status --oneline --patch --pretty --stat",
    "git diff": (
        "--cached --check --color --name-only --name-status --numstat --shortstat --staged --stat "
        "--word-diff"
    ),
    "ls": (
        "--all --almost-all --classify --color --directory --human-readable --recursive --reverse "
        "--size --sort"
    ),
    "grep": (
        "--color --context --count --exclude --exclude-dir --extended-regexp --files-with-matches "
        "--fixed-strings --ignore-case --include --invert-match --line-number --only-matching "
        "--quiet --recursive --word-regexp"
    ),
    "find": (
        "-empty -iname -ipath -maxdepth -mindepth -mmin -mtime -name -newer -path -perm -print "
        "-prune -regex -size -type -user"
    ),
    "sort": "--human-numeric-sort --ignore-case --key --numeric-sort --output --reverse --unique",
    "tar": (
        "--create --directory --exclude --extract --file --gzip --list --strip-components --verbose"
    ),
    "curl": (
        "--compressed --data --fail --head --header --include --json --location --output "
        "--request --show-error --silent --verbose"
    ),
    "pip": (
        "--editable --format --no-cache-dir --no-deps --outdated --quiet --requirement --upgrade "
        "--user --verbose"
    ),
    "docker": (
        "--all --build --detach --file --filter --follow --format --interactive --name --network "
        "--no-cache --publish --quiet --tag --tail --volume"
    ),
}
USUAL_OPTIONS = "--help --version"

# Names that are no slip for each other, yet where only one exists the other was a try at it.
TWIN_BRANCHES = {"master": "main", "main": "master"}
TWIN_ENDINGS = {"yml": "yaml", "yaml": "yml", "jpg": "jpeg", "jpeg": "jpg", "htm": "html"}
# A file with one of these endings is another file than its namesake: `app.js` and `app.jsx`.
ENDINGS = (
    "a bak c cc cfg cjs conf cpp cs css csv d db go gz h hpp htm html in ini jar java jpeg jpg js "
    "json jsonc jsonl jsx less lock log md mdx mjs o out pdf php pl png py pyc pyi pyx rb rs rst "
    "sass scss sh so sql svg tar tex tf tgz toml ts tsv tsx txt xls xlsx xml xz yaml yml zip zsh"
)

# Programs whose operands are paths, so that a missing one is blamed even with no error text.
# With each: what the operands must be, and which of them must exist already.
PATH_TAKERS = (
    ("cd pushd", "folder", "first"),
    ("cat less more head tail wc bat sort nl gcc g++ cc clang rustc javac", "file", "all"),
    ("source . python node ruby perl php bash sh zsh unzip", "file", "first"),
    ("ls tree du stat file diff pytest", "any", "all"),
    ("grep rg chmod", "any", "after-first"),
    ("cp mv", "any", "before-last"),
    ("mkdir touch tee", "any", "none"),
)

# git's subcommands that take a branch or tag, and those that take a remote ahead of it.
TAKES_REFS = "checkout switch merge rebase log diff show cherry-pick merge-base shortlog"
TAKES_REMOTE = "push pull fetch"
