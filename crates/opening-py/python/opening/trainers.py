"""Reward functions in the shapes that TRL and verl call.

    trainer = GRPOTrainer(model=..., reward_funcs=opening.TrlReward(pictures="pool/"), ...)

For verl, set `custom_reward_function.path=pkg://opening.trainers`.
"""

import functools
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ._chat import AnswerReader, Pictures, Turns, prompt_steps
from ._client import RewardClient
from ._errors import JudgeError
from ._judge import Judge
from ._rewards import Group
from ._scorer import Scorer

RewardSource: TypeAlias = str | Judge | Scorer | RewardClient
"""A judge, a scorer, a client, a name as for `--judge`, or a reward server's address."""


@dataclass(frozen=True)
class _Earned:
    reward: float | None
    failure: JudgeError | None
    signals: dict[str, float]


class _Rewarder:
    """Rewards each completion alone, or against its reference, and so never by its batch-mates."""

    def __init__(self, source: RewardSource, pictures: Pictures | None) -> None:
        if isinstance(source, str):
            is_address = source.startswith(("http://", "https://"))
            source = RewardClient(source) if is_address else Judge(source)
        self._source = Judge(source) if isinstance(source, Scorer) else source
        self._reader = AnswerReader(pictures)

    def reward(
        self,
        inputs: Sequence[list[Any]],
        completions: Sequence[Turns],
        references: Sequence[Turns] | None,
    ) -> list[_Earned]:
        answers = [self._reader.read(completion) for completion in completions]
        groups = [Group(input, [steps]) for input, (steps, _) in zip(inputs, answers, strict=True)]
        if references is None:
            results = self._source.batch_scores(groups)
        else:
            rivals = zip(groups, map(self._reference_steps, references), strict=True)
            results = self._source.batch_rewards([g._replace(reference=r) for g, r in rivals])
        earned = []
        for found, (_, unknown_links) in zip(results, answers, strict=True):
            signals = (found.signals[0] if found.signals else None) or {}
            logged = {**signals, "unknown_links": float(unknown_links)}
            earned.append(_Earned(found.rewards[0], found.gaps.get(0), logged))
        return earned

    def _reference_steps(self, reference: Turns | None) -> list[Any]:
        if reference is None:
            raise ValueError("a row has no reference")
        steps, unknown_links = self._reader.read(reference)
        if unknown_links:
            raise ValueError(
                f"a reference links to an image that is not in `pictures`: {reference}"
            )
        return steps


class TrlReward:
    """A reward function for TRL's `GRPOTrainer` and `RLOOTrainer`.

    A completion is Markdown or chat messages, and its links are looked up in `pictures`. It earns
    its own score, on the judge's scale. Where `reference` names a column of the data set, it earns
    its share of a win over that answer, which is how a judge that only compares gives rewards. The
    mean of each signal or criterion goes into the trainer's log.

    A failure is raised. With `on_failure="skip"` it is counted and returned as None, which TRL
    leaves out of the group only if no other reward function has a value for that completion.
    """

    def __init__(
        self,
        judge: RewardSource = "builtin",
        *,
        pictures: Pictures | None = None,
        reference: str | None = None,
        on_failure: Literal["raise", "skip"] = "raise",
        name: str = "opening",
    ) -> None:
        if on_failure not in ("raise", "skip"):
            raise ValueError(f"on_failure is 'raise' or 'skip', not {on_failure!r}")
        self._rewarder = _Rewarder(judge, pictures)
        self._reference = reference
        self._on_failure = on_failure
        # TRL logs the reward under this name.
        self.__name__ = name

    def __call__(
        self,
        prompts: Sequence[Turns],
        completions: Sequence[Turns],
        log_metric: Callable[[str, float], None] | None = None,
        **columns: Any,
    ) -> list[float | None]:
        if self._reference is not None and self._reference not in columns:
            raise KeyError(f"the data set has no column {self._reference!r} of references")
        references = None if self._reference is None else columns[self._reference]
        images = columns.get("images") or columns.get("image") or [None] * len(prompts)
        inputs = [prompt_steps(*row) for row in zip(prompts, images, strict=True)]

        earned = self._rewarder.reward(inputs, completions, references)
        for one in earned:
            if one.failure is not None and self._on_failure == "raise":
                raise one.failure
            if log_metric is not None:
                for signal, value in {**one.signals, "failed": one.failure is not None}.items():
                    log_metric(f"{self.__name__}/{signal}", float(value))
        return [one.reward for one in earned]


class VerlReward:
    """A reward function in verl's shape. It rewards as `TrlReward` does, and raises on a failure.

    verl passes no prompt, so each row's `extra_info` must have `prompt` or `question`, and may have
    `images`. With `against_ground_truth`, the reward is a share of a win over that answer. The
    signals named in `log` come back beside `score`, with 0 for one that does not apply.
    """

    def __init__(
        self,
        judge: RewardSource = "builtin",
        *,
        pictures: Pictures | None = None,
        against_ground_truth: bool = False,
        log: Sequence[str] = (),
    ) -> None:
        self._rewarder = _Rewarder(judge, pictures)
        self._against_ground_truth = against_ground_truth
        # verl needs the same keys from every call.
        self._logged = ["unknown_links", *log]

    def __call__(
        self,
        data_source: str,
        solution_str: str,
        ground_truth: Any = None,
        extra_info: Mapping[str, Any] | None = None,
        **_: Any,
    ) -> dict[str, float]:
        row = extra_info or {}
        prompt = row.get("question") if row.get("prompt") is None else row["prompt"]
        if prompt is None:
            raise KeyError(f"a row of {data_source} has no `prompt` or `question` in `extra_info`")
        images = None if row.get("images") is None else list(row["images"])
        references = [ground_truth] if self._against_ground_truth else None
        (earned,) = self._rewarder.reward(
            [prompt_steps(prompt, images)], [solution_str], references
        )
        if earned.reward is None:
            raise earned.failure or JudgeError("the answer has no reward", "fatal")
        logged = {signal: earned.signals.get(signal, 0.0) for signal in self._logged}
        return {**logged, "score": earned.reward}


_loading = threading.Lock()


@functools.cache
def _shared_reward(
    judge: str, pictures: str | None, against: bool, log: tuple[str, ...]
) -> VerlReward:
    return VerlReward(judge, pictures=pictures, against_ground_truth=against, log=log)


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: Any = None,
    extra_info: Mapping[str, Any] | None = None,
    *,
    judge: str = "builtin",
    pictures: str | None = None,
    against_ground_truth: bool = False,
    log: Sequence[str] = (),
    **_: Any,
) -> dict[str, float]:
    """A `VerlReward` under the name that verl looks for. The keywords are its `reward_kwargs`."""
    # verl calls from many threads at once, which must share one judge and its queue.
    with _loading:
        reward = _shared_reward(judge, pictures, against_ground_truth, tuple(log))
    return reward(data_source, solution_str, ground_truth, extra_info)
