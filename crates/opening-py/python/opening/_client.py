"""A client for `opening serve --rewards`."""

import base64
import http.client
import io
import json
import logging
import os
import random
import socket
import time
import urllib.error
import urllib.request
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ._content import Content, NativeSteps, Pixels
from ._errors import JudgeError
from ._rewards import Group, Rewards, native_group, rewards_of_record

_RETRYABLE_STATUSES = (408, 429, 502, 503, 504)
_RETRYABLE_FAILURES = ("transient", "rate_limited")
_TRIES_FOR_A_FAILED_REWARD = 3
_FIRST_WAIT_SECONDS = 0.25
_LONGEST_WAIT_SECONDS = 5.0
_REQUESTS_AT_ONCE = 16


class RewardClient:
    """Asks a reward server, with the methods of `Judge` for rewards and scores.

    `token` is the server's, by default from `OPENING_TOKEN`; the organiser's link needs none. While
    the server is full or down, a request is sent again for up to `patience` seconds. `timeout` is
    for one attempt. Each process is one client, which takes turns with the others.
    """

    def __init__(
        self, url: str, token: str | None = None, *, patience: float = 600, timeout: float = 900
    ) -> None:
        if not url.startswith(("http://", "https://")):
            raise ValueError(f"{url!r} is not like http://127.0.0.1:8642")
        self._url = url.rstrip("/")
        self._token = (token or os.environ.get("OPENING_TOKEN", "")).strip()
        self._patience = patience
        self._timeout = timeout

    def rewards(
        self, input: Content, candidates: Sequence[Content], reference: Content | None = None
    ) -> list[float]:
        """Each candidate's share of a win. Raises `JudgeError` if any judgement fails."""
        return self.batch_rewards([Group(input, candidates, reference)])[0].values()

    def scores(self, input: Content, candidates: Sequence[Content]) -> list[float]:
        """Each candidate's own score. Raises `JudgeError` if any has none."""
        return self.batch_scores([Group(input, candidates)])[0].values()

    def batch_rewards(self, groups: Iterable[Group]) -> list[Rewards]:
        """The rewards of each group, with None for each failure."""
        return self._ask_all("reward", groups)

    def batch_scores(self, groups: Iterable[Group]) -> list[Rewards]:
        """The scores of each group, with None for each failure."""
        return self._ask_all("score", (Group(*group)._replace(reference=None) for group in groups))

    def _ask_all(self, route: str, groups: Iterable[Group]) -> list[Rewards]:
        # Pillow's images load lazily, and not safely from several threads.
        bodies = [_body(Group(*group)) for group in groups]
        with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as threads:
            return list(threads.map(lambda body: self._ask(route, body), bodies))

    def _ask(self, route: str, body: bytes) -> Rewards:
        for _ in range(_TRIES_FOR_A_FAILED_REWARD):
            found = rewards_of_record(self._post(route, body))
            if not any(error.kind in _RETRYABLE_FAILURES for error in found.gaps.values()):
                break
        return found

    def _post(self, route: str, body: bytes) -> Any:
        headers = {
            "Content-Type": "application/json",
            "X-Opening-Client": f"{socket.gethostname()!a}-{os.getpid()}",
        }
        request = urllib.request.Request(f"{self._url}/api/{route}", body, headers)
        if self._token:
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        deadline, wait = time.monotonic() + self._patience, _FIRST_WAIT_SECONDS
        while True:
            try:
                with urllib.request.urlopen(request, timeout=self._timeout) as response:
                    return json.load(response)
            except urllib.error.HTTPError as refusal:
                cause = f"{refusal.code}: {refusal.read().decode(errors='replace')}"
                if refusal.code in (413, 422):
                    raise ValueError(f"the reward server says {cause}") from None
                if refusal.code not in _RETRYABLE_STATUSES:
                    raise JudgeError(f"the reward server says {cause}", "fatal") from None
            except (OSError, http.client.HTTPException) as fault:
                cause = str(fault)
            if time.monotonic() >= deadline:
                message = f"the reward server did not serve for {self._patience} s: {cause}"
                raise JudgeError(message, "transient")
            if wait == _FIRST_WAIT_SECONDS:
                logging.getLogger("opening").warning("Waiting for the reward server: %s", cause)
            # The trainer's own generator is seeded, and must not be drawn from.
            time.sleep(wait * random.SystemRandom().uniform(0.5, 1))
            wait = min(2 * wait, _LONGEST_WAIT_SECONDS)

    def __repr__(self) -> str:
        # The address may hold the token.
        return "<opening.RewardClient>"


def _body(group: Group) -> bytes:
    input, candidates, reference = native_group(*group)
    record = {
        "input": _steps_record(input),
        "candidates": [_steps_record(candidate) for candidate in candidates],
        "reference": None if reference is None else _steps_record(reference),
    }
    return json.dumps(record).encode()


def _steps_record(steps: NativeSteps) -> list[dict[str, str | None]]:
    return [
        {"text": text, "image": None if image is None else _base64(image)} for text, image in steps
    ]


def _base64(image: bytes | str | Pixels) -> str:
    if isinstance(image, str):
        image = Path(image).read_bytes()
    elif isinstance(image, tuple):
        from PIL import Image

        width, height, rows = image
        mode = "RGB" if len(rows) == 3 * width * height else "RGBA"
        file = io.BytesIO()
        Image.frombytes(mode, (width, height), rows).save(file, "PNG", compress_level=1)
        image = file.getvalue()
    return base64.b64encode(image).decode()
