"""Groups of candidates, and what they earn."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ._content import Content, NativeSteps, to_steps
from ._errors import JudgeError


class Group(NamedTuple):
    """An input and its candidates, which meet each other, or only the reference if there is one."""

    input: Content
    candidates: Sequence[Content]
    reference: Content | None = None


@dataclass(frozen=True)
class Rewards:
    """What the candidates of one group earned."""

    rewards: list[float | None]
    """One for each candidate: from 0 to 1 by a judge. None marks a gap, where it failed."""
    gaps: dict[int, JudgeError]
    """The cause of each gap, by candidate."""
    best_rewarded: int | None
    """The best of the candidates that have a reward."""

    def values(self) -> list[float]:
        """Every candidate's reward. Raises the first gap's `JudgeError` if there is one."""
        for error in self.gaps.values():
            raise error
        return [reward for reward in self.rewards if reward is not None]


def to_rewards(results: str) -> list[Rewards]:
    return [
        Rewards(found["rewards"], {gap["candidate"]: to_error(gap) for gap in found["gaps"]}, best)
        for found, best in json.loads(results)
    ]


def native_group(
    input: Content, candidates: Sequence[Content], reference: Content | None = None
) -> tuple[NativeSteps, list[NativeSteps], NativeSteps | None]:
    if isinstance(candidates, str | bytes | Mapping):
        raise TypeError(f"the candidates must be a list, not {type(candidates).__name__}")
    against = None if reference is None else to_steps(reference)
    return to_steps(input), [to_steps(candidate) for candidate in candidates], against


def to_error(record: dict[str, Any]) -> JudgeError:
    whose = f"candidate {record['candidate']} has no reward: " if "candidate" in record else ""
    return JudgeError(whose + record["cause"], record["kind"])
