"""Evaluations, judges, rewards and metrics for answers that interleave text and images.

>>> import opening
>>> answers = {"mine": ["Steep it."], "baseline": ["No."]}
>>> len(opening.evaluate(["How do I brew tea?"], answers, judge="random").verdicts)
1
"""

from ._analysis import audit, compare, explain, rank, report
from ._client import RewardClient
from ._content import Content, ImageLike, Step
from ._data import Benchmark, Instance, Outputs, Question, Resolved
from ._errors import DataError, JudgeError, OpeningError
from ._evaluation import Evaluated, EvaluatedScores, Score, evaluate, score
from ._exam import Examined, exam
from ._judge import Judge
from ._metrics import Agreements, Leaderboard, agreement, leaderboard
from ._printout import Printout, Table
from ._rewards import Group, Rewards
from ._scorer import Scorer
from ._settings import Settings
from ._verdicts import (
    Battle,
    Judgement,
    Verdict,
    Winner,
    read_battles,
    read_verdicts,
    write_verdicts,
)
from .trainers import TrlReward, VerlReward

__all__ = [
    "Agreements",
    "Battle",
    "Benchmark",
    "Content",
    "DataError",
    "Evaluated",
    "EvaluatedScores",
    "Examined",
    "Group",
    "ImageLike",
    "Instance",
    "Judge",
    "JudgeError",
    "Judgement",
    "Leaderboard",
    "OpeningError",
    "Outputs",
    "Printout",
    "Question",
    "Resolved",
    "RewardClient",
    "Rewards",
    "Score",
    "Scorer",
    "Settings",
    "Step",
    "Table",
    "TrlReward",
    "Verdict",
    "VerlReward",
    "Winner",
    "agreement",
    "audit",
    "compare",
    "evaluate",
    "exam",
    "explain",
    "leaderboard",
    "rank",
    "read_battles",
    "read_verdicts",
    "report",
    "score",
    "write_verdicts",
]
