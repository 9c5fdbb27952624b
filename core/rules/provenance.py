"""Working out where each word of a fix came from: the command, the error, or neither."""

import re
from collections.abc import Callable, Iterator

from ..cmdline.parse import Word
from ..cmdline.word_forms import (
    Reshaping,
    extension,
    is_bare_cluster,
    is_cluster,
    is_flag,
    is_path,
    reshape,
)
from ..output.error_text import ANY, BREAK, Context, ErrorText, unwrap
from .rule import Hole, Source, Template

ABOUT_FILES = re.compile(r"file|path|director|folder", re.IGNORECASE)
_LONGEST_WORD = 300
_MOST_OPERANDS = 12
_RESPELLINGS: list[list[Reshaping]] = [
    [],
    *([["swap", old, new]] for old, new in ("/.", "./", "-_", "_-", " _", " -", "\\/")),
    [["lower"]],
    [["upper"]],
    [["capital"]],
]
_NAMELESS = {"named", "called", "is", "mean", "meant", "the", "for", "to", "of", "in", "find", "at"}


class WordOrigins:
    def __init__(
        self,
        words: list[Word],
        operands: list[int],
        error: ErrorText,
        telling: list[int],
        need_for: Callable[[int], int],
    ) -> None:
        """`need_for` makes the word at a position a variable of the rule, and gives its index."""
        self._words, self._error, self._telling = words, error, telling
        self._operands = operands[:_MOST_OPERANDS]
        self._need_for = need_for
        said = " ".join(error.lowered[number] for number in telling[:4])
        self._about_files = not said or bool(ABOUT_FILES.search(said))
        self.programs = {words[0].value}
        """A line of the error that starts with one of these is a command that it advises."""
        self.holes: list[Hole] = []
        self.values: list[str] = []
        """What each hole held in this example."""
        self.choices: list[str] = []
        """Values that the fix picked from a list in the error."""

    def new_word(self, word: Word) -> Template:
        """A word that the fix adds."""
        text = word.value
        if is_flag(text):
            name, equals, text = text.partition("=")
            parts = self._parts(text) if equals else []
            return [name + equals, *parts] if parts else word.raw
        return self._parts(text) or word.raw

    def changed_word(self, at: int, word: Word, *, alone: bool) -> Template | None:
        """`word` as a reshaping of the command's word at `at`; `alone` if it is the only one."""
        old, new = self._words[at].value, word.value
        if old == new:
            quoted = word.raw != new and self._words[at].raw == old
            return [self._from_command(at, [["quote", word.raw[0]]])] if quoted else None
        if max(len(old), len(new)) > _LONGEST_WORD:
            return None
        for steps in _reshapings(old, new, is_file=self._about_files or bool(extension(old))):
            # A word that was split in two lost nothing, so neither half is a fixed text.
            if not alone and steps and steps[0][0].startswith("without") and not extension(old):
                continue
            kept = reshape(old, steps)
            start, found, end = new.partition(kept) if kept else ("", "", "")
            no_accident = len(kept) > 1 or new in (kept, kept + extension(new))
            if found and no_accident and _apart(start, kept, end):
                return [*self._affix(start), self._from_command(at, steps), *self._affix(end)]
        return None

    def from_error(self, text: str, *, whole_word: bool = True) -> Source | None:
        if text in self.values:
            return {"origin": "error", "index": self.values.index(text), "steps": []}
        if len(text) < 2 or not any(map(str.isalnum, text)):
            return None
        places = list(self._places(text, whole_word))
        if any(self._error.is_choice(number, at) for number, at, _, _ in places):
            self.choices.append(text)
            return None
        for _, _, value, steps in places:
            same = [(number, at) for number, at, other, _ in places if other == value]
            contexts = [self._context(number, at) for number, at in same[:3]]
            contexts = [each for each in contexts if self._error.value(each) == value]
            if contexts:
                if value not in self.values:
                    self.values.append(value)
                    self.holes.append(self._hole(value, contexts, same))
                return {"origin": "error", "index": self.values.index(value), "steps": steps}
        return None

    def in_place_of_wrong_word(self, text: str) -> Source | None:
        """Like `from_error`, but each wrong word has its own right one, so none is usual."""
        if source := self.from_error(text):
            self.holes[source["index"]].pop("usual", None)
        return source

    def finished_holes(self) -> list[Hole]:
        """The holes, none of which leans on what another held: the remote on the branch."""
        held = {value.lower() for value in self.values}
        for context in (context for hole in self.holes for context in hole["contexts"]):
            for side in ("left", "right"):
                context[side] = [ANY if word in held else word for word in context[side]]
        return self.holes

    def _parts(self, text: str) -> list[str | Source]:
        if not any(map(str.isalnum, text)) or len(text) > _LONGEST_WORD:
            return []
        pieces = [
            (piece, at, steps)
            for at in self._operands
            for piece, steps in _pieces(self._words[at].value, is_file=self._about_files)
            if piece in text
        ]
        pieces.sort(key=lambda found: (-len(found[0]), len(found[2])))
        if pieces and pieces[0][0] == text:
            return [self._from_command(*pieces[0][1:])]
        if source := self.from_error(text):
            return [source]
        if " " in text:
            return []
        for piece, at, steps in pieces:
            start, _, end = text.partition(piece)
            if (piece[1:] or text == piece + extension(text)) and _apart(start, piece, end):
                return [*self._affix(start), self._from_command(at, steps), *self._affix(end)]
        # `origin/cart`, `HEAD:cart`, `cart.py`: a value from the error with something added.
        for mark in list(re.finditer(r"[/:=@.]", text))[:6]:
            if source := self.from_error(text[mark.end() :], whole_word=False):
                return [text[: mark.end()], source]
            if mark[0] != "=" and (
                source := self.from_error(text[: mark.start()], whole_word=False)
            ):
                return [source, text[mark.start() :]]
        return []

    def _affix(self, text: str) -> list[str | Source]:
        """What is added to a word from the command: another of its operands, or a constant."""
        for at in self._operands:
            start, found, end = text.partition(self._words[at].value or text + " ")
            if len(found) > 1 and _apart(start, found, end):
                return [part for part in (start, self._from_command(at, []), end) if part]
        return [text] if text else []

    def _from_command(self, at: int, steps: list[Reshaping]) -> Source:
        return {"origin": "command", "index": self._need_for(at), "steps": steps}

    def _places(
        self, text: str, whole_word: bool
    ) -> Iterator[tuple[int, int, str, list[Reshaping]]]:
        """Where the error holds `text`, or a value of which it is a piece; the likeliest first."""
        clue = max(re.findall(r"[^\W_]+", text.lower()), key=len)
        in_pieces = []
        for number in self._lines_with(clue):
            chunks = self._error.chunks(number)
            is_command = chunks[0] in self.programs
            for at, chunk in enumerate(chunks):
                opening, value, _ = unwrap(chunk)
                stands_out = opening or not value.isalpha() or at == len(chunks) - 1
                if value == text:
                    if stands_out or (whole_word and (is_command or number in self._telling)):
                        yield number, at, value, []
                elif clue in value.lower() and stands_out and not is_flag(value):
                    steps = next((s for piece, s in _pieces(value) if piece == text), None)
                    if steps and (number in self._telling or (whole_word and opening)):
                        in_pieces.append((number, at, value, steps))
        yield from in_pieces

    def _lines_with(self, clue: str) -> list[int]:
        numbers = [n for n, line in enumerate(self._error.lowered) if clue in line]
        return sorted(numbers, key=lambda n: n not in self._telling)[:12]

    def _context(self, number: int, at: int) -> Context:
        variable = {self._words[n].value.lower() for n in self._operands}
        variable |= {word.value.lower() for word in self._words if is_flag(word.value)}
        variable |= {value.lower() for value in self.values}
        opening, value, closing = unwrap(self._error.chunks(number)[at])
        variable.add(value.lower())
        left, right = (
            [ANY if word in variable else word for word in words]
            for words in (self._error.left_of(number, at), self._error.right_of(number, at))
        )
        return {"left": left, "opening": opening, "closing": closing, "right": right}

    def _hole(self, value: str, contexts: list[Context], places: list[tuple[int, int]]) -> Hole:
        before = [word for word in contexts[0]["left"][:2] if word not in _NAMELESS]
        named = before and before[0] not in (ANY, BREAK) and places[0][0] in self._telling
        name = before[0] if named else "name"
        hole: Hole = {"contexts": contexts, "name": name, "is_path": is_path(value)}
        mid_advice = all(
            number not in self._telling and at < len(self._error.chunks(number)) - 1
            for number, at in places
        )
        if mid_advice and not contexts[0]["opening"]:
            hole["usual"] = value
        return hole


