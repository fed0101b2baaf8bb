"""The settings of judges and scorers, which are the command line's flags."""

import json
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, TypedDict

if TYPE_CHECKING:
    # Python 3.10 has no `typing.Unpack`, and only type checkers need it.
    from typing_extensions import Unpack as Unpack


class Settings(TypedDict, total=False):
    """The keywords of `Judge`, `Scorer`, `evaluate` and `score`. None keeps the default."""

    both_orders: bool
    only: Literal["text", "images"] | None
    prompt: str | os.PathLike[str] | None
    official: str | os.PathLike[str] | None
    # Local models.
    precision: Literal["f32", "f16", "int8", "int4"] | None
    device: str
    threads: int | None
    max_pixels: int | None
    image_max_pixels: int | None
    # Hosted models.
    base_url: str | None
    api_key_env: str | None
    azure_api_version: str | None
    endpoint_name: str | None
    temperature: float | Literal["default"]
    max_tokens: int
    extra_body: Mapping[str, Any]
    max_image_side: int | None
    image_detail: Literal["low", "high"] | None
    local_prompt: bool
    no_logprobs: bool
    no_structured_output: bool
    concurrency: int
    """Requests at once, or calls of a Python function at once."""
    requests_per_minute: int | None
    tokens_per_minute: int | None
    timeout: float
    retries: int
    outage_wait: float | None
    price: tuple[float, float] | None
    """Dollars for a million tokens read and written."""
    budget: float | None
    """Tokens, or with a price dollars."""


def settings_json(settings: Settings) -> str:
    unknown = sorted(settings.keys() - Settings.__optional_keys__)
    if unknown:
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    given = {name: value for name, value in settings.items() if value is not None}
    return json.dumps(given, default=os.fspath, allow_nan=False)
