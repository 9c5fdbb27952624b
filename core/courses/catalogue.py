"""The courses on offer, and their place in the graph. A full slug is `course/proposition`."""

import os
from pathlib import Path

from ..errors import NotFoundError
from ..ingest.extraction import ExtractedEdge, ExtractedNode, Extraction
from ..ingest.ingest import ingest_plan
from ..ingest.plan_file import PlanFile
from ..knowledge.graph import Concept, Graph
from ..knowledge.ledger import Ledger
from ..knowledge.schema import PROJECT_COURSE, content_id, node_id, statement_key
from ..learnings.workspace import Workspace
from ..redaction.redact import Redactor
from .course_file import Course, read_course

BUILT_IN = Path(__file__).parents[2] / "data" / "courses"
PROJECT_FOLDER = Path(".terraphim", "courses")


class Catalogue:
    """The built-in courses, then the project's."""

    def __init__(self, workspace: Workspace) -> None:
        self._redactor = workspace.redactor
        self.courses: dict[str, Course] = {}
        self.problems: list[str] = []
        for folder in (BUILT_IN, Path(workspace.root or workspace.cwd, PROJECT_FOLDER)):
            for path in sorted(folder.glob("*.[mM][dD]")):
                self._add(path)

    def _add(self, path: Path) -> None:
        name = path.stem.lower()
        if name in self.courses:
            self.problems.append(f"{path}: there is a course named `{name}` already; rename it")
        elif name != "readme":
            course = read_course(path)
            self.problems += map(self._redactor.redact, course.problems)
            if course.propositions:
                self.courses[name] = course

    def find(self, slug: str) -> tuple[Course, str]:
        """The course that `git` or `git/upstream` names, and the proposition if there is one."""
        name, _, goal = slug.strip().lower().partition("/")
        if not (course := self.courses.get(name)):
            faults = "".join(f"\n{problem}" for problem in self.problems)
            raise NotFoundError(f"no course `{name}`; there are {', '.join(self.courses)}{faults}")
        if goal and goal not in course.propositions:
            raise NotFoundError(f"no `{goal}` in {name}; it has {', '.join(course.propositions)}")
        return course, goal

    def slug_of(self, concept: Concept) -> str:
        """The proposition that a node stands for, or nothing."""
        keys = {statement_key(node.statement) for node in concept.members}
        for course in self.courses.values():
            for slug, proposition in course.propositions.items():
                if statement_key(self._redactor.redact(proposition.statement)) in keys:
                    return f"{course.name}/{slug}"
        return ""


def enter_proposition(ledger: Ledger, workspace: Workspace, slug: str) -> str:
    """The node of `git/upstream`, with its course entered. It may have been merged or retracted
    since, so look it up with `Graph.concept`. Not to be called inside `Ledger.writing`."""
    course, goal = Catalogue(workspace).find(slug)
    if not goal:
        raise NotFoundError(f"`{slug}` names a course, and none of its propositions")
    enter_course(ledger, course, workspace.redactor)
    return node_of(course, goal, workspace.redactor)


def enter_course(ledger: Ledger, course: Course, redactor: Redactor) -> None:
    """As candidates. A second time it writes only what changed; a retraction stands."""
    title, steps = redactor.redact(course.title), course.propositions.values()
    nodes = tuple(
        ExtractedNode(local_id=it.slug, statement=redactor.redact(it.statement), domain=title)
        for it in steps
    )
    edges = tuple(ExtractedEdge(source=need, target=it.slug) for it in steps for need in it.needs)
    extraction = Extraction(session=_session(course), nodes=nodes, edges=edges)
    ingest_plan(ledger, course.path, PlanFile(title, extraction, []), redactor)


def node_of(course: Course, slug: str, redactor: Redactor) -> str:
    statement = redactor.redact(course.propositions[slug].statement)
    return node_id(_session(course), statement, "truth")


def states(course: Course, graph: Graph, redactor: Redactor) -> dict[str, str]:
    """Each proposition's state, by slug. One that is not in the graph is a `candidate`."""
    concepts = {it: graph.concept(node_of(course, it, redactor)) for it in course.propositions}
    return {slug: concept.state if concept else "candidate" for slug, concept in concepts.items()}


def progress(course: Course, graph: Graph, redactor: Redactor) -> tuple[int, int]:
    """How many propositions are held, of how many."""
    found = list(states(course, graph, redactor).values())
    return found.count("known"), len(found)


def is_built_in(course: Course) -> bool:
    return course.path.parent == BUILT_IN


def _session(course: Course) -> str:
    """A built-in course is the same wherever the product is installed."""
    if is_built_in(course):
        return content_id("plan", course.name)
    return content_id(PROJECT_COURSE, os.path.realpath(course.path))
