"""Tables and reports from results in memory, in files or in runs' folders."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, TypeAlias

from . import _native
from ._data import Benchmark, Outputs, PathLike, to_benchmark, to_outputs
from ._evaluation import Evaluated, EvaluatedScores
from ._metrics import TieRule
from ._printout import Printout
from ._verdicts import Verdict, to_json

Verdicts: TypeAlias = Evaluated | PathLike | Iterable[Verdict]
"""An evaluation, a file of verdicts or votes, a run's folder, or a list of verdicts."""


def rank(
    *verdicts: Verdicts,
    by: Literal["category", "topic", "task", "opponent", "rule", "size"] | None = None,
    majority: bool = False,
    control: Sequence[Literal["side", "length", "images"]] = (),
    benchmark: Benchmark | PathLike | None = None,
    outputs: Outputs | PathLike | None = None,
    rounds: int = 1000,
    seed: int = 0,
) -> Printout:
    """The leaderboard of the pooled verdicts, as `opening rank` prints it."""
    sources, behind = [_source(one) for one in verdicts], _behind(benchmark, outputs)
    return Printout(_native.rank(sources, by, majority, control, behind, (rounds, seed)))


def compare(
    *results: Verdicts | EvaluatedScores,
    rule: TieRule = "force_divided",
    criterion: str | None = None,
    rounds: int = 1000,
    seed: int = 0,
) -> Printout:
    """Which differences between models are real, as `opening compare` prints it."""
    sources = [one._native if isinstance(one, EvaluatedScores) else _source(one) for one in results]
    return Printout(_native.compare(sources, rule, criterion, (rounds, seed)))


def audit(
    people: Verdicts,
    judge: Verdicts,
    *more_judges: Verdicts,
    benchmark: Benchmark | PathLike | None = None,
    outputs: Outputs | PathLike | None = None,
    rounds: int = 1000,
    seed: int = 0,
) -> Printout:
    """Each judge against people's votes, as `opening audit` prints it."""
    judges, behind = [_source(one) for one in (judge, *more_judges)], _behind(benchmark, outputs)
    return Printout(_native.audit(_source(people), judges, behind, (rounds, seed)))


def report(
    folder: PathLike,
    *verdicts: Verdicts,
    scores: Sequence[PathLike] = (),
    benchmark: Benchmark | PathLike | None = None,
    outputs: Outputs | PathLike | None = None,
    seed: int | None = None,
) -> Path:
    """Writes the HTML report of these judges, people's votes first, and returns its page."""
    sources = [_source(one) for one in verdicts]
    return _native.report(folder, sources, scores, _behind(benchmark, outputs), seed)


def _source(given: Verdicts) -> _native.Evaluated | tuple[str, str] | Path:
    if isinstance(given, Evaluated):
        return given._native
    if isinstance(given, str | os.PathLike):
        return Path(given)
    verdicts = list(given)
    judges = {verdict.judge for verdict in verdicts}
    only_judge = judges.pop() if len(judges) == 1 else None
    return only_judge or "the verdicts given", to_json(verdicts)


def _behind(
    benchmark: Benchmark | PathLike | None, outputs: Outputs | PathLike | None
) -> tuple[_native.Benchmark | None, _native.Outputs | None]:
    if benchmark is None and isinstance(outputs, Outputs):
        benchmark = outputs.benchmark
    if benchmark is None and outputs is not None:
        raise TypeError("outputs needs benchmark")
    return None if benchmark is None else to_benchmark(benchmark)._native, to_outputs(outputs)
