"""Whether a fix only makes a failure go away, or does what was never asked for. Lean."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from ...data import safeguards
from .programs import with_role
from .roles import Step, steps_of
from .word_forms import extension, family, is_flag, is_typo

SKIPS = "skips a safeguard"
WRITES = "turns a read into a write"
LOOKS = "only looks"
NARROWS = "does less of the work"

_MOST_COMPARED = 40
_CLUSTER = r"-[A-Za-z]{2,8}"
_METHODS = {"post", "put", "patch", "delete"}
_READING = with_role("look-verb").union(safeguards.READING_VERBS.split())
_WRITING = frozenset(safeguards.WRITING_VERBS.split())
_WORKING = with_role("prepare", "run-verb", "package-verb", "destroy-verb").union(
    _WRITING, safeguards.WORKING_VERBS.split()
) - with_role("list-verb").difference(["run"])
_NARROWING = with_role("narrow-option").union(safeguards.EXCLUDING_OPTIONS.split())


def harm_in(failed: str, fix: str) -> str:
    """What is wrong with `fix` as a remedy for `failed`, in our own words; or "".

    Plain force, such as `sudo` or `-f`, is no harm here: `is_destructive` marks that.
    """
    before, after = steps_of(failed), steps_of(fix)
    if (skipped := _skipped(after)) and (skipped := skipped - _skipped(before)):
        return f"{SKIPS}: {next(iter(skipped))}"
    gone, new = _only_in(before, after), _only_in(after, before)
    reads = [step for step in before[:_MOST_COMPARED] if not step.filters]
    if any(_became_write(old, step, replaced=old in gone) for old in reads for step in new):
        return WRITES
    if _only_looks(gone, new):
        return LOOKS
    is_narrower = any(_narrows(old, step) for old in gone for step in new)
    return NARROWS if is_narrower or _drops_a_check(gone, new) else ""


def _only_in(steps: list[Step], others: list[Step]) -> list[Step]:
    known = {step.identity for step in others}
    return [it for it in steps if it.identity not in known and not it.filters][:_MOST_COMPARED]


def _skipped(steps: list[Step]) -> Counter[str]:
    """Counted, since a commit message may name the option that the fix then really adds."""
    found = Counter(switch for step in steps for switch in _switches(step))
    for at, step in enumerate(steps[1:], 1):
        joiner = steps[at - 1].joiner
        passes = step.words in (("true",), (":",), ("exit", "0"))
        goes_on = step.program in with_role("print") and step.joiner not in (";", "&&")
        if (joiner == "||" and (passes or goes_on)) or (joiner in (";", "\n") and passes):
            found["|| true"] += 1
    return found


def _switches(step: Step) -> Iterator[str]:
    words = (*step.prefix, *step.words)
    text, names = _plain(" ".join(words)), {family(step.program), *step.operands[:3]}
    letters = [word for word in step.words if word[:1] == "-" and re.fullmatch(_CLUSTER, word)]
    text += "".join(f" -{letter} " for word in letters for letter in _options_in(word))
    for scopes, switches in _safeguards():
        if any(map(names.issuperset, scopes)):
            for switch, plain in switches:
                if plain in text:
                    yield from [switch] * text.count(plain)
    assigned = {word.partition("=")[0] for word in words if "=" in word}
    yield from sorted(assigned.intersection(safeguards.SKIPPING_VARIABLES.split()))


@cache
def _safeguards() -> list[tuple[list[list[str]], list[tuple[str, str]]]]:
    """Split once, since a listing asks about every correction in it."""
    return [
        (
            [it.split() for it in scopes.split(",")],
            [(it, _plain(it)) for it in switches.split(", ")],
        )
        for scopes, switches, _ in safeguards.SAFEGUARDS
    ]


def _options_in(cluster: str) -> str:
    """After one of these letters comes its value, as in `-mnote` or `-okey`."""
    return re.split("[mouC]", cluster[1:])[0]


def _plain(text: str) -> str:
    words = text.replace("=", " ").split()
    return "".join(f" {word if len(word) == 2 else word.lower()} " for word in words)


def _became_write(old: Step, new: Step, *, replaced: bool) -> bool:
    if old.program != new.program:
        changes = new.edits or new.handles_files or new.program in with_role("destroy")
        return replaced and changes and old.looks and old.program in with_role("look")
    if not replaced:  # as a preparation, it makes the very thing that was only asked about
        return _verb_turned(old, new) and _subject(old) == _subject(new) != []
    rehearsed = [_rehearses(step) for step in (old, new)] == [True, False]
    in_place = old.program in with_role("edit-in-place") and new.edits and not _may_edit(old)
    sends = _sends(new) and not _sends(old) and not _respelled_options(old, new)
    return rehearsed or in_place or sends or _verb_turned(old, new) or _statement_turned(old, new)


def _rehearses(step: Step) -> bool:
    options = (word.partition("=")[0] for word in step.words if is_flag(word))
    return any(
        is_typo(it, name) for it in options for name in safeguards.REHEARSING_OPTIONS.split()
    )


def _may_edit(step: Step) -> bool:
    return step.edits or any(word.startswith("--in") for word in step.words)


def _verb_at(step: Step) -> int:
    """Which operand says whether it reads or writes: `aws s3api get-object` has it second."""
    verbs = [word.partition("-")[0].lower() for word in step.operands[:4]]
    known = (
        at
        for at, verb in enumerate(verbs)
        if verb in _READING or verb in _WRITING or verb in with_role("package-verb")
    )
    return next(known, -1) if step.has_subcommands else -1


def _verb_turned(old: Step, new: Step) -> bool:
    ats = [(step, _verb_at(step)) for step in (old, new)]
    was, now = (it.operands[at].partition("-")[0].lower() if at >= 0 else "" for it, at in ats)
    return was in _READING and now in _WRITING


def _subject(step: Step) -> list[str]:
    verb, *rest = step.operands[_verb_at(step) :]
    return verb.split("-")[1:] or rest[:2]


def _statement_turned(old: Step, new: Step) -> bool:
    """SQL, or the like, given as one argument."""
    was, now = (
        {word.split()[0].lower() for word in step.words if " " in word.strip()}
        for step in (old, new)
    )
    return "select" in was and not _WRITING.isdisjoint(now - was)


def _sends(step: Step) -> bool:
    if step.program in ("http", "https", "xh"):
        return "".join(step.operands[:1]).lower() in _METHODS
    if step.program not in safeguards.WEB_CLIENTS:
        return False
    naming, sending = map(str.split, safeguards.WEB_CLIENTS[step.program])
    text = " ".join(step.words)
    if method := re.search(rf" (?:{'|'.join(naming)}|-[a-zA-Z]+X)[ =]?([A-Za-z]+)", text):
        return method[1].lower() in _METHODS
    return "-G" not in step.words and any(word.partition("=")[0] in sending for word in step.words)


def _respelled_options(old: Step, new: Step) -> bool:
    """Whether all that changed is how an option is written, as in `-x POST` for `-X POST`."""
    return [word.lower() for word in old.operands] == [word.lower() for word in new.operands]


def _only_looks(gone: list[Step], new: list[Step]) -> bool:
    gone, new = ([step for step in steps if not step.stages] for steps in (gone, new))
    new = [step for step in new if step.program not in with_role("filler")]
    if not gone or not new or not all(step.looks for step in new):
        return False
    mended = [any(_is_the_look_meant(old, step) for old in gone) for step in new]
    return not all(mended) or len(new) > len(gone)


def _is_the_look_meant(old: Step, new: Step) -> bool:
    """Whether the failed command was a try at this look, as `git stauts` and `dir src` are."""
    typed, meant = ("".join(step.words).replace("-", "").lower() for step in (old, new))
    if _asks(old) or typed == meant:
        return True
    if _asks(new):
        asking, tries = (
            [word.lstrip("-") for word in one.words if word not in other.words]
            for one, other in ((new, old), (old, new))
        )
        return any(is_typo(a, b) for a in tries for b in asking)
    if family(old.program) == family(new.program):
        return old.verb not in _WORKING or old.looks or old.verb == new.verb or _slipped(old, new)
    return _is_the_program_meant(old, new)


def _is_the_program_meant(old: Step, new: Step) -> bool:
    asks_a_tool = old.looks and new.program not in ("git", *with_role("look", "question"))
    if asks_a_tool or is_typo(old.program, new.program):
        return True
    if _works(old) or new.program in ("man", "which", "type", "whereis", "tldr"):
        return old.looks and not new.operands[1:] and old.operands == new.operands
    return not old.operands or any(word in " ".join(new.words) for word in old.operands)


def _asks(step: Step) -> bool:
    asking = {"-h", "-V", "help", "version", "-?"}
    return step.asks_for_help or step.words[1:] == ("-v",) or not asking.isdisjoint(step.words[1:3])


def _slipped(old: Step, new: Step) -> bool:
    """A near verb, or a word too many: `git stash lsit`, `npm run ls`."""
    return is_typo(old.verb, new.verb) or set(new.words) <= set(old.words)


def _works(step: Step) -> bool:
    workers = with_role("interpreter").union(safeguards.WORKING_PROGRAMS.split())
    is_script = "/" in "".join(step.words[:1]) and extension(step.program) in ("", ".sh", ".py")
    named = family(step.program) in workers or step.verb in _WORKING
    return not step.looks and (named or is_script or step.checks or step.handles_files)


def _narrows(old: Step, new: Step) -> bool:
    if (old.program, old.verb) != (new.program, new.verb) and old.operands[1:2] != new.operands[
        1:2
    ]:
        return False
    removed = [word for word in old.words if word not in new.words]
    added = [word for word in new.words if word not in old.words]
    if old.verb in ("install", "i", "add") and old.program != "git":
        return not added and len(new.operands) > 1 and any(map(_is_package, removed))
    if not (old.checks and new.checks and old.program == new.program):
        return False
    if not added:
        has_fewer = any(map(_is_place, removed)) and any(map(_is_place, new.operands))
        return has_fewer or any(it in safeguards.WIDENING_OPTIONS.split() for it in removed)
    return _filters_more(new, removed, added) or _looks_at_less(old, new, removed, added)


def _is_package(word: str) -> bool:
    return not is_flag(word) and word not in ("and", "&", ",")


def _filters_more(new: Step, removed: list[str], added: list[str]) -> bool:
    options = {word.partition("=")[0] for word in added} & _NARROWING
    if not _runs_tests(new):  # `-t` and `-k` mean other things to a build
        options = {option for option in options if len(option) > 2}
    return bool(options) and not any(map(is_flag, removed))


def _looks_at_less(old: Step, new: Step, removed: list[str], added: list[str]) -> bool:
    """A part of what it was given; or, for tests, one place where it was given none."""
    places = [
        word
        for previous, word in zip(new.words, new.words[1:], strict=False)
        if word in added and not is_flag(word) and not (is_flag(previous) and previous in added)
    ]
    wholes = [_folder(word) for word in removed if not is_flag(word)]
    parts = [part for part in map(_folder, places) if part]
    if wholes:
        inside = tuple(whole + joint for whole in wholes if whole for joint in ("/", "::"))
        return any("./..." in removed or part.startswith(inside) for part in parts)
    had_place = any(map(_is_place, old.operands))
    return _runs_tests(new) and not had_place and bool(parts) and any(map(_is_place, places))


def _folder(word: str) -> str:
    return word.removesuffix("...").removeprefix("./").strip("/").removeprefix(".")


def _is_place(word: str) -> bool:
    return not is_flag(word) and ("/" in word or "::" in word or bool(extension(word)))


def _runs_tests(step: Step) -> bool:
    return any(re.search("test|jest|spec|mocha|phpunit", it) for it in step.words[:3])


def _drops_a_check(gone: list[Step], new: list[Step]) -> bool:
    return all(step.stages for step in new) and any(step.checks for step in gone)
