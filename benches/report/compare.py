"""Times `opening eval` with its report, beside Pillow scaling the same images on one core."""

import argparse
import io
import json
import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageChops

DEMO_IMAGES = Path(__file__).resolve().parents[2] / "fixtures" / "demo" / "images"
MODELS = ["first", "second"]
SIDE = 1024


def write_answers(folder: Path, questions: int, extension: str) -> list[Path]:
    """One picture for each model and question. Grain makes each as large as a photo."""
    photos = [Image.open(path).convert("RGB") for path in sorted(DEMO_IMAGES.iterdir())]
    photos = [photo.resize((SIDE, SIDE)) for photo in photos]
    grain = Image.frombytes("RGB", (SIDE, SIDE), random.Random(0).randbytes(3 * SIDE * SIDE))
    (folder / "prompts.csv").write_text("prompt\n" + "Show me something.\n" * questions)
    files = []
    for number in range(questions * len(MODELS)):
        question, model = divmod(number, len(MODELS))
        file = folder / "outputs" / MODELS[model] / f"picture-{question}.{extension}"
        file.parent.mkdir(parents=True, exist_ok=True)
        picture = Image.blend(photos[number % len(photos)], ImageChops.offset(grain, number), 0.04)
        picture.save(file, quality=95, compress_level=1)
        (file.parent / f"{question + 1}.md").write_text(f"Here it is. ![]({file.name})")
        files.append(file)
    return files


def pillow_seconds(files: list[Path]) -> float:
    start = time.perf_counter()
    for file in files:
        with Image.open(file) as picture:
            picture.thumbnail((768, 768))
            picture.save(io.BytesIO(), "JPEG", quality=89)
    return time.perf_counter() - start


def eval_seconds(binary: Path, folder: Path, *flags: str) -> float:
    shutil.rmtree(folder / "run", ignore_errors=True)
    command = [str(binary.resolve()), "eval", "--judge", "random", "--all-pairs", "--run", "run"]
    command += ["--benchmark", "prompts.csv", "--outputs", "outputs", *flags]
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", type=Path, nargs="+")
    parser.add_argument("--answers", type=int, default=400)
    parser.add_argument("--extension", choices=["png", "jpg"], default="png")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        peer = pillow_seconds(write_answers(folder, args.answers // len(MODELS), args.extension))
        for binary in args.binaries:
            whole, bare = eval_seconds(binary, folder), eval_seconds(binary, folder, "--no-report")
            seconds = {"with_report": whole, "without": bare, "pillow": peer}
            figures = seconds | {"times_as_fast_as_pillow": peer / (whole - bare)}
            print(
                json.dumps({"binary": str(binary)} | {k: round(v, 2) for k, v in figures.items()})
            )


if __name__ == "__main__":
    main()
