"""Reading a mermaid flowchart as models write it, which is more loosely than mermaid allows."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..errors import LearnError
from ..knowledge.schema import EdgeType

MAX_LABEL = 2_000
MAX_ARROWS = 500_000
MAX_BAD_LINES = 200

_FENCE = re.compile(r"^[ \t>]*+(?:[-*] ++)?(`{3,}+|~{3,}+)[ \t{]*+([\w-]*+)[^`\n]*+$", re.MULTILINE)
_HEADER = re.compile(
    r"(?:\s|%%\{.*?\}%%|%%[^\n]*|---\n.*?\n\s*---)*+"
    r"(?:graph|flowchart)(?:-elk)?\b[ \t]*(?:(?:TD|TB|BT|LR|RL)\b|[<>^v]?(?=[\n;]))",
    re.IGNORECASE | re.DOTALL,
)
_BETWEEN = re.compile(r"(?:[\s;]|%%[^\n]*)*+")
_SPACE = re.compile(r"[ \t\xa0]*")
_DECORATION = re.compile(
    r"(?:(?:style|classDef|class|linkStyle|click|direction)[ \t]+\w[^\n;]*"
    r"|\w+@\{[ \t]*(?:animat|curve)[^}\n]*\}"
    r"|accDescr\s*\{[^}]{0,5000}\}|acc(?:Title|Descr)[ \t]*:[^\n]*)"
)
_SUBGRAPH = re.compile(r"subgraph\b[ \t]*((?:\"[^\"\n]*\"|[^\n;])*)", re.IGNORECASE)
_END = re.compile(r"end[ \t]*(?=[\n;]|%%|\Z)")
_STATEMENT_END = re.compile(r"(?=[\n;]|%%|\Z)")
_NAME = re.compile(r"\w+(?:[-.]\w+)*")
_CLASS = re.compile(r":::\w+(?:-\w+)*")
_ATTRIBUTES = re.compile(r'@\{((?:"[^"]{0,2000}"|[^}"]){0,2000}+)\}')
_LINK = re.compile(
    r"\s*+(?:\w+@)?(?P<back><)?(?P<line>"
    r"(?:--|==|-\.)(?![-=.>])[ \t]*+(?P<inside>\"[^\"\n]{0,500}\"[ \t]*|[^\n\[]{1,500}?)"
    r"(?:-{2,}+|={2,}+|\.-++)"
    r"|-\.++-++|-{2,}+|={2,}+|~{3,}+|-(?=>)|→)(?P<head>>|[ox](?=\s))?"
    r"(?:[ \t]*\|(?P<label>\"[^\"\n]{0,500}\"|[^|\n]{0,500})\|)?\s*"
)
_BACK_LINK = re.compile(r"[ \t]*<--(?![->])[ \t]*")
_OPENER = re.compile(r"[ \t]*(\(\(\(|\(\(|\(\[|\[\[|\[\(|\{\{|\[[/\\]|[\[({>])")
# It may hold quotes or line breaks but not both, or one left open would swallow the next line.
_QUOTED_LABEL = re.compile(
    r'\s*("[^"]*"|".*?")\s*[/\\]?[\])}]{1,3}'
    r"(?=[ \t\xa0]*(?:[\n;&<~→]|[-=][-=.>]|:::|%%|\w+@|\Z))"
)
_HEADING = re.compile(
    r'(?P<quote>"?)(?:<b>|\*\*)?(?P<name>[A-Z]{1,2}\d{1,2}):?(?:</b>|\*\*)?:? *<br */?>(?!"?$)'
)
_CLOSERS = {"[": "]", "(": ")", "{": "}", ">": "]"}
_READS_BACKWARDS = re.compile(r"requires|needs|(depends|builds|rests|relies) on", re.I)


@dataclass
class Flowchart:
    labels: dict[str, str] = field(default_factory=dict)
    """Each node's name and text, in the order written."""
    arrows: list[tuple[str, str, EdgeType]] = field(default_factory=list)
    """From the prerequisite to what rests on it."""
    groups: dict[str, str] = field(default_factory=dict)
    """The title of the subgraph that a node lies in."""
    problems: list[tuple[int, str]] = field(default_factory=list)
    """Line numbers, with what could not be read there."""
    reads_backwards: str = ""
    """An arrow's label, such as `needs`, which suggests that it was drawn the wrong way round."""


