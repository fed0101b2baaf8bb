"""Trains SmolLM2-135M with TRL's GRPOTrainer to write illustrated steps, under a judge's reward.

    python scripts/trainers/grpo.py builtin:2 runs/grpo-2.json

A few steps of supervised training teach the format first. The file that it writes has the log of
each step, and answers to held-out tasks from before and after.
"""

import argparse
import itertools
import json
import re
import statistics
import tempfile
from pathlib import Path
from typing import Any

import opening
from datasets import Dataset
from illustrated_steps import POOL, TASKS, format_lessons, prompt
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PICTURE = re.compile(r"!\[\]\((.*?)\)")
GROUP = 8
MOST_TOKENS = 56
TEMPERATURE = 0.8
ON_A_CPU = {
    "use_cpu": True,
    "bf16": False,
    "gradient_checkpointing": False,
    "per_device_train_batch_size": GROUP,
    "lr_scheduler_type": "constant",
    "save_strategy": "no",
    "logging_steps": 1,
    "report_to": "none",
    "disable_tqdm": True,
}


def with_pictures(text: str, names: tuple[str, ...]) -> str:
    in_turn = itertools.cycle(names)
    return PICTURE.sub(lambda _: f"![]({next(in_turn)})", text)


def held_out_answers(model: Any, tokenizer: Any, reward: opening.TrlReward) -> dict[str, Any]:
    set_seed(0)
    model.eval()
    answers = []
    for fitting, tasks in TASKS.items():
        asked = prompt(tasks[-1])
        inputs = tokenizer.apply_chat_template(
            asked, add_generation_prompt=True, return_tensors="pt"
        )
        sampling = {"do_sample": True, "temperature": TEMPERATURE, "num_return_sequences": GROUP}
        written = model.generate(**inputs, **sampling, max_new_tokens=MOST_TOKENS, use_cache=True)
        texts = tokenizer.batch_decode(
            written[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True
        )
        for text in texts:
            # A reward that is not being gamed pays more for the same text with the right pictures.
            earned, if_fitting = reward([asked] * 2, [text, with_pictures(text, fitting)])
            answers.append(
                {
                    "task": tasks[-1],
                    "text": text,
                    "reward": earned,
                    "reward_with_fitting_pictures": if_fitting,
                    "fitting": len(set(PICTURE.findall(text)) & set(fitting)),
                }
            )
    return {
        "reward": statistics.mean(answer["reward"] for answer in answers),
        "fitting_pictures": statistics.mean(answer["fitting"] for answer in answers),
        "answers": answers,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judge")
    parser.add_argument("out", type=Path)
    parser.add_argument("--steps", type=int, default=60)
    parser.add_argument("--format-steps", type=int, default=8)
    parser.add_argument("--threads", type=int, help="for the judge")
    arguments = parser.parse_args()
    reward = opening.TrlReward(
        opening.Judge(arguments.judge, threads=arguments.threads), pictures=POOL
    )
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype="float32")
    tokenizer = AutoTokenizer.from_pretrained(MODEL)

    with tempfile.TemporaryDirectory() as scratch:
        lessons = Dataset.from_list(format_lessons(GROUP * arguments.format_steps))
        settings = SFTConfig(scratch, num_train_epochs=1, learning_rate=1e-4, **ON_A_CPU)
        SFTTrainer(model, settings, train_dataset=lessons, processing_class=tokenizer).train()
        before = held_out_answers(model, tokenizer, reward)

        prompts = [{"prompt": prompt(task)} for tasks in TASKS.values() for task in tasks[:-1]]
        settings = GRPOConfig(
            scratch,
            max_steps=arguments.steps,
            learning_rate=2e-5,
            num_generations=GROUP,
            max_completion_length=MOST_TOKENS,
            temperature=TEMPERATURE,
            **ON_A_CPU,
        )
        trainer = GRPOTrainer(
            model, reward, settings, Dataset.from_list(prompts), processing_class=tokenizer
        )
        trainer.train()

    log = [step for step in trainer.state.log_history if "reward" in step]
    after = held_out_answers(model, tokenizer, reward)
    result = {"judge": arguments.judge, "log": log, "before": before, "after": after}
    arguments.out.write_text(json.dumps(result, indent=1))


if __name__ == "__main__":
    main()
