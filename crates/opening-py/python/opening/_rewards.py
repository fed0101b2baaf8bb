"""Groups of candidates, and what they earn."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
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
    """One for each candidate: from 0 to 1 by a judge. It is None where the judge failed."""
    gaps: dict[int, JudgeError]
    """The cause of each failed reward, by candidate."""
    best_rewarded: int | None
    """The best of the candidates that have a reward."""
    signals: list[dict[str, float] | None] = field(default_factory=list, compare=False)
    """From a judge that scores answers singly, each candidate's signals or criteria."""

    def values(self) -> list[float]:
        """Every candidate's reward. Raises the first failure's `JudgeError` if there is one."""
        for error in self.gaps.values():
            raise error
        return [reward for reward in self.rewards if reward is not None]


def to_rewards(results: str) -> list[Rewards]:
    return [rewards_of_record(record) for record in json.loads(results)]


def rewards_of_record(record: dict[str, Any]) -> Rewards:
    rewards = record["rewards"]
    gaps = {failed["candidate"]: to_error(failed) for failed in record["gaps"]}
    rewarded = (at for at, reward in enumerate(rewards) if reward is not None)
    best = max(rewarded, key=rewards.__getitem__, default=None)
    return Rewards(rewards, gaps, best, record.get("signals", []))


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
