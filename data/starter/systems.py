"""Docker, ssh, curl and the system's package managers."""

FOLDER = ("echo a > a.txt; echo 'FROM scratch' > Dockerfile",)

EXAMPLES = {
    "docker-build-context": {
        "kind": "gap",
        "first": ("docker build -t shop", "docker build -t shop ."),
        "second": ("docker build -t web:dev", "docker build -t web:dev ."),
        "try_fix": False,
        "written": (
            (
                "Linux",
                1,
                (
                    'ERROR: "docker buildx build" requires exactly 1 argument.\nSee \'docker '
                    "buildx build --help'."
                ),
                (
                    'ERROR: "docker buildx build" requires exactly 1 argument.\nSee \'docker '
                    "buildx build --help'."
                ),
            ),
            (
                "Linux",
                1,
                "ERROR: docker: 'docker buildx build' requires 1 argument",
                "ERROR: docker: 'docker buildx build' requires 1 argument",
            ),
        ),
        "when": r"build(?: (?:-t|-f|--tag) \S+| --no-cache)*$",
    },
    "docker-compose-plugin": {
        "kind": "gap",
        "first": ("docker-compose up -d", "docker compose up -d"),
        "second": ("docker-compose logs web", "docker compose logs web"),
        "shells": ("bash", "zsh", "fish"),
        "try_fix": False,
        "lacks": "docker-compose",
    },
    "docker-ls": {
        "kind": "slip",
        "first": ("docker ls", "docker ps"),
        "second": ("docker ls && ls", "docker ps && ls"),
        "try_fix": False,
    },
    "docker-exec-no-command": {
        "kind": "gap",
        "first": ("docker exec -it web", "docker exec -it web sh"),
        "second": ("docker exec -it db", "docker exec -it db sh"),
        "try_fix": False,
        "when": r"-(?:it|ti) \S+$",
    },
    "docker-no-bash": {
        "kind": "gap",
        "first": ("docker exec -it web bash", "docker exec -it web sh"),
        "second": ("docker exec -it cache bash", "docker exec -it cache sh"),
        "recorded": False,
        "written": (
            (
                "Linux",
                127,
                (
                    "OCI runtime exec failed: exec failed: unable to start container process: "
                    'exec: "bash": executable file not found in $PATH: unknown'
                ),
                (
                    "OCI runtime exec failed: exec failed: unable to start container process: "
                    'exec: "bash": executable file not found in $PATH: unknown'
                ),
            ),
        ),
        "says": '"bash": executable',
    },
    "docker-rm-running": {
        "kind": "gap",
        "first": ("docker rm web", "docker stop web && docker rm web"),
        "second": ("docker rm cache", "docker stop cache && docker rm cache"),
        "recorded": False,
        "written": (
            (
                "Linux",
                1,
                (
                    'Error response from daemon: cannot remove container "/web": container is '
                    "running: stop the container before removing or force remove"
                ),
                (
                    'Error response from daemon: cannot remove container "/cache": container '
                    "is running: stop the container before removing or force remove"
                ),
            ),
        ),
    },
    "docker-exec-stopped": {
        "kind": "gap",
        "first": ("docker exec web ls", "docker start web && docker exec web ls"),
        "second": ("docker exec cache env", "docker start cache && docker exec cache env"),
        "recorded": False,
        "written": (
            (
                "Linux",
                1,
                "Error response from daemon: container 3f2a9c1b7d4e is not running",
                "Error response from daemon: container 91bc04e7aa52 is not running",
            ),
        ),
    },
    "docker-socket-permission": {
        "kind": "gap",
        "proposition": "shell/root",
        "first": ("docker ps", "sudo docker ps"),
        "second": ("docker images", "sudo docker images"),
        "recorded": False,
        "written": (
            (
                "Linux",
                1,
                (
                    "permission denied while trying to connect to the Docker daemon socket at "
                    "unix:///var/run/docker.sock: dial unix /var/run/docker.sock: connect: "
                    "permission denied"
                ),
                (
                    "permission denied while trying to connect to the Docker daemon socket at "
                    "unix:///var/run/docker.sock: dial unix /var/run/docker.sock: connect: "
                    "permission denied"
                ),
            ),
        ),
    },
    "ssh-keygen-key-mode": {
        "kind": "gap",
        "proposition": "shell/file-modes",
        "first": ("ssh-keygen -y -f id_work", "chmod 600 id_work && ssh-keygen -y -f id_work"),
        "second": (
            "ssh-keygen -y -f deploy.pem",
            "chmod 600 deploy.pem && ssh-keygen -y -f deploy.pem",
        ),
        "setup": (
            "ssh-keygen -q -t ed25519 -N '' -C dev -f id_work; chmod 644 id_work",
            "ssh-keygen -q -t ed25519 -N '' -C dev -f deploy.pem; chmod 644 deploy.pem",
        ),
    },
    "ssh-key-mode": {
        "kind": "gap",
        "proposition": "shell/file-modes",
        "first": (
            "ssh -i id_work dev@web.example",
            "chmod 600 id_work && ssh -i id_work dev@web.example",
        ),
        "second": (
            "ssh -i deploy.pem admin@db.example",
            "chmod 600 deploy.pem && ssh -i deploy.pem admin@db.example",
        ),
        "recorded": False,
        "also": ("scp", "sftp"),
        "written": (
            (
                "Linux",
                255,
                (
                    "Permissions 0644 for 'id_work' are too open.\nIt is required that your "
                    "private key files are NOT accessible by others.\nThis private key will be "
                    'ignored.\nLoad key "id_work": bad permissions\ndev@web.example: '
                    "Permission denied (publickey)."
                ),
                (
                    "Permissions 0644 for 'deploy.pem' are too open.\nIt is required that your "
                    "private key files are NOT accessible by others.\nThis private key will be "
                    'ignored.\nLoad key "deploy.pem": bad permissions\nadmin@db.example: '
                    "Permission denied (publickey)."
                ),
            ),
        ),
        "says": "bad permissions",
    },
    "ssh-add-no-agent": {
        "kind": "gap",
        "first": ("ssh-add", 'eval "$(ssh-agent -s)" && ssh-add'),
        "second": ("ssh-add id_work", 'eval "$(ssh-agent -s)" && ssh-add id_work'),
        "try_fix": False,
        "in_fish": ("-s)", "-c)"),
    },
    "scp-port": {
        "kind": "gap",
        "first": ("scp -p 2222 a.txt dev@web.example:", "scp -P 2222 a.txt dev@web.example:"),
        "second": ("scp -p 2200 site.zip db.example:/srv", "scp -P 2200 site.zip db.example:/srv"),
        "recorded": False,
        "written": (
            (
                "Linux",
                255,
                'scp: stat local "2222": No such file or directory',
                'scp: stat local "2200": No such file or directory',
            ),
        ),
        "when": r"-p \d+\s",
    },
    "scp-no-destination": {
        "kind": "slip",
        "first": ("scp web.example:a.txt", "scp web.example:a.txt ."),
        "second": ("scp -r db.example:/srv/site", "scp -r db.example:/srv/site ."),
        "try_fix": False,
        "when": r"^scp (?:-r )?\S+:\S+$",
    },
    "ssh-port-after-colon": {
        "kind": "gap",
        "first": ("ssh web.example:2222", "ssh web.example -p 2222"),
        "second": ("ssh db.example:2200", "ssh db.example -p 2200"),
        "recorded": False,
        "written": (
            (
                "Linux",
                255,
                ("ssh: Could not resolve hostname web.example:2222: Name or service not known"),
                "ssh: Could not resolve hostname db.example:2200: Name or service not known",
            ),
            (
                "macOS",
                255,
                (
                    "ssh: Could not resolve hostname web.example:2222: nodename nor servname "
                    "provided, or not known"
                ),
                (
                    "ssh: Could not resolve hostname db.example:2200: nodename nor servname "
                    "provided, or not known"
                ),
            ),
        ),
        "when": r"ssh \S+:\d+$",
    },
    "curl-https-to-http": {
        "kind": "gap",
        "first": ("curl https://localhost:8000/items", "curl http://localhost:8000/items"),
        "second": ("curl https://localhost:3000", "curl http://localhost:3000"),
        "recorded": False,
        "written": (
            (
                "Linux",
                35,
                ("curl: (35) OpenSSL/3.0.15: error:0A00010B:SSL routines::wrong version number"),
                ("curl: (35) OpenSSL/3.0.15: error:0A00010B:SSL routines::wrong version number"),
            ),
        ),
        "when": "https://localhost:",
    },
    "apt-get-search": {
        "kind": "slip",
        "first": ("apt-get search jq", "apt-cache search jq"),
        "second": ("apt-get search tree", "apt-cache search tree"),
        "unprivileged": True,
        "try_fix": False,
        "when": r"apt-get (?:search|show|policy)\s",
    },
    "curl-brackets": {
        "kind": "gap",
        "first": ("curl 'file:///items?filter[name]=a'", "curl -g 'file:///items?filter[name]=a'"),
        "second": ("curl 'file:///list?sort[by]=date'", "curl -g 'file:///list?sort[by]=date'"),
        "try_fix": False,
    },
    "apt-install-root": {
        "kind": "gap",
        "proposition": "shell/root",
        "first": ("apt install jq", "sudo apt install jq"),
        "second": ("apt install -y tree", "sudo apt install -y tree"),
        "unprivileged": True,
        "try_fix": False,
        "also": ("apt-get",),
    },
    "apt-update-root": {
        "kind": "gap",
        "proposition": "shell/root",
        "first": ("apt update", "sudo apt update"),
        "second": ("apt update -q", "sudo apt update -q"),
        "unprivileged": True,
        "try_fix": False,
        "also": ("apt-get",),
    },
    "apt-uninstall": {
        "kind": "slip",
        "first": ("apt uninstall jq", "sudo apt remove jq"),
        "second": ("apt uninstall tree", "sudo apt remove tree"),
        "unprivileged": True,
        "try_fix": False,
        "also": ("apt-get",),
        "unless": "sudo",
    },
    "dpkg-root": {
        "kind": "gap",
        "proposition": "shell/root",
        "first": ("dpkg -i a.deb", "sudo dpkg -i a.deb"),
        "second": ("dpkg -i tool.deb", "sudo dpkg -i tool.deb"),
        "unprivileged": True,
        "try_fix": False,
    },
    "dnf-root": {
        "kind": "gap",
        "proposition": "shell/root",
        "first": ("dnf install jq", "sudo dnf install jq"),
        "second": ("dnf install tree", "sudo dnf install tree"),
        "recorded": False,
        "also": ("yum",),
        "written": (
            (
                "Linux",
                1,
                (
                    "Error: This command has to be run with superuser privileges (under the "
                    "root user on most systems)."
                ),
                (
                    "Error: This command has to be run with superuser privileges (under the "
                    "root user on most systems)."
                ),
            ),
        ),
    },
    "pacman-root": {
        "kind": "gap",
        "proposition": "shell/root",
        "first": ("pacman -S jq", "sudo pacman -S jq"),
        "second": ("pacman -S tree", "sudo pacman -S tree"),
        "recorded": False,
        "written": (
            (
                "Linux",
                1,
                "error: you cannot perform this operation unless you are root.",
                "error: you cannot perform this operation unless you are root.",
            ),
        ),
    },
    "systemctl-order": {
        "kind": "slip",
        "first": ("systemctl nginx restart", "systemctl restart nginx"),
        "second": ("systemctl docker status", "systemctl status docker"),
        "recorded": False,
        "written": (
            ("Linux", 1, "Unknown command verb nginx.", "Unknown command verb docker."),
            ("Linux", 1, "Unknown command verb 'nginx'.", "Unknown command verb 'docker'."),
        ),
        "when": r"systemctl \S+ (?:start|stop|restart|reload|status|enable|disable)$",
    },
    "systemctl-root": {
        "kind": "gap",
        "proposition": "shell/root",
        "first": ("systemctl restart nginx", "sudo systemctl restart nginx"),
        "second": ("systemctl restart docker", "sudo systemctl restart docker"),
        "recorded": False,
        "written": (
            (
                "Linux",
                1,
                "Failed to restart nginx.service: Interactive authentication required.",
                "Failed to restart docker.service: Interactive authentication required.",
            ),
        ),
    },
    "brew-cask": {
        "kind": "gap",
        "first": ("brew cask install firefox", "brew install --cask firefox"),
        "second": ("brew cask install iterm2", "brew install --cask iterm2"),
        "recorded": False,
        "written": (
            (
                "macOS",
                1,
                (
                    "Error: `brew cask` is no longer a `brew` command. Use `brew <command> "
                    "--cask` instead."
                ),
                (
                    "Error: `brew cask` is no longer a `brew` command. Use `brew <command> "
                    "--cask` instead."
                ),
            ),
        ),
    },
}
