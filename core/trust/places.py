"""Where a project may have us write: inside it, and nowhere that gets run or obeyed. Lean."""

import os

from .. import paths

# What lies under a hidden name is some tool's, so those are refused without being listed.
_OUR_WORDS = ("terraphim", "learn")
_RUN_NAMES = {"node_modules", "site-packages", "venv", "__pycache__", "bin", "sbin", "git~1"}
_RUN_NAMES |= {"agents", "commands", "skills", "prompts", "plugins", "workflows"}
_RUN_ENDINGS = ("hooks", ".git", ".d")
# These, or what they hold, may be links to a folder with an innocent name.
_TOOL_FOLDERS = (".git", ".github", ".husky", ".agents", ".claude", ".codex", ".cursor")
_TOOL_FOLDERS += (".gemini", ".opencode", ".pi", ".vscode")


def objection_to(folder: str, root: str) -> str:
    """Why nothing may be written in `folder` for the project at `root`, or ""."""
    real = os.path.realpath(folder)
    if not paths.is_inside(real, root):
        return "leads outside the project"
    inner = paths.upwards(real)[: -len(paths.upwards(root))]
    if any(map(_is_run, inner)) or any(
        paths.is_inside(real.casefold(), it.casefold()) for it in _linked_by_tools(root)
    ):
        return "is in a folder that git, an agent or another tool runs or obeys"
    return ""


def is_in_git(path: str) -> bool:
    return any(map(_is_git_folder, paths.upwards(os.path.realpath(path))))


def _is_run(folder: str) -> bool:
    name = os.path.basename(folder).casefold().rstrip(". ")
    if name.startswith(".") and not name[1:].startswith(_OUR_WORDS):
        return True
    is_listed = name in _RUN_NAMES or name.endswith(_RUN_ENDINGS) or not name.isprintable()
    return is_listed or _is_git_folder(folder) or os.path.exists(f"{folder}/pyvenv.cfg")


def _is_git_folder(folder: str) -> bool:
    is_named = os.path.basename(folder).casefold() == ".git"
    return is_named or all(os.path.exists(f"{folder}/{it}") for it in ("HEAD", "objects", "refs"))


def _linked_by_tools(root: str) -> list[str]:
    links: list[str] = []
    for name in _TOOL_FOLDERS:
        try:
            held = [it.path for it in os.scandir(f"{root}/{name}") if it.is_symlink()]
        except OSError:
            held = []
        links += filter(os.path.islink, [f"{root}/{name}", *held])
    return [it for it in map(os.path.realpath, links) if it != root and paths.is_inside(it, root)]
