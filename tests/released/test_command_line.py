"""Every released command, option and JSON key is still there. More may be added."""

import pytest
from released_home import answer, arguments, key_paths, recorded, unpack

# What an argument that took the key's number of values may take now.
AT_LEAST_AS_FREE = {0: {0, "?"}, 1: {1, "?", "+", "*"}, "?": {"?", "*"}, "+": {"+", "*"}}


def breaks(released, today):
    faults = [f"{name} is gone" for name in released if name not in today]
    for name, now in today.items():
        was = released.get(name)
        if now["required"] and not (was and was["required"]):
            faults.append(f"{name} is required")
        if was and now["values"] not in AT_LEAST_AS_FREE.get(was["values"], {was["values"]}):
            faults.append(f"{name} takes other values")
        if was and now["choices"] and not set(was["choices"] or [None]) <= set(now["choices"]):
            faults.append(f"{name} has fewer choices")
    return faults


def test_released_commands_take_their_released_arguments():
    released, today = recorded("arguments"), arguments()
    assert len(released) == 37
    assert set(released) <= set(today)
    assert {name: f for name in released if (f := breaks(released[name], today[name]))} == {}


FORMAT = {"values": 1, "required": False, "choices": ["json", "text"]}


@pytest.mark.parametrize(
    "today, broken",
    [
        ({"--format": FORMAT | {"choices": ["html", "json", "text"]}, "--new": FORMAT}, False),
        ({}, True),
        ({"--format": FORMAT | {"choices": ["json"]}}, True),
        ({"--format": FORMAT | {"values": 0}}, True),
        ({"--format": FORMAT, "#1": FORMAT | {"required": True}}, True),
    ],
)
def test_a_change_that_breaks_a_command_line_is_seen(today, broken):
    assert bool(breaks({"--format": FORMAT}, today)) == broken


def test_released_json_keys_are_still_printed(home, monkeypatch):
    monkeypatch.chdir(unpack(home))
    missing = {}
    for call, keys in recorded("keys"):
        if gone := set(keys.split()) - key_paths(answer(*call)):
            missing[" ".join(call)] = sorted(gone)
    assert missing == {}
