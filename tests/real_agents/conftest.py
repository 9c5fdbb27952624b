import subprocess

import pytest
from agent_drivers import INSTALLED, REAL_AGENTS

# Only `dev.py test-agents` runs these.
collect_ignore_glob = [] if INSTALLED["names"] else ["test_*.py"]


def pytest_configure(config):
    config.addinivalue_line("markers", "only(*agents): the agents that a test is for")


def pytest_generate_tests(metafunc):
    only = metafunc.definition.get_closest_marker("only")
    names = [name for name in INSTALLED["names"] if not only or name in only.args]
    metafunc.parametrize("agent", names, indirect=True)


@pytest.fixture
def agent(request, home, monkeypatch):
    """Each agent in turn, in a new repository that is also the working folder."""
    subprocess.run(["git", "init", "-q", project := home / "shop"], check=True)
    monkeypatch.chdir(project)
    real = REAL_AGENTS[request.param](home, project)
    yield real
    real.model.shutdown()
    real.model.server_close()
