"""The kinds of row, each of which measures itself and gives its cells."""
from dataclasses import dataclass
from typing import Callable, Optional

from measure import Failed, Figure, in_turn

Measurement = Callable[[], Figure]


def verdict(met):
    return "met" if met else "**missed**"


@dataclass
class Race:
    """Halation against the fastest of its peers, which it should beat `target` times over."""
    name: str
    halation: Measurement
    peers: dict[str, Measurement]
    target: float

    def heading(self):
        return ["Work", "Halation", "Peer", "Its figure", "Ratio", "Target", "", "Peak MB", "Peer's MB"]

    def cells(self, repeats):
        ours, *theirs = in_turn([self.halation, *self.peers.values()], repeats)
        peer, best = min(zip(self.peers, theirs), key=lambda entry: entry[1].value)
        ratio = best.value / ours.value
        return [ours, peer, best, f"{ratio:.2f}x", f"{self.target}x", verdict(ratio >= self.target),
                f"{ours.peak_mb:.0f}", f"{best.peak_mb:.0f}"]


@dataclass
class Spread:
    """The same work under several conditions. `judge` turns their figures into one last cell."""
    name: str
    conditions: dict[str, Measurement]
    judged: str = "Peak MB"
    judge: Optional[Callable[..., str]] = None

    def heading(self):
        return ["Work", *self.conditions, self.judged]

    def cells(self, repeats):
        figures = in_turn(self.conditions.values(), repeats)
        return [*figures, self.judge(*figures) if self.judge else f"{max(f.peak_mb for f in figures):.0f}"]


def print_table(title, rows, repeats):
    """Prints Markdown, row by row as it is measured. Returns how many rows could not be measured."""
    def print_line(cells):
        print("| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |", flush=True)

    heading = rows[0].heading()
    print(f"\n### {title}\n")
    print_line(heading)
    print("|" + "---|" * len(heading))
    failures = 0
    for row in rows:
        try:
            print_line([f"`{row.name}`", *row.cells(repeats)])
        except Failed as failure:
            print_line([f"`{row.name}`", f"**failed**: {failure}", *[""] * (len(heading) - 2)])
            failures += 1
    return failures
