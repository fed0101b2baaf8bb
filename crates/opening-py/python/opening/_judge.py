"""Judging and rewards."""

import functools
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from . import _native
from ._content import Content, NativeSteps, to_steps
from ._errors import JudgeError
from ._verdicts import Judgement, to_judgement


class Group(NamedTuple):
    """An input and its candidates, which meet each other, or only the reference if there is one."""

    input: Content
    candidates: Sequence[Content]
    reference: Content | None = None


@dataclass(frozen=True)
class Rewards:
    """What the candidates of one group earned."""

    rewards: list[float | None]
    """From 0 to 1 for each candidate. None marks a gap, where a judgement failed."""
    gaps: dict[int, JudgeError]
    """The cause of each gap, by candidate."""
    best_rewarded: int | None
    """The best of the candidates that have a reward."""

    def values(self) -> list[float]:
        """Every candidate's reward. Raises the first gap's `JudgeError` if there is one."""
        for error in self.gaps.values():
            raise error
        return [reward for reward in self.rewards if reward is not None]


class Judge:
    """A judge, named as for `--judge`. The keywords are the command line's flags.

    Its methods release the GIL, and may be called from several threads. Pickling keeps only the
    arguments, so that each process loads the weights itself.
    """

    def __init__(
        self,
        spec: str = "builtin",
        *,
        both_orders: bool = False,
        only: Literal["text", "images"] | None = None,
        prompt: str | os.PathLike[str] | None = None,
        precision: Literal["f32", "f16", "int8", "int4"] | None = None,
        device: str = "cpu",
        threads: int | None = None,
        max_pixels: int | None = None,
    ) -> None:
        self._spec = spec
        self._settings: dict[str, Any] = {
            "both_orders": both_orders,
            "only": only,
            "prompt": prompt,
            "precision": precision,
            "device": device,
            "threads": threads,
            "max_pixels": max_pixels,
        }
        self._native = _native.Judge(spec, self._settings)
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
        results = self._native.judge([[to_steps(part) for part in pair] for pair in pairs])
        return [
            to_judgement({**result["Ok"], "origin": self._origin}, self.name)
            if "Ok" in result
            else _error(result["Err"])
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
        """The rewards of each group, with failures as marked gaps. Only a fatal error is raised."""
        results = json.loads(self._native.rewards([_group(*group) for group in groups]))
        return [
            Rewards(
                found["rewards"], {gap["candidate"]: _error(gap) for gap in found["gaps"]}, best
            )
            for found, best in results
        ]

    def __reduce__(self) -> tuple[Callable[..., "Judge"], tuple[str]]:
        return functools.partial(Judge, **self._settings), (self._spec,)

    def __repr__(self) -> str:
        return f"<opening.Judge {self.name}>"


def _group(
    input: Content, candidates: Sequence[Content], reference: Content | None = None
) -> tuple[NativeSteps, list[NativeSteps], NativeSteps | None]:
    if isinstance(candidates, str | bytes | Mapping):
        raise TypeError(f"the candidates must be a list, not {type(candidates).__name__}")
    against = None if reference is None else to_steps(reference)
    return to_steps(input), [to_steps(candidate) for candidate in candidates], against


def _error(record: dict[str, Any]) -> JudgeError:
    whose = f"candidate {record['candidate']} has no reward: " if "candidate" in record else ""
    return JudgeError(whose + record["cause"], record["kind"])
