"""When a node is next due, by FSRS. Its events are replayed each time, so no score is stored."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from fsrs import Card, Rating, Scheduler

from .schema import GRADED, MISSED, Event, now

_AFTER_A_MISS = (timedelta(minutes=10),)
# FSRS-6's default weights. They stand here because releases of the library have changed theirs.
_WEIGHTS = (
    *(0.212, 1.2931, 2.3065, 8.2956, 6.4133, 0.8334, 3.0194, 0.001, 1.8722, 0.1666, 0.796),
    *(1.4835, 0.0614, 0.2629, 1.6483, 0.6014, 1.8729, 0.5425, 0.0912, 0.0658, 0.1542),
)
_SCHEDULER = Scheduler(
    parameters=_WEIGHTS,
    desired_retention=0.9,
    learning_steps=_AFTER_A_MISS,
    relearning_steps=_AFTER_A_MISS,
    maximum_interval=36_500,
    enable_fuzzing=False,
)
_LAPSE = "misconception-signaled"
FADES_AFTER = 14 * 86_400_000
_REMARKS = {"doubt": Rating.Hard, "fluent": Rating.Easy}


def due_at(events: Iterable[Event]) -> int:
    """In milliseconds, from the events of a truth and its misconceptions. 0 if never answered."""
    ordered = sorted(events, key=lambda event: (event.timestamp, event.id))
    remarks = {(e.session, e.entry_id): _REMARKS[e.kind] for e in ordered if e.kind in _REMARKS}
    answers = {(e.session, e.entry_id) for e in ordered if e.kind in GRADED}
    card, due, latest = Card(card_id=0), 0, now()
    for event in ordered:
        entry = event.session, event.entry_id
        # Showing the false belief again is a lapse, unless it is the miss that counts already.
        lapsed = event.kind == _LAPSE and due and entry not in answers
        if lapsed or event.kind in GRADED:
            missed = lapsed or event.kind in MISSED
            rating = Rating.Again if missed else remarks.get(entry, Rating.Good)
            time = min(event.timestamp, latest)
            card, _ = _SCHEDULER.review_card(card, rating, datetime.fromtimestamp(time / 1000, UTC))
            due = time if lapsed else round(card.due.timestamp() * 1000)
    return due


def is_fading(events: Iterable[Event], answered_at: int) -> bool:
    """Overdue by two weeks, and by twice the interval that it had earned."""
    moment = now()
    if moment - answered_at < FADES_AFTER:
        return False
    due = due_at(events)
    return moment - due >= max(FADES_AFTER, 2 * (due - answered_at))
