import os
import pickle
import signal
import threading
import time

import opening
import pandas
import pytest
from PIL import Image

PROMPTS = {"tea": "How do I brew tea?", "egg": "How do I boil an egg?", "jam": "And jam?"}
ANSWERS = {
    "long": ["Steep it well.", "Boil it well.", "No."],
    "short": {"jam": "Stir it.", "tea": "Steep.", "egg": "Boil."},
}


def longer(input, a, b):
    return "A" if len(a.text) > len(b.text) else "B"


def length(input, answer):
    return len(answer.text)


def test_a_function_and_a_scorer_are_judges_and_results_are_rows():
    for judge in (longer, opening.Scorer(length)):
        done = opening.evaluate(PROMPTS, ANSWERS, judge=judge)
        frame = pandas.DataFrame(done.rows()).set_index("model")
        assert frame.loc["long", "force_divided"] == pytest.approx(2 / 3)
        assert done.figures["models"][0]["name"] == "long"
        assert "<table" in done._repr_html_() and "66.67%" in repr(done)
        assert [verdict.instance for verdict in done.verdicts] == list(PROMPTS)


def test_scores_and_rewards_from_a_function(tmp_path):
    done = opening.score(PROMPTS, ANSWERS, scorer=lambda input, answer: {"Size": len(answer.text)})
    assert done.rows()[0]["overall"] == 10
    assert done.scores[0] == opening.Score("tea", "long", {"Size": 14.0}, ())
    assert done.by("criterion").rows()[0]["criterion"] == "Size"
    assert done.write_report(tmp_path / "report").is_file()
    assert opening.compare(done).rows()[0]["instances"] == 3
    scorer = pickle.loads(pickle.dumps(opening.Scorer(len_or_nan)))
    assert scorer.rewards("?", ["ab", "abcd"]) == [2, 4]
    assert scorer.rewards_with_gaps("?", ["ab", ""]).rewards == [2, None]


def len_or_nan(input, answer):
    return len(answer.text) or float("nan")


def test_a_reply_that_is_no_winner_is_a_counted_failure():
    def unsure(input, a, b):
        return True if "egg" in input.text else "A"

    with pytest.warns(UserWarning, match="1 of 3 battles have no verdict"):
        done = opening.evaluate(PROMPTS, ANSWERS, judge=unsure)
    assert len(done.verdicts) == 2 and "returned True" in done.text


def test_an_exception_in_the_function_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        opening.evaluate(PROMPTS, ANSWERS, judge=lambda input, a, b: 1 / 0)


def test_a_run_needs_the_version_of_a_function_and_then_resumes(tmp_path):
    with pytest.raises(ValueError, match="version"):
        opening.evaluate(PROMPTS, ANSWERS, judge=longer, run=tmp_path)

    def judged(version):
        judge = opening.Judge(longer, version=version)
        done = opening.evaluate(PROMPTS, ANSWERS, judge=judge, run=tmp_path)
        return done.figures["run"]["counts"]["judged"]

    assert [judged(1), judged(1), judged(2)] == [3, 0, 3]


def test_mistakes_in_the_arguments_are_named():
    with pytest.raises(ValueError, match="few has 1 answers for 3 questions"):
        opening.evaluate(PROMPTS, {**ANSWERS, "few": ["One."]}, judge="random")
    with pytest.raises(TypeError, match="not one text"):
        opening.evaluate(PROMPTS, {"a": "abc", "b": "xyz"}, judge="random")
    with pytest.raises(TypeError, match="both_order"):
        opening.Judge("random", both_order=True)
    with pytest.raises(TypeError, match="loaded already"):
        opening.evaluate(PROMPTS, ANSWERS, judge=opening.Judge("random"), both_orders=True)


def test_audit_rank_and_report_take_evaluations_files_and_lists(root, tmp_path):
    demo = root / "fixtures/demo"
    done = opening.evaluate(demo / "benchmark.jsonl", outputs=demo / "outputs", judge=longer)
    opening.write_verdicts(tmp_path / "votes.json", done.verdicts)
    audited = opening.audit(tmp_path / "votes.json", done, done.verdicts)
    assert {row["agreement"] for row in audited.rows()} == {1}
    assert len(opening.rank(done, by="topic").rows()) > len(done.rows())
    assert opening.rank(done).rows() == done.rows()
    page = opening.report(tmp_path / "report", tmp_path / "votes.json", done)
    assert "longer" in page.read_text()


def test_hosted_settings_reach_a_dry_run():
    done = opening.evaluate(
        PROMPTS, ANSWERS, judge="openai:some", dry_run=True, max_tokens=7, both_orders=True
    )
    assert (done.figures["requests"], done.figures["max_output_tokens"]) == (6, 42)


def test_images_in_memory_reach_a_function_and_a_report(tmp_path):
    red = Image.new("RGB", (8, 8), "red")
    questions = [opening.Question(["Copy it.", red], category="art")]
    done = opening.evaluate(
        questions,
        {"drawn": [["Here.", red]], "told": ["No."]},
        judge=lambda input, a, b: "A" if a.images == input.images else "B",
    )
    assert done.rows()[0]["model"] == "drawn"
    assert list(done.write_report(tmp_path / "report").parent.glob("images/*"))


@pytest.fixture
def interruptible():
    # A process that a shell starts in the background ignores SIGINT.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


def test_ctrl_c_stops_a_long_call_and_keeps_what_is_done(tmp_path, interruptible):
    calls = []

    def slow(input, a, b):
        calls.append(input.text)
        if len(calls) == 3:
            threading.Thread(target=os.kill, args=(os.getpid(), signal.SIGINT)).start()
        time.sleep(0.02)
        return "A"

    prompts = [f"Question {n}" for n in range(300)]
    answers = {"a": prompts, "b": prompts[::-1]}
    judge = opening.Judge(slow, version=1)
    with pytest.raises(KeyboardInterrupt):
        opening.evaluate(prompts, answers, judge=judge, run=tmp_path)
    before = len(calls)
    assert before < 300
    done = opening.evaluate(prompts, answers, judge=judge, run=tmp_path)
    assert done.figures["run"]["counts"]["reused"] == before


def test_an_exam_exposes_a_function_that_prefers_length(root, tmp_path):
    def length(answer):
        return sum(len(step.text) for step in answer)

    def longer(_, a, b):
        return "A" if length(a) > length(b) else "B"

    done = opening.exam(root / "fixtures/demo/benchmark.jsonl", judge=longer, kinds="padding")
    assert [(probe["kind"], probe["gold_wins"]) for probe in done.figures["probes"]] == [
        ("padding", 0.0)
    ]
    assert "Worst cases: padding" in done.write_report(tmp_path / "report").read_text()


def test_a_regression_is_named_and_its_losses_are_explained():
    questions = [
        opening.Question(f"Question {n}", category="sums" if n < 12 else "words") for n in range(24)
    ]
    answers = {"old": ["Four."] * 24, "new": ["No."] * 12 + ["Four."] * 12}
    done = opening.score(questions, answers, scorer=lambda _, answer: len(answer.text))
    compared = opening.compare(done, baseline="old", candidate="new", by="task")
    assert compared.regression == "new is worse than old overall, on sums"
    assert opening.compare(done, baseline="new", candidate="old", by="task").regression is None
    assert opening.explain(done, model="new").rows()[0]["task"] == "sums"
