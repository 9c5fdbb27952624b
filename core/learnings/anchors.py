"""What ties a decision to its rule or cause when their ids change.

An id is a hash of what the engine made of a failure, and another engine may make something else
of it. So a decision keeps the failures that it was about, and indexing derives their ids again.

`filed` is the subject in a decision's file. The index's `decisions` view shows the decision under
that subject, and under each that its anchors lead to.
"""

import contextlib
import json
import os
import sqlite3
from collections.abc import Collection, Iterable
from itertools import chain

from ..errors import LearnError
from ..files import Lock, make_folder
from . import decisions, rule_index
from .decisions import LENT, MOST_ANCHORS, Anchor, Decision, id_in, is_on_cause, is_on_rule
from .learning import GLOBAL, PROJECT
from .store import Store

_MOST_CHARACTERS = 100_000
_MOST_WEIGHED = 400

_TEXTS = "id, command, exit_code, error_output"
_OF_RULE = f"SELECT {_TEXTS}, correction FROM rule_examples AS it"
_OF_CAUSE = (
    f"SELECT {_TEXTS}, '', label, message, "
    "(SELECT count(*) = 1 FROM causes WHERE row = it.row) FROM causes AS it"
)

Change = tuple[Store, str]
"""A decision's file that was written or deleted, and has yet to be indexed."""


def ids_of(kind: str, anchor: Anchor) -> set[str]:
    """What this engine calls the rule or the cause that `anchor` stands for."""
    if is_on_rule(kind):
        return {rule_index.id_taught_by(anchor.command, anchor.error, anchor.exit_code, anchor.fix)}
    from ..output.causes import causes_of

    found = causes_of(anchor.command, anchor.error, anchor.exit_code)
    if anchor.alone:
        return {cause.id for cause in found}
    # One output named several faults, and the decision is on one of them only.
    by_label = {cause.id for cause in found if cause.label == anchor.label}
    return by_label or {it.id for it in found if it.message and it.message == anchor.message}


def new_subjects(decision: Decision) -> set[str]:
    """Those that its anchors lead to, besides the one that it is filed under."""
    kind, filed = decision.kind, id_in(decision.subject)
    ids = set[str]().union(*(ids_of(kind, anchor) for anchor in decision.anchors))
    return {each + decision.subject[len(filed) :] for each in ids - {filed}}


def found_for(db: sqlite3.Connection, kind: str, subject: str, store: Store) -> list[Anchor]:
    """The indexed failures behind a subject. A shared store is given only its own."""
    if not (is_on_rule(kind) or is_on_cause(kind)):
        return []
    select, column = (_OF_RULE, "rule") if is_on_rule(kind) else (_OF_CAUSE, "cause")
    rows = db.execute(
        f"{select} JOIN learnings USING (row) JOIN details USING (row) WHERE {column} = ? "
        "AND (? OR it.store IN (SELECT store FROM stores WHERE folder = ?)) "
        f"ORDER BY it.captured_at DESC LIMIT {_MOST_WEIGHED}",
        (id_in(subject), store.is_private, os.fsencode(store.folder)),
    )
    found = [Anchor(*row) for row in rows]
    return [anchor._replace(alone=bool(anchor.alone)) for anchor in found]


def chosen(anchors: Iterable[Anchor]) -> tuple[Anchor, ...]:
    """As many different ones as there is room for, since a later engine may tell them apart."""
    different: dict[tuple[str, ...], Anchor] = {}
    for it in anchors:
        different.setdefault((it.command, it.fix, it.message, it.label), it)
    kept: list[Anchor] = []
    room = _MOST_CHARACTERS
    for it in different.values():
        size = len(it.command) + len(it.error) + len(it.fix)
        if size <= room and len(kept) < MOST_ANCHORS:
            kept.append(it)
            room -= size
    return tuple(kept)


def locked(store: Store) -> Lock:
    """Held while a decision is written, so that renewing its anchors undoes no other change."""
    make_folder(folder := decisions.folder_of(store), private=store.is_private)
    return Lock(folder)


def filed_decisions(db: sqlite3.Connection, where: str = "1") -> dict[tuple[Store, str], set[str]]:
    """The files of the decisions that `where` selects, each with its subjects as they are now."""
    files: dict[tuple[Store, str], set[str]] = {}
    for folder, source, name, subject in db.execute(
        "SELECT folder, source, name, subject FROM "
        f"(SELECT row, subject FROM decisions WHERE {where}) "
        "JOIN files USING (row) JOIN stores USING (store)"
    ):
        store = Store(os.fsdecode(folder), source)
        files.setdefault((store, f"{store.folder}/{os.fsdecode(name)}"), set()).add(subject)
    return files


def renew(db: sqlite3.Connection, without: Collection[str] = ()) -> list[Change]:
    """Add to decisions the failures that `db` has for them, except the learnings in `without`.

    `db` may be the index of any release, so this uses only what the first one had.
    """
    changes: list[Change] = []
    for (store, path), subjects in filed_decisions(db).items():
        with contextlib.suppress(OSError, UnicodeError, LearnError):
            changes += attach(db, store, path, subjects, without)
    return changes


def attach(
    db: sqlite3.Connection,
    store: Store,
    path: str,
    subjects: Iterable[str],
    without: Collection[str] = (),
) -> list[Change]:
    """Anchor the decision in `path` to the failures behind these subjects.

    A project's file is under version control and must not gain private failures, so its anchors
    go in a file of the user's own store.
    """
    decision = decisions.read(path)
    changes: list[Change] = []
    if store.is_private:
        keeper, empty = store, None
    else:
        changes += _rewrite(store, path, [], without)
        query = "SELECT folder FROM stores WHERE source = ? ORDER BY store"
        if not (own := db.execute(query, (GLOBAL,)).fetchone()):
            return changes
        keeper = Store(os.fsdecode(own[0]), GLOBAL)
        empty = Decision(decision.kind + LENT, decision.subject, {})
        path = decisions.path_of(keeper, empty.kind, empty.subject)
    found = [it for each in sorted(subjects) for it in found_for(db, decision.kind, each, keeper)]
    return changes + _rewrite(keeper, path, found, without, empty)


