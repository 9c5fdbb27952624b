"""`courses`: lessons that need no model."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from ...core.courses.catalogue import Catalogue, is_built_in, progress, states
from ...core.courses.course_file import Course
from ...core.knowledge.graph import load_graph
from ...core.knowledge.ledger import Ledger
from ...core.learnings.workspace import Workspace
from ...core.text import one_line
from .commands import arg, command, flag
from .report import Line, Report, prose

_MARKS = {"known": ("● ", "green"), "not-held": ("✗ ", "red"), "candidate": ("○ ", "dim")}


@command(
    "courses",
    arg("name", nargs="?", metavar="NAME", help="a course, or one idea in it: git, git/upstream"),
    flag("--outline", help="list the course's ideas instead of starting it"),
)
def run_courses(args: Namespace) -> Report:
    """List the courses, or take one in the app. No model is needed.

    What you hold is skipped, so the same command goes on where you stopped. Without a terminal,
    or with --json, a course is outlined and not started.
    """
    workspace = Workspace()
    catalogue = Catalogue(workspace)
    if not args.name:
        return _listing(catalogue, workspace)
    course, goal = catalogue.find(args.name)
    if args.outline or args.json or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return _outline(course, goal, workspace)
    workspace.require_redaction()
    from ..tui.app import run_app
    from ..tui.lessons.teaching import take_course

    code = run_app("lessons", lambda tab: take_course(tab, args.name, tab.reload))
    return Report(None, exit_code=code)


def _listing(catalogue: Catalogue, workspace: Workspace) -> Report:
    graph, redactor = load_graph(Ledger()), workspace.redactor
    rows = [
        {
            "name": course.name,
            "title": redactor.redact(course.title),
            "source": "built-in" if is_built_in(course) else "project",
            **dict(zip(("held", "propositions"), progress(course, graph, redactor), strict=True)),
        }
        for course in catalogue.courses.values()
    ]

    def lines() -> Iterator[Line]:
        names, titles = (max(len(row[key]) for row in rows) + 2 for key in ("name", "title"))
        for row in rows:
            yield [
                (one_line(row["name"]).ljust(names), "bold"),
                one_line(row["title"]).ljust(titles),
                (f"{row['held']} of {row['propositions']} held · {row['source']}", "dim"),
            ]
        yield ""
        yield "`learn-tui courses NAME` starts one. The built-in courses are model-written."

    return Report(rows, lines(), warnings=catalogue.problems)


def _outline(course: Course, goal: str, workspace: Workspace) -> Report:
    redact = workspace.redactor.redact
    state = states(course, load_graph(Ledger()), workspace.redactor)
    rows = [
        {
            "slug": f"{course.name}/{it.slug}",
            "statement": redact(it.statement),
            "needs": [f"{course.name}/{need}" for need in it.needs],
            "state": state[it.slug],
        }
        for it in course.route(goal)
    ]
    lines: list[Line] = [(one_line(redact(course.title)), "bold")]
    lines += [prose(one_line(redact(course.summary))), ""] if course.summary else []
    indent = " " * (max(len(it.slug) for it in course.route(goal)) + 4)
    for row, proposition in zip(rows, course.route(goal), strict=True):
        _, *statement = prose(one_line(row["statement"]), indent=indent)
        name = proposition.slug.ljust(len(indent) - 2)
        lines.append([_MARKS[row["state"]], (name, "bold"), *statement])
    legend = f"● held · ✗ missed · ○ untried. `learn-tui courses {course.name}/NAME` takes one."
    lines += ["", prose(one_line(legend), "dim")]
    return Report(rows, lines, warnings=list(map(redact, course.problems)))
