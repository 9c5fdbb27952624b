"""How programs word their advice, and what advice may bring. Literals only: hooks load this.

A wording is a regular expression for lower-case text. Its sample is (command, error, fix), and a
test puts it through the real code. Errors are excerpts of the real programs' own, git's
translations included, except where a comment says otherwise.
"""

# What follows one of these, in quotes, on the line or indented below it, is offered as a word.
OFFERS = {
    r"you meant?": (
        "pip instal a",
        'unknown command "instal" - maybe you meant "install"',
        "pip install a",
    ),
    r"most similar commands? (?:is|are)": (
        "git psuh",
        "git: 'psuh' is not a git command.\nThe most similar command is\n\tpush",
        "git push",
    ),
    r"similar (?:\w+ )?exists?": (
        "uv snc",
        "error: unrecognized subcommand 'snc'\n  tip: a similar subcommand exists: 'sync'",
        "uv sync",
    ),
    # The next two samples are model-written.
    r"similar|best match|closest match|nearest match": (
        "az grop list",
        "'grop' is misspelled. The closest match is 'group'",
        "az group list",
    ),
    r"some candidates are": (
        "gradle biuld",
        "Task 'biuld' not found in root project. Some candidates are: 'build'.",
        "gradle build",
    ),
    r"най-близк\w+ команд\w+ (?:е|са)": (
        "git stauts",
        "git: „stauts“ не е команда на git.\nНай-близката команда е\n\tstatus",
        "git status",
    ),
    r"més similars? (?:és|són)|voleu dir": (
        "git stauts",
        "git: «stauts» no és una ordre de git.\nL'ordre més similar és\n\tstatus",
        "git status",
    ),
    r"ähnlichsten? befehle? (?:ist|sind)|meinten sie": (
        "git stauts",
        "git: 'stauts' ist kein Git-Befehl.\nDer ähnlichste Befehl ist\n\tstatus",
        "git status",
    ),
    r"πιο παρόμοι\w+ εντολ\w+ είναι": (
        "git stauts",
        "git: 'stauts' δεν είναι εντολή git.\nΗ πιο παρόμοια εντολή είναι\n\tstatus",
        "git status",
    ),
    r"más similar(?: es|es son)|quisiste decir": (
        "git stauts",
        "git: 'stauts' no es un comando de git.\nEl comando más similar es\n\tstatus",
        "git status",
    ),
    r"plus ressemblantes? (?:est|sont)|vouliez-vous dire": (
        "git stauts",
        "git : 'stauts' n'est pas une commande git.\n"
        "La commande la plus ressemblante est\n\tstatus",
        "git status",
    ),
    r"paling mirip adalah|maksud anda": (
        "git stauts",
        "git: 'stauts' bukan perintah git.\nPerintah paling mirip adalah\n\tstatus",
        "git status",
    ),
    r"maggiormente simil[ei] (?:è|sono)|forse intendevi": (
        "git stauts",
        "git: 'stauts' non è un comando git.\nIl comando maggiormente simile è\n\tstatus",
        "git status",
    ),
    r"비슷한 명령은": (
        "git stauts",
        "git: 'stauts'은(는) 깃 명령이 아닙니다.\n가장 비슷한 명령은\n\tstatus",
        "git status",
    ),
    r"najpodobniejsze poleceni[ea] to|czy chodziło o": (
        "git stauts",
        "git: „stauts” nie jest poleceniem gita.\nNajpodobniejsze polecenie to\n\tstatus",
        "git status",
    ),
    r"похожие команды|имелось в виду": (
        "git stauts",
        "git: «stauts» не является командой git.\nСамые похожие команды:\n\tstatus",
        "git status",
    ),
    r"mest lik[ta] kommandon? är|menade du": (
        "git stauts",
        'git: "stauts" är inte ett git-kommando.\nMest likt kommando är\n\tstatus',
        "git status",
    ),
    r"en yakın komut\w*|demek istediniz": (
        "git stauts",
        "git: 'stauts' bir git komutu değil.\nBuna en yakın komut:\n\tstatus",
        "git status",
    ),
    r"giống nhất là|ý bạn là": (
        "git stauts",
        "git: “stauts” không phải là một lệnh của git.\nNhững lệnh giống nhất là\n\tstatus",
        "git status",
    ),
    r"最相似的命令是|的意思是": (
        "git stauts",
        "git：'stauts' 不是一个 git 命令.\n最相似的命令是\n\tstatus",
        "git status",
    ),
    r"最類似的指令有": (
        "git stauts",
        "git：'stauts' 不是一個 git 指令.\n最類似的指令有\n\tstatus",
        "git status",
    ),
}

# What follows one of these, to the end of the error, lists the words that would have been accepted.
CHOICES = {
    r"choose from": (
        "tool serv",
        "tool: error: argument c: invalid choice: 'serv' (choose from 'serve', 'migrate')",
        "tool serve",
    ),
    r"(?:not|be) one of|one of the following": (
        "tool --mode fsat",
        "Error: Invalid value for '--mode': 'fsat' is not one of 'fast', 'slow'.",
        "tool --mode fast",
    ),
    r"(?:valid|possible|allowed|supported) (?:argument|value|choice|option|format|\w*command)s": (
        "ls --sort=tme",
        "ls: invalid argument ‘tme’ for ‘--sort’\nValid arguments are:\n  - ‘none’\n  - ‘time’",
        "ls --sort=time",
    ),
    r"available (?:\w*command|task|script|recipe|target)s|^commands:": (
        "gh pr lst",
        'unknown command "lst" for "gh pr"\nAvailable commands:\n  checkout\n  list',
        "gh pr list",
    ),
    r"^usage:": (
        "git remote ad a b",
        "error: unknown subcommand: `ad'\nusage: git remote [-v | --verbose]\n"
        "   or: git remote add [-t <branch>] <name> <url>",
        "git remote add a b",
    ),
}

# Options that advice never brings: they run a program, load settings or name where to fetch from.
# An option is one of them if a part of its name, between dashes, ends in one of these.
STEERING_PARTS = (
    "exec execdir pack command cmd eval run shell script scripts hook hooks program tool extcmd "
    "editor pager helper wrapper plugin plugins require import loader preload entrypoint ssh rsh "
    "checkpoint config rc rcfile env template registry index url uri proxy host server endpoint "
    "repo repository remote source mirror channel links git with from package image context pre"
)

# Advice may put no new word in a command that names something, except after these subcommands,
# where it is a branch or a remote that is set up already. With each, the options that may lead it.
NAMING_REFS = {
    "git push": "-u --set-upstream",
    "git pull": "",
    "git fetch": "",
    "git switch": "--track --detach",
    "git checkout": "--track",
}
# Short options mean something else in each program, so advice brings only these.
PLAIN_LETTERS = "-f -D -r -R -a -A"
# Subcommands that fetch what they are given, and may run it.
FETCHING_VERBS = "install i add get require upgrade update exec x dlx create init pull clone"
# Programs whose every operand may be a package or a host.
FETCHING_PROGRAMS = "npx pnpx bunx uvx pipx ssh scp sftp rsync curl wget"
