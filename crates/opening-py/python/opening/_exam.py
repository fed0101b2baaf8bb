"""An exam that tells whether a judge can be trusted on your own questions."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._data import Benchmark, PathLike, Questions, to_benchmark
from ._evaluation import to_worker, warn_if_incomplete
from ._function import JudgeFunction, raising_from
from ._judge import Judge
from ._printout import Printout
from ._scorer import Scorer
from ._settings import Settings

if TYPE_CHECKING:
    from ._settings import Unpack


class Examined(Printout):
    """The tables and the conclusion that `opening exam` prints."""

    def __init__(self, native: _native.Examined) -> None:
        super().__init__(native.printout())
        self._native = native

    def write_report(self, folder: PathLike) -> Path:
        """Writes the HTML report with the worst cases, and returns the page to open."""
        return self._native.write_report(folder)


def exam(
    benchmark: Benchmark | PathLike | Questions | None = None,
    *,
    pairs: PathLike | Sequence[PathLike] = (),
    judge: str | Judge | JudgeFunction | Scorer = "builtin",
    kinds: str | Sequence[str] = "all",
    forms: int = 1,
    seed: int = 0,
    run: PathLike | None = None,
    limit: int | None = None,
    retry_failed: bool = False,
    dry_run: bool = False,
    **settings: "Unpack[Settings]",
) -> Examined:
    """Examines a judge or a scorer, as `opening exam` does.

    The benchmark's gold answers are set against versions made worse on purpose, and the judge's
    verdicts on the files of `pairs` against people's votes. Either or both may be given.
    """
    if callable(judge) or isinstance(judge, Scorer):
        judge, settings = Judge(judge, **settings), {}
    request = {
        "benchmark": None if benchmark is None else to_benchmark(benchmark)._native,
        "pairs": [pairs] if isinstance(pairs, str | os.PathLike) else pairs,
        "worker": to_worker(judge, run, settings),
        "kinds": kinds.split(",") if isinstance(kinds, str) else kinds,
        "forms": forms,
        "seed": seed,
        "run": run,
        "limit": limit,
        "retry_failed": retry_failed,
        "dry_run": dry_run,
    }
    with raising_from(None if isinstance(judge, str) else judge._function):
        done = Examined(_native.exam(request))
    warn_if_incomplete(done)
    return done
