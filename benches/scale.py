"""Times the commands on a tenth, a third and all of ten times the benchmark, with 20 models.

Usage: python3 benches/scale.py target/release/opening [INSTANCES ...]

The data is made up, and the judge is `random`, so that only our own work is measured. It fails
where a command's CPU time or memory grows over one and a half times as fast as the instances.
Run it on an idle machine: a busy one stretches CPU time too.
"""

import json
import os
import random
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

MODELS = [f"model-{number}" for number in range(20)]
CRITERIA = ["Correctness", "Image-Text Coherency", "Multi-step Consistency", "Content Quality"]
CRITERIA += ["Human Preference Alignment", "Completeness", "Content Richness"]
SLACK = 1.5
# Shorter times mostly show whether the data fits in the processor's cache.
LEAST_SECONDS = 2
DATA = "--benchmark benchmark.jsonl --outputs outputs"
COMMANDS = {
    "check": f"check {DATA}",
    "sample": f"sample --benchmark benchmark.jsonl --models {','.join(MODELS)} --out battles.json",
    "eval": f"eval {DATA} --judge random --run run --no-report",
    "eval, resumed": f"eval {DATA} --judge random --run run --no-report",
    "judge": f"judge {DATA} --judge random:1 --battles run/battles.json --out other.json",
    "rank --by task": "rank run --by task",
    "compare": "compare run",
    "sample --adaptive": "sample --benchmark benchmark.jsonl --adaptive run --count {size} --out c",
    "audit": f"audit run other.json {DATA}",
    "scores": "scores scores.jsonl",
    "report": f"report run {DATA} --out report",
    "export judge": f"export judge {DATA} --votes run --out pairs",
}


def bitmap(pixels: bytes) -> bytes:
    """A BMP file of 4 by 4 pixels."""
    return b"BM" + struct.pack("<IIIIiiHH24x", 102, 0, 54, 40, 4, 4, 1, 24) + pixels


def instance_id(number: int) -> str:
    """Spreads the instances over 56 tasks in 19 topics."""
    return f"{number % 56 // 3 + 1:02}{number % 56 % 3 + 1:02}{number // 56:03}"


def score_record(uid: str, model: str, rng: random.Random) -> str:
    marks = {name: rng.randrange(11) for name in CRITERIA}
    return json.dumps({"data_id": uid, "model": model, "score": marks})


def lay_out(folder: Path, instances: int) -> None:
    """Each answer has 1,000 characters and an image of its own; one image in 20 is missing."""
    rng = random.Random(0)
    for model in MODELS:
        (folder / "outputs" / f"{model}_output").mkdir(parents=True)
    with (
        (folder / "benchmark.jsonl").open("w") as benchmark,
        (folder / "scores.jsonl").open("w") as scores,
    ):
        for n in range(instances):
            uid = instance_id(n)
            question = {"input": [{"text": rng.randbytes(150).hex(" ", 3)}]}
            print(json.dumps({"total_uid": uid, "conversations": [question]}), file=benchmark)
            for model in MODELS:
                write_answer(folder / "outputs" / f"{model}_output", uid, rng)
                print(score_record(uid, model, rng), file=scores)


def write_answer(folder: Path, uid: str, rng: random.Random) -> None:
    step = {"text": rng.randbytes(429).hex(" ", 3), "image": f"{uid}-o-0.bmp"}
    (folder / f"{uid}.json").write_text(json.dumps({"conversations": [{"output": [step]}]}))
    if rng.random() > 0.05:
        (folder / step["image"]).write_bytes(bitmap(rng.randbytes(48)))


def measure(binary: Path, folder: Path, line: str) -> tuple[float, float]:
    """The command's CPU seconds and its peak memory in MiB."""
    with tempfile.TemporaryFile("w+") as log:
        child = subprocess.Popen([binary, *line.split()], cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            log.seek(0)
            sys.exit(f"opening {line} failed: {log.read()[-500:]}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    sizes = [int(size) for size in sys.argv[2:]] or [2_160, 7_200, 21_600]
    found: dict[str, list[tuple[float, float]]] = {name: [] for name in COMMANDS}
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            lay_out(Path(folder), size)
            for name, line in COMMANDS.items():
                found[name].append(measure(binary, Path(folder), line.format(size=size)))
                print(size, name, found[name][-1], file=sys.stderr)

    print("| Command |", " | ".join(f"{size:,}" for size in sizes), "| Growth |")
    print("|---|" + "---:|" * (len(sizes) + 1))
    too_fast = []
    for name, rows in found.items():
        time, memory = (last / first for first, last in zip(rows[0], rows[-1], strict=True))
        cells = " | ".join(f"{seconds:.1f} s, {mib:.0f} MiB" for seconds, mib in rows)
        print(f"| `{name}` | {cells} | {time:.1f}×, {memory:.1f}× |")
        growth = max(time if rows[-1][0] >= LEAST_SECONDS else 0, memory)
        if growth > SLACK * sizes[-1] / sizes[0]:
            too_fast.append(name)
    if too_fast:
        sys.exit(f"these grow faster than the instances: {', '.join(too_fast)}")


if __name__ == "__main__":
    main()