def _rewrite(
    store: Store,
    path: str,
    more: list[Anchor],
    without: Collection[str],
    otherwise: Decision | None = None,
) -> list[Change]:
    if not more and not without:
        return []
    with locked(store):
        if not (before := decisions.read(path) if os.path.exists(path) else otherwise):
            return []
        anchors = chosen(it for it in chain(before.anchors, more) if it.learning not in without)
        if anchors == before.anchors:
            return []
        decisions.write_at(path, store, before._replace(anchors=anchors))
    return [(store, path)]


def refile(db: sqlite3.Connection, store: Store, kind: str, subject: str) -> list[Change]:
    """File under today's ids each decision that bears on `subject` and has other subjects too.

    One of them can then be replaced or withdrawn, and the rest stay as they are.
    """
    rows = db.execute(
        "SELECT row FROM decisions JOIN stores USING (store) "
        "WHERE kind = ? AND subject = ? AND folder = ?",
        (kind, subject, os.fsencode(store.folder)),
    )
    return _refile(db, f"row IN ({','.join(str(row) for (row,) in rows)})")


def refile_private(db: sqlite3.Connection) -> list[Change]:
    """The same for all of the user's own decisions, which then hold without their anchors."""
    return _refile(db, f"store IN (SELECT store FROM stores WHERE source = '{GLOBAL}')")


def _refile(db: sqlite3.Connection, where: str) -> list[Change]:
    changes: list[Change] = []
    for (store, path), subjects in filed_decisions(db, where).items():
        if len(subjects) > 1:
            # A file that has gone or been spoilt since it was indexed decides nothing any more.
            with contextlib.suppress(FileNotFoundError, UnicodeError, LearnError):
                changes += ((store, it) for it in _split(db, store, path, subjects))
    return changes


def _split(db: sqlite3.Connection, store: Store, path: str, subjects: set[str]) -> list[str]:
    with locked(store):
        old = decisions.read(path)
        leads = [(anchor, ids_of(old.kind, anchor)) for anchor in old.anchors]
        written = [path]
        # The old file changes last, so that a kill loses nothing.
        for subject in sorted(subjects, key=lambda it: it == old.subject):
            own = [anchor for anchor, ids in leads if id_in(subject) in ids]
            anchors = chosen([*own, *found_for(db, old.kind, subject, store)])
            part = old._replace(subject=subject, anchors=anchors)
            if subject != old.subject:
                if not os.path.exists(decisions.path_of(store, old.kind, subject)):
                    written.append(decisions.write(store, part))
            elif anchors:
                decisions.write_at(path, store, part)
            else:
                os.unlink(path)
    return written


def unmatched(db: sqlite3.Connection, kinds: str) -> list[int]:
    """The rows of the decisions that no indexed failure stands behind. `kinds` is a prefix."""
    the_id = "substr(subject, 1, instr(subject || ' ', ' ') - 1)"
    table, column = ("rule_examples", "rule") if is_on_rule(kinds) else ("causes", "cause")
    rows = db.execute(
        "SELECT row FROM decisions WHERE kind LIKE ? || '%' AND kind NOT LIKE '%' || ? "
        f"GROUP BY row HAVING NOT max(EXISTS (SELECT 1 FROM {table} WHERE {column} = {the_id}))",
        (kinds, LENT),
    )
    return [row for (row,) in rows]


def unanchored(db: sqlite3.Connection, kinds: str) -> dict[int, tuple[str, dict[str, object]]]:
    """By row, the filed id and the details of each decision that has nothing but these."""
    rows = db.execute(
        "SELECT row, subject, details FROM decided AS it JOIN stores USING (store) "
        "WHERE kind LIKE ? || '%' AND kind NOT LIKE '%' || ?2 AND NOT anchored "
        "AND NOT (source = ? AND EXISTS "
        "(SELECT 1 FROM decided WHERE kind = it.kind || ?2 AND subject = it.subject AND anchored))",
        (kinds, LENT, PROJECT),
    )
    return {row: (id_in(subject), json.loads(details)) for row, subject, details in rows}


def adopt(db: sqlite3.Connection, ids_by_row: dict[int, set[str]]) -> list[Change]:
    """Anchor each of these decisions to the failures behind the ids that were found for it."""
    changes: list[Change] = []
    for row, ids in ids_by_row.items():
        for store, path in filed_decisions(db, f"row = {row}") if ids else ():
            with contextlib.suppress(OSError, UnicodeError, LearnError):
                changes += attach(db, store, path, ids)
    return changes


def adopt_rules(db: sqlite3.Connection) -> list[Change]:
    """For decisions that hold only a rule's id, as those of 0.1.0 do."""
    from ..rules.identity import former_ids

    bare = unanchored(db, decisions.ON_RULE)
    lost = {bare[row][0] for row in unmatched(db, decisions.ON_RULE) if row in bare} if bare else ()
    today = {filed: {filed} for filed, _ in bare.values()}
    for rule_id, body in db.execute("SELECT rule, body FROM rules") if lost else ():
        for former in former_ids(json.loads(body)).intersection(lost):
            today[former].add(rule_id)
    return adopt(db, {row: today[filed] for row, (filed, _) in bare.items()})
