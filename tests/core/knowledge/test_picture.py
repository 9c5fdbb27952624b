import json
import os
import subprocess
from html.parser import HTMLParser

from command_line import learn
from graphs import fractions, sketch, take
from terminals import require

from learn_tui.core.knowledge.picture import graph_html
from learn_tui.core.knowledge.schema import Node

HOSTILE = ["</script><script>alert(1)</script>", "<!--<script>", "<img src=x>", "$d3 ${data} 日本"]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.addresses, self.texts = [], [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text)

    @property
    def data(self):
        return json.loads(next(text for text in self.texts if text.startswith('{"nodes"')))


def hostile_graph():
    nodes = [Node(id=f"n{at}", statement=text, domain=text) for at, text in enumerate(HOSTILE)]
    return sketch("n0>n1 n1>n2 n2>n3", nodes=nodes, n0="check-correct", n1="check-incorrect")


def test_a_statement_stays_text_and_the_page_names_no_other_file():
    text = graph_html(hostile_graph())
    page = Page(text)
    assert sorted(node["statement"] for node in page.data["nodes"]) == sorted(HOSTILE)
    assert (page.tags.count("script"), page.addresses) == (3, ["data:,"])
    assert text.isascii()


def test_the_command_prints_each_node_with_its_state_and_arrows():
    take(fractions(T1=True, T2=False))
    found = Page(learn("graph", "--format", "html").stdout).data
    states = [node["state"] for node in found["nodes"]]
    arrows = sorted((states[a], states[b]) for a, b, _ in found["links"])
    assert arrows == [("fading", "candidate"), ("not held", "candidate")]


def test_a_browser_runs_the_page_and_shows_the_statements_as_text(home):
    require("chromium")
    (home / "graph.html").write_text(graph_html(hostile_graph()))
    options = ["--headless", "--disable-gpu", "--no-first-run", "--disable-quic", "--dump-dom"]
    options += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    if os.geteuid() == 0:  # Chromium refuses to start its sandbox as root
        options.append("--no-sandbox")
    done = subprocess.run(
        ["chromium", *options, (home / "graph.html").as_uri()], capture_output=True, timeout=120
    )
    page = Page(done.stdout.decode())
    assert {*HOSTILE, "4 nodes · 3 links", "not held"} <= set(page.texts)
    assert "img" not in page.tags
