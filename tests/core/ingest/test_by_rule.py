"""Normalizing a session, and extracting from it with no model."""

import json

import pytest
from graphs import ADDING, PARTS, PLAN, SCALING, Script, fractions

from learn_tui.core.ingest.by_rule import extract_by_rule
from learn_tui.core.lessons.normalize import read_lesson
from learn_tui.core.lessons.session_file import read_session
from learn_tui.core.redaction.redact import Redactor


def lesson(script):
    return read_lesson(script.save(), Redactor())


def answers(script):
    found = extract_by_rule(lesson(script))
    statements = {node.local_id: node.statement for node in found.nodes}
    return [(statements[e.node], e.kind) for e in found.events if e.kind != "taught"]


def claims(script):
    return {node.statement for node in extract_by_rule(lesson(script)).nodes}


def test_results_come_from_details_and_never_from_prose():
    script = Script()
    script.quiz("wrong?", False)
    script.quiz("gap?", None)
    script.quiz("left?", status="cancelled")
    script.quiz("broken?", status="unavailable")
    script.quiz("old?", options=None, correct=None)
    script.teacher("Correct! You got every one right.")
    assert [(q.question, q.outcome, q.key) for q in lesson(script).quizzes] == [
        ("wrong?", "wrong", ("yes",)),
        ("gap?", "dont-know", ("yes",)),
        ("old?", "right", ("yes",)),
    ]


def test_an_answer_logged_by_the_web_variant_counts():
    script = Script()
    answer = {"kind": "quiz", "questionText": "Web?", "answers": [{"label": "a"}], "correct": True}
    script.add("custom", customType="lh_question_answered", data=answer)
    script.add("custom", customType="lh_question_answered", data=answer | {"dismissed": True})
    assert answers(script) == [("Web? → a", "probe-correct")]


def test_an_abandoned_branch_is_no_evidence():
    script = Script()
    fork = script.quiz("kept?")
    script.quiz("abandoned?")
    script.leaf = fork
    script.add("model_change")
    script.quiz("instead?")
    assert [quiz.question for quiz in lesson(script).quizzes] == ["kept?", "instead?"]


def test_the_branch_is_joined_across_a_bad_line():
    script = Script()
    script.quiz("before?")
    script.teacher("This line is damaged")
    script.quiz("after?")
    path = script.save()
    path.write_text(path.read_text().replace('damaged"}', "") + '{"type": "mess')
    assert [quiz.question for quiz in read_lesson(path, Redactor()).quizzes] == [
        "before?",
        "after?",
    ]
    assert [problem.split(":")[1] for problem in read_session(path).problems] == ["5", "8"]


def test_lines_without_ids_or_times_keep_their_order():
    script = fractions(T1=False, T2=True)
    script.lines[1:] = [{"type": "message", "message": ln["message"]} for ln in script.lines[1:]]
    first, second = lesson(script).quizzes
    assert first.time < second.time and first.id != second.id


def test_a_dispute_counts_even_without_an_id():
    script = Script()
    disputed = script.quiz("bad key?", False)
    script.quiz("fair?")
    line = {"type": "custom", "customType": "quiz_disputed", "data": {"entryId": disputed}}
    script.lines.append(line | {"parentId": None})
    assert [quiz.question for quiz in lesson(script).quizzes] == ["fair?"]


@pytest.mark.parametrize("junk", [None, 3, "text", [None], {"a": []}, "\ud83d", True])
def test_a_field_of_the_wrong_type_does_not_stop_the_reading(junk):
    clean = fractions(T1=True, T2=False)
    result = clean.lines[-1]["message"]
    for holder in (clean.lines[-1], result, result["details"]):
        for name, value in list(holder.items()):
            holder[name] = junk
            if name != "parentId":
                assert answers(clean)[0] == (PARTS, "check-correct")
            json.dumps(lesson(clean).topic).encode()
            holder[name] = value


def test_a_quiz_is_tied_to_the_step_just_taught_and_so_is_its_retry():
    script = fractions()
    script.teacher(f"That rests on **T1: {PARTS}**.\n\n**T2: scaling changes nothing.**")
    script.quiz("Is 2/4 the same as 1/2?", False)
    script.teacher("Think of cutting each slice again.")
    script.quiz("Multiply top and bottom by 3. Same?")
    script.quiz("Do you like pizza?")
    assert answers(script) == [
        (SCALING, "check-incorrect"),
        (SCALING, "check-correct"),
        ("Do you like pizza? → yes", "check-correct"),
    ]


