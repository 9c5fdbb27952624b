import pytest
from relays import Relayed, set_up_relay

from learn_tui.core.relay.start import AGENT_VARIABLES
from learn_tui.core.shells import install


@pytest.fixture
def relayed(start, monkeypatch):
    """`relayed("zsh")` sets that shell up with the relay, unless it is hooked, and opens it."""
    for name in AGENT_VARIABLES:
        monkeypatch.delenv(name, raising=False)

    def relayed(shell, *options, before="", after="", **variables):
        if not install.is_installed(shell):
            set_up_relay(shell, before, after)
        return start(Relayed, shell, *options, **variables)

    return relayed
