"""Runs `opening` against a real `llama-server` and a real Ollama, which must be on the PATH.

So small a model judges poorly. What is checked is that it is sent whole battles, and that its
replies and its servers' faults are read rightly.
"""

import argparse
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from launching import MODEL, free_port, llama_server, make_certificate, ollama

IMAGES = Path(__file__).resolve().parents[2] / "fixtures" / "demo" / "images"
TOKENS_PER_IMAGE = 64
OUTAGE_SECONDS = 60
ANY_REPLY = "SELECT 1 FROM results UNION SELECT 1 FROM failures"
# An answer of these is some 3,000 tokens, so one fits in a context of 4,096 and two do not.
LONG_ANSWER = " ".join(f"Stir the pot gently for minute {minute}." for minute in range(250))


@dataclass
class Desk:
    """A folder of questions and two models' answers, and the commands on it."""

    opening: Path
    folder: Path

    def write(self, prompt: str, first: list[str], second: list[str]) -> "Desk":
        """One question for each pair of answers."""
        self.folder.mkdir()
        (self.folder / "prompts.csv").write_text("prompt\n" + f"{prompt}\n" * len(first))
        for model, answers in {"first": first, "second": second}.items():
            folder = shutil.copytree(IMAGES, self.folder / "outputs" / model)
            for number, answer in enumerate(answers, 1):
                (folder / f"{number}.md").write_text(answer)
        return self

    def start(self, command: str, url: str, trusted: Path | None = None) -> "subprocess.Popen[str]":
        line = [str(self.opening), *command.split(), "--judge", f"openai:{MODEL}"]
        line += ["--base-url", url, "--benchmark", "prompts.csv", "--outputs", "outputs"]
        line += ["--concurrency", "1", "--max-tokens", "64", "--format", "json"]
        settings = {"OPENAI_API_KEY": ""} | ({"SSL_CERT_FILE": str(trusted)} if trusted else {})
        pipe = subprocess.PIPE
        return subprocess.Popen(
            line, cwd=self.folder, env=os.environ | settings, stdout=pipe, stderr=pipe, text=True
        )

    def run(self, command: str, url: str, trusted: Path | None = None) -> "Outcome":
        return Outcome.of(self.start(command, url, trusted))


@dataclass
class Outcome:
    status: int
    summary: Any
    messages: str

    @staticmethod
    def of(process: "subprocess.Popen[str]") -> "Outcome":
        printed, messages = process.communicate()
        output = json.loads(printed or "{}")
        return Outcome(process.returncode, output.get("run", output), messages)

    @property
    def tokens_read(self) -> int:
        return int(self.summary["cost"]["spent"]["input_tokens"])

    def require(self, claim: str, holds: bool) -> None:
        if not holds:
            sys.exit(f"It is not so that {claim}\n{json.dumps(self.summary)}\n{self.messages}")
        print(f"ok: {claim}", flush=True)


def check_battles(name: str, desk: Desk, url: str, trusted: Path | None = None) -> None:
    desk.write("Show me a cat.", ["A cat. ![](cat.jpg)"], ["A rocket. ![](rocket.jpg)"])
    whole = desk.run("eval --run run --no-report", url, trusted)
    whole.require(f"{name} gives a verdict on a battle with images", whole.status == 0)
    text = desk.run("eval --run text --no-report --only text", url, trusted)
    image_tokens = whole.tokens_read - text.tokens_read
    whole.require(f"{name} reads both images", image_tokens >= 2 * TOKENS_PER_IMAGE)


def check_long_battle(name: str, desk: Desk, url: str, trusted: Path | None = None) -> None:
    desk.write("How do I make soup?", [LONG_ANSWER], [f"{LONG_ANSWER} ![](coffee.jpg)"])
    cut = desk.run("eval --run run --no-report", url, trusted)
    kinds = [failure["kind"] for failure in cut.summary["failures"]]
    is_failure = cut.status == 1 and kinds == ["too_long"] and not cut.summary["counts"]["judged"]
    cut.require(f"a battle past {name}'s context is a failure, and no verdict", is_failure)


def check_untrusted_certificate(desk: Desk, url: str) -> None:
    desk.write("Say hello.", ["Hello."], ["Goodbye."])
    refused = desk.run("eval --run run --no-report", url)
    is_named = refused.status != 0 and "certificate" in refused.messages
    refused.require("a certificate that is not trusted stops the run", is_named)


def has_a_reply(store: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"file:{store}?mode=ro", uri=True)) as database:
            return database.execute(ANY_REPLY).fetchone() is not None
    except sqlite3.OperationalError:
        return False  # The store is not made yet.


def check_outage(desk: Desk, weights: Path) -> None:
    battles, port = 6, free_port()
    numbers = range(battles)
    desk.write("Name a number.", [f"It is {n}." for n in numbers], [f"Not {n}." for n in numbers])
    with llama_server(weights, port) as url:
        process = desk.start("eval --run run --no-report", url)
        while process.poll() is None and not has_a_reply(desk.folder / "run" / "store.sqlite"):
            time.sleep(0.1)
    time.sleep(OUTAGE_SECONDS)
    with llama_server(weights, port):
        waited = Outcome.of(process)
    # The model may ramble into the cap, which is no fault of the outage.
    replies = waited.summary["cost"]["spent"]["replies"]
    waited.require("a server that is down for a minute costs no reply", replies == battles)
    waited.require("the wait is announced", "The server is down" in waited.messages)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opening", type=Path, help="the built binary")
    parser.add_argument("weights", type=Path, help="the folder that smolvlm_gguf.py wrote")
    args = parser.parse_args()
    weights = args.weights.resolve()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)

        def desk(name: str) -> Desk:
            return Desk(args.opening.resolve(), scratch / name)

        with ollama(weights, scratch) as url:
            check_battles("Ollama", desk("ollama"), url)
            check_long_battle("Ollama", desk("ollama-long"), url)
        certificate = make_certificate(scratch)
        with llama_server(weights, free_port(), certificate) as url:
            check_untrusted_certificate(desk("untrusted"), url)
            check_battles("llama-server over TLS", desk("llama"), url, certificate)
            check_long_battle("llama-server", desk("llama-long"), url, certificate)
        check_outage(desk("outage"), weights)


if __name__ == "__main__":
    main()
