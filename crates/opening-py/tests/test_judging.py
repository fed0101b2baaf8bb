import io
import pickle
import sys
import threading

import opening
import pytest
from opening import Group, Step
from PIL import Image

ASK = "Show me a cat."


def signals(judge, answer):
    return judge.judge(ASK, answer, "No.").explanation["A"]


def test_every_form_of_an_answer_gives_the_same_result(builtin, images, tmp_path):
    pixels, path = Image.open(images / "cat.jpg"), tmp_path / "cat.png"
    pixels.save(path)
    forms = [
        ["A cat.", pixels],
        ["A cat.", path.read_bytes()],
        Step("A cat.", str(path)),
        [{"text": "A cat.", "image": path}],
        [{"type": "text", "text": "A cat.", "image": None}, {"type": "image", "image": pixels}],
    ]
    expected = signals(builtin, ["A cat.", path])
    assert expected["image_step_fit"] > 0
    assert [signals(builtin, form) for form in forms] == [expected] * len(forms)


def test_a_pillow_image_is_turned_upright_as_its_file_is(builtin, images):
    upright, exif, file = Image.open(images / "cat.jpg"), Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    upright.transpose(Image.Transpose.ROTATE_90).save(file, "PNG", exif=exif)
    assert signals(builtin, Image.open(file)) == signals(builtin, upright)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA", "I;16"])
def test_pixels_of_every_mode_look_as_their_file_does(builtin, images, mode):
    cat, file = Image.open(images / "cat.jpg"), io.BytesIO()
    if mode == "I;16":
        cat = cat.convert("L").convert("I").point(lambda value: value * 257)
    cat = cat.convert(mode)
    if mode.endswith("A"):
        cat.putalpha(128)
    cat.save(file, "PNG")
    assert signals(builtin, cat) == signals(builtin, file.getvalue())


def test_rewards_rank_the_candidates(builtin, images):
    good = ["A tabby cat.", images / "cat.jpg"]
    candidates = [["Bricks.", images / "brick.jpg"], good, ""]
    rewards = builtin.rewards(ASK, candidates)
    assert rewards[2] < rewards[0] < rewards[1]
    assert builtin.best_of(ASK, candidates) == 1
    assert builtin.rewards(ASK, [good], reference=good) == [0.5]


def test_a_failure_is_an_error_or_a_gap(builtin):
    candidates = ["A cat purrs.", b"no image", "Bricks."]
    with pytest.raises(opening.JudgeError, match="candidate 1 has no reward") as raised:
        builtin.rewards(ASK, candidates)
    assert pickle.loads(pickle.dumps(raised.value)).kind == "bad_input"

    (found,) = builtin.batch_rewards([Group(ASK, candidates)])
    assert (found.rewards[1], list(found.gaps), found.best_rewarded) == (None, [1], 0)
    failed, fine = builtin.judge_batch([(ASK, b"no image", "x"), (ASK, "A cat.", "")])
    assert isinstance(failed, opening.JudgeError) and fine.winner == "A"


@pytest.mark.parametrize(
    "answer",
    [None, 3, [["nested"]], {"role": "user", "content": "x"}, {"type": "image"}, {"text": 0}],
)
def test_what_is_no_answer_is_refused(answer):
    with pytest.raises((TypeError, ValueError)):
        opening.Judge("random").judge(ASK, answer, "x")


def test_wrong_arguments_are_named():
    with pytest.raises(ValueError, match="none of the judges"):
        opening.Judge("bultin")
    with pytest.raises(opening.JudgeError, match="absent.safetensors"):
        opening.Judge("local:absent.safetensors")
    with pytest.raises(ValueError, match="2 to 256 candidates"):
        opening.Judge("random").rewards(ASK, ["alone"])
    with pytest.raises(TypeError, match="must be a list"):
        opening.Judge("random").rewards(ASK, "one answer")


def test_a_judge_survives_pickling():
    judge = opening.Judge("random:7", both_orders=True)
    assert pickle.loads(pickle.dumps(judge)).name == judge.name == "random (seed 7), both orders"


def test_other_threads_run_while_it_judges(builtin, images):
    answer, events = (images / "rocket.jpg").read_bytes(), []

    def work():
        builtin.judge(ASK, answer, "x")
        events.append("judged")

    # With so long an interval, this thread runs again only when the other lets go of the GIL.
    interval, worker = sys.getswitchinterval(), threading.Thread(target=work)
    sys.setswitchinterval(1000)
    try:
        worker.start()
        events.append("ran")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert events == ["ran", "judged"]
