"""Runs commands and turns their time and memory into figures."""
import json
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HALATION = ROOT / "build" / "halation"


class Failed(Exception):
    """A command ended with a status that it should not have. The text is its last complaint."""


@dataclass
class Figure:
    value: float
    peak_mb: float = 0
    unit: str = "ms"

    def per(self, count):
        return Figure(self.value / count, self.peak_mb, self.unit)

    def __str__(self):
        return f"{self.value:.{2 if self.value < 10 else 1 if self.value < 100 else 0}f} {self.unit}"


def execute(command, statuses=(0,), stdin=""):
    """Returns the command's standard output, and its wall time with the peak memory of its largest process."""
    with tempfile.NamedTemporaryFile("r") as usage:
        # A child of Python would report Python's memory as its own least peak; GNU time is tiny.
        wrapped = ["/usr/bin/time", "-q", "-f", "%M", "-o", usage.name, *map(str, command)]
        start = time.perf_counter()
        done = subprocess.run(wrapped, input=stdin, capture_output=True, text=True, errors="replace")
        seconds = time.perf_counter() - start
        if done.returncode not in statuses:
            complaint = done.stderr.strip().splitlines() or [f"{command[0]}: exit status {done.returncode}"]
            raise Failed(complaint[-1])
        return done.stdout, Figure(1000 * seconds, int(usage.read()) / 1024)


def whole_command(command, **options):
    return execute(command, **options)[1]


def self_timed(command):
    """For a command that times its own frames and prints JSON with their `median_ms`."""
    output, whole = execute(command)
    return Figure(json.loads(output)["median_ms"], whole.peak_mb)


def in_turn(measurements, repeats):
    """The median of each measurement. They take turns, so a drift in the machine's speed touches all alike."""
    rounds = [[measure() for measure in measurements] for _ in range(repeats)]
    return [Figure(statistics.median(figure.value for figure in figures),
                   max(figure.peak_mb for figure in figures), figures[0].unit) for figures in zip(*rounds)]