def mermaid_blocks(markdown: str) -> Iterator[tuple[int, str]]:
    """Where each fenced block that holds a flowchart starts, and its text."""
    opening = None
    for fence in (*_FENCE.finditer(markdown), None):
        if opening is None:
            opening = fence
        elif fence is None or (fence[1].startswith(opening[1]) and not fence[2]):
            source = markdown[opening.end() + 1 : fence.start() if fence else None]
            if ">" in markdown[opening.start() : opening.start(1)]:
                source = re.sub(r"(?m)^(?:[ \t]*>)+", "", source)
            if opening[2].lower() in ("mermaid", "") and _HEADER.match(source):
                yield opening.end() + 1, source
            opening = None


def parse_flowchart(source: str) -> Flowchart | None:
    """None for any other kind of diagram. A statement that cannot be read is skipped."""
    header = _HEADER.match(source)
    return _Parser(source, header.end()).parse() if header else None


class _UnreadableError(Exception):
    pass


class _Parser:
    def __init__(self, source: str, start: int) -> None:
        self._source = source
        self._at = start
        self._chart = Flowchart()
        self._open: list[tuple[str, str]] = []
        self._members: dict[str, dict[str, None]] = {}

    def parse(self) -> Flowchart:
        line, counted_to = 1, 0
        while self._take(_BETWEEN) and self._at < len(self._source):
            start = self._at
            try:
                self._statement()
            except _UnreadableError:
                end = self._source.find("\n", self._at)
                self._at = end if end >= 0 else len(self._source)
                line, counted_to = line + self._source.count("\n", counted_to, start), start
                self._chart.problems.append((line, self._source[start : self._at][:MAX_LABEL]))
            if len(self._chart.problems) > MAX_BAD_LINES:
                raise LearnError(f"over {MAX_BAD_LINES} lines are not those of a mermaid flowchart")
        self._replace_subgraphs_by_their_members()
        self._drop_legend()
        return self._chart

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._source, self._at):
            self._at = found.end()
        return found

    def _statement(self) -> None:
        if found := self._take(_SUBGRAPH):
            name, _, title = found[1].strip().partition("[")
            self._open.append((name.strip(), _plain(title.removesuffix("]") or name)))
            self._members.setdefault(name.strip(), {})
        elif self._take(_END):
            self._open = self._open[:-1]
        elif not self._take(_DECORATION):
            self._chain()

    def _chain(self) -> None:
        """`A & B --> C --> D`. Nothing is kept unless all of it can be read."""
        groups = [self._group()]
        links: list[tuple[EdgeType | None, bool]] = []
        while link := self._link():
            links.append(link)
            groups.append(self._group())
        if not self._take(_STATEMENT_END):
            raise _UnreadableError
        for name, label in (node for group in groups for node in group):
            self._declare(name, label)
        for at, (kind, backwards) in enumerate(links):
            left, right = ([name for name, _ in group] for group in groups[at : at + 2])
            if kind:
                self._connect(*((right, left) if backwards else (left, right)), kind)

    def _link(self) -> tuple[EdgeType | None, bool] | None:
        if self._take(_BACK_LINK):
            return "requires", True
        found = self._take(_LINK)
        if not found:
            return None
        line = found["line"]
        if line.startswith("~"):
            return None, False
        firm = (found["head"] or line == "→") and not found["back"] and not line.startswith("-.")
        label = _plain(found["label"] or found["inside"] or "")
        if _READS_BACKWARDS.fullmatch(label):
            self._chart.reads_backwards = label
        return "requires" if firm else "supports", False

    def _group(self) -> list[tuple[str, str]]:
        nodes = [self._node()]
        while self._source.startswith("&", self._at):
            self._at += 1
            self._take(_SPACE)
            nodes.append(self._node())
        return nodes

    def _node(self) -> tuple[str, str]:
        name = self._take(_NAME)
        if not name:
            raise _UnreadableError
        self._take(_CLASS)
        label = ""
        if attributes := self._take(_ATTRIBUTES):
            found = re.search(r'label\s*:\s*("[^"]*"|[^,]*)', attributes[1])
            label = found[1] if found else ""
        elif opener := self._take(_OPENER):
            label = self._label(opener[1])
        self._take(_CLASS)
        self._take(_SPACE)
        # Its own name on a line above the statement is a heading, as in `R1<br/>Sets…`.
        heading = _HEADING.match(label)
        if heading and heading["name"] == name[0]:
            label = heading["quote"] + label[heading.end() :]
        return name[0], _plain(label)

    def _label(self, opener: str) -> str:
        rest = self._source[self._at : self._at + MAX_LABEL]
        if quoted := _QUOTED_LABEL.match(rest):
            self._at += quoted.end()
            return quoted[1]
        first = "[" if opener[0] == ">" else opener[0]
        text, depth = opener[1:] + rest.partition("\n")[0], 1
        for at, character in enumerate(text):
            depth += (character == first) - (character == _CLOSERS[first])
            if not depth:
                self._at += at + 2 - len(opener)
                inner, extra = text[:at], len(opener) - 1
                is_shape = extra and inner.endswith(_CLOSERS.get(opener[-1], ("/", "\\")))
                return inner[extra:-extra] if is_shape else inner
        raise _UnreadableError

    def _declare(self, name: str, label: str) -> None:
        if label or name not in self._chart.labels:
            self._chart.labels[name] = label or name
        if self._open and name not in self._chart.groups:
            self._chart.groups[name] = self._open[-1][1]
            for subgraph, _ in self._open[-8:]:
                self._members[subgraph][name] = None

    def _connect(self, sources: list[str], targets: list[str], kind: EdgeType) -> None:
        if len(self._chart.arrows) + len(sources) * len(targets) > MAX_ARROWS:
            raise LearnError(f"the plan has more than the limit of {MAX_ARROWS:,} arrows")
        self._chart.arrows.extend((a, b, kind) for a in sources for b in targets if a != b)

    def _replace_subgraphs_by_their_members(self) -> None:
        """An arrow to or from a subgraph stands for one to or from each node in it."""
        # A model may give a box the name of a node, which its label tells apart.
        boxes = {
            name: members
            for name, members in self._members.items()
            if members and self._chart.labels.get(name, name) == name
        }
        if not boxes.keys() & self._chart.labels.keys():
            return
        nodes = {box: [n for n in members if n not in boxes] for box, members in boxes.items()}
        arrows, self._chart.arrows = self._chart.arrows, []
        for source, target, kind in arrows:
            self._connect(nodes.get(source, [source]), nodes.get(target, [target]), kind)
        for name in boxes:
            self._chart.labels.pop(name, None)

    def _drop_legend(self) -> None:
        """A box that explains the colours holds no steps, unless an arrow joins it to the rest."""
        chart = self._chart
        legend = {name for name, title in chart.groups.items() if title.lower() == "legend"}
        if legend and all((a in legend) == (b in legend) for a, b, _ in chart.arrows):
            chart.labels = {n: label for n, label in chart.labels.items() if n not in legend}
            chart.arrows = [arrow for arrow in chart.arrows if arrow[0] not in legend]


