"""Writes the tokens that images of many sizes take in LLaMA-Factory, as golden values.

    pip install llamafactory==0.9.5
    python scripts/llama_factory_sizes.py

Each row is `image_max_pixels`, the width and the height, then the columns and rows of tokens.
"""

import json
import random
from pathlib import Path

from llamafactory.data.mm_plugin import get_mm_plugin
from PIL import Image
from transformers import Qwen2VLImageProcessor

GOLDEN = Path(__file__).resolve().parents[1] / "fixtures/golden/llama_factory_sizes.json"
EDGE_CASES = [(1024, 1024), (633, 633), (1, 1), (20, 90), (9000, 30), (30, 7000), (70, 98)]


def main() -> None:
    plugin = get_mm_plugin("qwen2_vl", image_token="<|image_pad|>")
    processor = Qwen2VLImageProcessor(min_pixels=3136, max_pixels=12_845_056)
    rng = random.Random(0)
    sizes = EDGE_CASES + [(rng.randrange(8, 2500), rng.randrange(8, 2500)) for _ in range(25)]
    rows = []
    for most in (768 * 768, 401_408):
        for size in sizes:
            image = Image.new("RGB", size)
            scaled = plugin._preprocess_image(image, image_max_pixels=most, image_min_pixels=1024)
            _, height, width = processor(images=[scaled])["image_grid_thw"][0].tolist()
            rows.append([most, *size, width // 2, height // 2])
    GOLDEN.write_text(json.dumps(rows, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
