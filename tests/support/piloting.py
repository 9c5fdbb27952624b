"""Driving the app in tests."""

import asyncio
import time


def screen_text(app):
    """What a person would read on the screen."""
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def until(pilot, condition, seconds=90):
    """Wait for `condition()`, or for a text to be on the screen."""
    holds = condition if callable(condition) else lambda: condition in screen_text(pilot.app)
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, f"{condition!r} never came:\n{screen_text(pilot.app)}"
        await asyncio.sleep(0.02)
    await pilot.pause()
