"""Finding, in a stream of Runs, the later command that fixed a failure."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ..cmdline.failure import is_failure
from ..cmdline.harm import harm_in
from ..cmdline.programs import with_role
from ..cmdline.roles import Step, steps_of
from ..cmdline.run import HUMAN, Run
from ..cmdline.word_forms import is_flag
from ..output.complaint import Complaint
from ..output.error_text import ErrorText
from ..output.hidden import gives_a_verdict
from ..paths import is_inside
from ..rules.recognise import fault_cured
from ..rules.remedy import ANOTHER_WAY, OTHER_WORK, RETRY, UNSURE_SWAP, Cure
from ..rules.sightings import is_fixer
from ..text import head_and_tail
from .cures import Episode, after_failing_again, cure_of
from .precedents import are_sibling_checks
from .repair import repairs

PATIENCE_SECONDS = 30 * 60
PATIENCE_RUNS = 12
# A changed command is taken for a retry only this soon, counting commands that do something.
_NEAR = 4
_MOST_PREPARATIONS = 3
_LONGEST_PREPARATION = 300
_MOST_SESSIONS = 500
_LONGEST_COMMAND = 4000
_MOST_STEPS = 24
_OUTPUT_ENDS = 1000
_SAYING_NO_MORE = (ANOTHER_WAY, OTHER_WORK, UNSURE_SWAP)


class PairedFix(NamedTuple):
    run_key: str
    """The failure's."""
    correction: str


class _Waiting(NamedTuple):
    """A failure that awaits its fix."""

    run_key: str
    command: str
    exit_code: int
    output: str
    cwd: str
    time: float
    """When it ended."""
    runs: int = 0
    actions: tuple[str, ...] = ()
    """The commands since that passed and did more than look."""
    cure: str = ""
    """What is taken for its cure so far."""
    is_settled: bool = False
    """The same work has run since, so nothing later is its cure."""

    @property
    def episode(self) -> Episode:
        return Episode(self.command, self.output, self.exit_code, self.cwd, self.actions)

    def has_lapsed(self, run: Run) -> bool:
        late = bool(run.time and self.time) and run.time - self.time > PATIENCE_SECONDS
        return bool(late) or self.runs >= PATIENCE_RUNS or self.run_key == run.run_key


