"""A Python function as a judge or a scorer."""

import contextlib
import json
import math
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, SupportsFloat, TypeAlias, get_args

from ._data import Resolved
from ._errors import JudgeError
from ._verdicts import Judgement, Winner

JudgeFunction: TypeAlias = Callable[[Resolved, Resolved, Resolved], str | Judgement]
"""Takes the input and two answers, and returns "A", "B", "Tie", "Tie(A)" or "Tie(B)"."""

ScoreFunction: TypeAlias = Callable[[Resolved, Resolved], float | Mapping[str, float]]
"""Takes the input and one answer, and returns a number, or a number for each criterion."""


class Function:
    """Calls a user's function for the native half, which does so on a thread of its own.

    A `JudgeError` fails one item. Any other exception stops the work and is raised again.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        to_record: Callable[[Any], dict[str, Any]],
        name: str | None,
        version: str | int | None,
        concurrency: int | None,
    ) -> None:
        self.name = name or getattr(function, "__name__", type(function).__name__)
        self.version = None if version is None else str(version)
        self.concurrency = concurrency or 1
        self._function = function
        self._to_record = to_record
        self._raised: BaseException | None = None

    def call(self, contents: list[list[tuple[str, Path | bytes | None]]]) -> str:
        try:
            returned = self._function(*(Resolved(steps, []) for steps in contents))
            return json.dumps({"Ok": self._to_record(returned)})
        except JudgeError as error:
            return json.dumps({"Err": {"kind": error.kind, "cause": error.cause}})
        except BaseException as error:
            self._raised = error
            return json.dumps({"Err": {"kind": "fatal", "cause": repr(error)}})


@contextlib.contextmanager
def raising_from(function: Function | None) -> Iterator[None]:
    """Raises what the function raised within the block, with its own traceback."""
    try:
        yield
    finally:
        if function is not None and function._raised is not None:
            raised, function._raised = function._raised, None
            raise raised from None


def judgement_record(returned: object) -> dict[str, Any]:
    if isinstance(returned, Judgement):
        return vars(returned)
    if isinstance(returned, str):
        for winner in get_args(Winner):
            if returned.strip().lower() == winner.lower():
                return {"winner": winner}
    cause = f"the function returned {returned!r}, which is none of {get_args(Winner)}"
    raise JudgeError(cause, "unparsable")


def scores_record(returned: object) -> dict[str, Any]:
    scores = returned if isinstance(returned, Mapping) else {"Overall": returned}
    criteria = {}
    for criterion, score in scores.items():
        if not isinstance(score, SupportsFloat) or not math.isfinite(score):
            cause = f"the function returned {score!r} for {criterion}, which is no finite number"
            raise JudgeError(cause, "unparsable")
        criteria[criterion] = {"Score": float(score), "Justification": ""}
    return {"criteria": criteria}
