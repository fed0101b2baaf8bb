"""The task of the GRPO experiment: a pool of pictures, questions, and lessons in the format.

All its text is model-written.
"""

import random
from pathlib import Path

IMAGES = Path(__file__).resolve().parents[2] / "fixtures/demo/images"
# A picture's name is its caption, and all that the policy knows of it.
POOL = {
    "tabby-cat": IMAGES / "cat.jpg",
    "cat-eyes": IMAGES / "cat_eyes.jpg",
    "coffee-cup": IMAGES / "coffee.jpg",
    "coffee-foam": IMAGES / "crema.jpg",
    "rocket-pad": IMAGES / "rocket.jpg",
    "rocket-tip": IMAGES / "rocket_top.jpg",
    "brick-wall": IMAGES / "brick.jpg",
    "gravel-path": IMAGES / "gravel.jpg",
}
# By the pictures that fit them. The last task of each subject is held out.
TASKS = {
    ("tabby-cat", "cat-eyes"): ["calm a cat", "groom a cat", "feed a kitten", "photograph a cat"],
    ("coffee-cup", "coffee-foam"): [
        "brew coffee",
        "pull an espresso",
        "serve coffee",
        "make a latte",
    ],
    ("rocket-pad", "rocket-tip"): [
        "launch a rocket",
        "fuel a rocket",
        "build a rocket",
        "test a rocket",
    ],
    ("brick-wall", "gravel-path"): [
        "lay bricks",
        "spread gravel",
        "clean a brick wall",
        "pave a path",
    ],
}
LESSONS = {
    "boil an egg": ["Lower the egg into boiling water.", "Cool it after seven minutes."],
    "plant a tree": ["Dig a hole twice as wide as the roots.", "Set the tree in and water it."],
    "patch a tyre": ["Find the hole and roughen the rubber.", "Press the patch on for a minute."],
    "wash a shirt": ["Soak the shirt in warm, soapy water.", "Rinse it and hang it up to dry."],
    "bake bread": ["Knead the dough and let it rise.", "Bake the loaf until it is brown."],
    "post a letter": ["Write the address on the envelope.", "Add a stamp and find a postbox."],
    "pitch a tent": ["Spread the tent on level ground.", "Raise the poles and peg the corners."],
    "paint a door": ["Sand the door and wipe off the dust.", "Brush on two thin coats of paint."],
}

Messages = list[dict[str, str]]


def prompt(task: str) -> Messages:
    return [
        {"role": "system", "content": "Pictures: " + " ".join(POOL)},
        {"role": "user", "content": f"Show how to {task} in two steps, each with a picture."},
    ]


def format_lessons(count: int) -> list[dict[str, Messages]]:
    """Answers on other subjects with random pictures, which teach the format and not the choice."""
    rng = random.Random(0)
    lessons = []
    for task, steps in rng.choices(list(LESSONS.items()), k=count):
        answer = "\n".join(f"{step} ![]({rng.choice(list(POOL))})" for step in steps)
        lessons.append(
            {"prompt": prompt(task), "completion": [{"role": "assistant", "content": answer}]}
        )
    return lessons