class Pairer:
    """Feed it every Run in order; sessions may interleave. It keeps text as it was given."""

    def __init__(self, state: dict[str, Any] | None = None) -> None:
        self._sessions = {
            session: [_Waiting(*row) for row in rows] for session, rows in (state or {}).items()
        }
        self._cures: list[tuple[str, Cure]] = []

    def take_cures(self) -> list[tuple[str, Cure]]:
        """What has cured failures since the last call, by their keys. A later word overrules."""
        cures, self._cures = self._cures, []
        return cures

    def state(self) -> dict[str, Any]:
        """JSON that a later `Pairer(state)` carries on from."""
        return dict(self._sessions)

    def awaits_fix(self, session: str) -> bool:
        return session in self._sessions

    def forget(self, session: str) -> None:
        self._sessions.pop(session, None)

    def forget_before(self, time: float) -> None:
        """Drop the sessions whose last failure is older than `time`."""
        self._sessions = {
            name: rows for name, rows in self._sessions.items() if rows[-1].time >= time
        }

    def drop(self, holds: Callable[[str], bool], is_stored: Callable[[str], bool]) -> bool:
        """Drop the failures whose key is not stored, and each text that `holds`. True if any."""
        before = self._sessions
        self._sessions = {}
        for session, rows in before.items():
            for it in rows:
                texts = (it.command, it.output, it.cure)
                if is_stored(it.run_key) and not any(map(holds, texts)):
                    kept = [action for action in it.actions if not holds(action)]
                    rest = it if len(kept) == len(it.actions) else it._replace(actions=tuple(kept))
                    self._sessions.setdefault(session, []).append(rest)
        return self._sessions != before

    def feed(self, run: Run, duration: float = 0.0) -> list[PairedFix]:
        """The fixes that `run` completes. A failure with no `run_key` awaits none."""
        waiting = self._sessions.pop(run.session, [])
        awaited = bool(run.run_key) and is_failure(run)
        if not waiting and not awaited:
            return []
        steps = steps_of(run.command) if len(run.command) <= _LONGEST_COMMAND else []
        steps = steps if len(steps) <= _MOST_STEPS else []
        fixes: list[PairedFix] = []
        still: list[_Waiting] = []
        for failure in waiting:
            if failure.has_lapsed(run):
                continue
            failure = failure._replace(runs=failure.runs + 1)
            later = run._replace(exit_code=0) if _got_further(failure, run, steps) else run
            failure = self._watch(failure, later, steps)
            if not steps:
                still.append(failure)
            elif later.exit_code:
                still.append(_after_failure(failure, run))
            elif (correction := _Attempt(failure, later, steps).correction()) is None:
                still.append(_after_other_work(failure, run, steps))
            elif correction and harm_in(failure.command, correction):
                still.append(failure)  # the real fix may yet come
            elif correction:
                fixes.append(PairedFix(failure.run_key, correction))
        if awaited and steps:
            output, ended = output_ends(run.output), run.time and run.time + duration
            still.append(_Waiting(run.run_key, run.command, run.exit_code, output, run.cwd, ended))
        if still:
            self._sessions[run.session] = still
            if len(self._sessions) > _MOST_SESSIONS:
                del self._sessions[next(iter(self._sessions))]
        return fixes

    def _watch(self, failure: _Waiting, run: Run, steps: list[Step]) -> _Waiting:
        if failure.is_settled or not steps:
            return failure
        if run.exit_code:
            cure, is_settled = after_failing_again(failure.episode, failure.cure, run, steps)
        else:
            attempt = _Attempt(failure, run, steps)
            cure, is_settled = cure_of(failure.episode, run.command, attempt.passed_plainly())
        if cure and failure.cure.startswith(ANOTHER_WAY) and cure.kind in _SAYING_NO_MORE:
            cure = None
        if cure and str(cure) != failure.cure:
            self._cures.append((failure.run_key, cure))
        return failure._replace(cure=str(cure or failure.cure), is_settled=is_settled)


def output_ends(output: str) -> str:
    return head_and_tail(output, _OUTPUT_ENDS)


def _got_further(failure: _Waiting, run: Run, steps: list[Step]) -> bool:
    """A check that could not start has now given its verdict, so that mistake is mended."""
    if run.exit_code <= 0 or not any(step.checks for step in steps):
        return False
    before, now = failure.episode.complaint, output_ends(run.output).lower()
    if before.is_check or not (before.usage or before.missing):
        return False
    return before.text.partition("\n")[0] not in now and gives_a_verdict(now)


def _after_failure(failure: _Waiting, run: Run) -> _Waiting:
    """If it failed in just the same way again, what was tried meanwhile did not help."""
    again = (run.command, run.exit_code, output_ends(run.output))
    if again == (failure.command, failure.exit_code, failure.output):
        return failure._replace(actions=())
    return failure


def _after_other_work(failure: _Waiting, run: Run, steps: list[Step]) -> _Waiting:
    if all(step.looks for step in steps):
        return failure
    return failure._replace(actions=(*failure.actions, run.command))


