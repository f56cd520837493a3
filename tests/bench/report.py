"""Collects the benchmark's tables, and prints them as text, Markdown or JSON."""

import json
import sys
from typing import Any

from workloads import Json


def cell(value: Any) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "NO"
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)


class Report:
    def __init__(self, machine: Json) -> None:
        self.machine = machine
        self.tables: dict[str, list[Json]] = {}
        self.disagreements: list[str] = []

    def add(self, table: str, **row: Any) -> None:
        self.tables.setdefault(table, []).append(row)

    def at_most(self, what: str, value: float, limit: float) -> None:
        self.add("targets", what=what, measured=value, target=f"at most {limit:g}", met=value <= limit)

    def at_least(self, what: str, value: float, limit: float) -> None:
        self.add("targets", what=what, measured=value, target=f"at least {limit:g}", met=value >= limit)

    def require(self, agrees: bool, complaint: str) -> None:
        """Unlike a missed target, this fails the run: the figures would compare different work."""
        if not agrees:
            self.disagreements.append(complaint)
            print(f"error: {complaint}", file=sys.stderr)

    def print_json(self) -> None:
        print(json.dumps({"machine": self.machine, **self.tables, "disagreements": self.disagreements}, indent=1))

    def print_tables(self, markdown: bool) -> None:
        print("; ".join(f"{key}: {value}" for key, value in self.machine.items()))
        for title in sorted(self.tables, key=lambda name: name == "targets"):
            rows = self.tables[title]
            lines = [[key.replace("_", " ") for key in rows[0]]] + [[cell(v) for v in row.values()] for row in rows]
            is_text = [isinstance(value, str) for value in rows[0].values()]
            print(f"\n{'### ' if markdown else ''}{title.replace('_', ' ').capitalize()}\n")
            if markdown:
                lines.insert(1, ["---" if text else "---:" for text in is_text])
                print("\n".join(f"| {' | '.join(line)} |" for line in lines))
                continue
            widths = [max(map(len, column)) for column in zip(*lines)]
            for line in lines:
                print("  ".join(c.ljust(w) if text else c.rjust(w) for c, w, text in zip(line, widths, is_text)))
