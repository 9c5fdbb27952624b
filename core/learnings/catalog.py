"""Listing and searching the learnings that are visible in a workspace, from the index."""

import json
import os
import re
import time
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeVar

from .. import released_names
from ..cmdline.run import HUMAN
from ..errors import NotFoundError, UsageError
from ..text import valid_unicode
from . import indexing
from .index import file_path
from .indexing import Progress
from .learning import Learning, Unreadable
from .origin import author_id
from .workspace import Workspace

T = TypeVar("T")
Order = Literal["time", "importance", "relevance"]

_RECENT_SECONDS = 30 * 86_400
_MOST_SEARCH_WORDS = 32
_SEARCHED = ("command", "correction", "error_output")
_SEVERITY = """CASE WHEN exit_code < 0 THEN 1 WHEN exit_code >= 128 THEN 0.8
    WHEN exit_code >= 126 THEN 0.6 WHEN exit_code >= 3 THEN 0.5 WHEN exit_code = 2 THEN 0.4
    WHEN exit_code = 1 THEN 0.3 ELSE 0 END"""
_LEARNING_COLUMNS = """details.id, command, exit_code, error_output, captured_at, working_dir,
    source, correction, correction_type, category, tags, project, actor, author, session,
    transcript, run_key, cured_by, folder, name"""


class Filter(NamedTuple):
    text: str = ""
    """Words that must all be found, in any letter case, in the command, output or correction."""
    exact: bool = False
    """Find the text as one phrase, and do not widen it by the thesaurus."""
    correction_type: str | None = None
    """An empty one selects the learnings with no correction."""
    source: str = ""
    this_project: bool = False
    program: str = ""
    order: Order = "time"


class Listed(NamedTuple):
    learning: Learning
    seen: int
    """How many learnings have this command."""


def healing(workspace: Workspace, job: Callable[[], T], progress: Progress | None = None) -> T:
    """Run `job`; if it finds the index damaged, rebuild that and run it again."""
    return workspace.index.healing(job, lambda: indexing.reconcile(workspace, progress))


def visible(workspace: Workspace, source: str = "") -> str:
    """SQL that holds for the rows of this workspace's stores."""
    stores = [store for store in workspace.stores if source in ("", store.source)]
    return f"store IN ({workspace.index.numbers(stores)})"


def find(workspace: Workspace, wanted: Filter, limit: int = -1) -> list[int]:
    """The row numbers of what matches, in order. `load` turns a page of them into learnings."""
    conditions, values = [f"+{visible(workspace, wanted.source)}"], list[object]()
    for column, value in (
        ("correction_type", wanted.correction_type),
        ("program", wanted.program or None),
    ):
        if value is not None:
            conditions.append(f"{column} = ?")
            values.append(value)
    if wanted.this_project:
        conditions.append(f"(project = ? OR {visible(workspace, 'Project')})")
        values.append(valid_unicode(workspace.project))
    groups = _search_groups(workspace, wanted)
    tables = "learnings"
    if indexed := [group for group in groups if all(map(_is_indexed, group))]:
        tables = "words CROSS JOIN learnings ON row = words.rowid"
        conditions.append("words MATCH ?")
        either = (" OR ".join(_match(workspace, phrase) for phrase in group) for group in indexed)
        values.append(" AND ".join(f"({each})" for each in either))
    # What the trigrams cannot find is sought in the text itself.
    short = [group for group in groups if group not in indexed]
    for group in short:
        tests = [_holds(column, phrase) for phrase in group for column in _SEARCHED]
        conditions.append(f"({' OR '.join(sql for sql, _ in tests)})")
        values += (pattern for _, pattern in tests)
    if short or wanted.order == "relevance":
        tables += " CROSS JOIN details USING (row)"
    order, order_values = _order(workspace, wanted, groups)
    query = f"SELECT row FROM {tables} WHERE {' AND '.join(conditions)} ORDER BY {order} LIMIT ?"
    # One JSON array crosses into Python several times faster than a tuple for each row.
    found = workspace.index.db.execute(
        f"SELECT json_group_array(row) FROM ({query})", (*values, *order_values, limit)
    )
    return json.loads(found.fetchone()[0])