class _Attempt:
    """A command that passed, held against a failure before it."""

    def __init__(self, failure: _Waiting, run: Run, steps: list[Step]) -> None:
        self.failure, self.run = failure, run
        self.failed, self.passed = steps_of(failure.command), steps
        self.complaint = Complaint(failure.output, failure.exit_code, self.failed)

    def correction(self) -> str | None:
        """The fix; empty if the failure ended without one; None if this is other work."""
        before = {step.identity for step in self.failed}
        now = {step.identity for step in self.passed}
        gone = [step for step in self.failed if step.identity not in now]
        new = [step for step in self.passed if step.identity not in before]
        if self._mends(gone, new):
            if any(map(_sifts, new)) and not any(map(_sifts, self.failed)):
                return ""  # the `grep` was that day's interest, and would hide the rest
            return self._after(self._preparations(advised_only=True))
        work = [step for step in self.failed if not (step.stages or step.filters)] or self.failed
        retried = next((step for step in self.passed if step.identity == work[-1].identity), None)
        if not retried or not self._seen_to_pass(retried):
            return None
        return self._retry(gone, [s for s in self.passed[: self.passed.index(retried)] if s in new])

    def passed_plainly(self) -> list[Step]:
        """An agent's output was read for a hidden failure, and showed none unless it was sifted."""
        is_sifted = any(it.joiner == "||" or _sifts(it) for it in self.passed)
        was_read = self.run.actor != HUMAN and not is_sifted and "/dev/null" not in self.run.command
        return [step for step in self.passed if was_read or self._seen_to_pass(step)]

    def _mends(self, gone: list[Step], new: list[Step]) -> bool:
        """Whether a new step is the mended form of one that is gone."""
        # After a network's fault, whatever is tried next may pass.
        if self.complaint.is_transient and not self.complaint.never_ran:
            now = {word for step in new for word in step.words}
            lost = (word for step in gone for word in step.words[1:] if word not in now)
            if not any(self.complaint.names(word.split("//")[-1].split("/")[0]) for word in lost):
                return False
        if len(self.failure.actions) > _NEAR or not self._same_place():
            return False
        return any(
            repairs(old, step, self.complaint)
            and self._seen_to_pass(step)
            and not are_sibling_checks(old, step)
            for old in filter(self._suspect, gone)
            for step in new
        )

    def _retry(self, gone: list[Step], leading: list[Step]) -> str:
        """The same work passed. What changed around it, if anything, is the fix."""
        complaint = self.complaint
        if any(step.edits for step in leading):
            return ""
        # The formatter is the remedy, and staging its changes is no fix by itself.
        between = (step for line in self.failure.actions for step in steps_of(line))
        if not complaint.silent and any(map(is_fixer, between)):
            return ""
        if complaint.is_check and not complaint.silent:
            return ""
        if complaint.is_transient and self.failure.cure == RETRY:
            return ""  # whatever was tried meanwhile only passed the time
        # `git add b` where `git add a` stood is the next round of the same work.
        reworded = {(step.program, step.verb) for step in gone if not step.stages}
        if any(self._prepares(s) for s in leading if (s.program, s.verb) not in reworded):
            return self.run.command
        for step in gone:
            if step.program == "cd" and (complaint.silent or complaint.missing):
                return self.run.command
        preparations = self._preparations(advised_only=False)
        return self._after(preparations) if preparations else ""

    def _after(self, preparations: list[str]) -> str:
        lines = [*preparations, self.run.command]
        return " && ".join(map(_chainable, lines)) if preparations else self.run.command

    def _preparations(self, *, advised_only: bool) -> list[str]:
        """The commands in between that cleared the way."""
        actions = {line: steps_of(line) for line in self.failure.actions}
        # Running the failed line piece by piece prepares nothing.
        known = {step.identity for step in self.failed}
        actions = {
            line: [step for step in steps if step.identity not in known]
            for line, steps in actions.items()
        }
        # A known cure counts even if it edits a file, as `sed -i` does to line endings.
        error = ErrorText(self.failure.output)
        edits = [line for line, steps in actions.items() if any(step.edits for step in steps)]
        if not advised_only and (cures := [line for line in edits if fault_cured(error, line)]):
            return cures[-1:]
        # Beside an edit, which may be the real fix, a step needs a plain tie to the failure.
        related = self._named if edits else self._prepares
        test = self._advised if advised_only else related
        chosen = [
            line
            for line, steps in actions.items()
            if any(map(test, steps)) and not any(step.edits for step in steps)
        ]
        named = [line for line in chosen if any(map(self._named, actions[line]))]
        if len(chosen) > _MOST_PREPARATIONS or len(actions) > _NEAR:
            chosen = named
        # A whole script, or many steps, is the work of that day and no fix to offer again.
        brief = len(chosen) <= _MOST_PREPARATIONS and len("".join(chosen)) <= _LONGEST_PREPARATION
        return chosen if brief else []

    def _prepares(self, step: Step) -> bool:
        complaint = self.complaint
        if step.looks or (step.checks and not step.prepares):
            return False
        if step.program in with_role("change-folder"):
            near = not step.operands[:1] or not step.operands[0].startswith(("/", "~", "../"))
            return complaint.missing or (complaint.silent and near and bool(step.operands))
        if self._named(step):
            return True
        same_tool = any(step.program == old.program for old in self.failed)
        if step.program == "git" and not same_tool:
            return step.verb in ("submodule", "lfs")  # else it records work, and prepares nothing
        if step.handles_files:
            return complaint.missing and step.program != "rm"
        if complaint.is_check:
            return step.prepares and not step.checks
        return step.prepares or same_tool

    def _named(self, step: Step) -> bool:
        """Whether the step acts on something that the failure or its output mentions."""
        if step.looks or not step.words or (step.program == "git" and step.verb == "commit"):
            return False
        if step.program == "git" and all(old.program != "git" for old in self.failed):
            return self._advised(step)
        theirs = {stem for old in self.failed for stem in _stems_in(old)}
        has_verb = step.verb and step.operands[1:] and step.has_subcommands
        operands = step.operands[1:] if has_verb else step.operands
        return self._advised(step) or any(
            _stem(word) in theirs or self.complaint.names(word.partition("=")[0])
            for word in operands
            if _stem(word)
        )

    def _advised(self, step: Step) -> bool:
        script = "".join(step.words[:1]).removeprefix("./").lower()
        asked = rf"\b(?:run|running|try):? \W{{0,3}}{re.escape(script)}(?![\w/-])"
        if "/" in "".join(step.words[:1]) and re.search(asked, self.complaint.text):
            return True
        return bool(step.verb) and self.complaint.names(f"{step.program} {step.verb}")

    def _suspect(self, step: Step) -> bool:
        """Whether this part of the failed line may be the one that failed."""
        if len(self.failed) == 1:
            return True
        if step.filters and step is not self.failed[-1]:
            return False
        if speakers := list(filter(self.complaint.comes_from, self.failed)):
            return step in speakers
        if step.looks or step.stages:
            return self.complaint.usage or any(map(self.complaint.names, step.words))
        return True

    def _same_place(self) -> bool:
        here, there = self.run.cwd, self.failure.cwd
        return not (here and there) or is_inside(here, there) or is_inside(there, here)

    def _seen_to_pass(self, step: Step) -> bool:
        """False where a pipe, `||`, `;` or `&` may have hidden that the step failed again."""
        rest = self.passed[self.passed.index(step) :]
        piped_on = rest[0].joiner in ("|", "|&")
        hidden = piped_on or rest[-1].joiner == "&"
        hidden = hidden or any(part.joiner in ("||", ";", "\n") for part in rest[:-1])
        if not hidden:
            return True
        if [part.program for part in rest] == [part.program for part in self.failed[-len(rest) :]]:
            return True  # it is as plain to see as the failure was
        complaint, output = self.complaint, self.run.output
        if complaint.silent or complaint.is_check or not output.strip():
            return False
        return not complaint.echoed_by(output_ends(output))


def _sifts(step: Step) -> bool:
    return step.filters and step.question


def _stems_in(step: Step) -> set[str]:
    """The bare names of the files and folders that the step may mention."""
    has_verb = step.has_subcommands and step.operands[1:] and step.verb == step.words[1]
    return {
        _stem(part)
        for word in step.words
        if not (has_verb and word == step.verb)
        for part in (word, word.rpartition("/")[0])
        if part and not is_flag(word)
    }


def _stem(word: str) -> str:
    return word.rstrip("/").rpartition("/")[2].lstrip(".").partition(".")[0]


def _chainable(line: str) -> str:
    """The line in a form that `&&` can join without changing its meaning."""
    line = line.strip()
    simple = all(step.joiner in ("&&", "|", "|&", "") for step in steps_of(line))
    return line if simple and "#" not in line and "<<" not in line else f"{{ {line}\n}}"
