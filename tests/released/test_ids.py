"""The ids that 0.1.0 gave to rules and causes can still be told from today's.

A decision of 0.1.0 holds only such an id. Where its index is gone too, `former_ids` is all that
ties the two together. So when a change to the engine fails this test, teach `former_ids` what the
rule or the cause used to be. Only where that cannot be done, list the command under `GIVEN_UP`.
"""

from released_home import recorded

from learn_tui.core.mistakes import former_causes
from learn_tui.core.output.causes import causes_of
from learn_tui.core.rules import identity
from learn_tui.core.rules.generalise import learn_rule

GIVEN_UP = {"rule": [], "cause": []}


def test_released_rule_ids_are_recognised():
    def ids(it):
        rule = learn_rule(it["command"], it["output"], it["exit_code"], it["fix"])
        return {identity.rule_id(rule), *identity.former_ids(rule)} if rule else set()

    assert [it["command"] for it in recorded("ids") if it["rule"] not in ids(it)] == GIVEN_UP[
        "rule"
    ]


def test_released_cause_ids_are_recognised():
    def ids(it):
        for cause in causes_of(it["command"], it["output"], it["exit_code"]):
            yield from (cause.id, *former_causes.former_ids(cause, it["command"], it["exit_code"]))

    lost = [it["command"] for it in recorded("ids") if it["cause"] not in ids(it)]
    assert lost == GIVEN_UP["cause"]
