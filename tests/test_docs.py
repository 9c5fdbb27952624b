"""The reference pages say what the product does."""

import re
from pathlib import Path

import pytest

from learn_tui.app.cli.commands import declaration, summaries
from learn_tui.core.settings import LoadedSettings, Settings
from learn_tui.core.settings_files import load_settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", summaries())
def test_every_command_and_option_is_in_the_reference(name):
    lines = (ROOT / "docs/commands.md").read_text().splitlines()
    rows = " ".join(line for line in lines if re.match(rf"\| `{name}[ `]", line))
    options = [flags[0] for flags, _ in declaration(name).arguments if flags[0].startswith("--")]
    assert rows
    assert [option for option in options if option not in rows] == []


def test_the_settings_page_gives_every_default(home):
    example = (ROOT / "docs/settings.md").read_text().split("```toml")[1].split("```")[0]
    (home / ".config/learn-tui").mkdir(parents=True)
    (home / ".config/learn-tui/config.toml").write_text(example)
    assert load_settings(None) == LoadedSettings()
    names = [name for section in Settings() for name in getattr(section, "_fields", ())]
    assert [name for name in names if name not in example] == []


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not anchor or not target.exists():
        return target.exists()
    headings = re.findall(r"(?m)^#+ (.+)", target.read_text().lower())
    return anchor in {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text())
    links = re.findall(r"\]\((?!https?:)([^)]+)", prose)
    assert [link for link in links if not leads_somewhere(page, link)] == []
