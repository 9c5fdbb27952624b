"""The Knowledge tab: what is next, beside the graph around one node and that node's evidence."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input, Static

from ....core.knowledge import amend, wording
from ....core.knowledge.failures import with_commands
from ....core.knowledge.graph import Concept, Coverage, Graph, derive, load_graph
from ....core.knowledge.history import Records
from ....core.knowledge.ledger import Ledger
from ....core.knowledge.neighbourhood import neighbourhood
from ....core.knowledge.schema import Event
from ....core.knowledge.what_next import Row
from ....core.learnings import catalog
from ....core.learnings.workspace import Workspace
from ....core.teaching.briefing import lesson_on
from ....core.text import counted, one_line, shorten
from ....widgets.bindings import bind
from ....widgets.card_list import CardList
from ....widgets.evidence_list import EvidenceList, Sighting
from ....widgets.graph_view import GraphView
from ....widgets.node_list import More, NodeList, Offer
from ..dialogs import Choose, confirm
from ..lessons.ingesting import ask_and_ingest
from ..lessons.teaching import ask_and_expand, new_lesson, teach_node
from ..remembered import recall, remember
from ..tab import Tab
from ..workers import background, tell
from .listing import Listing, View, identity, listing

_key = partial(bind, "knowledge")
_POLL_SECONDS = 2
_WELCOME = (
    "[b]Nothing in the graph yet.[/b]\n\n"
    "It shows what you know, from the answers that you give in lessons, and what to learn next.\n\n"
    "[$text-accent]t[/]  Take a lesson\n"
    "[$text-accent]i[/]  Ingest old lessons, or your own syllabus as a mermaid plan"
)


class KnowledgeTab(Tab):
    HELP = (
        "What to learn next, the graph around the chosen node, and the evidence for its state. "
        "Enter walks to a neighbour, or opens the lesson at a piece of evidence.\n\n"
    ) + "\n".join(f"{it.glyph} {it.word}: {meaning}" for it, meaning in wording.LEGEND.items())
    BINDINGS = [
        _key("t", "teach", "Take a lesson on this node", "teach"),
        _key("e", "expand", "Ask the model what is next or beneath"),
        _key("slash", "search", "Search the graph", "search"),
        _key("a", "aim", "See the route to this node as a goal", "aim"),
        _key("y", "mark('known')", "Mark this node as known", "known"),
        _key("n", "mark('unknown')", "Mark this node as not known"),
        _key("o", "view('topics')", "See how much of each topic is held", "topics"),
        _key("m", "view('merges')", "Review the merges"),
        _key("M", "merge", "Merge this node into another"),
        _key("x", "retract", "Retract what is under the cursor", "retract"),
        _key("u", "undo", "Undo the last change to the graph"),
        _key("i", "ingest", "Ingest lessons or a plan"),
        _key("right,l", "pane('next')", "Go to the next pane"),
        _key("left,h", "pane('previous')", "Go to the previous pane"),
        _key("backspace", "back", "Walk back to the node before"),
        _key("escape", "leave", "Return to what is next", "back"),
    ]
    SCOPED_CSS = False
    DEFAULT_CSS = """
    KnowledgeTab {
        #left { width: 9fr; max-width: 72; }
        #right { width: 11fr; }
        #search { display: none; margin: 0 1; background: $primary 20%; }
        #right CardList:blur > .card-list--cursor { background: transparent; }
        EvidenceList { height: auto; max-height: 50%; }
        EvidenceList:focus { max-height: 65%; }
        #welcome { display: none; height: 1fr; padding: 1 2; }
        &.-empty #welcome { display: block; }
        &.-empty #panes { display: none; }
    }
    .-narrow KnowledgeTab EvidenceList:blur { max-height: 30%; }
    """

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__(workspace, name)
        self.graph: Graph = derive(Records())
        self.nodes = NodeList(id="nodes")
        self.drawing = GraphView(id="drawing")
        self.evidence = EvidenceList(id="evidence")
        self._search = Input(placeholder="Search", compact=True, id="search")
        self._welcome = Static(_WELCOME, id="welcome", classes="pane")
        aim = recall().get("aim")
        self._views = [View(), View("route", aim)] if aim else [View()]
        self._shown: View | None = None
        self._trail: list[str] = []
        self._changes: list[amend.Amendment] = []
        self._loaded: object = None

    def compose(self) -> ComposeResult:
        with Horizontal(id="panes"):
            yield Vertical(self._search, self.nodes, id="left")
            yield Vertical(self.drawing, self.evidence, id="right")
        yield self._welcome

    def on_mount(self) -> None:
        self._welcome.can_focus = True
        self.drawing.border_title, self.evidence.border_title = "Graph", "Evidence"
        self.nodes.show([], empty="Reading the ledgers…")
        self._focused: CardList[Any] = self.nodes
        self.set_interval(_POLL_SECONDS, lambda: self.display and self.reload())

    def entered(self) -> None:
        self._show_status()
        (self._welcome if self.has_class("-empty") else self._focused).focus()
        self.reload()

    def on_descendant_focus(self) -> None:
        if isinstance(self.app.focused, CardList):
            self._focused = self.app.focused

    @property
    def subject(self) -> Concept | None:
        """The node that the keys act on."""
        return neighbour.node if (neighbour := self.drawing.neighbour) else None

    def reload(self) -> None:
        """Read the ledgers again, if they have changed."""
        signature = Ledger().signature()
        if signature != self._loaded:
            self._loaded = signature
            background(self, _load, self._take_graph, latest="graph")

    def _take_graph(self, graph: Graph) -> None:
        if (problems := graph.problems) and problems != self.graph.problems:
            more = f"\nand {len(problems) - 1:,} more; `learn-tui doctor` lists them"
            tell(self, problems[0] + (more if len(problems) > 1 else ""), error=True)
        self.graph = graph
        self._views = [v for v in self._views if v.kind != "route" or graph.concept(v.about)]
        was_empty = self.has_class("-empty")
        self.set_class(not graph.nodes, "-empty")
        if self.display:
            self._show_status()
            if was_empty != (not graph.nodes):
                (self.nodes if graph.nodes else self._welcome).focus()
        self._list()

    def _show_status(self) -> None:
        truths = [concept for concept in self.graph.nodes.values() if concept.kind == "truth"]
        known = sum(concept.state == "known" for concept in truths)
        self.shell.show_status(f"{known:,} of {len(truths):,} known" if truths else "")

    def _list(self) -> None:
        view = self._views[-1]
        self._search.display = view.kind == "search"
        job = partial(listing, self.graph, view, room=max(self.app.size.height // 3, 6))
        background(self, job, partial(self._take_listing, view), latest="listing")

    def _take_listing(self, view: View, found: Listing) -> None:
        before, cursor = identity(self.nodes.current), self.nodes.cursor
        stays = self._shown == view
        self._shown = view
        # A node may be in two lists, so take its row nearest to the cursor.
        rows = [at for at, item in enumerate(found.items) if before and identity(item) == before]
        if stays or view.kind == "next":
            cursor = min(rows, key=lambda at: abs(at - cursor), default=cursor if stays else 0)
        else:
            cursor = 0
        self.nodes.border_title = Content(one_line(found.title))
        self.nodes.show(found.items, cursor=cursor, empty=found.empty, keep_view=stays)
        around, subject = self.drawing.around, self.subject
        centre = around and self.graph.concept(around.centre.id)
        if centre and stays and not self.nodes.has_focus:
            self._centre(centre, subject and subject.id)
        else:
            self._follow_list()
        self.refresh_bindings()

    @on(CardList.Highlighted, "#nodes")
    def _follow_list(self) -> None:
        item, around = self.nodes.current, self.drawing.around
        concept = around and self.graph.concept(around.centre.id)
        if isinstance(item, Row | amend.Merge):
            concept = self.graph.concept(item.node.id if isinstance(item, Row) else item.into.id)
        elif isinstance(item, Offer) and item.node:
            concept = self.graph.concept(item.node.id)
        elif isinstance(item, Coverage):
            concept = next(iter(self.graph.by_topic().get(item.topic, ())), None)
        self._trail.clear()
        self._centre(concept or next(iter(self.graph.nodes.values()), None))

    def _centre(self, concept: Concept | None, cursor_on: str | None = None) -> None:
        self.drawing.show_around(concept and neighbourhood(self.graph, concept), cursor_on)
        topic = concept and shorten(one_line(concept.domain), 30)
        self.drawing.border_title = Content(f"Graph · {topic}" if topic else "Graph")
        self._show_evidence()

    @on(CardList.Highlighted, "#drawing")
    def _show_evidence(self) -> None:
        subject = self.subject
        self._draw_evidence(subject, subject.events if subject else [])
        if subject and subject.failures:
            job = partial(with_commands, self.workspace, subject.events)
            background(self, job, partial(self._draw_evidence, subject), latest="commands")

    def _draw_evidence(self, subject: Concept | None, events: list[Event]) -> None:
        if subject is not self.subject:
            return
        sightings = [Sighting(e, wording.session_name(self.graph, e.session)) for e in events[::-1]]
        before = self.evidence.current
        same = (at for at, s in enumerate(sightings) if before and s.event.id == before.event.id)
        empty = "None yet. Take a lesson on it, or mark it known."
        self.evidence.show(sightings, cursor=next(same, 0), empty=empty if self.subject else "")
        self.evidence.border_title = f"Evidence · {len(events):,}" if events else "Evidence"

    @on(CardList.Selected, "#nodes")
    def _open_row(self) -> None:
        item, view = self.nodes.current, self._views[-1]
        if isinstance(item, More):
            self._views[-1] = replace(view, grown=(*view.grown, item.name))
            self._list()
        elif isinstance(item, Coverage):
            self._open(View("topic", item.topic), on_top=True)
        elif isinstance(item, Offer) and item.node:
            ask_and_expand(self, item.node, self._show_new_ground, "next")
        elif isinstance(item, Offer):
            new_lesson(self, self.reload)
        else:
            self.drawing.focus()

    def _show_new_ground(self, change: amend.Amendment) -> None:
        """It lies past the goal, so a finished route gives way to what is next."""
        if self._views[-1].kind == "route":
            self._close_view()
        self._keep_for_undo(change)

    @on(CardList.Selected, "#drawing")
    def _walk(self) -> None:
        around, subject = self.drawing.around, self.subject
        if around and subject is not around.centre:
            self._trail.append(around.centre.id)
            self._centre(subject)
        else:
            self.evidence.focus()

    @on(CardList.Selected, "#evidence")
    async def _jump_to_point(self) -> None:
        if not self.evidence.current:
            return
        event = self.evidence.current.event
        if learning := event.learning:
            find = partial(catalog.row_of, self.workspace, learning)
            gone = "That failure was pruned or deleted, or is in another project's store."
            reveal = partial(self.call_later, self._reveal, learning)
            background(self, find, lambda _: reveal(), failed=lambda _: tell(self, gone))
        elif event.entry_id:
            lessons = await self.shell.open_tab("lessons")
            lessons.jump_to(event.session, event.entry_id)
        else:
            tell(self, "This evidence is not from a lesson.")

    async def _reveal(self, learning: str) -> None:
        (await self.shell.open_tab("learnings")).reveal(learning)

    def _open(self, view: View, *, on_top: bool = False) -> None:
        """A route stays beneath the other views, so Escape returns to it."""
        beneath = ("next",) if view.kind == "route" else ("next", "route")
        self._views = [v for v in self._views if on_top or v.kind in beneath] + [view]
        self._list()
        (self._search if view.kind == "search" else self.nodes).focus()

    def action_view(self, kind: Any) -> None:
        if self._views[-1].kind == kind:
            self.nodes.focus()
            self._close_view()
        else:
            self._open(View(kind))

    def action_search(self) -> None:
        self._open(View("search", self._search.value))

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._views[-1].kind == "search":
            self._views[-1] = View("search", event.value)
            self._list()

    def on_input_submitted(self) -> None:
        self.nodes.focus()

    def key_down(self) -> None:
        if self._search.has_focus:
            self.nodes.focus()

    def action_aim(self) -> None:
        if self.subject:
            remember(aim=self.subject.id)
            self._open(View("route", self.subject.id))

    def action_leave(self) -> None:
        if self.nodes.has_focus or self._search.has_focus:
            self._close_view()
        self.nodes.focus()

    def _close_view(self) -> None:
        if len(self._views) > 1:
            if self._views.pop().kind == "route":
                remember(aim="")
            self._list()

    def action_pane(self, way: str) -> None:
        panes = [self.nodes, self.drawing, self.evidence]
        at = panes.index(self._focused) + (1 if way == "next" else -1)
        panes[max(0, min(at, 2))].focus()

    def action_back(self) -> None:
        left = self.drawing.around
        if self._trail and left and (concept := self.graph.concept(self._trail.pop())):
            self._centre(concept, left.centre.id)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "undo":
            return bool(self._changes)
        if self.has_class("-empty"):
            return action in ("teach", "ingest")
        return action != "leave" or len(self._views) > 1 or not self.nodes.has_focus

    def action_mark(self, word: str) -> None:
        if concept := self.subject:
            self.change(partial(amend.mark, concept=concept, known=word == "known"))

    def action_retract(self) -> None:
        item, neighbour = self._focused.current, self.drawing.neighbour
        if isinstance(item, amend.Merge):
            record, title = item.mapping.id, "Undo this merge?"
            text = f"“{item.mapping.session_statement}” gets its own evidence and edges back."
        elif isinstance(item, Sighting):
            record, title = item.event.id, "Retract this evidence?"
            text = "\n".join(wording.evidence_lines(item.event)) or item.event.kind
        elif neighbour and neighbour.edge and self.drawing.has_focus:
            record, title = neighbour.edge, "Retract this edge?"
            text = f"The link to “{neighbour.node.statement}” goes. Both nodes stay."
        elif neighbour and (isinstance(item, Row) or self.drawing.has_focus):
            record, title = neighbour.node.id, "Retract this node?"
            events = counted(len(neighbour.node.events), "event")
            text = f"“{neighbour.node.statement}” goes, with its edges and {events}."
        else:
            return
        confirm(self, title, text, lambda: self.change(partial(amend.retract, prefix=record)))

    def action_merge(self) -> None:
        if not (concept := self.subject):
            return

        def join(into: str | None) -> None:
            if into:
                self.change(partial(amend.merge, node=concept.id, into=into))

        others = (c for c in self.graph.nodes.values() if c.kind == concept.kind)
        options = [(c.id, c.statement, shorten(c.domain, 20)) for c in others if c is not concept]
        self.app.push_screen(
            Choose(f"Merge “{shorten(concept.statement, 40)}” into", options), join
        )

    def change(self, make: Callable[[Ledger], amend.Amendment]) -> None:
        """Write to the ledgers in a worker, and keep the change for `undo`."""
        background(self, lambda: make(Ledger()), self._keep_for_undo)

    def _keep_for_undo(self, change: amend.Amendment) -> None:
        self._changes.append(change)
        key = self.workspace.settings.keys.get("knowledge.undo", "u")
        self._changed(f"{change.summary}\nPress {key} to undo.")

    def action_undo(self) -> None:
        change = self._changes.pop()
        undo = partial(amend.retract, Ledger(), change.batch)
        background(self, undo, lambda _: self._changed(f"Undone: {change.summary}"))

    def _changed(self, summary: str) -> None:
        self.app.clear_notifications()
        tell(self, summary)
        self.reload()

    def action_teach(self) -> None:
        if self.subject and not (self.nodes.has_focus and self.nodes.current == Offer()):
            teach_node(self, self.subject, lesson_on(self.graph, self.subject), self.reload)
        else:
            new_lesson(self, self.reload)

    def action_expand(self) -> None:
        if self.subject:
            ask_and_expand(self, self.subject, self._keep_for_undo)

    def action_ingest(self) -> None:
        ask_and_ingest(self, self.reload)


def _load() -> Graph:
    graph = load_graph(Ledger())
    # Asking here keeps the search for cycles off the thread that draws.
    _ = graph.problems
    return graph
