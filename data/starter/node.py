"""Node, npm and their kin."""

FOLDER = (
    (
        'echo \'{"name": "shop", "version": "1.0.0", "scripts": {"build": "true", '
        '"dev": "true", "lint": "true", "serve": "true", "typecheck": "true"}}\' > '
        "package.json; touch app.js"
    ),
)

EXAMPLES = {
    "npm-without-run": {
        "kind": "gap",
        "proposition": "node/scripts",
        "first": ("npm lint", "npm run lint"),
        "second": ("npm typecheck", "npm run typecheck"),
        "says": r"npm run\s",
    },
    "npm-run-install": {
        "kind": "gap",
        "proposition": "node/scripts",
        "first": ("npm run install", "npm install"),
        "second": ("npm run install --no-audit", "npm install --no-audit"),
        "says": 'Missing script: "install"',
        "when": r"run install\b",
    },
    "npm-ci-no-lockfile": {
        "kind": "gap",
        "proposition": "node/lockfile",
        "first": ("npm ci", "npm install"),
        "second": ("npm ci --no-audit", "npm install --no-audit"),
        "says": "with an existing package-lock",
    },
    "npm-script-before-install": {
        "kind": "gap",
        "proposition": "node/local-bin",
        "first": ("npm run tsc", "npm install && npm run tsc"),
        "second": ("npm run lint", "npm install && npm run lint"),
        "try_fix": False,
        "also": ("pnpm", "yarn"),
        "setup": ('echo \'{"scripts": {"tsc": "tsc", "lint": "eslint ."}}\' > package.json',),
        "says": r"\b(?:vite|next|tsc|eslint|prettier|jest|vitest|webpack|react-scripts)\b",
        "present": "package.json",
        "absent": "node_modules",
        "any_value": True,
    },
    "npm-start-for-dev": {
        "kind": "gap",
        "proposition": "node/scripts",
        "first": ("npm start", "npm run dev"),
        "second": ("npm start --no-fund", "npm run dev --no-fund"),
        "says": 'Missing script: "start"',
        "script": "dev",
    },
    "npm-dev-for-start": {
        "kind": "gap",
        "proposition": "node/scripts",
        "first": ("npm run dev", "npm start"),
        "second": ("npm run dev --no-fund", "npm start --no-fund"),
        "setup": ('echo \'{"scripts": {"start": "true"}}\' > package.json',),
        "says": 'Missing script: "dev"',
        "script": "start",
    },
    "node-before-install": {
        "kind": "gap",
        "proposition": "node/node-modules",
        "first": ("node server.js", "npm install && node server.js"),
        "second": ("node cli.js --help", "npm install && node cli.js --help"),
        "try_fix": False,
        "setup": (
            (
                "echo 'require(\"express\")' > server.js; echo 'require(\"commander\")' > "
                "cli.js; echo 'require(\"./gone\")' > bug.js"
            ),
        ),
        "says": r"Cannot find module '[@\w]",
        "present": "package-lock.json",
        "absent": "node_modules",
        "any_value": True,
        "unlike": ("node bug.js",),
    },
    "node-version-one-dash": {
        "kind": "slip",
        "first": ("node -version", "node --version"),
        "second": ("node -version && ls", "node --version && ls"),
        "when": "node -version",
    },
    "node-capital-v": {
        "kind": "slip",
        "first": ("node -V", "node -v"),
        "second": ("node -V && ls", "node -v && ls"),
    },
    "node-run": {
        "kind": "gap",
        "proposition": "node/scripts",
        "first": ("node run build", "npm run build"),
        "second": ("node run dev", "npm run dev"),
        "when": r"node run \w",
    },
    "node-on-python": {
        "kind": "gap",
        "proposition": "shell/interpreter",
        "first": ("node app.py", "python3 app.py"),
        "second": ("node tool.py now", "python3 tool.py now"),
        "setup": ("printf '# a tool\\nimport os\\n' | tee app.py > tool.py",),
        "when": r"node \S+\.py(?:\s|$)",
    },
    "python-on-js": {
        "kind": "gap",
        "proposition": "shell/interpreter",
        "first": ("python3 cli.js", "node cli.js"),
        "second": ("python3 server.js now", "node server.js now"),
        "setup": ("echo 'const port = 1' | tee cli.js > server.js",),
        "when": r"python[\d.]* \S+\.[mc]?js(?:\s|$)",
    },
    "yarn-install-package": {
        "kind": "gap",
        "proposition": "node/package-managers",
        "first": ("yarn install react", "yarn add react"),
        "second": ("yarn install lodash", "yarn add lodash"),
        "try_fix": False,
        "written": (
            (
                "Linux",
                1,
                (
                    "error `install` has been replaced with `add` to add new dependencies. Run "
                    '"yarn add react" instead.'
                ),
                (
                    "error `install` has been replaced with `add` to add new dependencies. Run "
                    '"yarn add lodash" instead.'
                ),
            ),
        ),
    },
}
