import base64
import http.server
import json
import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import opening
import pytest
from opening.trainers import compute_score
from PIL import Image

ASK = "Show me a cat."
CAT = "A tabby cat has stripes. ![a cat](cat.jpg)"


@pytest.fixture
def spy():
    """A scorer that keeps what it is shown, and scores by the number of images."""
    seen = []

    def count(input, answer):
        seen.append((list(input), list(answer)))
        return {"images": sum(step.image is not None for step in answer)}

    return opening.Scorer(count), seen


def test_every_form_of_a_completion_earns_the_same(builtin, images):
    file, text = images / "cat.jpg", "A tabby cat has stripes."
    data_url = "data:image/jpeg;base64," + base64.b64encode(file.read_bytes()).decode()
    said = {"type": "text", "text": text, "image": None}
    forms = [
        CAT,
        f'{text}\n<img src="cat.jpg">',
        f"{text} ![]({data_url})",
        [{"role": "assistant", "content": CAT}],
        [{"role": "assistant", "content": [said, {"type": "image", "image": str(file)}]}],
        [said, {"type": "image_url", "image_url": {"url": data_url}}],
    ]
    logged = []
    rewards = opening.TrlReward(builtin, pictures=images)(
        prompts=[ASK] * len(forms), completions=forms, log_metric=lambda *x: logged.append(x)
    )
    assert rewards == builtin.scores(ASK, [[text, file]]) * len(forms)
    assert dict(logged)["opening/image_relevance"] > 0 == dict(logged)["opening/failed"]


def test_a_batch_may_mix_prompts_with_and_without_images(spy, images):
    scorer, seen = spy
    cat = Image.open(images / "cat.jpg")

    def asking(text, part):
        content = [{"type": "text", "text": text}, part]
        return [{"role": "system", "content": "Be kind."}, {"role": "user", "content": content}]

    prompts = [
        "none",
        asking("empty part", {"type": "image"}),
        asking("filled part", {"type": "image", "image": cat}),
        "string",
    ]
    opening.TrlReward(scorer)(prompts, ["x"] * 4, images=[None, [cat], [cat], [cat]])
    shown = [[(step.text, step.image is not None) for step in input] for input, _ in seen]
    assert shown == [
        [("none", False)],
        [("empty part", True)],
        [("filled part", True)],
        [("", True), ("string", False)],
    ]
    with pytest.raises(ValueError, match="holds no image"):
        opening.TrlReward(scorer)(prompts[1:2], ["x"], images=[None])


def test_a_link_reaches_only_the_pictures(spy, images):
    links = ["cat.jpg", images / "cat.jpg", "../images/cat.jpg", "https://example.org/cat.jpg"]
    logged = []
    rewards = opening.TrlReward(spy[0], pictures=images)(
        [ASK] * 4, [f"Look. ![]({link})" for link in links], lambda *x: logged.append(x)
    )
    assert rewards == [1, 0, 0, 0]
    assert [value for name, value in logged if name == "opening/unknown_links"] == [0, 1, 1, 1]


def test_a_failure_is_raised_or_none_and_never_a_number(builtin):
    batch = {"prompts": [ASK] * 2, "completions": ["![](broken)", "A cat purrs."]}
    pictures = {"broken": b"no image"}
    with pytest.raises(opening.JudgeError, match="not a PNG"):
        opening.TrlReward(builtin, pictures=pictures)(**batch)
    skipped = opening.TrlReward(builtin, pictures=pictures, on_failure="skip")(**batch)
    assert skipped == [None, *builtin.scores(ASK, ["A cat purrs."])]


def test_a_judge_that_only_compares_needs_a_reference():
    batch = {"prompts": [ASK], "completions": ["A cat."], "gold": ["A dog."]}
    with pytest.raises(ValueError, match="only compares"):
        opening.TrlReward("random")(**batch)
    reward = pickle.loads(pickle.dumps(opening.TrlReward("random", reference="gold")))
    assert reward(**batch) == opening.Judge("random").rewards(ASK, ["A cat."], "A dog.")


def test_verls_threads_get_the_same_keys_and_their_own_scores(builtin, images):
    def call(answer):
        settings = {"pictures": str(images), "log": ["image_relevance"]}
        return compute_score("mine", answer, None, {"question": ASK}, **settings)

    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(call, [CAT, "No."] * 4))
    expected = opening.TrlReward(builtin, pictures=images)([ASK] * 2, [CAT, "No."])
    assert [one["score"] for one in found] == expected * 4
    assert found[0].keys() == found[1].keys() and found[0]["image_relevance"] > 0
    with pytest.raises(KeyError, match="extra_info"):
        compute_score("mine", "No.", judge="random")


def test_a_judge_works_in_a_forked_process():
    judge, context = opening.Judge("random"), multiprocessing.get_context("fork")
    before, results = judge.rewards(ASK, ["a", "b"]), context.Queue()
    context.Process(target=lambda: results.put(judge.rewards(ASK, ["a", "b"])), daemon=True).start()
    assert results.get(timeout=60) == before


def test_the_client_retries_what_passes_and_nothing_else():
    gap = {"rewards": [None], "gaps": [{"candidate": 0, "kind": "transient", "cause": "slow"}]}
    script = [(429, "full"), None, (200, gap), (200, {"rewards": [2.5], "gaps": []}), (500, "key")]

    class Faulty(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            if reply := script.pop(0):
                self.send_response(reply[0])
                self.end_headers()
                self.wfile.write(json.dumps(reply[1]).encode())

    with http.server.HTTPServer(("127.0.0.1", 0), Faulty) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        client = opening.RewardClient(f"http://127.0.0.1:{server.server_port}", "token")
        assert client.scores(ASK, ["A cat."]) == [2.5]
        with pytest.raises(opening.JudgeError, match="500.*key"):
            client.scores(ASK, ["A cat."])
        server.shutdown()
    assert not script


def test_the_real_server_gives_the_rewards_of_the_library(builtin, images):
    token = "a-token-for-the-test"
    answers = [["A tabby cat has stripes.", images / "cat.jpg"], "No."]
    command = [sys.executable, "-m", "opening", "serve", "--rewards", "--port", "0"]
    environment = {**os.environ, "OPENING_TOKEN": token}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            link = next(line for line in server.stderr if line.startswith("Organiser"))
            client = opening.RewardClient(f"http://{link.split('/')[2]}", token)
            assert client.scores(ASK, answers) == builtin.scores(ASK, answers)
            assert client.rewards(ASK, answers) == builtin.rewards(ASK, answers)
        finally:
            server.kill()
