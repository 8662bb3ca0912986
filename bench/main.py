"""Times Halation and its peers in turn, on the same pictures and cores, and prints Markdown tables of medians."""
import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

import own_rows
import peer_rows
from material import Material
from measure import HALATION, ROOT, Failed, execute
from table import print_table

SECTIONS = {
    "frames": peer_rows.frame_rows, "commands": peer_rows.command_rows, "nodes": own_rows.node_rows,
    "presets": own_rows.preset_rows, "sizes": own_rows.size_rows, "radii": own_rows.radius_rows,
    "formats": own_rows.format_rows, "simd": own_rows.simd_rows, "threads": own_rows.thread_rows,
    "expressions": own_rows.expression_rows, "memory": own_rows.memory_rows, "suite": own_rows.suite_rows,
}
PEER_SECTIONS = ["frames", "commands"]


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="bench/run", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="sections:\n" + "\n".join(f"  {name:12} {rows.__doc__}" for name, rows in SECTIONS.items()))
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help="a section, `all`, or a row such as kuiper (default: frames and commands, "
                             "the two with peers)")
    parser.add_argument("--picture", type=Path, action="append",
                        help="repeatable; scaled to each size needed (default: assets/demo.png)")
    parser.add_argument("--frames", type=int, default=100, help="frames in a run (default: 100)")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each tool for a row (default: 3)")
    parser.add_argument("--cores", type=int, help="confine every tool to this many cores (default: all)")
    return parser.parse_args()


def chosen_tables(names, material):
    """Each chosen section's title and rows. A row's name also chooses its variants, as `clip` does `clip-limbo`."""
    sections = list(SECTIONS) if "all" in names else [name for name in names if name in SECTIONS] or PEER_SECTIONS
    tables = {SECTIONS[section].__doc__: SECTIONS[section](material) for section in sections}
    wanted = [name for name in names if name not in SECTIONS and name != "all"]
    if not wanted:
        return tables

    def chooses(name, row):
        return row.name == name or row.name.startswith(name + "-")
    every_row = [row for rows in tables.values() for row in rows]
    for name in wanted:
        if not any(chooses(name, row) for row in every_row):
            sys.exit(f"There is no section or row '{name}'. Sections: {', '.join(SECTIONS)}. "
                     f"Rows: {', '.join(row.name for row in every_row)}.")
    return {title: [row for row in rows if any(chooses(name, row) for name in wanted)]
            for title, rows in tables.items()}


def describe_machine(arguments):
    model = re.search(r"^Model name:\s*(.*)", execute(["env", "LC_ALL=C", "lscpu"])[0], re.MULTILINE)
    versions = [execute([HALATION, "--version"])[0].strip(),
                "FFmpeg " + execute(["ffmpeg", "-version"])[0].split()[2], execute(["vips", "--version"])[0].strip()]
    print(f"{model[1] if model else 'Unknown CPU'}, {len(os.sched_getaffinity(0))} cores; {', '.join(versions)}. "
          f"Medians of {arguments.repeats} runs of up to {arguments.frames} frames; times are for one frame or picture.")


def main():
    arguments = parse_arguments()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:arguments.cores])
    describe_machine(arguments)
    failures = 0
    for picture in arguments.picture or [ROOT / "assets" / "demo.png"]:
        if not picture.is_file():
            sys.exit(f"{picture}: no such picture.")
        with tempfile.TemporaryDirectory(prefix="halation-bench-") as folder:
            tables = chosen_tables(arguments.names, Material(picture.resolve(), Path(folder), arguments.frames))
            print(f"\n## {picture.name}")
            failures += sum(print_table(title, rows, arguments.repeats) for title, rows in tables.items() if rows)
    sys.exit(failures > 0)


if __name__ == "__main__":
    try:
        main()
    except Failed as failure:
        sys.exit(str(failure))
