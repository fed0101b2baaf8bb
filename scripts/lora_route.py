"""Runs the full-size route on the small random Qwen2-VL, and keeps the results as golden values.

    pip install llamafactory==0.9.5 qwen-vl-utils
    python scripts/lora_route.py target/debug/opening

It exports the demo, fine-tunes in LLaMA-Factory with the config in examples/, and judges with the
folder that comes out. The adapter goes to fixtures/tiny-judge-lora. LLaMA-Factory's tokens for a
few battles go to fixtures/golden/lora_route.json, with the logits that `transformers` gives them.
"""

import contextlib
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import datasets
import torch
from llamafactory.train.tuner import run_exp
from peft import PeftModel
from reference_judge import ROOT, Vlm, read_steps

DEMO = ROOT / "fixtures/demo"
BASE = ROOT / "fixtures/tiny-qwen2-vl"
ADAPTER = ROOT / "fixtures/tiny-judge-lora"
ANSWERS = [f"--benchmark={DEMO}/benchmark.jsonl", f"--outputs={DEMO}/outputs"]
BEST_FIRST = ["careful", "wordy", "hasty", "off-topic"]
FEW_STEPS = "max_steps=6 gradient_accumulation_steps=2 learning_rate=1e-3 logging_steps=1"
GOLDEN_BATTLES = 3


def write_votes(file: Path) -> None:
    """The order that the demo's answers were written to have."""
    lines = (DEMO / "benchmark.jsonl").read_text().splitlines()
    votes = [
        {"data_id": json.loads(line)["total_uid"], "model_A": a, "model_B": b, "winner": "A"}
        for line in lines
        for a, b in itertools.combinations(BEST_FIRST, 2)
    ]
    file.write_text(json.dumps(votes))


def run_route(opening: Path, work: Path) -> None:
    write_votes(work / "votes.json")
    export = ["export", "judge", *ANSWERS, "--votes=votes.json", "--out=judge-data"]
    subprocess.run([str(opening), *export], check=True)

    # What `llamafactory-cli train CONFIG KEY=VALUE ...` does.
    sys.argv[1:] = [str(ROOT / "examples/llama_factory_judge.yaml"), *FEW_STEPS.split()]
    sys.argv += [f"model_name_or_path={BASE}", "bf16=false", "tokenized_path=tokens"]
    run_exp()

    judge = ["judge", *ANSWERS, "--battles=votes.json", "--out=verdicts.json", "--limit=6"]
    subprocess.run(
        [str(opening), *judge, "--judge=local:my-judge", "--image-max-pixels=401408"], check=True
    )


@torch.inference_mode()
def golden_values(work: Path) -> list[dict[str, Any]]:
    vlm = Vlm(str(BASE))
    tuned = PeftModel.from_pretrained(vlm.model, work / "my-judge").eval()
    records = (work / "judge-data/judge_train.jsonl").read_text().splitlines()
    rows = datasets.load_from_disk(work / "tokens")["train"]
    golden = []
    for record, row in zip(map(json.loads, records[:GOLDEN_BATTLES]), rows, strict=False):
        models = [record["model_A"], record["model_B"]]
        a, b = (DEMO / f"outputs/{model}_output/{record['data_id']}.json" for model in models)
        inputs = vlm.inputs((read_steps(a, 0), read_steps(a, 1), read_steps(b, 1)))
        logits = tuned(**inputs).logits[0, -1].tolist()
        golden.append(
            {
                "data_id": record["data_id"],
                "models": models,
                # What it was shown, which is all but the reply that it was trained on.
                "tokens": row["input_ids"][: row["labels"].count(-100)],
                "logits": [round(logit, 5) for logit in logits],
            }
        )
    return golden


def main() -> None:
    opening = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        work = Path(folder)
        run_route(opening, work)
        golden = json.dumps(golden_values(work), separators=(",", ":"))
        (ROOT / "fixtures/golden/lora_route.json").write_text(golden + "\n")

        ADAPTER.mkdir(exist_ok=True)
        shutil.copy(work / "my-judge/adapter_model.safetensors", ADAPTER)
        config = json.loads((work / "my-judge/adapter_config.json").read_text())
        config["base_model_name_or_path"] = f"../{BASE.name}"
        config["target_modules"].sort()
        (ADAPTER / "adapter_config.json").write_text(json.dumps(config, indent=2) + "\n")


if __name__ == "__main__":
    main()
