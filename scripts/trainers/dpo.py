"""Takes a step of TRL's DPOTrainer on an export: python dpo.py FOLDER MODEL."""

import contextlib
import math
import sys
import tempfile

import datasets
from trl import DPOConfig, DPOTrainer


def main() -> None:
    folder, model = sys.argv[1:]
    # The images' paths are relative to the export.
    with contextlib.chdir(folder), tempfile.TemporaryDirectory() as scratch:
        pairs = datasets.load_dataset(
            "json", data_files="trl_dpo_train.jsonl", split="train", cache_dir=scratch
        )
        if "images" in pairs.column_names:
            pairs = pairs.cast_column("images", datasets.List(datasets.Image()))
        settings = DPOConfig(
            scratch,
            max_steps=1,
            per_device_train_batch_size=len(pairs),
            max_length=None,
            use_cpu=True,
            bf16=False,
            save_strategy="no",
            report_to="none",
        )
        loss = DPOTrainer(model, args=settings, train_dataset=pairs).train().training_loss
    # Before its first update, the policy is its own reference.
    assert math.isclose(loss, math.log(2), abs_tol=0.01), loss
    print(f"DPOTrainer took a step on {len(pairs)} pairs, with the columns {pairs.column_names}")


if __name__ == "__main__":
    main()
