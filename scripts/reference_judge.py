"""The local judges in `transformers`: the source of golden values, and the benchmark's peer.

Nothing here calls the Rust code, so that the two can check each other.
"""

import json
import re
from pathlib import Path
from typing import Any, TypedDict

import torch
from PIL import Image
from qwen_vl_utils import process_vision_info
from transformers import AutoModel, AutoModelForImageTextToText, AutoProcessor, AutoTokenizer

ROOT = Path(__file__).resolve().parent.parent
RELEASED = ROOT.parent / "shared" / "opening"
SIGLIP = "google/siglip-base-patch16-224"
SENTENCES = "sentence-transformers/all-MiniLM-L6-v2"
SIGLIP_2 = "google/siglip2-base-patch16-224"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SMOLVLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
LABELS = ["A is better", "B is better", "Tie(A is better)", "Tie(B is better)"]
PROMPT = json.loads((ROOT / "fixtures" / "golden" / "prompt.json").read_text())


class Step(TypedDict):
    text: str
    image: str | None


Battle = tuple[list[Step], list[Step], list[Step]]


def read_steps(path: Path, turn: int) -> list[Step]:
    """The input (turn 0) or the answer (turn 1) of an answer file, with the images that exist."""
    (steps,) = json.loads(path.read_text())["conversations"][turn].values()
    images = [path.parent / Path(step["image"] or "none").name for step in steps]
    return [
        {"text": step["text"], "image": str(image) if image.is_file() else None}
        for step, image in zip(steps, images, strict=True)
    ]


def real_battles() -> list[Battle]:
    """The two battles that the benchmark's authors released with their answers."""
    battles = []
    for battle in json.loads((RELEASED / "tutorials/sampled_modelAB_PK_Pairs.json").read_text()):
        folders = [
            RELEASED / "gen_outputs" / f"{battle[f'model_{s}']['name']}_output" for s in "AB"
        ]
        a, b = (next(folder.glob(f"{battle['data_id']}.json*")) for folder in folders)
        battles.append((read_steps(a, 0), read_steps(a, 1), read_steps(b, 1)))
    return battles


def conversation(battle: Battle) -> list[dict[str, Any]]:
    """The layout of docs/judges.md."""
    content: list[dict[str, Any]] = []
    openings = [
        ("<INPUT>: ",) * 2,
        ("<OUTPUT_A>: ", "\n<OUTPUT_A>:"),
        ("\n<OUTPUT_B>: ", "\n<OUTPUT_B>:"),
    ]
    images = 0
    for marks, (opening, bare), steps in zip(
        ["<image>|<BEGIN>", "<image>", "<image>"], openings, battle, strict=True
    ):
        for index, step in enumerate(steps or [Step(text="", image=None)]):
            text = re.sub(marks, "", step["text"].strip())
            if step["image"]:
                text += f" <IMG_{images}></IMG_{images}>"
                images += 1
            if index == 0:
                text = opening + text if text else bare
            content.append({"type": "text", "text": text})
            if step["image"]:
                content.append({"type": "image", "image": step["image"]})
    content.append({"type": "text", "text": PROMPT["request"]})
    system = [{"type": "text", "text": PROMPT["system"]}]
    return [{"role": "system", "content": system}, {"role": "user", "content": content}]


