"""Runs the hosted judge, both rubrics and the text half of generation against a real server.

The server is `transformers serve` with SmolVLM, on loopback. So small a model often fails the
format. The script checks that every item ends as a result, or as a failure with its reply kept.

    cargo build -p opening-cli
    benches/with-python scripts scripts/real_server.py target/debug/opening
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download

DEMO = Path(__file__).resolve().parent.parent / "fixtures" / "demo"


def without_image_splitting(model: str, folder: Path) -> Path:
    """A copy of the checkpoint that looks at an image once, and not in 17 tiles."""
    source = Path(snapshot_download(model, allow_patterns=["*.json", "*.txt", "model.safetensors"]))
    copy = shutil.copytree(source, folder / "smolvlm")
    config = copy / "preprocessor_config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"do_image_splitting": False}))
    return copy


@contextmanager
def serving(checkpoint: Path, threads: int) -> Iterator[str]:
    """The base URL of a server that lives as long as the context."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [str(Path(sys.executable).with_name("transformers")), "serve", checkpoint.name]
    command += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    with subprocess.Popen(command, cwd=checkpoint.parent, env=environment, stdout=2) as server:
        try:
            while not listens(port):
                if server.poll() is not None:
                    sys.exit("the server did not start")
                time.sleep(1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def account(name: str, finished: subprocess.CompletedProcess[str]) -> dict[str, Any]:
    """What became of one command's items. Exits unless the model itself answered them all."""
    if not finished.stdout:
        sys.exit(f"{name}: {finished.stderr}")
    output = json.loads(finished.stdout)
    run = output.get("run", output)
    counts, failures, spent = run["counts"], run["failures"], run["cost"]["spent"]
    results = counts.get("judged", counts.get("done"))
    checks = {
        "every item is a result or a failure": results + len(failures)
        == counts.get("battles", counts.get("answers")),
        "every failure keeps the model's reply": all(
            failure["kind"] == "unparsable" and "reply" in failure for failure in failures
        ),
        "the exit status tells of failures": (finished.returncode != 0) == bool(failures),
        "tokens and the model are recorded": spent["input_tokens"] > 0 and spent["versions"],
    }
    for check, holds in checks.items():
        if not holds:
            sys.exit(f"{name}: it is not so that {check}\n{finished.stdout}{finished.stderr}")
    failed = [{"cause": failure["cause"], "reply": failure["reply"][:100]} for failure in failures]
    return {"command": name, "results": results, "failures": failed, "usage": spent}


def main() -> None:
    parser = argparse.ArgumentParser(description="Runs opening against transformers serve.")
    parser.add_argument("opening", type=Path, help="the built binary")
    parser.add_argument("--model", default="HuggingFaceTB/SmolVLM-256M-Instruct")
    parser.add_argument("--limit", type=int, default=1, help="items for each command")
    parser.add_argument("--max-tokens", type=int, default=32)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--port", type=int, help="of a local server that has `smolvlm` already")
    args = parser.parse_args()

    benchmark = ["--benchmark", str(DEMO / "benchmark.jsonl")]
    answers = [*benchmark, "--outputs", str(DEMO / "outputs"), "--judge", "openai:smolvlm"]
    judge = ["eval", *answers, "--models", "wordy,off-topic"]
    score = ["score", *answers, "--models", "off-topic"]
    commands = {
        "judge": [*judge, "--run", "criteria"],
        "judge, local prompt": [*judge, "--run", "local", "--local-prompt"],
        "score, OpenING": [*score, "--out", "opening.json"],
        "score, InterleavedEval": [*score, "--out", "eval.json", "--rubric", "interleavedeval"],
        "generate": ["generate", *benchmark, "--outputs", "outputs", "--name", "smol"]
        + ["--model", "smolvlm", "--text-only"],
    }
    flags = ["--limit", str(args.limit), "--max-tokens", str(args.max_tokens), "--format", "json"]
    flags += ["--concurrency", "1", "--retries", "0", "--timeout", "900"]
    environment = os.environ | {"OPENAI_API_KEY": ""}
    with (
        tempfile.TemporaryDirectory() as folder,
        nullcontext(f"http://127.0.0.1:{args.port}/v1")
        if args.port
        else serving(without_image_splitting(args.model, Path(folder)), args.threads) as url,
    ):
        for name, command in commands.items():
            line = [str(args.opening.resolve()), *command, *flags, "--base-url", url]
            finished = subprocess.run(
                line, cwd=folder, env=environment, capture_output=True, text=True
            )
            print(json.dumps(account(name, finished)), flush=True)


if __name__ == "__main__":
    main()
