"""Tables and notes, for a terminal, a notebook, pandas or a paper."""

import json
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, repr=False)
class Table:
    """One table. Its cells are unrounded, and rates are fractions."""

    title: str
    header: list[str]
    cells: list[list[Any]]
    text: str
    csv: str
    markdown: str
    latex: str
    html: str

    def rows(self) -> list[dict[str, Any]]:
        """A dictionary for each row, as `pandas.DataFrame` takes them."""
        return [dict(zip(self.header, row, strict=True)) for row in self.cells]

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


class Printout:
    """What the `opening` command prints: tables, and the notes that a reader needs with them."""

    def __init__(self, sent: str) -> None:
        record = json.loads(sent)
        self.tables = [Table(**table) for table in record["tables"]]
        """The first is the main result."""
        self.notes: list[str] = record["notes"]
        """What was left out, and warnings."""
        self.failure: str | None = record["failure"]
        """Why the work is incomplete, if it is."""
        self.regression: str | None = record["regression"]
        """Where a comparison shows its candidate to be worse, in words."""
        self.figures: dict[str, Any] = json.loads(record["json"])
        """All the figures, with the keys of `--format json`."""
        self.text: str = record["text"]
        self.markdown: str = record["markdown"]
        self.latex: str = record["latex"]
        self.latex_with_intervals: str = record["latex_with_intervals"]
        self.html: str = record["html"]

    def rows(self) -> list[dict[str, Any]]:
        """The rows of the main table, as `pandas.DataFrame` takes them."""
        return self.tables[0].rows()

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html
