"""Where a learning comes from: its project, its author and its run."""

import os
import re

from .. import paths
from ..cmdline.run import Run
from ..errors import LearnError
from ..files import Lock, make_folder, read_text, write_atomic

_GIT_FILE_LIMIT = 2**20


def project_of(folder: str, fallback: str) -> str:
    """The git remote, else the main worktree, so that clones and worktrees are one project."""
    return checkout_of(folder, fallback)[1]


def checkout_of(folder: str, fallback: str) -> tuple[str, str]:
    """The project's top folder, and its name."""
    for root in paths.upwards(folder):
        git_dir = os.path.join(root, ".git")
        if not os.path.exists(git_dir):
            continue
        if link := _read(git_dir):
            git_dir = os.path.join(root, link.removeprefix("gitdir:").strip())
        if common := _read(os.path.join(git_dir, "commondir")).strip():
            git_dir = os.path.normpath(os.path.join(git_dir, common))
            root = git_dir.removesuffix("/.git")
        remote = _remote(_read(os.path.join(git_dir, "config")), root)
        return root, remote or paths.with_tilde(root)
    return fallback, paths.with_tilde(fallback)


def _read(path: str) -> str:
    try:
        return read_text(path, _GIT_FILE_LIMIT)
    except (OSError, ValueError, LearnError):
        return ""


def _remote(config: str, root: str) -> str:
    """`host/owner/name`, whatever the protocol, and never with credentials."""
    urls: dict[str, str] = {}
    section = ""
    for line in map(str.strip, config.split("\n")):
        key, _, value = line.partition("=")
        if line.startswith("["):
            section = line
        elif section.startswith("[remote ") and key.strip().lower() == "url":
            urls.setdefault(section, value.strip().strip('"'))
    url = urls.get('[remote "origin"]') or next(iter(urls.values()), "")
    scheme, _, address = url.rpartition("://")
    if url and (scheme == "file" or ":" not in url):
        return paths.with_tilde(os.path.normpath(os.path.join(root, address))).removesuffix(".git")
    address = address.rpartition("@")[2].partition("?")[0]
    address = re.sub(r":\d+/" if scheme else ":/?", "/", address, count=1)
    return address.rstrip("/").removesuffix(".git").lower()


def author_id() -> str:
    """A random id of this user, made on first use. It reveals no name."""
    path = os.path.join(paths.config_dir(), "author")
    if not (known := _read(path).strip()):
        make_folder(paths.config_dir())
        with Lock(paths.config_dir()):
            if not (known := _read(path).strip()):
                write_atomic(path, (known := f"u{os.urandom(8).hex()}") + "\n")
    return known


def run_key(run: Run) -> str:
    """Hash a Run only once it is redacted, or the hash would allow guessing its secret."""
    if run.run_key:
        return run.run_key
    from hashlib import sha256

    return sha256(f"{run.session}\0{run.time:.6f}\0{run.command}".encode()).hexdigest()[:32]
