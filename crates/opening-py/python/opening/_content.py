"""The forms in which an input or an answer can be given."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, runtime_checkable


@runtime_checkable
class PillowImage(Protocol):
    """A `PIL.Image.Image`, told by its methods so that Pillow need not be installed."""

    def getexif(self) -> Any: ...
    def convert(self, mode: str) -> Any: ...


ImageLike: TypeAlias = PillowImage | bytes | os.PathLike[str]
"""A Pillow image, the bytes of an image file, or a path."""


@dataclass(frozen=True)
class Step:
    """Some text and the image that follows it. Here a string is a path too."""

    text: str = ""
    image: ImageLike | str | None = None


Part: TypeAlias = str | ImageLike | Step | Mapping[str, Any]
Content: TypeAlias = Part | Sequence[Part]
"""Text, an image, a step, or a list of them. A bare string is always text.

A mapping is a step, `{"text": …, "image": …}`, or a chat part like `{"type": "text", "text": …}`.
"""

Pixels: TypeAlias = tuple[int, int, bytes]
NativeSteps: TypeAlias = list[tuple[str, bytes | str | Pixels | None]]


def to_steps(content: Content) -> NativeSteps:
    """The steps for the native half. An image on its own joins the text before it."""
    steps: NativeSteps = []
    for text, image in _parts(content):
        source = None if image is None else _source(image)
        if not isinstance(text, str):
            raise TypeError(f"a step's text must be a string, not {type(text).__name__}")
        if not text and steps and steps[-1][1] is None:
            steps[-1] = (steps[-1][0], source)
        else:
            steps.append((text, source))
    return steps


def _parts(content: Content) -> Iterator[tuple[object, object]]:
    single = isinstance(content, str | bytes | bytearray) or not isinstance(content, Sequence)
    parts: Any = [content] if single else content
    for part in parts:
        if isinstance(part, str):
            yield part, None
        elif isinstance(part, Step):
            yield part.text, part.image
        elif isinstance(part, Mapping):
            yield _fields(part)
        elif part is None:
            raise TypeError("None is not an input or an answer; an empty one is '' or []")
        else:
            yield "", part


def _fields(part: Mapping[str, Any]) -> tuple[object, object]:
    # Data sets fill the fields that a part lacks with None.
    unknown = {key for key, value in part.items() if value is not None} - {"type", "text", "image"}
    is_step = "text" in part or "image" in part or part.get("type") == "image"
    if unknown or not is_step:
        raise TypeError(f"a step has the keys 'text' and 'image', not {list(part)}")
    text, image = part.get("text"), part.get("image")
    if part.get("type") == "image" and image is None:
        raise ValueError("a part of type 'image' must hold the image, under the key 'image'")
    return "" if text is None else text, image


def _source(image: object) -> bytes | str | Pixels:
    if isinstance(image, bytes | bytearray):
        return bytes(image)
    if isinstance(image, str | os.PathLike):
        return os.fsdecode(image)
    if isinstance(image, PillowImage):
        return _pixels(image)
    raise TypeError(f"expected text, a Pillow image, bytes or a path, not {type(image).__name__}")


def _pixels(image: Any) -> Pixels:
    """The size and the rows, turned by the image's EXIF as its file would be."""
    from PIL import ImageOps

    if image.mode in ("F", "I"):
        raise ValueError(f"an image of mode {image.mode} has no known range; convert it to RGB")
    upright: Any = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I;16"):
        # Pillow's own conversion clips at 255 and does not scale.
        upright = upright.convert("I").point(lambda value: value / 257 + 0.5).convert("L")
    is_opaque = upright.mode in ("1", "L", "RGB") and "transparency" not in upright.info
    return upright.width, upright.height, upright.convert("RGB" if is_opaque else "RGBA").tobytes()
