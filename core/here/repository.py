"""A git repository's branches and remotes, read from its files. Lean."""

import os
import re
from functools import cached_property

from .. import paths
from .disk import FOLDER, Disk


class Repository:
    def __init__(self, disk: Disk, root: str) -> None:
        self._disk, self.root = disk, root
        own = os.path.join(root, ".git")
        if disk.kind(own) != FOLDER:  # a worktree or a submodule
            own = os.path.join(root, disk.text(own).removeprefix("gitdir:").strip())
        self._own = own
        self._common = os.path.join(own, disk.text(os.path.join(own, "commondir")).strip())

    @property
    def branch(self) -> str:
        """The current branch; "" for a detached HEAD, or where `lists_refs` is False."""
        head = self._disk.text(os.path.join(self._own, "HEAD")).strip()
        name = head.partition("ref: refs/heads/")[2]
        return name if self.lists_refs else ""

    @property
    def lists_refs(self) -> bool:
        """False for a reftable, which is binary: then no branch or tag is known."""
        return not self._disk.kind(os.path.join(self._common, "reftable"))

    @cached_property
    def branches(self) -> list[str]:
        return self._refs("refs/heads/")

    @cached_property
    def remote_branches(self) -> list[str]:
        """Each with its remote, as in `origin/main`."""
        return [name for name in self._refs("refs/remotes/") if not name.endswith("/HEAD")]

    @cached_property
    def tags(self) -> list[str]:
        return self._refs("refs/tags/")

    @cached_property
    def remotes(self) -> list[str]:
        return list(dict.fromkeys(re.findall(r'(?im)^[ \t]*\[remote[ \t]+"(.+?)"\]', self._config)))

    @property
    def upstream_remote(self) -> str:
        """The remote that the current branch tracks, or ""."""
        section = self._config.partition(f'[branch "{self.branch}"]')[2].partition("\n[")[0]
        return "".join(re.findall(r"(?im)^\s*remote\s*=\s*(\S+)", section)[-1:])

    @property
    def _config(self) -> str:
        return self._disk.text(os.path.join(self._common, "config"))

    def _refs(self, prefix: str) -> list[str]:
        packed = self._disk.text(os.path.join(self._common, "packed-refs")).split("\n")
        names = {line.partition(f" {prefix}")[2] for line in packed}
        waiting = [""]
        while waiting:
            under = waiting.pop()
            folder = os.path.join(self._common, prefix, under)
            deeper = set(self._disk.folders(folder))
            waiting += (f"{under}{name}/" for name in deeper)
            names.update(under + name for name in self._disk.names(folder) if name not in deeper)
        return sorted(name for name in names if name and not name.endswith(".lock"))


def repository_at(disk: Disk, folder: str) -> Repository | None:
    roots = (root for root in paths.upwards(folder) if disk.kind(os.path.join(root, ".git")))
    return next((Repository(disk, root) for root in roots), None)