class Vlm:
    """Qwen2-VL or SmolVLM, asked for the labels' probabilities."""

    def __init__(self, source: str, dtype: torch.dtype = torch.float32) -> None:
        self.model = AutoModelForImageTextToText.from_pretrained(source, dtype=dtype).eval()
        self.is_qwen = self.model.config.model_type == "qwen2_vl"
        self.processor = AutoProcessor.from_pretrained(source)
        if not self.is_qwen:
            self.processor.image_processor.do_image_splitting = False

    def inputs(self, battle: Battle, max_pixels: int | None = None) -> Any:
        messages = conversation(battle)
        text = self.processor.apply_chat_template(messages, add_generation_prompt=True)
        parts = [part for part in messages[1]["content"] if part["type"] == "image"]
        if self.is_qwen:
            for part in parts if max_pixels else []:
                part["max_pixels"] = max_pixels
            images = process_vision_info(messages)[0]
        else:
            images = [Image.open(part["image"]).convert("RGB") for part in parts] or None
        return self.processor(text=[text], images=images, return_tensors="pt").to(self.model.dtype)

    def telling_tokens(self) -> list[list[list[int]]]:
        """Each label's tokens up to the one that tells it apart, bare and after a space."""
        encode = self.processor.tokenizer.encode
        whole = [
            [encode(s + label, add_special_tokens=False) for s in ("", " ")] for label in LABELS
        ]

        def cut(ids: list[int], own: list[list[int]]) -> list[int]:
            rivals = [rival for other in whole if other is not own for rival in other]
            return next(ids[:n] for n in range(1, 99) if all(r[:n] != ids[:n] for r in rivals))

        return [[cut(ids, spellings) for ids in spellings] for spellings in whole]

    @torch.inference_mode()
    def label_probabilities(self, inputs: Any) -> list[float]:
        """The labels' probabilities before they are scaled to sum to 1, with one full pass."""
        first = self.model(**inputs, use_cache=True, logits_to_keep=1)
        cache, length = first.past_key_values, inputs["input_ids"].shape[1]
        after: dict[tuple[int, ...], torch.Tensor] = {(): first.logits[0, -1]}
        labels = self.telling_tokens()
        for ids in (ids for spellings in labels for ids in spellings):
            if tuple(ids[:-1]) not in after:
                logits = self.model(input_ids=torch.tensor([ids[:-1]]), cache=cache).logits
                after.update({tuple(ids[: n + 1]): row for n, row in enumerate(logits[0])})
                cache.crop(length - cache.get_seq_length())

        def chance(ids: list[int]) -> float:
            steps = [after[tuple(ids[:n])].double().softmax(-1)[t] for n, t in enumerate(ids)]
            return float(torch.stack(steps).prod())

        return [sum(map(chance, spellings)) for spellings in labels]


class Encoders:
    """The built-in judge's two models. Each method takes a batch and gives unit vectors."""

    def __init__(self, dtype: torch.dtype = torch.float32, version: int = 1) -> None:
        siglip, sentences = (SIGLIP, SENTENCES) if version == 1 else (SIGLIP_2, MULTILINGUAL)
        self.siglip = AutoModel.from_pretrained(siglip, dtype=dtype).eval()
        self.processor = AutoProcessor.from_pretrained(siglip)
        self.bert = AutoModel.from_pretrained(sentences, dtype=dtype).eval()
        self.tokenizer = AutoTokenizer.from_pretrained(sentences)

    def pixels(self, paths: list[str]) -> Any:
        pictures = [Image.open(path).convert("RGB") for path in paths]
        return self.processor(images=pictures, return_tensors="pt")["pixel_values"]

    @torch.inference_mode()
    def images(self, paths: list[str]) -> torch.Tensor:
        pixels = self.pixels(paths).to(self.siglip.dtype)
        return unit(self.siglip.vision_model(pixel_values=pixels).pooler_output)

    @torch.inference_mode()
    def captions(self, texts: list[str]) -> torch.Tensor:
        inputs = self.processor(
            text=texts, padding="max_length", max_length=64, truncation=True, return_tensors="pt"
        )
        return unit(self.siglip.text_model(input_ids=inputs["input_ids"]).pooler_output)

    @torch.inference_mode()
    def sentences(self, texts: list[str]) -> torch.Tensor:
        inputs = self.tokenizer(texts, padding=True, return_tensors="pt")
        states = self.bert(**inputs).last_hidden_state
        return unit((states * inputs["attention_mask"].unsqueeze(-1)).sum(1))


def unit(vectors: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.normalize(vectors.float(), dim=-1)
