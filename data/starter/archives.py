"""tar, zip and gzip."""

from . import files

FOLDER = files.FOLDER

EXAMPLES = {
    "tar-not-gzip": {
        "kind": "gap",
        "first": ("tar -xzf a.tar", "tar -xf a.tar"),
        "second": ("tar -xzf site.tar", "tar -xf site.tar"),
        "setup": ("tar -cf a.tar src; tar -cf site.tar docs; echo '<html>' > page.tar.gz",),
        "when": r"\.tar(?:\.xz|\.bz2|\.zst)?(?:\s|$)",
        "unlike": ("tar -xzf page.tar.gz", "tar -xzf missing.tar"),
    },
    "tar-on-zip": {
        "kind": "gap",
        "first": ("tar -xf a.zip", "unzip a.zip"),
        "second": ("tar -xf site.zip", "unzip site.zip"),
        "setup": ("zip -qr a.zip src; zip -qr site.zip docs; rm -r src docs",),
        "when": r"^tar -?xf \S+\.zip$",
    },
    "tar-missing-target": {
        "kind": "gap",
        "proposition": "shell/parent-folders",
        "first": ("tar -xf a.tar -C out", "mkdir -p out && tar -xf a.tar -C out"),
        "second": (
            "tar -xf site.tar -C build/site",
            "mkdir -p build/site && tar -xf site.tar -C build/site",
        ),
        "setup": ("tar -cf a.tar src; tar -cf site.tar docs",),
        "written": (
            ("macOS", 1, "tar: could not chdir to 'out'", "tar: could not chdir to 'build/site'"),
        ),
        "unlike": ("tar -xf missing.tar -C docs",),
    },
    "tar-order": {
        "kind": "gap",
        "first": ("tar -czf src src.tar.gz", "tar -czf src.tar.gz src"),
        "second": ("tar -czf docs manual.tgz", "tar -czf manual.tgz docs"),
        "when": r"^tar -\w*f \S+ \S+\.(?:tgz|tar\.gz)$",
    },
    "tar-f-last-create": {
        "kind": "gap",
        "first": ("tar -cfz a.tgz src", "tar -czf a.tgz src"),
        "second": ("tar -cfz manual.tar.gz docs", "tar -czf manual.tar.gz docs"),
        "when": r"tar -\w*f[a-z]+\s",
    },
    "tar-f-last-extract": {
        "kind": "gap",
        "first": ("tar -xfz a.tgz", "tar -xzf a.tgz"),
        "second": ("tar -xfz site.tar.gz", "tar -xzf site.tar.gz"),
        "setup": ("tar -czf a.tgz src; tar -czf site.tar.gz docs",),
        "when": r"tar -\w*f[a-z]+\s",
    },
    "tar-no-archive-name": {
        "kind": "gap",
        "first": ("tar -czf src", "tar -czf src.tar.gz src"),
        "second": ("tar -czf docs", "tar -czf docs.tar.gz docs"),
        "unless": r"\.t(?:ar|gz)",
        "when": r"^tar -[cv]+z[cv]*f [\w-]+$",
        "unlike": ("tar czf src",),
    },
    "tar-no-mode": {
        "kind": "gap",
        "first": ("tar a.tar.gz", "tar -xf a.tar.gz"),
        "second": ("tar site.tgz", "tar -xf site.tgz"),
        "setup": ("tar -czf a.tar.gz src; tar -czf site.tgz docs",),
        "when": r"^tar \S+\.(?:tar|tgz)\S*$",
    },
    "tar-without-f": {
        "kind": "gap",
        "first": ("tar -xz a.tgz", "tar -xzf a.tgz"),
        "second": ("tar -xz site.tar.gz", "tar -xzf site.tar.gz"),
        "recorded": False,
        "written": (
            (
                "Linux",
                2,
                (
                    "tar: Refusing to read archive contents from terminal (missing -f "
                    "option?)\ntar: Error is not recoverable: exiting now"
                ),
                (
                    "tar: Refusing to read archive contents from terminal (missing -f "
                    "option?)\ntar: Error is not recoverable: exiting now"
                ),
            ),
        ),
        "when": r"tar -\w+ \S+\.t(?:ar|gz)",
    },
    "unzip-on-tar": {
        "kind": "gap",
        "first": ("unzip a.tar.gz", "tar -xf a.tar.gz"),
        "second": ("unzip site.tar.gz", "tar -xf site.tar.gz"),
        "setup": ("tar -czf a.tar.gz src; tar -czf site.tar.gz docs; echo '<html>' > page.zip",),
        "unlike": ("unzip page.zip",),
        "when": r"^unzip \S+\.(?:tgz|tar(?:\.\w+)?)$",
    },
    "unzip-target": {
        "kind": "slip",
        "first": ("unzip a.zip out", "unzip a.zip -d out"),
        "second": ("unzip site.zip build", "unzip site.zip -d build"),
        "setup": ("zip -qr a.zip src; zip -qr site.zip docs",),
        "when": r"\.zip [\w/~-]+$",
    },
    "gunzip-on-zip": {
        "kind": "gap",
        "first": ("gunzip a.zip", "unzip a.zip"),
        "second": ("gunzip site.zip", "unzip site.zip"),
        "setup": ("zip -qr a.zip src; zip -qr site.zip docs; rm -r src docs",),
        "when": r"^gunzip \S+\.zip$",
    },
    "zip-no-archive-name": {
        "kind": "gap",
        "first": ("zip -r src", "zip -r src.zip src"),
        "second": ("zip -r docs", "zip -r docs.zip docs"),
        "when": r"^zip -r [\w-]+$",
    },
}