def changed_letters(old: str, new: str) -> Reshaping | None:
    """The step from one cluster of short options to another: `-xzf` to `-xjf`."""
    bare = is_bare_cluster(old) and is_cluster(f"-{new}")
    if not bare and not (is_cluster(old) and is_cluster(new)):
        return None
    removed = "".join(letter for letter in old if letter not in new)
    added = "".join(letter for letter in new if letter not in old)
    following = new[new.index(added[-1]) + 1 :][:1] if added and not removed else ""
    step = ["letters", removed, added, following]
    return step if len(removed) < 2 and reshape(old, [step]) == new != old else None


def _pieces(word: str, *, is_file: bool = True) -> Iterator[tuple[str, list[Reshaping]]]:
    if len(word) > _LONGEST_WORD:
        return
    cuts: list[list[Reshaping]] = [[]]
    if word.startswith("./"):
        cuts.append([["without-start", "./"]])
    if "/" in word and not is_file and not extension(word):
        cuts += [[["before", "/"]], [["after", "/"]]]  # as in `origin/fix/nav`
    elif "/" in word:
        cuts += [[["parent"]], [["name"]]]
    if ending := extension(word):
        whole_ending = f".tar{ending}" if word.endswith(f".tar{ending}") else ""
        stem: Reshaping = ["without-end", whole_ending] if whole_ending else ["stem"]
        cuts += [[stem], [["name"], stem]]
    for mark in "/:=@. ":
        if mark in word:
            cuts += [[["before", mark]], [["after", mark]], [["last", mark]]]
    known = {""}
    for respelling in _RESPELLINGS:
        if respelling and respelling[0][0] == "swap" and respelling[0][1] not in word:
            continue
        for cut in cuts[: 5 if respelling else None]:
            piece = reshape(word, cut + respelling)
            if piece not in known:
                known.add(piece)
                yield piece, cut + respelling


