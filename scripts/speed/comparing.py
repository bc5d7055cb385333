"""A table of Fathom beside other Pythons, for the benchmark scripts."""

import argparse
import shutil
import statistics
import subprocess
from pathlib import Path

from charting import draw_speed_ups
from measuring import Run, measure

ROOT = Path(__file__).resolve().parents[2]


def compare(commands: list[list[str]], program: Path, repeat: int) -> list[Run] | None:
    """Each runtime's median time and highest peak, or None unless all succeed and agree."""
    rounds = [[measure([*command, str(program)]) for command in commands] for _ in range(repeat)]
    outputs = {run.output for runs in rounds for run in runs}
    if len(outputs) != 1 or None in outputs:
        return None
    return [
        Run(statistics.median(run.seconds for run in runs), max(run.peak_mebibytes for run in runs), runs[0].output)
        for runs in zip(*rounds, strict=True)
    ]


def print_row(first: str, cells: list[str]) -> None:
    print(f"| {first:28} |", *(f"{cell:>14} |" for cell in cells), flush=True)


def parse_arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Adds the options that every comparison has, and reads the command line."""
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("peers", nargs="*", default=["python3"], metavar="PYTHON", help="the Pythons to compare with")
    parser.add_argument("--only", default="*", metavar="PATTERN", help="the names of the benchmarks to run")
    parser.add_argument("--repeat", type=int, default=3, metavar="N", help="runs of each (default: 3)")
    parser.add_argument("--fathom", metavar="BINARY", help="instead of the release build")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw the speed-ups, as SVG")
    settings = parser.parse_args()
    if settings.repeat < 1:
        parser.error("that leaves nothing to run")
    for command in [*settings.peers, settings.fathom, "time"]:
        if command and not shutil.which(command):
            parser.error(f"there is no program {command}")
    return settings


def print_table(settings: argparse.Namespace, folder: Path, *fathom_options: str) -> int:
    """Compares the runtimes on the chosen programs in `folder`. Returns the exit status."""
    programs = sorted(folder.glob(f"{settings.only}.py"))
    if not programs:
        raise SystemExit(f"no program in {folder} is called {settings.only}")
    if not settings.fathom:
        subprocess.run([ROOT / "scripts/run", "--version"], stdout=subprocess.DEVNULL, check=True)
    fathom = settings.fathom or str(ROOT / "build/fathom")
    commands = [[fathom, *fathom_options], *([peer, "-I", "-S"] for peer in settings.peers)]

    headings = ["Fathom", "peak memory"]
    for peer in settings.peers:
        headings += [Path(peer).name, "peak memory", "speed-up"]
    print_row("benchmark", headings)
    print_row("---", ["---:"] * len(headings))

    speed_ups: dict[str, list[float]] = {}
    for program in programs:
        runs = compare(commands, program, settings.repeat)
        if runs is None:
            print_row(program.stem, ["wrong output"] + [""] * (len(headings) - 1))
            continue
        speed_ups[program.stem] = [run.seconds / runs[0].seconds for run in runs[1:]]
        cells = []
        for run in runs:
            cells += [f"{run.seconds:.3f} s", f"{run.peak_mebibytes:.0f} MiB"]
            if run is not runs[0]:
                cells.append(f"{run.seconds / runs[0].seconds:.2f}x")
        print_row(program.stem, cells)

    means = ["", ""]
    for ratios in zip(*speed_ups.values(), strict=True):
        means += ["", "", f"{statistics.geometric_mean(ratios):.2f}x"]
    print_row("geometric mean", means)
    if settings.chart and speed_ups:
        settings.chart.write_text(draw_speed_ups([Path(peer).name for peer in settings.peers], speed_ups))
    return 0 if len(speed_ups) == len(programs) else 1
