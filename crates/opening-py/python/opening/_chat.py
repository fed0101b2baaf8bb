"""What trainers hand to a reward: strings of Markdown, and chat messages with their parts."""

import base64
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._content import ImageLike, Step

Turns: TypeAlias = str | Iterable[Any]
"""A string, or a list of chat messages, of their parts or of steps."""

Pictures: TypeAlias = (
    Mapping[str, ImageLike | str] | str | os.PathLike[str] | Callable[[str], ImageLike | None]
)
"""What the links in an answer's Markdown stand for: images by name, a folder, or a function."""

_IMAGE_PARTS = ("image", "image_url", "input_image", "output_image")


class AnswerReader:
    """Turns a policy's completions into steps.

    A link is looked up in `pictures` and nowhere else, so a policy cannot have a file read or an
    address fetched. A link that names no picture shows none, and is counted.
    """

    def __init__(self, pictures: Pictures | None = None) -> None:
        if isinstance(pictures, str | os.PathLike):
            folder = Path(pictures)
            if not folder.is_dir():
                raise NotADirectoryError(f"the pictures' folder {folder} does not exist")
            files = (file for file in folder.rglob("*") if file.is_file())
            pictures = {file.relative_to(folder).as_posix(): file for file in files}
        self._find = pictures if callable(pictures) else (pictures or {}).get

    def read(self, completion: Turns) -> tuple[list[Any], int]:
        """The steps of what the assistant says, and how many of its links name no picture."""
        steps: list[Any] = []
        unknown_links = 0
        for part in _parts(completion, roles=("assistant",)):
            if not isinstance(part, str):
                steps.append(_image_of(part) if _is_image_part(part) else part)
                continue
            for text, link in _native.markdown_steps(part):
                image = None if link is None else _decoded(link) or self._find(link)
                unknown_links += link is not None and image is None
                if text or image is not None:
                    steps.append(Step(text, image))
        return steps, unknown_links


def prompt_steps(prompt: Turns, images: Any = None) -> list[Any]:
    """The conversation without its system message. `images` fill its empty image parts, in order.

    Those that are left over go first, where TRL puts them for a prompt that is a string.
    """
    listed = (
        images if isinstance(images, Sequence) and not isinstance(images, str | bytes) else [images]
    )
    pending = [_image_of(image) for image in listed if image is not None]
    parts = list(_parts(prompt, roles=("user", "assistant", "tool")))
    steps: list[Any] = []
    for part in parts:
        if not _is_image_part(part):
            steps.append(part)
            continue
        # TRL may pass an image both inside its part and in the column.
        from_column = pending.pop(0) if pending else None
        is_empty = part.get("image") is None and _address(part) is None
        steps.append(from_column if is_empty and from_column else _image_of(part))
    return pending + steps


def _parts(turns: Turns, roles: tuple[str, ...]) -> Iterator[Any]:
    """Each text as a string, and every other part as it is."""
    for turn in [turns] if isinstance(turns, str | Mapping) else turns:
        if isinstance(turn, Mapping) and "role" in turn:
            if turn["role"] in roles and turn.get("content") is not None:
                yield from _parts(turn["content"], roles)
        elif isinstance(turn, Mapping) and str(turn.get("type")).endswith("text"):
            yield turn["text"]
        else:
            yield turn


def _is_image_part(part: object) -> bool:
    return isinstance(part, Mapping) and part.get("type") in _IMAGE_PARTS


def _address(part: Mapping[str, Any]) -> Any:
    address = part.get("image_url") or part.get("url") or part.get("path")
    return address["url"] if isinstance(address, Mapping) else address


def _image_of(given: Any) -> Step:
    """From an image part, a data set's undecoded image, or an image itself."""
    if isinstance(given, Mapping):
        if given.get("image") is not None:
            return _image_of(given["image"])
        given = given.get("bytes") or _address(given)
        if given is None:
            raise ValueError("an image part holds no image, and none is left in `images`")
    return Step(image=(_decoded(given) if isinstance(given, str) else None) or given)


def _decoded(address: str) -> bytes | None:
    """The bytes of a data URL."""
    header, _, encoded = address.partition(",")
    if not (header.startswith("data:") and header.endswith(";base64")):
        return None
    try:
        return base64.b64decode(encoded)
    except ValueError:
        return None