def _reshapings(old: str, new: str, *, is_file: bool) -> Iterator[list[Reshaping]]:
    """Ways to keep part of `old` in `new`. Whatever they drop, the next word must have too."""
    ending = extension(old)
    for cut in ([], [["without-end", ending]]) if ending else ([],):
        for respelling in _RESPELLINGS:
            if reshape(old, cut + respelling) != reshape(old, cut) or not cut + respelling:
                yield cut + respelling
    halves = [["parent"], ["name"]] if is_file else [["before", "/"], ["after", "/"]]
    if not old.startswith("./"):
        yield from ([half] for half in halves if reshape(old, [half]) == new.rstrip("/"))
    yield from _swapped_marks(old, new)
    yield from _cut_at_marks(old)


def _swapped_marks(old: str, new: str) -> Iterator[list[Reshaping]]:
    """Where the two words differ only in some punctuation in their middle."""
    start = _shared_start(old, new)
    end = _shared_start(old[len(start) :][::-1], new[len(start) :][::-1])[::-1]
    dropped, added = (word[len(start) : len(word) - len(end)] for word in (old, new))
    if start and end and not any(map(str.isalnum, dropped + added)):
        mark = "" if start[-1].isalnum() else start[-1]
        if mark + dropped:
            yield [["swap", mark + dropped, mark + added]]


def _cut_at_marks(old: str) -> Iterator[list[Reshaping]]:
    """Dropping a start or an end at some punctuation, the shortest first."""
    marks = [found.start() for found in re.finditer(r"[\W_]", old)][:12]
    cuts = [("without-end", old[at:]) for at in marks if at]
    cuts += [("without-start", old[: at + 1]) for at in marks]
    for name, text in sorted(cuts, key=lambda cut: len(cut[1])):
        rest = reshape(old, [[name, text]])
        shared_extension = name == "without-start" and f".{rest}" == extension(old)
        if any(map(str.isalnum, rest)) and not shared_extension:
            yield [[name, text]]


def _shared_start(first: str, second: str) -> str:
    pairs = enumerate(zip(first, second, strict=False))
    return first[: next((at for at, (a, b) in pairs if a != b), len(second))]


def _apart(start: str, middle: str, end: str) -> bool:
    """Whether `middle` is a whole part of the word, rather than some letters within one."""
    glued_left = start[-1:].isalnum() and middle[0].isalnum() and not is_cluster(start)
    return not glued_left and not (end[:1].isalnum() and middle[-1].isalnum())
