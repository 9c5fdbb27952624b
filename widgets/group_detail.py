"""One group of failures: its trend, its rule and its advice; and the list of its examples."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from ..core.clock import ago
from ..core.cmdline.destructive import is_destructive
from ..core.cmdline.run import HUMAN
from ..core.learnings.learning import AUTO_SUGGESTED, Learning
from ..core.mistakes.advice import Advice
from ..core.mistakes.group_remedies import GroupRemedy
from ..core.mistakes.groups import TREND_WEEKS, WEEK, Group, KnownFix
from ..core.output.causes import MISTAKE
from ..core.rules.remedy import SWAP
from ..core.suggest.rule_list import OFF, WORN_OUT
from ..core.suggest.rule_overview import remedy_sides
from ..core.text import counted, one_line, shorten
from .command_text import command_row
from .corrections import badge
from .group_list import sparkline
from .reading_pane import ReadingPane
from .row_list import RowList, spread
from .rule_text import muted, sides

_WIDE_ENOUGH_FOR_ACTOR = 50


class Detail(NamedTuple):
    group: Group
    examples: list[Learning]
    messages: list[str]
    fix: KnownFix | None
    accepted: bool
    advice: Advice
    until: float
    remedy: GroupRemedy | None = None

    @property
    def has_known_fix(self) -> bool:
        return bool(self.fix and self.fix.is_known)


class GroupDetail(ReadingPane):
    def compose(self) -> ComposeResult:
        yield Static()

    def show(self, detail: Detail | None, keys: dict[str, str]) -> None:
        """`keys` gives the key of each action that the text mentions."""
        self.border_title = self.border_subtitle = None
        if detail:
            group = detail.group
            times = f"{group.count:,}× in {counted(group.sessions, 'session')}"
            self.border_title = f"{times} · last {ago(group.last_seen)}"
            end = time.strftime(" to %-d %b", time.localtime(detail.until))
            span = f"{TREND_WEEKS} weeks" + (end if time.time() - detail.until > WEEK else "")
            self.border_subtitle = Content.assemble(f"{span} ", sparkline(group), f" {group.trend}")
        lines = _lines(detail, keys) if detail else ()
        self.query_one(Static).update(Content("\n").join(lines))
        self.scroll_home(animate=False)


def _lines(detail: Detail, keys: dict[str, str]) -> Iterator[Content]:
    group, advice = detail.group, detail.advice
    yield Content.styled(group.label, "bold")
    if advice.proposed:  # With no gap above, the longest is seen whole at 80×24.
        yield Content.styled(f"Advice proposed by {advice.proposer}", "bold $text-warning")
        yield Content(advice.proposed)
        yield _offer(keys["accept"], "accepts it · ") + _offer(keys["reject"], "rejects it")
    if detail.fix:
        yield Content()
        yield from _fix_lines(detail.fix, accepted=detail.accepted)
    if detail.remedy and not _repeats_the_fix(detail.remedy, detail.fix):
        yield Content()
        yield from _remedy_lines(detail.remedy)
    if advice.accepted:
        yield from (Content(), Content.styled("Advice", "bold"), Content(advice.accepted))
    if not (detail.fix or detail.remedy or advice.accepted or advice.proposed):
        yield Content()
        if group.kind == MISTAKE:
            yield _offer(keys["edit"], "writes a fix for the whole group")
        else:
            yield _offer(keys["advise"], "attaches advice for your agents")
    if said := [message for message in detail.messages if message not in group.label]:
        yield from (Content(), Content.styled("What it said", "bold"))
        yield from (muted(f"· {message}") for message in said)


def _offer(key: str, action: str) -> Content:
    return Content.assemble((key, "bold $text-accent"), (f" {action}", "$text-muted"))


def _fix_lines(fix: KnownFix, *, accepted: bool) -> Iterator[Content]:
    rule, kind = fix.rule, fix.example.correction_type
    state = badge(kind)
    if rule and rule.state in (OFF, WORN_OUT):
        state = Content.styled("rejected" if rule.state == OFF else "worn out", "$text-error")
    elif fix.harm and not accepted:
        state = Content.styled("not for agents" if fix.is_known else "held back", "$text-error")
    elif rule and accepted:
        state = Content.styled("accepted", "$text-primary")
    facts = [state]
    if rule:
        facts.append(muted(counted(rule.examples, "example")))
        if rule.failures:
            facts.append(muted(f"failed {rule.failures}×"))
    if is_destructive(fix.example.correction):
        facts.append(Content.styled("destructive", "$text-warning"))
    if fix.harm:
        facts.append(Content.styled(fix.harm, "$text-warning"))
    title = "Rule" if rule else "Suggestion" if kind == AUTO_SUGGESTED else "Correction"
    yield Content(" · ").join([Content.styled(title, "bold"), *facts])
    yield from sides(*fix.sides, in_force=fix.is_known or not rule)
    if (example := (fix.example.command, fix.example.correction)) != fix.sides:
        yield muted("as in:")
        yield from sides(*example, in_force=fix.is_known)


def _repeats_the_fix(remedy: GroupRemedy, fix: KnownFix | None) -> bool:
    if not (fix and fix.is_known and remedy.text):
        return False
    return remedy.kind == SWAP or remedy.text in fix.example.correction


def _remedy_lines(remedy: GroupRemedy) -> Iterator[Content]:
    wrong, right = remedy_sides(remedy.kind, remedy.text, remedy.shape)
    facts = [Content.styled("Remedy", "bold"), Content.styled("seen to work", "$text-success")]
    if is_destructive(remedy.text):
        facts.append(Content.styled("destructive", "$text-warning"))
    yield Content(" · ").join(facts)
    yield from sides(wrong, right)


class ExampleList(RowList[Learning]):
    def __init__(self) -> None:
        super().__init__(self._draw_row, classes="pane")
        self.border_title = "Examples"

    def show_examples(self, detail: Detail | None) -> None:
        examples = detail.examples if detail else []
        kept = self.current.id if self.current else ""
        cursor = next((n for n, it in enumerate(examples) if it.id == kept), 0)
        is_cut = detail and detail.group.count > len(examples)
        self.border_subtitle = f"the latest {len(examples)}" if is_cut else None
        self.show(examples, cursor=cursor)

    def _draw_row(self, it: Learning, width: int) -> Content:
        age = ago(it.captured_at).removesuffix(" ago").replace("just now", "now")
        actor = it.actor if it.actor != HUMAN and width >= _WIDE_ENOUGH_FOR_ACTOR else ""
        right = muted(f"{shorten(one_line(actor), 12)} {age}".strip())
        return spread(command_row(it.command, width), right, width)
