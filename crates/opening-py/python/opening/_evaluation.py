"""From prompts and answers to a leaderboard."""

import json
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native
from ._content import Content, NativeSteps, to_steps
from ._data import Benchmark, Outputs, PathLike, Questions, to_benchmark, to_outputs
from ._function import JudgeFunction, ScoreFunction, raising_from
from ._judge import Judge
from ._printout import Printout
from ._scorer import Scorer
from ._settings import Settings, settings_json
from ._verdicts import to_verdict

if TYPE_CHECKING:
    from ._settings import Unpack

Answers: TypeAlias = Mapping[str, Iterable[Content] | Mapping[str, Content] | Mapping[int, Content]]
"""Each model's answers: one for each question in order, or by the questions' ids."""

OnMissing: TypeAlias = Literal["skip", "forfeit", "judge"]


class Evaluated(Printout):
    """The leaderboard that `opening eval` prints, with its verdicts."""

    def __init__(self, native: _native.Evaluated) -> None:
        super().__init__(native.leaderboard())
        self._native = native
        self.verdicts = [to_verdict(record) for record in json.loads(native.verdicts())]

    def write_report(self, folder: PathLike) -> Path:
        """Writes the HTML report, and returns the page to open."""
        return self._native.write_report(folder)


@dataclass(frozen=True)
class Score:
    """One answer's score on each criterion."""

    instance: str
    model: str
    criteria: dict[str, float]
    notes: Sequence[str]


class EvaluatedScores(Printout):
    """The means that `opening score` prints, with each answer's scores."""

    def __init__(self, native: _native.EvaluatedScores, seed: int) -> None:
        super().__init__(native.leaderboard())
        self._native = native
        self._seed = seed
        self.scores = [_score(record) for record in json.loads(native.scores())]

    def by(self, view: Literal["criterion", "category", "topic", "task"]) -> Printout:
        """One view of the scores in detail."""
        return Printout(self._native.by(view, self._seed))

    def write_scores(self, file: PathLike) -> bool:
        """Writes the scores as the `opening` command reads them, unless there are none."""
        return self._native.write_scores(file)

    def write_report(self, folder: PathLike) -> Path:
        """Writes the HTML report, and returns the page to open."""
        return self._native.write_report(folder)


def evaluate(
    benchmark: Benchmark | PathLike | Questions,
    answers: Answers | None = None,
    *,
    outputs: Outputs | PathLike | None = None,
    judge: str | Judge | JudgeFunction | Scorer = "builtin",
    models: Sequence[str] = (),
    per_instance: int | None = None,
    all_pairs: bool = False,
    new_model: str | None = None,
    missing_answer: OnMissing = "skip",
    missing_image: OnMissing = "judge",
    seed: int = 0,
    run: PathLike | None = None,
    shard: str | None = None,
    limit: int | None = None,
    replace: bool = False,
    retry_failed: bool = False,
    dry_run: bool = False,
    **settings: "Unpack[Settings]",
) -> Evaluated:
    """Pairs the models, judges every battle and ranks them, as `opening eval` does.

    `answers` are in memory and `outputs` is a folder; either or both may be given. With `run`,
    results are kept in that folder as they arrive, and a second call does only what is left.
    Battles that fail are counted in the result, with a warning.
    """
    if callable(judge) or isinstance(judge, Scorer):
        judge, settings = Judge(judge, **settings), {}
    request = _request(benchmark, answers, outputs, judge, models, run, settings)
    request |= {"missing_answer": missing_answer, "missing_image": missing_image, "seed": seed}
    request |= {"shard": shard, "limit": limit, "replace": replace, "dry_run": dry_run}
    request |= {"retry_failed": retry_failed}
    with raising_from(None if isinstance(judge, str) else judge._function):
        done = Evaluated(_native.evaluate(request, per_instance, all_pairs, new_model))
    warn_if_incomplete(done)
    return done


def score(
    benchmark: Benchmark | PathLike | Questions,
    answers: Answers | None = None,
    *,
    outputs: Outputs | PathLike | None = None,
    scorer: str | Scorer | ScoreFunction = "openai",
    rubric: PathLike | None = None,
    with_gold: bool = False,
    models: Sequence[str] = (),
    missing_answer: Literal["skip", "judge"] = "skip",
    missing_image: Literal["skip", "judge"] = "judge",
    seed: int = 0,
    run: PathLike | None = None,
    shard: str | None = None,
    limit: int | None = None,
    replace: bool = False,
    retry_failed: bool = False,
    dry_run: bool = False,
    **settings: "Unpack[Settings]",
) -> EvaluatedScores:
    """Scores every answer by itself, as `opening score` does. The arguments are as for `evaluate`.

    A hosted scorer that is given by name uses the benchmark's own rubric by default. `with_gold`
    scores the gold answers too, and adds each model's difference from them.
    """
    if callable(scorer):
        scorer, settings = Scorer(scorer, rubric=rubric, **settings), {}
    elif isinstance(scorer, Scorer) and rubric is not None:
        raise TypeError("give the rubric to the Scorer, which is loaded already")
    request = _request(benchmark, answers, outputs, scorer, models, run, settings)
    request |= {"missing_answer": missing_answer, "missing_image": missing_image, "seed": seed}
    request |= {"shard": shard, "limit": limit, "replace": replace, "dry_run": dry_run}
    request |= {"retry_failed": retry_failed}
    with raising_from(None if isinstance(scorer, str) else scorer._function):
        done = EvaluatedScores(_native.score(request | {"rubric": rubric}, with_gold), seed)
    warn_if_incomplete(done)
    return done


def _request(
    benchmark: Benchmark | PathLike | Questions,
    answers: Answers | None,
    outputs: Outputs | PathLike | None,
    worker: str | Judge | Scorer,
    models: Sequence[str],
    run: PathLike | None,
    settings: Settings,
) -> dict[str, object]:
    if answers is not None and not isinstance(answers, Mapping):
        raise TypeError("answers maps each model to its answers; give a folder as outputs=")
    return {
        "benchmark": to_benchmark(benchmark)._native,
        "outputs": to_outputs(outputs),
        "answers": [(model, *_answers(given)) for model, given in (answers or {}).items()],
        "worker": to_worker(worker, run, settings),
        "rubric": None,
        "models": models,
        "run": run,
    }


def to_worker(worker: str | Judge | Scorer, run: PathLike | None, settings: Settings) -> object:
    if isinstance(worker, str):
        return worker, settings_json(settings)
    if settings:
        raise TypeError(f"give {', '.join(settings)} to {worker!r}, which is loaded already")
    if run is not None and worker._function and worker._function.version is None:
        kind = type(worker).__name__
        raise ValueError(
            "a run's folder reuses results, and cannot see that a function has changed; "
            f"give it as {kind}(function, version=1), and raise the version with each change"
        )
    return worker._native


def _answers(given: Iterable[Any]) -> tuple[list[str] | None, list[NativeSteps]]:
    if isinstance(given, str | bytes):
        raise TypeError("a model's answers must be a list or a mapping, not one text")
    if isinstance(given, Mapping):
        return [str(id) for id in given], [to_steps(answer) for answer in given.values()]
    return None, [to_steps(answer) for answer in given]


def _score(record: dict[str, Any]) -> Score:
    criteria = {name: float(given["Score"]) for name, given in record["score"].items()}
    notes = tuple(record.get("notes", ()))
    return Score(record["data_id"], record["model"]["name"], criteria, notes)


def warn_if_incomplete(done: Printout) -> None:
    if done.failure is not None:
        warnings.warn(done.failure, stacklevel=3)