def test_a_probe_is_tied_by_its_words_only_when_they_single_out_one_step():
    script = Script()
    script.quiz("Does scaling the top and the bottom keep the value?")
    script.quiz("What is a denominator?", False, key="The bottom")
    script.quiz("Are equal size parts added, over a common denominator of fractions?", None)
    script.plan()
    assert [statement for statement, _ in answers(script)][:2] == [
        SCALING,
        "What is a denominator? → The bottom",
    ]
    assert answers(script)[2][0].startswith("Are equal size")
    assert [kind for _, kind in answers(script)] == ["probe-correct", "probe-miss", "dontKnow"]


def test_an_illustration_is_not_a_plan():
    script = Script()
    script.teacher("Like so:\n```mermaid\ngraph LR\nA[Cake] --> B{Cut?}\n```")
    script.quiz("Seen it?")
    script.plan()
    script.teacher("Our plan needs this picture:\n```mermaid\ngraph LR\nA[Half] --> B[Sixths]\n```")
    script.quiz("Seen it?")
    assert claims(script) == {PARTS, SCALING, ADDING, "Seen it? → yes"}


def test_a_redrawn_plan_replaces_the_first_but_keeps_what_was_answered():
    redrawn = PLAN.replace(SCALING, "Multiples give a common denominator")
    untouched, answered = fractions(), fractions(T2=True)
    for script in (untouched, answered):
        script.plan(redrawn)
        script.quiz("Next?", step="T2")
    assert SCALING not in claims(untouched)
    assert [s for s, _ in answers(answered)] == [SCALING, "Multiples give a common denominator"]


def test_a_plan_for_a_further_topic_is_added():
    script = fractions(G=True)
    script.plan('Next plan:\n```mermaid\ngraph TD\nT1["Tenths exist"] --> G["Decimals add"]\n```')
    script.quiz("Sum?", step="G")
    assert claims(script) == {PARTS, SCALING, ADDING, "Tenths exist", "Decimals add"}
    assert [statement for statement, _ in answers(script)] == [ADDING, "Decimals add"]


@pytest.mark.parametrize(
    "opening",
    [
        "**T2**: it keeps the value.",
        "**T2 · Scaling**",
        "**Step 2 (T2): scaling**",
        "### [T2] Scaling",
        f"2. **{SCALING}.**",
        "Now for **T2: scaling**.",
    ],
)
def test_a_step_is_known_however_it_is_set_off(opening):
    script = fractions(T1=True)
    script.teacher(f"{opening}\nIt builds on **T1: {PARTS}**.")
    script.quiz("Is 2/4 a half?", False)
    assert answers(script)[-1] == (SCALING, "check-incorrect")


def test_a_passed_step_that_is_only_cited_does_not_take_the_next_quiz():
    script = fractions(T1=True)
    script.teacher(f"So that is **T1: {PARTS}** done. Now something new.")
    script.quiz("Is 2/4 a half?", False)
    assert answers(script)[-1] == ("Is 2/4 a half? → yes", "check-incorrect")


def test_after_the_learner_has_spoken_a_quiz_needs_the_words_of_the_step():
    for question, tested in (("What is DNS?", "What is DNS? → yes"), ("Scale the top?", SCALING)):
        script = fractions()
        script.teacher(f"**T2: {SCALING}**")
        script.user("Ask me something")
        script.quiz(question, False)
        assert answers(script) == [(tested, "check-incorrect")]


def test_a_diagram_near_the_word_plan_gives_way_to_the_real_plan():
    script = Script()
    script.plan("A query plan:\n```mermaid\ngraph TD\nA[Scan] --> B[Join]\n```")
    script.plan()
    script.quiz("Seen it?", step="T1")
    script.plan("As in our plan:\n```mermaid\ngraph LR\nC[Client] --> S[Server] --> C\n```")
    assert claims(script) == {PARTS, SCALING, ADDING}


def test_a_chart_that_is_not_announced_is_the_plan_if_the_lesson_follows_it():
    script = Script()
    script.plan("Good?\n```mermaid\ngraph TD\nA[Limits] --> B[Derivatives]\n```")
    for heading in ("## Limits", "## 2. Derivatives"):
        script.teacher(heading)
        script.quiz("See?")
    assert answers(script) == [("Limits", "check-correct"), ("Derivatives", "check-correct")]


def test_a_redrawn_plan_may_give_only_the_names_of_its_old_steps():
    script = fractions(T1=False)
    script.plan('```mermaid\ngraph TD\nT0["Parts have sizes"] --> T1\nT1 & T2 --> G\n```')
    assert claims(script) == {PARTS, SCALING, ADDING, "Parts have sizes"}
