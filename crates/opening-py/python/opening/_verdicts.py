"""Battles, judgements and verdicts, and their files."""

import json
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any, Literal, TypeAlias

from . import _native

Winner: TypeAlias = Literal["A", "B", "Tie(A)", "Tie(B)", "Tie"]
Explanation: TypeAlias = str | dict[str, dict[str, float]]


@dataclass(frozen=True)
class Battle:
    """Two models that meet on one instance."""

    instance: str
    model_a: str
    model_b: str
    turn: int | None = field(default=None, kw_only=True)
    question: str | None = field(default=None, kw_only=True)
    """What ready-made pairs on one question share. Such battles are resampled together."""
    model_ids: tuple[str, str] | None = field(default=None, kw_only=True, compare=False)
    """The ids that the file gave the models, kept for writing it again."""


@dataclass(frozen=True)
class Verdict(Battle):
    """A decided battle."""

    winner: Winner
    judge: str | None = None
    probabilities: dict[str, float] | None = None
    explanation: Explanation | None = None
    notes: Sequence[str] = ()
    origin: dict[str, str] | None = field(default=None, kw_only=True, compare=False)
    """Its `kind` is `judge`, with the hash of its `identity`, or `rater` or `forfeit`."""
    seen: str | None = field(default=None, kw_only=True, compare=False)
    """The hash of the input and the answers that were shown."""
    flipped: bool | None = field(default=None, kw_only=True, compare=False)
    """Where it was judged in both orders, whether they took opposite sides."""
    split: bool | None = field(default=None, kw_only=True, compare=False)
    """Where a panel judged it, whether its members took opposite sides."""
    reason: str | None = field(default=None, kw_only=True, compare=False)
    """Why, in a sentence, where the explanation is figures."""


@dataclass(frozen=True)
class Judgement:
    """A judge's decision on two answers. Not every judge gives probabilities."""

    winner: Winner
    judge: str | None
    probabilities: dict[str, float] | None
    explanation: Explanation | None
    notes: Sequence[str]
    origin: dict[str, str] | None = field(default=None, kw_only=True, compare=False)
    flipped: bool | None = field(default=None, kw_only=True, compare=False)
    split: bool | None = field(default=None, kw_only=True, compare=False)
    reason: str | None = field(default=None, kw_only=True, compare=False)

    def on(self, battle: Battle) -> Verdict:
        """The record of this judgement on a battle."""
        return Verdict(**{**vars(battle), **vars(self)})


def read_battles(path: str | PathLike[str]) -> list[Battle]:
    """Reads a file of battles. A file of verdicts serves too."""
    return [_battle(record) for record in json.loads(_native.read_battles(path))]


def read_verdicts(path: str | PathLike[str]) -> list[Verdict]:
    """Reads a file of verdicts or votes.

    Records with no winner, and votes that were not anonymous, are left out with a warning.
    """
    records, undecided, not_anonymous = _native.read_verdicts(path)
    left_out = {"they have no winner": undecided, "the rater knew the models": not_anonymous}
    for reason, count in left_out.items():
        if count:
            warnings.warn(f"{path}: records left out, as {reason}: {count}", stacklevel=2)
    return [to_verdict(record) for record in json.loads(records)]


def write_verdicts(path: str | PathLike[str], verdicts: Iterable[Verdict]) -> None:
    """Replaces the file with verdicts, in the form that the `opening` command reads."""
    _native.write_verdicts(path, to_json(verdicts))


def to_json(verdicts: Iterable[Verdict]) -> str:
    return json.dumps([vars(verdict) for verdict in verdicts])


def to_judgement(record: dict[str, Any], judge: str | None) -> Judgement:
    return Judgement(
        record["winner"],
        judge,
        record.get("probabilities"),
        record.get("explanation"),
        tuple(record.get("notes", ())),
        origin=record.get("origin"),
        flipped=record.get("flipped"),
        split=record.get("split"),
        reason=record.get("reason"),
    )


def to_verdict(record: dict[str, Any]) -> Verdict:
    verdict = to_judgement(record, record.get("judge")).on(_battle(record))
    return replace(verdict, seen=record.get("seen"))


def _battle(record: dict[str, Any]) -> Battle:
    a, b = record["model_A"], record["model_B"]
    return Battle(
        record["data_id"],
        a["name"],
        b["name"],
        turn=record.get("turn"),
        question=record.get("question_id"),
        model_ids=(a["id"], b["id"]),
    )
