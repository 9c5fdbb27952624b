"""The teacher's two tools: what a call may hold, and the result that an answer makes.

Code grades a quiz, never a model. Positions count from 1, in the order shown.
"""

import json
import random
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from ..llm.faults import BadReplyError

MOST_OPTIONS = 9  # one digit each
_DONT_KNOW = re.compile(r"(i\W+)?(do ?n\W?o?t know|(am |m )?not sure|have no idea)\W*", re.I)


def _listed(value: Any) -> Any:
    """Models sometimes send a list as a string of JSON."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


class _Arguments(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return {name: value for name, value in given.items() if value is not None}
        return given


class Option(_Arguments):
    label: str = Field(min_length=1, description="What the learner reads.")
    value: str = Field("", description="A short name for the option. Defaults to the label.")
    description: str = ""

    @model_validator(mode="before")
    @classmethod
    def _from_label(cls, given: Any) -> Any:
        return {"label": given} if isinstance(given, str | int | float) else given

    @model_validator(mode="after")
    def _named(self) -> Self:
        self.value = self.value or self.label
        return self


Options = Annotated[list[Option], BeforeValidator(_listed)]


class _Call(_Arguments):
    tool: ClassVar[str]

    question: str = Field(min_length=1)
    details: str = Field("", description="Shown under the question, such as a code sample.")
    multi_select: bool = Field(False, description="Whether several options may be chosen.")

    @property
    def mode(self) -> str:
        return "multi-select" if self.multi_select else "single-select"

    def _result(self, status: str, **more: Any) -> dict[str, Any]:
        found = {"status": status, "question": self.question, "context": self.details}
        return {name: v for name, v in (found | {"mode": self.mode} | more).items() if v != ""}


class QuizCall(_Call):
    """Ask one question that has a right answer. The app shuffles the options, adds
    "I don't know", grades the answer and then shows the explanation."""

    tool = "quiz"

    options: Options = Field(description=f"From 2 to {MOST_OPTIONS} options.")
    correct_answer: str | list[str] = Field(
        description="The value of the right option, or a list of values with multiSelect."
    )
    explanation: str = Field(min_length=1, description="Why. Shown only after the answer.")
    shuffle: bool = Field(True, description="False when the options have an order of their own.")
    step: str = Field("", description="The id of the plan's step that this checks, if any.")

    @model_validator(mode="after")
    def _gradable(self) -> Self:
        keys = self._keys()
        self.options = [
            option
            for option in self.options
            if option.value in keys or not _DONT_KNOW.fullmatch(option.label)
        ]
        if not 2 <= len(self.options) <= MOST_OPTIONS:
            raise ValueError(f"give from 2 to {MOST_OPTIONS} options")
        for names in ([o.value for o in self.options], [o.label for o in self.options]):
            if len(set(names)) < len(names):
                raise ValueError("two options have the same label or value")
        self.correct_answer = keys
        self.multi_select = self.multi_select or len(keys) > 1
        return self

    def _keys(self) -> list[str]:
        values = {o.label: o.value for o in self.options} | {o.value: o.value for o in self.options}
        given = self.correct_answer
        if isinstance(given, str):
            # `[1, 2]` may be an option's own text before it is a list.
            listed = given if given in values else _listed(given)
            given = [str(key) for key in listed] if isinstance(listed, list) else [given]
        if not given or not all(key in values for key in given):
            known = ", ".join(repr(option.value) for option in self.options)
            raise ValueError(f"the correct answer must be among the options' values: {known}")
        return list(dict.fromkeys(values[key] for key in given))

    @property
    def correct_positions(self) -> list[int]:
        return [n for n, o in enumerate(self.options, 1) if o.value in self.correct_answer]

    def shuffled(self, seed: str) -> Self:
        """In the order to show. The same seed gives the same order, as after a resume."""
        if not self.shuffle:
            return self
        options = random.Random(seed).sample(self.options, len(self.options))
        return self.model_copy(update={"options": options})

    def graded(self, picked: Collection[int], note: str = "") -> dict[str, Any]:
        """The result's `details`. Picking nothing is "I don't know"."""
        shown = list(enumerate(self.options, 1))
        return self._result(
            "answered",
            options=[{"index": n, "label": option.label} for n, option in shown],
            answers=[
                {"label": o.label, "value": o.value, "index": n} for n, o in shown if n in picked
            ],
            correctIndices=self.correct_positions,
            correct=set(picked) == set(self.correct_positions),
            dontKnow=not picked,
            note=note.strip(),
            explanation=self.explanation,
        )

    def skipped(self) -> dict[str, Any]:
        return self._result("cancelled", answers=[], correctIndices=[])


class QuestionCall(_Call):
    """Ask about a goal or a preference, where no answer is wrong. Without options the learner
    types freely; with them the app adds "Other"."""

    tool = "ask_user_question"

    options: Options = Field([], description=f"At most {MOST_OPTIONS}.")

    @model_validator(mode="after")
    def _answerable(self) -> Self:
        self.options = [option for option in self.options if option.label.lower() != "other"]
        if len(self.options) > MOST_OPTIONS:
            raise ValueError(f"give at most {MOST_OPTIONS} options")
        return self

    @property
    def mode(self) -> str:
        return super().mode if self.options else "text"

    def answered(self, picked: Collection[int], text: str = "") -> dict[str, Any]:
        answers: list[dict[str, Any]] = [
            {"type": "option", "label": option.label, "value": option.value, "index": n}
            for n, option in enumerate(self.options, 1)
            if n in picked
        ]
        if text := text.strip():
            kind = "other" if self.options else "text"
            answers.append({"type": kind, "label": text, "value": text})
        return self._result("answered", answers=answers)

    def skipped(self) -> dict[str, Any]:
        return self._result("cancelled", answers=[])


Call = QuizCall | QuestionCall
TOOLS: dict[str, type[Call]] = {QuizCall.tool: QuizCall, QuestionCall.tool: QuestionCall}


def read_call(name: str, arguments: object) -> Call:
    """The question that a tool call asks. What is wrong with it is worded for the model."""
    if name not in TOOLS:
        raise BadReplyError(f"there is no tool {name!r}; the tools are {' and '.join(TOOLS)}")
    if not arguments or not isinstance(arguments, dict):
        raise BadReplyError("the arguments were not a complete JSON object")
    try:
        return TOOLS[name].model_validate(arguments)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, problem['loc']))}: {problem['msg'].removeprefix('Value error, ')}"
            for problem in error.errors()[:4]
        )
        raise BadReplyError("; ".join(p.removeprefix(": ") for p in problems)) from None


def outcome_in_words(details: dict[str, Any]) -> str:
    """A result as the teacher reads it."""
    if details["status"] != "answered":
        return details.get("message") or "The learner skipped this question."
    chosen = "; ".join(answer["label"] for answer in details["answers"])
    if "correct" not in details:
        return chosen
    key = "; ".join(
        o["label"] for o in details["options"] if o["index"] in details["correctIndices"]
    )
    if details["dontKnow"]:
        words = f'The learner chose "I don\'t know". The right answer: {key}'
    elif details["correct"]:
        words = f"Right. The learner chose: {chosen}"
    else:
        words = f"Wrong. The learner chose: {chosen}\nThe right answer: {key}"
    return words + (f"\nTheir note: {details['note']}" if "note" in details else "")
