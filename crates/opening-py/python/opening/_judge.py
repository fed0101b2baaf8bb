"""Judging and rewards."""

import functools
import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._content import Content, to_steps
from ._errors import JudgeError
from ._function import Function, JudgeFunction, judgement_record, raising_from
from ._rewards import Group as Group
from ._rewards import Rewards as Rewards
from ._rewards import native_group, to_error, to_rewards
from ._scorer import Scorer
from ._settings import Settings, settings_json
from ._verdicts import Judgement, to_judgement

if TYPE_CHECKING:
    from ._settings import Unpack


class Judge:
    """A judge: a name as for `--judge`, a function of `(input, a, b)`, or a `Scorer`.

    The keywords are the command line's flags; see `Settings`. A function is known to a run's
    folder by its `name` and `version`, so change the version whenever it would judge differently.

    Its methods release the GIL, and may be called from several threads, which share one queue.
    Pickling keeps only the arguments, so that each process loads the weights itself.
    """

    def __init__(
        self,
        spec: str | JudgeFunction | Scorer = "builtin",
        *,
        name: str | None = None,
        version: str | int | None = None,
        **settings: "Unpack[Settings]",
    ) -> None:
        self._remake = functools.partial(Judge, spec, name=name, version=version, **settings)
        self._function: Function | None = None
        source: str | Function | _native.Scorer
        if callable(spec):
            concurrency = settings.get("concurrency")
            source = self._function = Function(spec, judgement_record, name, version, concurrency)
        elif name is not None or version is not None:
            raise TypeError("name and version are for a judge that is a function")
        elif isinstance(spec, Scorer):
            source, self._function = spec._native, spec._function
        else:
            source = spec
        self._native = _native.Judge(source, settings_json(settings))
        self.name: str = self._native.name()
        self._origin: dict[str, str] = json.loads(self._native.origin())

    def judge(self, input: Content, a: Content, b: Content) -> Judgement:
        """Which of two answers is better. Raises `JudgeError` where that cannot be said."""
        (result,) = self.judge_batch([(input, a, b)])
        if isinstance(result, JudgeError):
            raise result
        return result

    def judge_batch(
        self, pairs: Iterable[tuple[Content, Content, Content]]
    ) -> list[Judgement | JudgeError]:
        """A judgement or an error for each `(input, a, b)`, in order."""
        with raising_from(self._function):
            results = self._native.judge([[to_steps(part) for part in pair] for pair in pairs])
        return [
            to_judgement({**result["Ok"], "origin": self._origin}, self.name)
            if "Ok" in result
            else to_error(result["Err"])
            for result in json.loads(results)
        ]

    def rewards(
        self, input: Content, candidates: Sequence[Content], reference: Content | None = None
    ) -> list[float]:
        """Each candidate's share of a win. Raises `JudgeError` if any judgement fails."""
        return self.batch_rewards([Group(input, candidates, reference)])[0].values()

    def best_of(
        self, input: Content, candidates: Sequence[Content], reference: Content | None = None
    ) -> int:
        """The index of the best candidate. Raises `JudgeError` if any judgement fails."""
        rewards = self.rewards(input, candidates, reference)
        return rewards.index(max(rewards))

    def batch_rewards(self, groups: Iterable[Group]) -> list[Rewards]:
        """The rewards of each group, with None for each failure. Only a fatal error is raised."""
        with raising_from(self._function):
            return to_rewards(self._native.rewards([native_group(*group) for group in groups]))

    def scores(self, input: Content, candidates: Sequence[Content]) -> list[float]:
        """Each candidate's own score, from a judge that scores answers singly, on its scale."""
        return self.batch_scores([Group(input, candidates)])[0].values()

    def batch_scores(self, groups: Iterable[Group]) -> list[Rewards]:
        """The scores of each group, with their signals, and with None for each failure."""
        with raising_from(self._function):
            return to_rewards(self._native.scores([native_group(*group) for group in groups]))

    def __reduce__(self) -> tuple[Any, ...]:
        return self._remake, ()

    def __repr__(self) -> str:
        return f"<opening.Judge {self.name}>"
