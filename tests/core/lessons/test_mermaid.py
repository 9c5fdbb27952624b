import pytest
from hypothesis import given
from hypothesis import strategies as st

from learn_tui.core.errors import LearnError
from learn_tui.core.lessons.mermaid import mermaid_blocks, parse_flowchart
from learn_tui.core.lessons.plan import statements


def arrows(body, header="graph TD\n"):
    chart = parse_flowchart(header + body)
    assert chart.problems == []
    return " ".join(f"{a}{'>' if kind == 'requires' else '~'}{b}" for a, b, kind in chart.arrows)


@pytest.mark.parametrize(
    "header",
    [
        "graph BT\n",
        "flowchart RL;",
        "Flowchart lr\n",
        "graph\n",
        "%% note\n%%{init: {'theme':\n'dark'}}%%\n graph LR\n",
        "---\ntitle: Plan\n---\nflowchart TB\n",
    ],
)
def test_the_direction_of_the_drawing_does_not_turn_the_arrows(header):
    assert arrows("A --> B", header) == "A>B"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("A-->B-->C", "A>B B>C"),
        ("A & B --> C & D", "A>C A>D B>C B>D"),
        ("A --> B; B ==> C;\nC ----> D %% why", "A>B B>C C>D"),
        ("A -->|so, then| B", "A>B"),
        ('A -- "a --> b" --> B == sure ==> C', "A>B B>C"),
        ("A -- leads to --> B", "A>B"),
        ("A -.-> B -. helps .-> C --- D <--> E", "A~B B~C C~D D~E"),
        ("A ~~~ B", ""),
        ("A -->|requires| B\nC -- depends on --> D\nE <-- F", "A>B C>D F>E"),
        ("a-b --> c.d --> order --> xor", "a-b>c.d c.d>order order>xor"),
        ("A---order", "A~order"),
        ("A -->\n  B\n  --> C", "A>B B>C"),
        ("A e1@--> B\ne1@{ animate: true }", "A>B"),
        ("A:::k --> B[x]:::k\nclassDef k fill:#f9f;\nclass A k\nstyle B color:#fff", "A>B"),
        ("style --> class --> endpoint", "style>class class>endpoint"),
        ("subgraph S [Roots]\ndirection LR\nA\nB\nend\nS --> G", "A>G B>G"),
        ("数 --> größe", "数>größe"),
    ],
)
def test_arrows(body, expected):
    assert arrows(body) == expected


@pytest.mark.parametrize(
    ("node", "statement"),
    [
        *((f"A{shape.replace('x', 'a b')}", "a b") for shape in (
            "[x]", "(x)", "([x])", "[[x]]", "[(x)]", "((x))", "(((x)))", "{x}", "{{x}}", ">x]",
            "[/x/]", "[\\x/]", '("x")', '(["x"])', '["`x`"]', '@{ shape: rect, label: "x" }',
        )),
        ('A["f(x); a[0] --> b: c → d & e"]', "f(x); a[0] --> b: c → d & e"),
        ("A[f(x) is a[0]]", "f(x) is a[0]"),
        ("A[(a+b) squared]", "(a+b) squared"),
        ("A[/etc holds settings]", "/etc holds settings"),
        ('A["d["k"] is "quoted""]', 'd["k"] is "quoted"'),
        ('A["one<br/>two<BR>three\n  four"]', "one two three four"),
        ('A["<b>Vec<T></b> is **owned**"]', "Vec<T> is owned"),
        ('A["2**3 and **/*.py and 50%% off"]', "2**3 and **/*.py and 50%% off"),
        ('A["#quot;a#quot; &lt; #35;b &c; d"]', '"a" < #b &c; d'),
        ('A["`ls` before `rm`"]', "`ls` before `rm`"),
        ('A["🎯 GOAL: add them"]', "add them"),
        ('A["R1: add them"]', "add them"),
        ('A["GOAL<br/>add them"]', "add them"),
        ('A["add them (goal)"]', "add them"),
        ('A["✅ add them"]', "add them"),
        ('A["add them (known) ✓"]', "add them"),
        ('A["fa:fa-check x<sup>n+1</sup> is a<sub>1</sub>"]', "x^(n+1) is a_1"),
        ('A["2. add them"]', "add them"),
        ('A["404: the page is missing"]', "404: the page is missing"),
        ('A["2 - 1 = 1"]', "2 - 1 = 1"),
        ('A["Goal setting helps"]', "Goal setting helps"),
    ],
)  # fmt: skip
def test_labels(node, statement):
    chart = parse_flowchart(f"graph TD\n{node} --> B\nA --> C")
    assert (statements(chart)["A"], len(chart.arrows)) == (statement, 2)


def test_a_name_above_a_statement_is_dropped():
    chart = parse_flowchart('graph TD\nR1["<b>R1</b><br/>Sets exist"] --> H2["H2 is a gas"]')
    assert statements(chart) == {"R1": "Sets exist", "H2": "H2 is a gas"}


def test_a_legend_holds_no_steps_and_a_box_may_share_a_name_with_a_node():
    chart = parse_flowchart(
        "graph TD\nsubgraph Legend\nK[Known] --> N[New]\nend\n"
        "subgraph Goal\nGoal[Reach it]\nend\nA --> Goal"
    )
    assert (chart.labels, chart.arrows) == (
        {"Goal": "Reach it", "A": "A"},
        [("A", "Goal", "requires")],
    )


def test_a_subgraph_names_the_topic_and_is_no_node():
    chart = parse_flowchart(
        'graph TD\nA --> B\nsubgraph "Set theory"\nA\nend\ne1@{ animate: true }'
    )
    assert (chart.groups, list(chart.labels)) == ({"A": "Set theory"}, ["A", "B"])


@pytest.mark.parametrize("line", ["C[never closed --> D", 'C["never closed', 'C["fine"] then junk'])
def test_a_bad_line_is_named_and_the_rest_is_read(line):
    chart = parse_flowchart(f'graph TD\nA --> B\n{line}\nB --> E["last"]')
    assert chart.problems == [(3, line)]
    assert list(chart.labels) == ["A", "B", "E"]


def test_only_flowcharts_are_taken_from_markdown():
    note = (
        "```python\ngraph = 1\n```\n```mermaid\nsequenceDiagram\n```\n```\ngraph = {}\n```\n"
        "~~~ Mermaid\ngraph TD\nA\n~~~\n> ```mermaid\n> graph LR\n> B\n> ```\n"
        "```mermaid\ngraph TD\nC"
    )
    labels = [list(parse_flowchart(source).labels) for _, source in mermaid_blocks(note)]
    assert labels == [["A"], ["B"], ["C"]]


def test_too_many_arrows_are_refused():
    side = " & ".join(f"n{n}" for n in range(1000))
    with pytest.raises(LearnError, match="limit"):
        parse_flowchart(f"graph TD\n{side} --> {side}")


PIECES = [*'AB[](){}"|&;\n >.-=', "-->", "subgraph ", "end", "@{", ":::", "%%", "#1;", "<br>"]


@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_gives_arrows_between_nodes_that_have_words(pieces):
    chart = parse_flowchart("graph TD\n" + "".join(pieces))
    assert all(a in chart.labels and b in chart.labels for a, b, _ in chart.arrows)
    assert all(text.strip() for text in statements(chart).values())
