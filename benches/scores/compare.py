"""Times `opening scores` on 21,600 instances and 20 models against another build of it.

Both must give the same figures. The scores are made up.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from scale import MODELS, instance_id, score_record


def timed(binary: str, file: Path) -> tuple[float, Any]:
    start = time.perf_counter()
    printed = subprocess.check_output([binary, "scores", file, "--format", "json"])
    return time.perf_counter() - start, json.loads(printed)


def figures(summary: Any) -> list[Any]:
    groups = [summary, *summary["topics"], *summary["tasks"]]
    keys = ("name", "overall", "interval", "criteria")
    return [model[key] for group in groups for model in group["models"] for key in keys]


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/compare scores", description=__doc__)
    parser.add_argument("binary", help=argparse.SUPPRESS)
    parser.add_argument("--baseline", required=True, help="the other `opening`")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    rng = random.Random(0)
    rounds = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "scores.jsonl"
        records = (score_record(instance_id(n), m, rng) for n in range(21_600) for m in MODELS)
        file.write_text("\n".join(records))
        for _ in range(arguments.rounds):
            ours, our_summary = timed(arguments.binary, file)
            baseline, its_summary = timed(arguments.baseline, file)
            if figures(our_summary) != figures(its_summary):
                sys.exit("the figures differ")
            rounds.append((ours, baseline, baseline / ours))
    medians = map(statistics.median, zip(*rounds, strict=True))
    print(json.dumps(dict(zip(("ours", "baseline", "speed_up"), medians, strict=True))))


if __name__ == "__main__":
    main()
