"""Benchmarks, and folders of answers to them."""

import functools
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._content import Content, ImageLike, Step, to_steps

PathLike: TypeAlias = str | os.PathLike[str]


class Resolved(list[Step]):
    """Steps from a data file. A step whose image is not on disk keeps its text."""

    missing_images: list[str]
    """The images that the file names and the disk lacks."""

    def __init__(
        self, steps: Iterable[tuple[str, Path | bytes | None]], missing_images: list[str]
    ) -> None:
        super().__init__(Step(text, image) for text, image in steps)
        self.missing_images = missing_images

    @property
    def text(self) -> str:
        """The text of all the steps, a line each."""
        return "\n".join(step.text for step in self if step.text)

    @property
    def images(self) -> list[ImageLike | str]:
        """Each image, as a path or as the bytes of an image file."""
        return [step.image for step in self if step.image is not None]


@dataclass(frozen=True)
class Question:
    """A prompt in memory. Without ids, questions are numbered from 1."""

    prompt: Content
    id: str | int | None = None
    category: str | None = None
    gold: Content | None = None


Questions: TypeAlias = Iterable[Question | Content] | Mapping[str, Content] | Mapping[int, Content]
"""Prompts or questions in order, or prompts by id."""


@dataclass(frozen=True)
class Instance:
    """One question of a benchmark, with its gold answer."""

    id: str
    topic: int
    task: int
    topic_name: str
    task_name: str
    input: Resolved
    gold: Resolved


class Benchmark(Mapping[str, Instance]):
    """The instances of a CSV, JSON or JSON Lines file, by id and in file order."""

    def __init__(self, path: PathLike, *, allow_outside: bool = False) -> None:
        self.path = Path(path).absolute()
        self._native = _native.Benchmark(self.path, allow_outside)
        self._ids = self._native.ids()
        self._remake = functools.partial(Benchmark, self.path, allow_outside=allow_outside)

    @staticmethod
    def from_questions(questions: Questions) -> "Benchmark":
        """A benchmark in memory, whose `path` is empty."""
        if isinstance(questions, str | bytes):
            raise TypeError("the questions must be a list or a mapping, not one text")
        if isinstance(questions, Mapping):
            listed = [Question(prompt, id) for id, prompt in questions.items()]
        else:
            listed = [one if isinstance(one, Question) else Question(one) for one in questions]
        benchmark = Benchmark.__new__(Benchmark)
        benchmark.path = Path()
        benchmark._native = _native.Benchmark.of_questions(
            [
                (
                    None if one.id is None else str(one.id),
                    to_steps(one.prompt),
                    one.category,
                    None if one.gold is None else to_steps(one.gold),
                )
                for one in listed
            ]
        )
        benchmark._ids = benchmark._native.ids()
        benchmark._remake = functools.partial(Benchmark.from_questions, listed)
        return benchmark

    def __getitem__(self, id: str) -> Instance:
        text, asked, gold = self._native.instance(id)
        record = json.loads(text)
        return Instance(
            id=record["total_uid"],
            topic=int(record["meta_task_id"]),
            task=int(record["subtask_id"]),
            topic_name=record["meta_task_name"],
            task_name=record["subtask_name"],
            input=Resolved(*asked),
            gold=Resolved(*gold),
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._remake, ()


class Outputs:
    """A folder in which each entry holds one model's answers to `benchmark`, in any layout."""

    def __init__(
        self, path: PathLike, benchmark: Benchmark, *, allow_outside: bool = False
    ) -> None:
        self.path = Path(path).absolute()
        self.benchmark = benchmark
        self._allow_outside = allow_outside
        self._native = _native.Outputs(self.path, allow_outside)
        self.models: list[str] = self._native.models(benchmark._native)

    def answer(self, model: str, instance: str) -> Resolved | None:
        """A model's answer to an instance, or None. The model `Human` gives the gold answer."""
        found = self._native.answer(self.benchmark._native, model, instance)
        return None if found is None else Resolved(*found)

    def __reduce__(self) -> tuple[Any, ...]:
        remake = functools.partial(Outputs, allow_outside=self._allow_outside)
        return remake, (self.path, self.benchmark)


def to_benchmark(given: Benchmark | PathLike | Questions) -> Benchmark:
    if isinstance(given, Benchmark):
        return given
    if isinstance(given, str | os.PathLike):
        return Benchmark(given)
    return Benchmark.from_questions(given)


def to_outputs(given: Outputs | PathLike | None) -> _native.Outputs | None:
    if isinstance(given, Outputs):
        return given._native
    return None if given is None else _native.Outputs(given, False)
