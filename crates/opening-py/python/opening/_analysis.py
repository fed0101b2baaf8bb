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

Grouping: TypeAlias = Literal["category", "topic", "task"]


def rank(
    *verdicts: Verdicts,
    by: Literal["category", "topic", "task", "opponent", "rule", "size"] | None = None,
    rule: TieRule = "force_divided",
    majority: bool = False,
    control: Sequence[Literal["side", "length", "images"]] = (),
    benchmark: Benchmark | PathLike | None = None,
    outputs: Outputs | PathLike | None = None,
    rounds: int = 1000,
    seed: int = 0,
) -> Printout:
    """The leaderboard of the pooled verdicts, as `opening rank` prints it."""
    sources, inputs = [_source(one) for one in verdicts], _native_inputs(benchmark, outputs)
    return Printout(_native.rank(sources, (by, rule), majority, control, inputs, (rounds, seed)))


def compare(
    *results: Verdicts | EvaluatedScores,
    rule: TieRule = "force_divided",
    criterion: str | None = None,
    baseline: str | None = None,
    candidate: str | None = None,
    by: Grouping | None = None,
    benchmark: Benchmark | PathLike | None = None,
    rounds: int = 1000,
    seed: int = 0,
) -> Printout:
    """Which differences between models are real, as `opening compare` prints it.

    With a `baseline` and a `candidate` it compares just those, overall and in the groups of `by`.
    The result's `regression` then says where the candidate is shown to be worse, if anywhere.
    """
    sources = [_results(one) for one in results]
    if baseline is None and candidate is None and by is None:
        return Printout(_native.compare(sources, rule, criterion, (rounds, seed)))
    if baseline is None or candidate is None:
        raise TypeError("give both baseline and candidate")
    compared = dict(baseline=baseline, candidate=candidate, by=by, rule=rule, criterion=criterion)
    return Printout(
        _native.regression(sources, compared, _native_inputs(benchmark, None), (rounds, seed))
    )


def explain(
    *results: Verdicts | EvaluatedScores,
    model: str,
    by: Grouping = "task",
    benchmark: Benchmark | PathLike | None = None,
    rounds: int = 1000,
    seed: int = 0,
) -> Printout:
    """Where and why one model loses, as `opening explain` prints it."""
    sources, inputs = [_results(one) for one in results], _native_inputs(benchmark, None)
    return Printout(_native.explain(sources, model, by, inputs, (rounds, seed)))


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
    judges, inputs = (
        [_source(one) for one in (judge, *more_judges)],
        _native_inputs(benchmark, outputs),
    )
    return Printout(_native.audit(_source(people), judges, inputs, (rounds, seed)))


def report(
    folder: PathLike,
    *verdicts: Verdicts,
    scores: Sequence[PathLike] = (),
    checkpoints: Sequence[str] = (),
    benchmark: Benchmark | PathLike | None = None,
    outputs: Outputs | PathLike | None = None,
    seed: int | None = None,
) -> Path:
    """Writes the HTML report of these judges, people's votes first, and returns its page."""
    sources = [_source(one) for one in verdicts]
    return _native.report(
        folder, sources, scores, checkpoints, _native_inputs(benchmark, outputs), seed
    )


def _results(
    given: Verdicts | EvaluatedScores,
) -> _native.EvaluatedScores | _native.Evaluated | tuple[str, str] | Path:
    return given._native if isinstance(given, EvaluatedScores) else _source(given)


def _source(given: Verdicts) -> _native.Evaluated | tuple[str, str] | Path:
    if isinstance(given, Evaluated):
        return given._native
    if isinstance(given, str | os.PathLike):
        return Path(given)
    verdicts = list(given)
    judges = {verdict.judge for verdict in verdicts}
    only_judge = judges.pop() if len(judges) == 1 else None
    return only_judge or "the verdicts given", to_json(verdicts)


def _native_inputs(
    benchmark: Benchmark | PathLike | None, outputs: Outputs | PathLike | None
) -> tuple[_native.Benchmark | None, _native.Outputs | None]:
    if benchmark is None and isinstance(outputs, Outputs):
        benchmark = outputs.benchmark
    if benchmark is None and outputs is not None:
        raise TypeError("outputs needs benchmark")
    return None if benchmark is None else to_benchmark(benchmark)._native, to_outputs(outputs)
