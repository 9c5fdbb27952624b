"""A rule as one line that a person, or an agent, can read."""

from ..cmdline.word_forms import reshape
from ..text import one_line, shorten
from .rule import Need, Rule, Source, Template

_STEP_NAMES = {
    "parent": "folder of {}",
    "name": "name of {}",
    "stem": "stem of {}",
    "before": "{} before {}",
    "after": "{} after {}",
    "last": "{} after last {}",
    "swap": "{0} with {2} for {1}",
    "lower": "{} in lower case",
    "upper": "{} in upper case",
    "capital": "{} capitalised",
}


def describe(rule: Rule) -> str:
    """`git push → git push --set-upstream origin <branch>`"""
    wrong, right = rule["verbatim"] or _rerouting(rule) or _Sketch(rule).sides()
    return f"{shorten(one_line(wrong), 160)} → {shorten(one_line(right), 240)}"


def describe_error(rule: Rule) -> str:
    """The error that the rule holds for, with … where it varies. This is another program's text."""
    text = shorten(one_line(rule["wording"]), 120)
    return f"{text} (about {one_line(', '.join(rule['pins']))})" if rule["pins"] else text


def _rerouting(rule: Rule) -> tuple[str, str] | None:
    if not (route := rule.get("route")):
        return None
    forms = {"tee": "… | {} <file>", "shell": "{} '… > <file>'", "sign": "… {} <file>"}
    return "… > <file>", forms[route["how"]].format(route["start"]) + route["end"]


class _Sketch:
    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._names: list[str] = []
        for need in rule["needs"]:
            name = _name_of(need, typo=rule["typo"])
            taken = sum(other.rstrip("0123456789") == name for other in self._names)
            self._names.append(f"{name}{taken + 1}" if taken and name else name)

    def sides(self) -> tuple[str, str]:
        rule, wrong, right, previous = self._rule, [], [], 0
        for index in sorted(range(len(self._names)), key=lambda n: rule["needs"][n].get("at", 0)):
            need = rule["needs"][index]
            option = need["text"] if need["kind"] in ("phrase", "operand") else ""
            if lead := option or ("…" if need.get("at", 0) > previous + 1 else ""):
                wrong.append(lead)
                right.append(lead)
            previous = need.get("at", 0)
            if not rule["program"] and need.get("loose"):
                if not index:
                    wrong.append("… >")
                    right.append("… >")
                continue
            wrong.append(self._needed(index))
            edits = {
                how: [e["words"] for e in rule["edits"] if (e["need"], e["how"]) == (index, how)]
                for how in ("before", "replace", "after")
            }
            for words in edits["before"] + (edits["replace"] or [wrong[-1:]]) + edits["after"]:
                right += map(self._word, words)
        if rule["takes_more"]:
            wrong.append("…")
            right.append("…")
        right += (self._word(w) for e in rule["edits"] if e["how"] == "end" for w in e["words"])
        before, after = ("".join(map(self._word, rule[side])) for side in ("before", "after"))
        mended = " ".join([*map(self._word, rule["wrappers"]), *right])
        if before + mended + after == "…" and wrong[-1] == "…":  # only a wrapper is dropped
            return " ".join([*wrong[:-1], "<command>"]), "<command>"
        return " ".join(wrong), before + mended + after

    def _needed(self, index: int) -> str:
        need = self._rule["needs"][index]
        if not self._names[index]:
            return need.get("shape", "") if need["kind"] == "letters" else need["text"]
        words = [word for edit in self._rule["edits"] for word in edit["words"]]
        for part in (part for word in words if not isinstance(word, str) for part in word):
            if not isinstance(part, str) and (part["origin"], part["index"]) == ("command", index):
                for name, *given in part["steps"][:1]:
                    if name == "without-end":
                        return f"<{self._names[index]}>{given[0]}"
                    if name == "without-start":
                        return f"{given[0]}<{self._names[index]}>"
        return f"<{self._names[index]}>"

    def _word(self, template: Template) -> str:
        if isinstance(template, str):
            return template
        return "".join(part if isinstance(part, str) else self._source(part) for part in template)

    def _source(self, source: Source) -> str:
        index, quote = source["index"], ""
        if source["origin"] == "error":
            hole = self._rule["holes"][index]
            if "usual" in hole:
                return reshape(hole["usual"], source["steps"])
            name = "suggested" if self._rule["typo"] else hole["name"]
        elif not self._names[index]:
            return reshape(self._needed(index), source["steps"])
        else:
            name = self._names[index]
            if self._rule["needs"][index]["kind"] == "phrase" and not source["steps"]:
                quote = '"'
        for step, *given in source["steps"]:
            given = ["space" if each == " " else each for each in given]
            quote = given[0] if step == "quote" else quote
            name = _STEP_NAMES.get(step, "{}").format(name, *given)
        return f"{quote}<{name}>{quote}"


def _name_of(need: Need, *, typo: bool) -> str:
    match need["kind"]:
        case "program":
            return "script"
        case "phrase":
            return "words"
        case "flag" | "operand" if typo:
            return "typo"
        case "flag":
            return "option"
        case "operand":
            shape = need.get("shape", "name")
            return "file" if shape.startswith(".") else "pattern" if shape == "glob" else shape
        case _:
            return ""
