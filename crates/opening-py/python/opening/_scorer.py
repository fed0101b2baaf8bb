"""Scoring one answer at a time."""

import functools
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._content import Content, to_steps
from ._data import PathLike
from ._function import Function, ScoreFunction, raising_from, scores_record
from ._rewards import Rewards, native_group, to_rewards
from ._settings import Settings, settings_json

if TYPE_CHECKING:
    from ._settings import Unpack


class Scorer:
    """A scorer: `builtin`, `openai[:MODEL]` with a rubric, or a function of `(input, answer)`.

    The keywords are as for `Judge`, and `Judge(scorer)` lets the higher score win.
    """

    def __init__(
        self,
        spec: str | ScoreFunction = "openai",
        *,
        rubric: PathLike | None = None,
        name: str | None = None,
        version: str | int | None = None,
        **settings: "Unpack[Settings]",
    ) -> None:
        self._remake = functools.partial(
            Scorer, spec, rubric=rubric, name=name, version=version, **settings
        )
        self._function: Function | None = None
        source: str | Function
        if callable(spec):
            concurrency = settings.get("concurrency")
            source = self._function = Function(spec, scores_record, name, version, concurrency)
        elif name is not None or version is not None:
            raise TypeError("name and version are for a scorer that is a function")
        else:
            source = spec
        self._native = _native.Scorer(source, rubric, settings_json(settings))
        self.name: str = self._native.name()

    def score(self, input: Content, answer: Content) -> dict[str, float]:
        """The answer's score on each criterion. Raises `JudgeError` where there is none."""
        with raising_from(self._function):
            scored = json.loads(self._native.score(to_steps(input), to_steps(answer)))
        return {name: float(given["Score"]) for name, given in scored["criteria"].items()}

    def rewards(self, input: Content, candidates: Sequence[Content]) -> list[float]:
        """Each candidate's overall score. Raises `JudgeError` if any has none."""
        return self.rewards_with_gaps(input, candidates).values()

    def rewards_with_gaps(self, input: Content, candidates: Sequence[Content]) -> Rewards:
        """The same, with None for each failure. Only a fatal error is raised."""
        with raising_from(self._function):
            return to_rewards(self._native.scores([native_group(input, candidates)]))[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return self._remake, ()

    def __repr__(self) -> str:
        return f"<opening.Scorer {self.name}>"
