"""Cargo, Go, C, C++, Java and make."""

FOLDER = (
    (
        'mkdir src; printf \'[package]\\nname = "shop"\\nversion = '
        '"0.1.0"\\nedition = "2021"\\n\' > Cargo.toml; echo \'fn main() {}\' > '
        "src/main.rs"
    ),
    (
        "printf 'package main\\nfunc main() {}\\n' > main.go; echo 'int main(void) "
        "{ return 0; }' | tee a.c > tool.c"
    ),
)

EXAMPLES = {
    "cargo-run-arguments": {
        "kind": "gap",
        "proposition": "shell/end-of-options",
        "first": ("cargo run --port 80", "cargo run -- --port 80"),
        "second": ("cargo run --input a.txt", "cargo run -- --input a.txt"),
        "unless": "similar",
        "says": r"to pass '--[\w-]+' as a value",
    },
    "cargo-test-nocapture": {
        "kind": "gap",
        "proposition": "shell/end-of-options",
        "first": ("cargo test --nocapture", "cargo test -- --nocapture"),
        "second": ("cargo test cart --nocapture", "cargo test cart -- --nocapture"),
        "try_fix": False,
        "says": "argument '--(?:nocapture|ignored|show-output|test-threads|exact)",
    },
    "cargo-release-one-dash": {
        "kind": "slip",
        "first": ("cargo build -release", "cargo build --release"),
        "second": ("cargo run -release", "cargo run --release"),
        "try_fix": False,
        "when": r"\s-release\b",
    },
    "cargo-new-existing": {
        "kind": "gap",
        "first": ("cargo new site", "cargo init site"),
        "second": ("cargo new tool", "cargo init tool"),
        "setup": ("rm Cargo.toml; mkdir site tool",),
    },
    "cargo-install-library": {
        "kind": "gap",
        "first": ("cargo install serde", "cargo add serde"),
        "second": ("cargo install anyhow", "cargo add anyhow"),
        "recorded": False,
        "written": (
            (
                "Linux",
                101,
                (
                    "error: there is nothing to install in `serde v1.0.210`, because it has no "
                    "binaries\n`cargo install` is only for installing programs, and can't be "
                    "used with libraries.\nTo use a library crate, add it as a dependency to a "
                    "Cargo project with `cargo add`."
                ),
                (
                    "error: there is nothing to install in `anyhow v1.0.89`, because it has no "
                    "binaries\n`cargo install` is only for installing programs, and can't be "
                    "used with libraries.\nTo use a library crate, add it as a dependency to a "
                    "Cargo project with `cargo add`."
                ),
            ),
        ),
        "when": r"cargo install [\w-]+$",
    },
    "rustc-without-ending": {
        "kind": "slip",
        "first": ("rustc hello", "rustc hello.rs"),
        "second": ("rustc tool", "rustc tool.rs"),
        "setup": ("cp src/main.rs hello.rs; cp src/main.rs tool.rs",),
        "says": r"couldn't read `?(\w+)`?:",
        "present": r"\1.rs",
    },
    "go-version-flag": {
        "kind": "slip",
        "first": ("go --version", "go version"),
        "second": ("go --version && ls", "go version && ls"),
    },
    "go-v-flag": {
        "kind": "slip",
        "first": ("go -v", "go version"),
        "second": ("go -v && ls", "go version && ls"),
        "when": "go -v(?:$| &)",
    },
    "go-run-nothing": {
        "kind": "gap",
        "first": ("go run", "go run ."),
        "second": ("go run && ls", "go run . && ls"),
        "try_fix": False,
        "when": "go run$",
    },
    "go-init": {
        "kind": "slip",
        "first": ("go init shop", "go mod init shop"),
        "second": ("go init example.com/tool", "go mod init example.com/tool"),
        "when": r"go init \S",
        "unlike": ("go biuld",),
    },
    "go-tidy": {
        "kind": "slip",
        "first": ("go tidy", "go mod tidy"),
        "second": ("go tidy -v", "go mod tidy -v"),
        "setup": ("printf 'module shop\\ngo 1.21\\n' > go.mod",),
        "when": r"go tidy\b",
    },
    "go-test-subfolders": {
        "kind": "gap",
        "first": ("go test", "go test ./..."),
        "second": ("go test -v", "go test ./... -v"),
        "try_fix": False,
        "setup": ("printf 'module shop\\ngo 1.21\\n' > go.mod; mv main.go src; rm *.c",),
        "when": r"go (?:test|vet)(?: -\w+)*$",
    },
    "go-run-without-ending": {
        "kind": "slip",
        "first": ("go run main", "go run main.go"),
        "second": ("go run server", "go run server.go"),
        "try_fix": False,
        "setup": ("cp main.go server.go",),
        "says": r"package (\w+) is not in",
        "present": r"\1.go",
    },
    "go-missing-sum": {
        "kind": "gap",
        "first": ("go build .", "go mod tidy && go build ."),
        "second": ("go vet .", "go mod tidy && go vet ."),
        "try_fix": False,
        "setup": (
            (
                "printf 'module shop\\ngo 1.21\\nrequire github.com/google/uuid v1.6.0\\n' "
                "> go.mod; printf 'package main\\nimport _ "
                '"github.com/google/uuid"\\nfunc main() {}\\n\' > main.go; rm *.c'
            ),
        ),
        "says": "missing go.sum entry",
        "any_value": True,
    },
    "go-install-version": {
        "kind": "gap",
        "first": (
            "go install golang.org/x/tools/gopls",
            "go install golang.org/x/tools/gopls@latest",
        ),
        "second": (
            "go install golang.org/x/tools/cmd/goimports",
            "go install golang.org/x/tools/cmd/goimports@latest",
        ),
        "try_fix": False,
        "says": "requires a version",
    },
    "gcc-maths": {
        "kind": "gap",
        "first": ("gcc root.c -o root", "gcc root.c -o root -lm"),
        "second": ("gcc wave.c", "gcc wave.c -lm"),
        "also": ("cc", "clang"),
        "setup": (
            (
                "printf '#include <math.h>\\nint main(int n, char **v) { return sqrt(n); "
                "}\\n' > root.c; sed s/sqrt/sin/ root.c > wave.c; echo 'int f(void); int "
                "main(void) { return f(); }' > part.c"
            ),
        ),
        "says": (
            "undefined reference to "
            ".(?:sqrt|pow|sin|cos|tan|atan2?|exp|log|log2|log10|floor|ceil|round|fmod)f?'"
        ),
        "any_value": True,
        "unlike": ("gcc part.c",),
    },
    "gcc-on-cpp": {
        "kind": "gap",
        "first": ("gcc a.cpp -o a", "g++ a.cpp -o a"),
        "second": ("gcc tool.cpp", "g++ tool.cpp"),
        "setup": (
            (
                "printf '#include <iostream>\\nint main() { std::cout << 1; }\\n' | tee "
                "a.cpp > tool.cpp"
            ),
        ),
        "says": "undefined reference to .std::",
        "any_value": True,
    },
    "gcc-output-folder": {
        "kind": "gap",
        "proposition": "shell/parent-folders",
        "first": ("gcc a.c -o bin/a", "mkdir -p bin && gcc a.c -o bin/a"),
        "second": (
            "gcc tool.c -o build/out/tool",
            "mkdir -p build/out && gcc tool.c -o build/out/tool",
        ),
        "also": ("cc", "clang", "g++", "clang++"),
        "unlike": ("gcc missing.c -o a",),
    },
    "javac-without-ending": {
        "kind": "gap",
        "first": ("javac App", "javac App.java"),
        "second": ("javac Main", "javac Main.java"),
        "setup": ('for c in App Main; do echo "class $c {}" > $c.java; done',),
    },
    "java-class-ending": {
        "kind": "gap",
        "first": ("java App.class", "java App"),
        "second": ("java Main.class", "java Main"),
        "setup": (
            (
                'for c in App Main; do echo "class $c { public static void main(String[] '
                'a) {} }" > $c.java; done; javac *.java'
            ),
        ),
        "when": r"java \w+\.class",
        "unlike": ("java Missing",),
    },
    "java-jar": {
        "kind": "gap",
        "first": ("java app.jar", "java -jar app.jar"),
        "second": ("java tool.jar now", "java -jar tool.jar now"),
        "try_fix": False,
        "when": r"java \S+\.jar",
    },
    "gcc-version-one-dash": {
        "kind": "slip",
        "first": ("gcc -version", "gcc --version"),
        "second": ("gcc -version && ls", "gcc --version && ls"),
        "also": ("g++", "cc"),
        "says": "option .-version",
    },
}
