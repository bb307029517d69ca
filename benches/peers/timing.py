"""What every comparison shares: paths, timing and the printed table."""

import math
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RELEASE = ROOT / "target" / "release"
TELEMINE = RELEASE / "telemine"
DATA = Path(os.environ.get("TELEMINE_DATA", ROOT.parent / "shared" / "data"))


def best_time(work: Callable[[], object], repeats: int = 5, budget: float = 2.0) -> float:
    """The shortest of up to `repeats` runs, in seconds. Stops once `budget` seconds are spent."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run(*command: object, codes: Sequence[int] = (0,)) -> str:
    """Runs a program to its end and returns its standard output. `codes` are its good exits."""
    finished = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if finished.returncode not in codes:
        raise RuntimeError(f"{command} failed: {finished.stderr}")
    return finished.stdout


def peak_megabytes(command: Sequence[object]) -> float:
    """Watches the process, because `wait4` would report this script's own size if it is larger."""
    quiet, peak = subprocess.DEVNULL, 0.0
    with subprocess.Popen([str(word) for word in command], stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2]
            peak = int(status.split()[0]) / 1024 if status else peak
            time.sleep(0.0005)
    return peak


def geometric_mean(ratios: Iterable[float]) -> float:
    logs = [math.log(ratio) for ratio in ratios]
    return math.exp(sum(logs) / len(logs))


def print_header(title: str, columns: Sequence[str]) -> None:
    """Starts a Markdown table."""
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: object) -> None:
    shown = [f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("| " + " | ".join(shown) + " |", flush=True)
