"""Times the local judges, at their default settings, against PyTorch and OpenVINO.

Both sides get the same weights, image files, resolution and threads, and take turns. Loading is not
timed, and nothing is cached when a timing starts unless the job says so. It reads ../shared.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import torch

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
from reference_judge import RELEASED, SMOLVLM, Battle, Encoders, Step, Vlm, read_steps, real_battles

RATED = RELEASED.parent / "rated-images"
STORIES = RELEASED.parent / "exam/stories"
ENCODER_KEYS = ["builtin", "openvino", "builtin_group"]
VLM_KEYS = ["one_order", "both_orders", "group"]
CALIBRATION_IMAGES = 32


class Job(NamedTuple):
    ours: dict[str, Any]
    peer: Callable[[], object]


class Ours:
    """The Rust side, loaded once."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        precision = [arguments.precision] if arguments.precision else []
        command = [arguments.binary, arguments.model, str(arguments.threads), *precision]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def seconds(self, job: dict[str, Any]) -> float:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(job), file=self.process.stdin, flush=True)
        return float(json.loads(self.process.stdout.readline() or sys.exit("we failed"))["seconds"])


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def faster_type(load: Callable[[torch.dtype], Any], probe: Callable[[Any], object]) -> Any:
    """The peer in f32, or in bf16 where the processor has that and is faster in it."""
    has_bf16 = torch.cpu._is_avx512_bf16_supported()
    timed = []
    for model in map(load, [torch.float32, torch.bfloat16] if has_bf16 else [torch.float32]):
        probe(model)
        timed.append((seconds(lambda: probe(model)), model))  # noqa: B023
    return min(timed, key=lambda pair: pair[0])[1]


def images_of(steps: list[Step]) -> list[str]:
    return [step["image"] for step in steps if step["image"]]


def encode(models: Encoders, steps: list[Step]) -> None:
    models.images(images_of(steps))
    models.captions([step["text"] for step in steps])
    models.sentences([step["text"] for step in steps])


def books() -> list[list[Step]]:
    records = map(json.loads, (STORIES / "gold.jsonl").read_text().splitlines())
    return [
        [Step(text=page["text"], image=str(STORIES / page["image"])) for page in book["gold"]]
        for book in records
    ]


def openvino_encoder(models: Encoders, threads: int) -> Callable[[list[str]], object]:
    """SigLIP's vision tower in NNCF's calibrated int8, in the faster of OpenVINO's two modes."""
    import nncf
    import openvino

    class Tower(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.vision = Encoders(version=2).siglip.vision_model

        def forward(self, pixels: torch.Tensor) -> Any:
            return self.vision(pixel_values=pixels).pooler_output

    samples = [models.pixels(images_of(book[:1])) for book in books()[-CALIBRATION_IMAGES:]]
    tower = openvino.convert_model(torch.export.export(Tower().eval(), (samples[0],)))
    calibration = nncf.Dataset([sample.numpy() for sample in samples])
    tower = nncf.quantize(tower, calibration, model_type=nncf.ModelType.TRANSFORMER)

    def in_mode(hint: str) -> Callable[[list[str]], object]:
        settings = {"PERFORMANCE_HINT": hint, "INFERENCE_NUM_THREADS": threads}
        if hint == "THROUGHPUT":
            settings["NUM_STREAMS"] = threads
        requests = openvino.AsyncInferQueue(openvino.compile_model(tower, "CPU", settings))

        def embed(paths: list[str]) -> None:
            for path in paths:
                requests.start_async(models.pixels([path]).numpy())
            requests.wait_all()

        return embed

    probe = images_of(books()[0])
    modes = [in_mode("LATENCY"), in_mode("THROUGHPUT")]
    return min(modes, key=lambda embed: min(seconds(lambda: embed(probe)) for _ in range(2)))


def encoder_jobs(arguments: argparse.Namespace) -> dict[str, Job]:
    steps = [step for _, a, b in real_battles() for step in a + b]
    models = faster_type(lambda dtype: Encoders(dtype, 2), lambda peer: encode(peer, steps[:2]))
    request = [
        Step(text="Write four pages of a children's story, each with a picture.", image=None)
    ]
    candidates = [book[:4] for book in books()[:8]]
    seen = [page for pages in candidates for page in pages[:2]]
    group = {"input": request, "candidates": candidates, "seen": seen}
    all_steps = [*request, *itertools.chain(*candidates)]
    jobs = {
        "builtin": Job({"encode": steps}, lambda: encode(models, steps)),
        "builtin_group": Job({"rewards": group}, lambda: encode(models, all_steps)),
    }
    if "openvino" in arguments.keys:
        embed = openvino_encoder(models, arguments.threads)
        jobs["openvino"] = Job({"encode_images": steps}, lambda: embed(images_of(steps)))
    return jobs


def rated_group() -> list[Battle]:
    """All pairs on the first prompt that all six models answered."""
    name = min((RATED / "outputs/photo_output").glob("*.json")).name
    answers = sorted(folder / name for folder in (RATED / "outputs").iterdir())
    pairs = itertools.combinations(answers, 2)
    return [(read_steps(a, 0), read_steps(a, 1), read_steps(b, 1)) for a, b in pairs]


def judge(model: Vlm, battles: list[Battle]) -> None:
    for battle in battles:
        model.label_probabilities(model.inputs(battle))


def vlm_jobs(arguments: argparse.Namespace) -> dict[str, Job]:
    question, a, b = battle = real_battles()[0]
    group = rated_group()
    vlm = faster_type(
        lambda dtype: Vlm(arguments.model, dtype), lambda peer: judge(peer, group[:1])
    )
    return {
        "one_order": Job({"one_order": [battle]}, lambda: judge(vlm, [battle])),
        "both_orders": Job(
            {"both_orders": [battle]}, lambda: judge(vlm, [battle, (question, b, a)])
        ),
        "group": Job({"one_order": group}, lambda: judge(vlm, group)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/compare judge", description=__doc__)
    parser.add_argument("binary", help=argparse.SUPPRESS)
    parser.add_argument("--model", default=SMOLVLM)
    parser.add_argument("--precision", help="in place of each judge's default")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--rounds", type=int, default=5, help="the median counts")
    all_keys = ENCODER_KEYS + VLM_KEYS
    parser.add_argument("--keys", nargs="*", choices=all_keys, default=all_keys)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)

    ours, jobs, times = Ours(arguments), {}, {}
    for keys, make_jobs in [(ENCODER_KEYS, encoder_jobs), (VLM_KEYS, vlm_jobs)]:
        if set(keys) & set(arguments.keys):
            jobs.update(make_jobs(arguments))
    for key in arguments.keys:
        job = jobs[key]
        # Our side loads a session for each core when it first needs one.
        ours.seconds(job.ours)
        rounds = [(ours.seconds(job.ours), seconds(job.peer)) for _ in range(arguments.rounds)]
        mine, theirs = map(statistics.median, zip(*rounds, strict=True))
        speed_up = statistics.median(peer / own for own, peer in rounds)
        print(
            f"{key}: {speed_up:.2f} times as fast, {mine:.2f} s against {theirs:.2f} s", flush=True
        )
        times[key] = {"ours": mine, "peer": theirs, "speed_up": speed_up}
    print(json.dumps(times))


if __name__ == "__main__":
    main()