def fold(workspace: Workspace, rows: Sequence[int]) -> dict[int, list[int]]:
    """The rows of each command and exit code, under the first of them. The order is kept."""
    found = workspace.index.db.execute(
        "SELECT listed.value, min(listed.key), json_group_array(row) FROM json_each(?) AS listed "
        "CROSS JOIN learnings ON row = listed.value "
        "GROUP BY command_key, exit_code, iif(category = '', 0, row) ORDER BY 2",
        (json.dumps(list(rows)),),
    )
    return {first: json.loads(alike) for first, _, alike in found}


def _search_groups(workspace: Workspace, wanted: Filter) -> list[list[str]]:
    """Each group holds the alternatives for one word or phrase of the search, as typed first."""
    text = valid_unicode(wanted.text).replace("\0", " ")
    words = text.split()
    if not words or wanted.exact or len(words) > _MOST_SEARCH_WORDS:
        return [[text]] if words else []
    thesaurus = workspace.thesaurus()
    groups = []
    while words:
        size = next(
            (n for n in range(len(words), 1, -1) if thesaurus.related(" ".join(words[:n]))), 1
        )
        phrase, words = " ".join(words[:size]), words[size:]
        # As a piece of any word, a synonym such as `db` would find far too much.
        others = [other if len(other) > 2 else f"{other} " for other in thesaurus.related(phrase)]
        groups.append([phrase, *sorted(other for other in others if len(other) > 2)])
    return groups


def _is_indexed(phrase: str) -> bool:
    return len(phrase) > 2 or (len(phrase) == 2 and phrase.isascii() and phrase.isprintable())


def _match(workspace: Workspace, phrase: str) -> str:
    """Two characters are found as any of the trigrams that begin with them."""
    if len(phrase) > 2:
        return _quoted(phrase)
    query = (
        "SELECT term FROM trigrams WHERE term >= lower(?1) AND term <= lower(?1) || char(1114111)"
    )
    found = workspace.index.db.execute(query, (phrase,))
    return " OR ".join(_quoted(term) for (term,) in found) or _quoted(phrase)


def _quoted(phrase: str) -> str:
    return '"' + phrase.replace('"', '""') + '"'


def _holds(column: str, phrase: str) -> tuple[str, str]:
    """SQL and its value for finding `phrase` in any letter case. LIKE folds ASCII only."""
    if phrase.isascii():
        return f"{column} LIKE ? ESCAPE '!'", "%" + re.sub("([%_!])", r"!\1", phrase) + "%"

    def one(char: str) -> str:
        cases = {case for case in (char, char.lower(), char.upper()) if len(case) == 1}
        return f"[{''.join(sorted(cases))}]" if len(cases) > 1 or char in "*?[" else char

    return f"{column} GLOB ?", f"*{''.join(map(one, phrase))}*"


def _order(
    workspace: Workspace, wanted: Filter, groups: list[list[str]]
) -> tuple[str, list[object]]:
    newest = "captured_at DESC"
    if wanted.order == "importance":
        recency = f"max(0, min(1, 1 - (? - captured_at) / {_RECENT_SECONDS}))"
        repeats = f"min(({_seen(workspace, 11)} - 1) / 10.0, 1)"
        score = (
            f"0.3 * {_SEVERITY} + 0.3 * {repeats} + 0.2 * {recency} + 0.2 * (correction_type != '')"
        )
        return f"{score} DESC, {newest}", [time.time()]
    if wanted.order == "relevance" and groups:
        # The words as typed beat their synonyms, and the command beats its output.
        places = (("command", 8), ("correction", 3), ("error_output", 2))
        phrases = [" ".join(wanted.text.split()), *(group[0] for group in groups)]
        phrases = [valid_unicode(phrase).lower() for phrase in dict.fromkeys(phrases)]
        terms = [f"{weight} * (instr(lower({c}), ?) > 0)" for _ in phrases for c, weight in places]
        score = f"{' + '.join(terms)} + (correction_type != '')"
        return f"{score} DESC, {newest}", [phrase for phrase in phrases for _ in places]
    return newest, []


def _seen(workspace: Workspace, at_most: int = -1) -> str:
    return (
        "(SELECT count(*) FROM (SELECT 1 FROM learnings AS same "
        f"WHERE same.command_key = learnings.command_key AND same.{visible(workspace)} "
        f"LIMIT {at_most}))"
    )


