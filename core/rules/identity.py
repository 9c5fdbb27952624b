"""When two examples teach the same rule, and what the second adds to it."""

import json

from ..cmdline.word_forms import family
from .rule import Need, Rule

_MOST_KEPT = 24


def rule_id(rule: Rule) -> str:
    """The same for examples that make the same change for the same kind of error."""
    is_loose = bool(rule["needs"] and rule["needs"][0].get("loose"))
    return _hashed(rule, rule["program"], is_loose, rule["error"][:1])


def former_ids(rule: Rule) -> set[str]:
    """The ids of the same change as an engine that judged it a little otherwise would have had it:
    for more or fewer programs, or with another line of the error as the main one."""
    programs = {rule["program"], "", *(family(need["text"]) for need in rule["needs"][:1])}
    return {
        _hashed(rule, program, is_loose, main_line)
        for program in programs
        for is_loose in (False, bool(rule["needs"]))
        for main_line in ([], *([line] for line in rule["error"]))
    }


def _hashed(rule: Rule, program: str, is_loose: bool, main_line: list[list[str]]) -> str:
    from hashlib import sha256

    needs = [[need["kind"], need["text"]] for need in rule["needs"]]
    if is_loose:
        needs[0] = []  # `python` or `python3`: the family stands for both
    change: list[object] = [
        rule[part] for part in ("edits", "wrappers", "before", "after", "verbatim")
    ]
    change += [rule["route"]] if "route" in rule else []
    content = json.dumps([program, needs, change, main_line], sort_keys=True)
    return sha256(content.encode()).hexdigest()[:12]


def sharpened(rule: Rule, other: Rule) -> Rule:
    """What two versions of one rule teach together: only what both had is a condition."""
    merged = rule.copy()
    merged["examples"] = rule["examples"] + other["examples"]
    merged["exit_codes"] = sorted({*rule["exit_codes"], *other["exit_codes"]})
    merged["error"] = [line for line in rule["error"] if line in other["error"]]
    merged["pins"] = [pin for pin in rule["pins"] if pin in other["pins"]]
    if not other.get("any_program") or merged["pins"] != rule["pins"]:
        merged.pop("any_program", None)
    merged["about_other"] = rule["about_other"] and other["about_other"]
    merged["about_name"] = rule.get("about_name", False) and other.get("about_name", False)
    merged["echo"] = rule["echo"] if other["echo"] else []
    merged["seen"] = list(dict.fromkeys(rule["seen"] + other["seen"]))[:_MOST_KEPT]
    respellings = [*rule["respellings"].items(), *other["respellings"].items()]
    merged["respellings"] = dict(respellings[:_MOST_KEPT][::-1])
    merged["needs"] = [_shared(*pair) for pair in zip(rule["needs"], other["needs"], strict=True)]
    merged["holes"] = [hole.copy() for hole in rule["holes"]]
    for hole, second in zip(merged["holes"], other["holes"], strict=False):
        unseen = [context for context in second["contexts"] if context not in hole["contexts"]]
        hole["contexts"] = (hole["contexts"] + unseen)[:6]
        if hole.get("usual") != second.get("usual"):
            hole.pop("usual", None)
    return merged


def _shared(first: Need, second: Need) -> Need:
    need = first.copy()
    for condition in ("strict", "named"):
        if need.get(condition) and not second.get(condition):
            need[condition] = False
    if "pattern" in need and second.get("pattern") == "star":
        need["pattern"] = "star"
    return need
