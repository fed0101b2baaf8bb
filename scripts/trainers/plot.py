"""Draws the reward curves of runs of grpo.py: python plot.py PICTURE RUN.json…"""

import json
import statistics
import sys
from pathlib import Path

from matplotlib import pyplot

# One pass over the training tasks, whose rewards differ more than the steps do.
SMOOTHED_STEPS = 12


def main() -> None:
    picture, *files = sys.argv[1:]
    figure, (row,) = pyplot.subplots(1, len(files), figsize=(9, 2.8), squeeze=False, layout="tight")
    for axes, file in zip(row, files, strict=True):
        run = json.loads(Path(file).read_text())
        rewards = [step["reward"] for step in run["log"]]
        ends = range(SMOOTHED_STEPS, len(rewards) + 1)
        axes.plot(range(1, len(rewards) + 1), rewards, ".", color="silver", label="a step")
        smoothed = [statistics.mean(rewards[end - SMOOTHED_STEPS : end]) for end in ends]
        axes.plot(ends, smoothed, label=f"the last {SMOOTHED_STEPS} steps")
        axes.set(title=f"Under {run['judge']}", xlabel="step", ylabel="mean reward")
    row[0].legend()
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    main()
