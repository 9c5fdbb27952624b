"""The whole graph as one web page that needs no network. D3 lays it out in the browser."""

import json
import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any

from ..text import one_line
from . import wording
from .graph import Concept, Graph

_EVENTS_SHOWN = 5
_D3_CREDIT = "/* D3, from the XStatic-D3 package. Copyright Michael Bostock; BSD 3-Clause. */\n"


def graph_html(graph: Graph) -> str:
    page = files(__package__ or "") / "page"
    style, script, markup = (
        (page / name).read_text(encoding="utf-8") for name in ("page.css", "page.js", "page.html")
    )
    d3 = _D3_CREDIT + (files("xstatic.pkg.d3") / "data" / "d3.js").read_text(encoding="utf-8")
    d3, script = _in_ascii(d3), _in_ascii(script)
    # The browser then runs these three blocks, and neither runs nor fetches anything else.
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(style)}; "
        f"script-src {_digest(d3)} {_digest(script)}"
    )
    # Without a `<`, no statement can close the element that holds it.
    data = json.dumps(_content(graph), separators=(",", ":")).replace("<", "\\u003c")
    return Template(markup).substitute(policy=policy, style=style, data=data, d3=d3, script=script)


def _in_ascii(script: str) -> str:
    """So that the page is the same whatever the encoding of the stream that it is written to."""
    return re.sub(r"[^\0-\x7f]", lambda found: json.dumps(found[0])[1:-1], script)


def _digest(block: str) -> str:
    return f"'sha256-{b64encode(sha256(block.encode()).digest()).decode()}'"


def _content(graph: Graph) -> dict[str, Any]:
    # The layout starts from this order, so a topic's nodes begin near each other.
    concepts = {c.id: c for _, topic in sorted(graph.by_topic().items()) for c in topic}
    places = {node_id: at for at, node_id in enumerate(concepts)}
    links = [(places[a], places[b], kind) for a, b, kind in sorted(graph.links)]
    links += [
        (places[c.id], places[c.replaced_by], "replaced")
        for c in concepts.values()
        if c.replaced_by
    ]
    return {"nodes": [_node(concept) for concept in concepts.values()], "links": links}


def _node(concept: Concept) -> dict[str, Any]:
    mark = wording.badge(concept)
    return {
        "statement": one_line(concept.statement),
        "topic": one_line(concept.domain),
        "state": (wording.UNDERSTOOD if mark is wording.FLUENT else mark).word,
        "standing": wording.standing(concept),
        "events": [
            (event.timestamp, wording.EVENTS[event.kind].word)
            for event in concept.events[::-1][:_EVENTS_SHOWN]
        ],
    }
