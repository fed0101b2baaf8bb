"""Figures from verdicts, as dictionaries with the keys of `--format json`. Rates are fractions."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias, TypedDict, cast

from . import _native
from ._verdicts import Verdict, to_json

TieRule: TypeAlias = Literal["force_divided", "without_ties", "ties_zero", "ties_half"]
AgreementRule: TypeAlias = Literal["force_divided", "with_ties", "without_ties"]


class Interval(TypedDict):
    low: float
    high: float


class Rate(TypedDict):
    rate: float | None
    battles: int
    interval: Interval | None


class Standing(TypedDict):
    name: str
    battles: int
    instances: int
    win_rate: dict[TieRule, float | None]
    win_rate_interval: dict[TieRule, Interval | None]
    rating: float
    rating_interval: Interval | None
    tally: dict[str, int]


class Leaderboard(TypedDict):
    """The models, best first."""

    battles: int
    instances: int
    repeated_battles: int
    self_battles: int
    forfeits: int
    ranked_by: Literal["win_rate", "rating"]
    judges: dict[str, int]
    models: list[Standing]
    warnings: list[Any]


class Agreements(TypedDict):
    """How well two sets of verdicts agree."""

    all: dict[AgreementRule, Rate]
    seen: dict[AgreementRule, Rate]
    unseen: dict[AgreementRule, Rate]
    harmonic_mean: dict[AgreementRule, float | None]
    harmonic_mean_interval: dict[AgreementRule, Interval | None]
    instances: int
    left_out: dict[str, int]
    warnings: list[Any]


def leaderboard(verdicts: Iterable[Verdict], *, rounds: int = 1000, seed: int = 0) -> Leaderboard:
    """Win rates and ratings, with 95% intervals from `rounds` of a bootstrap over instances."""
    return cast(Leaderboard, json.loads(_native.leaderboard(to_json(verdicts), rounds, seed)))


def agreement(
    reference: Iterable[Verdict],
    candidate: Iterable[Verdict],
    *,
    unseen: Sequence[str] = (),
    rounds: int = 1000,
    seed: int = 0,
) -> Agreements:
    """Agreement over the battles that both decide, whichever sides they saw."""
    found = _native.agreement(to_json(reference), to_json(candidate), unseen, rounds, seed)
    return cast(Agreements, json.loads(found))