def _plain(label: str) -> str:
    """A label without its quotes, tags, emphasis and entity codes. `Vec<T>` is not a tag."""
    text = label.strip()
    for mark in ('"', "`"):
        inner = text[1:-1]
        if len(text) > 1 and text[0] == text[-1] == mark and (mark == '"' or mark not in inner):
            text = inner.replace('\\"', '"')
    text = re.sub(r"(?i)<br\s*/?>|</br>|(?<=[a-z,:.])\\n(?=[a-z(])", " ", text)
    text = re.sub(
        r"(?i)<(b|i|u|em|strong|code|small|span|font)(?: [^<>]*)?>(.*?)</\1>", r"\2", text
    )
    text = re.sub(r"<(su[bp])>([^<>]*)</\1>", _script, text)
    text = re.sub(r"\bfa[bsr]?:fa-[\w-]+", "", text)
    text = re.sub(r"(?<![\w/])\*\*(\w.*?)\*\*(?![\w/])", r"\1", text)
    text = re.sub(r"&#?\w{1,10};|#\w{1,10};", _entity, text)
    return " ".join(text.split())


def _script(found: re.Match[str]) -> str:
    """`x^2` and `a_(n+1)`, as they are typed."""
    mark = "^" if found[1] == "sup" else "_"
    return mark + (found[2] if found[2].isalnum() else f"({found[2]})")


def _entity(found: re.Match[str]) -> str:
    name = found[0][1:]
    code = found[0] if found[0][0] == "&" else f"&#{name}" if name[0].isdigit() else f"&{name}"
    character = html.unescape(code)
    return character if len(character) == 1 else found[0]
