"""Writes the values from `transformers` that the local judges are tested against.

    pip install -r scripts/requirements.txt
    python scripts/golden_models.py [encoders] [multilingual] [qwen] [smolvlm]

`smolvlm` reads the two real battles in ../shared.
"""

import json
import sys
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from PIL import Image
from reference_judge import ROOT, SMOLVLM, Battle, Encoders, Step, Vlm, real_battles
from transformers import AutoModel, AutoTokenizer, SiglipImageProcessorPil

FIXTURES = ROOT / "fixtures"
GOLDEN = FIXTURES / "golden"
TEXTS = [
    "A tabby cat with green eyes.",
    "Step 2: pour 30 ml of espresso/milk — it's <hot>!\n\nServe   at once.",
    "Crème brûlée in Zürich, 東京の夜景 🚀",
    "",
]


def write(name: str, value: Any) -> None:
    (GOLDEN / name).write_text(json.dumps(value, separators=(",", ":")) + "\n")


def rounded(values: torch.Tensor) -> list[float]:
    return [round(value, 5) for value in values.tolist()]


def odd_sized_images() -> list[str]:
    """PNGs, whose pixels every decoder agrees on."""
    sizes = {"cat": (131, 70), "rocket": (45, 157), "coffee": (98, 99), "galaxies": (17, 11)}
    for name, size in sizes.items():
        Image.open(FIXTURES / f"demo/images/{name}.jpg").resize(size).save(GOLDEN / f"{name}.png")
    return [f"golden/{name}.png" for name in sizes]


def encoders() -> None:
    models = Encoders()
    images = [f"demo/images/{name}.jpg" for name in ("cat", "astronaut", "gravel", "galaxies")]
    images += odd_sized_images()[:2]
    batches = {
        "images": (images, models.images([str(FIXTURES / path) for path in images])),
        "captions": (TEXTS, models.captions(TEXTS)),
        "sentences": (TEXTS, models.sentences(TEXTS)),
    }
    write(
        "encoders.json",
        {k: dict(zip(n, map(rounded, v), strict=True)) for k, (n, v) in batches.items()},
    )


@torch.inference_mode()
def multilingual() -> None:
    """The encoders of the built-in judge's version 2."""
    siglip_id = "google/siglip2-base-patch16-224"
    sentence_id = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    texts = [*TEXTS[:3], "एक बिल्ली खिड़की पर सो रही है।"]
    images = ["demo/images/cat.jpg", "golden/rocket.png"]

    siglip = AutoModel.from_pretrained(siglip_id)
    pictures = [Image.open(FIXTURES / path).convert("RGB") for path in images]
    pixels = SiglipImageProcessorPil.from_pretrained(siglip_id)(pictures, return_tensors="pt")
    captions = AutoTokenizer.from_pretrained(siglip_id)(
        [text.lower() for text in texts], padding="max_length", max_length=64, return_tensors="pt"
    )
    bert, tokenizer = (auto.from_pretrained(sentence_id) for auto in (AutoModel, AutoTokenizer))
    states = [
        bert(**tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states
        for text in texts
    ]
    batches = {
        "images": (images, siglip.vision_model(**pixels).pooler_output),
        "captions": (texts, siglip.text_model(captions["input_ids"]).pooler_output),
        "sentences": (texts, [layers[12][0].mean(0) for layers in states]),
        "inner_layer": (texts, [layers[8][0].mean(0) for layers in states]),
    }
    write(
        "multilingual-encoders.json",
        {k: dict(zip(n, map(rounded, v), strict=True)) for k, (n, v) in batches.items()},
    )


def step(text: str, image: str | None = None) -> Step:
    return {"text": text, "image": image}


def qwen_case(judge: Vlm, battle: Battle, max_pixels: int | None = None) -> dict[str, Any]:
    question, a, b = (
        [step(s["text"], s["image"] and str(FIXTURES / s["image"])) for s in steps]
        for steps in battle
    )
    inputs = judge.inputs((question, a, b), max_pixels)
    model = judge.model.model
    ids, grids = inputs["input_ids"], inputs.get("image_grid_thw")
    positions = model.get_rope_index(ids, inputs["mm_token_type_ids"], image_grid_thw=grids)[0]
    model.rope_deltas = None
    with torch.inference_mode():
        logits = judge.model(**inputs).logits[0, -1]
    model.rope_deltas = None
    return {
        "battle": battle,
        "max_pixels": max_pixels,
        "ids": ids[0].tolist(),
        "positions": positions[:, 0].T.tolist(),
        "logits": rounded(logits),
        "labels": judge.label_probabilities(inputs),
    }


def qwen() -> None:
    cat, rocket, coffee, galaxy = odd_sized_images()
    story = "The astronaut waits on the pad, and the rocket waits with her. " * 25
    no_image: Battle = ([step(" <BEGIN> Tell a story. ")], [step(story), step("Fin.")], [])
    one_image: Battle = ([step("Show a cat.")], [step(" ")], [step("Here: <image>", cat)])
    many_images: Battle = (
        [step("Go on. <BEGIN> Lift-off! <image>", rocket), step("Größer?")],
        [step("", galaxy), step("Then coffee. <image>", coffee), step(story)],
        [step("A cat.", cat), step("A cat again.", cat), step("", rocket)],
    )
    judge = Vlm(str(FIXTURES / "tiny-qwen2-vl"))
    judge.model.config.to_json_file(GOLDEN / "config-transformers-5.json")
    cases = [qwen_case(judge, battle) for battle in (no_image, one_image, many_images)]
    cases.append(qwen_case(judge, many_images, max_pixels=6 * 28 * 28))

    torch.manual_seed(1)
    targets = ["q_proj", "v_proj", "down_proj", "qkv"]
    adapted = get_peft_model(judge.model, LoraConfig(r=4, lora_alpha=8, target_modules=targets))
    for name, weight in adapted.named_parameters():
        if "lora_B" in name:
            weight.data.normal_(std=0.1)
    folder = FIXTURES / "tiny-qwen2-vl-lora"
    adapted.peft_config["default"].base_model_name_or_path = "../tiny-qwen2-vl"
    adapted.save_pretrained(folder, save_embedding_layers=False)
    (folder / "README.md").unlink()
    write("tiny-qwen2-vl.json", cases)
    write("tiny-qwen2-vl-lora.json", [qwen_case(judge, many_images)])


def smolvlm() -> None:
    judge = Vlm(SMOLVLM)
    inputs = [judge.inputs(battle) for battle in real_battles()]
    cases = [
        {"tokens": i["input_ids"].shape[1], "labels": judge.label_probabilities(i)} for i in inputs
    ]
    write("smolvlm.json", cases)


if __name__ == "__main__":
    parts = {"encoders": encoders, "multilingual": multilingual, "qwen": qwen, "smolvlm": smolvlm}
    for part in sys.argv[1:] or parts:
        parts[part]()