def load(workspace: Workspace, rows: Sequence[int]) -> dict[int, Learning]:
    """In the order given. A row that has gone since is left out."""
    found = workspace.index.db.execute(
        f"SELECT learnings.row, {_LEARNING_COLUMNS} FROM json_each(?) AS wanted "
        "CROSS JOIN learnings ON learnings.row = wanted.value CROSS JOIN details USING (row) "
        "CROSS JOIN files USING (row) CROSS JOIN stores ON stores.store = files.store",
        (json.dumps(list(rows)),),
    )
    loaded = {}
    for row, *fields, cured_by, folder, name in found:
        fields[10] = tuple(filter(None, fields[10].split("\n")))
        loaded[row] = Learning._make((*fields, file_path(folder, name), cured_by))
    return loaded


def load_listed(workspace: Workspace, rows: Sequence[int]) -> dict[int, Listed]:
    learnings = load(workspace, rows)
    query = f"SELECT count(*) FROM learnings WHERE command_key = ? AND +{visible(workspace)}"
    seen = {
        command: workspace.index.db.execute(query, (indexing.command_key(command),)).fetchone()[0]
        for command in {learning.command for learning in learnings.values()}
    }
    return {row: Listed(learning, seen[learning.command]) for row, learning in learnings.items()}


def learnings(workspace: Workspace, wanted: Filter, limit: int = -1) -> list[Learning]:
    return list(load(workspace, find(workspace, wanted, limit)).values())


def row_of(workspace: Workspace, id_or_prefix: str) -> int:
    prefix = valid_unicode(id_or_prefix).strip()
    if prefix.endswith(".md"):
        prefix = os.path.basename(prefix)[:-3].partition("-")[2]
    if not prefix:
        raise UsageError("the id is empty")
    found = workspace.index.db.execute(
        "SELECT row, id FROM details CROSS JOIN learnings USING (row) "
        "CROSS JOIN stores USING (store) "
        f"WHERE id >= ?1 AND id < ?1 || char(1114111) AND {visible(workspace)} "
        "ORDER BY id, source DESC LIMIT 6",
        (prefix,),
    ).fetchall()
    if not found:
        raise NotFoundError(f"no learning's id begins with {prefix}")
    ids = list(dict.fromkeys(found_id for _, found_id in found))
    if len(ids) > 1 and ids[0].lower() != prefix.lower():
        some = ", ".join(found_id[: len(prefix) + 6] for found_id in ids[:5])
        raise UsageError(f"{prefix} is ambiguous: it begins {some}{', …' if ids[5:] else ''}")
    return found[0][0]


def get(workspace: Workspace, id_or_prefix: str) -> Learning:
    row = row_of(workspace, id_or_prefix)
    return load(workspace, [row])[row]


def last_failure(workspace: Workspace, session: str = "") -> Learning | None:
    """The latest of that session; with none, the user's own latest."""
    mine = (session,) if session else (HUMAN, author_id())
    found = workspace.index.db.execute(
        "SELECT row FROM learnings INDEXED BY learnings_by_time CROSS JOIN details USING (row) "
        f"WHERE {visible(workspace)} AND store > 0 AND category = '' "
        f"AND {'session = ?' if session else 'actor = ? AND author = ?'} "
        "ORDER BY captured_at DESC LIMIT 1",
        mine,
    ).fetchone()
    return load(workspace, found)[found[0]] if found else None


def count(workspace: Workspace) -> int:
    query = f"SELECT count(*) FROM learnings WHERE {visible(workspace)}"
    return workspace.index.db.execute(query).fetchone()[0]


def counts_by(workspace: Workspace, column: str, source: str = "") -> dict[str, int]:
    """How many learnings have each value of `column`, the commonest first."""
    query = (
        f"SELECT {column}, count(*) FROM learnings JOIN stores USING (store) "
        f"WHERE {visible(workspace, source)} GROUP BY 1 ORDER BY 2 DESC, 1"
    )
    return dict(workspace.index.db.execute(query))


def unreadable(workspace: Workspace, source: str = "") -> list[Unreadable]:
    found = workspace.index.db.execute(
        "SELECT folder, name, problem FROM files INDEXED BY files_unreadable "
        "JOIN stores USING (store) "
        f"WHERE problem IS NOT NULL AND {visible(workspace, source)} ORDER BY 1, 2"
    )
    return [Unreadable(file_path(folder, name), why) for folder, name, why in found]


__getattr__ = released_names(__name__)
