"""The miners against Borgelt's (pyfim), LCM and rusket. Arguments name the groups to run."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import (
    DATA,
    RELEASE,
    ROOT,
    TELEMINE,
    best_time,
    geometric_mean,
    peak_megabytes,
    print_header,
    print_row,
    run,
)

FP_GROWTH = ("pyfim fpgrowth-c", "pyfim fpgrowth-s")
ECLAT = tuple(f"pyfim eclat-{algo}" for algo in "abdr")
APRIORI = ("pyfim apriori",)
PYFIM = FP_GROWTH + ECLAT + APRIORI
# Trying every variant takes far longer than the comparison, so the winners are remembered.
WINNERS = ROOT / "target" / "peers" / "fastest-miners.json"


def simulated(name: str) -> Path:
    """`ROWSxITEMSxPERCENT`: rows of that mean density, in which neighbouring items go together."""
    import numpy

    file = WINNERS.with_name(f"{name}.dat")
    if not file.exists():
        rows, items, percent = (int(number) for number in name.split("x"))
        random = numpy.random.default_rng(1)
        densities = random.uniform(0.5, 1.5, items) * percent / 100
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("w") as lines:
            for start in range(0, rows, 1000):
                draws = random.random((min(1000, rows - start), items))
                draws[:, 1::3] = (draws[:, 0:-1:3] + 0.1 * draws[:, 1::3]) % 1
                for row in draws < densities:
                    print(*numpy.flatnonzero(row).tolist(), file=lines)
    return file


@dataclass(frozen=True)
class Workload:
    data: str
    min_count: int
    kind: str = "all"
    max_len: int = 0

    def __str__(self) -> str:
        return f"{self.data} {self.min_count}" + ("" if self.kind == "all" else f" {self.kind}")

    @property
    def file(self) -> Path:
        if self.data.endswith(".dat"):
            return Path(self.data)
        return simulated(self.data) if "x" in self.data else DATA / "fimi" / f"{self.data}.dat"

    def command(self, *options: object) -> list[object]:
        query = ["--min-count", self.min_count, "--kind", self.kind]
        length = ["--max-len", self.max_len] if self.max_len else []
        return [TELEMINE, "itemsets", self.file, *query, *length, *options]


def workloads(text: str, kind: str = "all", max_len: int = 0) -> list[Workload]:
    pairs = (pair.split() for pair in text.split(","))
    return [Workload(data, int(count), kind, max_len) for data, count in pairs]


DENSE = workloads("chess 900, chess 480, connect 13512, connect 3378, pumsb_head 2170")
SPARSE = workloads("retail 5, retail 2, T10I4D100K 3")
CLOSED = workloads("chess 1280, mushroom 1, connect 13512, pumsb_head 2600, retail 3", "closed")
MAXIMAL = workloads("chess 800, connect 6756, pumsb_head 2600, retail 5", "maximal")
GENERATORS = workloads("chess 1280, mushroom 1, connect 13512, retail 3", "generators")
WRITE = workloads("chess 1280, mushroom 200, connect 40535, retail 3")
COLLECT = workloads("chess 1280, mushroom 400, connect 47290, retail 5")
SHORT = workloads("chess 640, connect 13512, pumsb_head 867", max_len=4)
OTHERS = [
    *workloads("20000x64x40 600, 20000x65x40 600, 20000x200x20 200, 20000x2000x2 10"),
    *workloads("20000x2000x10 500, 100000x300x4 30, 1000000x300x4 300, 1000000x30x40 10000"),
    *workloads(
        "chess 2600, connect 60000, mushroom 20, pumsb_head 1500, retail 100, T10I4D100K 50"
    ),
    *workloads("20000x200x20 300, connect 27000, T10I4D100K 5", "closed"),
    *workloads("20000x200x20 300, mushroom 8, T10I4D100K 5", "maximal"),
]
COUNT = ("--count",)
TEXT = ("--format", "fimi", "--output", os.devnull)


def run_peer(peer: str, job: Workload, cpu_seconds: float = 600) -> dict[str, Any] | None:
    """What the peer took, or None if it ran out of time."""
    script = Path(__file__).with_name("mining_peers.py")
    words = [sys.executable, script, peer, job.file, job.kind, job.min_count, job.max_len]
    command = [str(word) for word in [*words, cpu_seconds]]
    finished = subprocess.run(command, capture_output=True, text=True)
    if finished.returncode > 0:
        raise RuntimeError(finished.stderr)
    reports = [line for line in finished.stdout.splitlines() if line.startswith("{")]
    return json.loads(reports[-1]) if reports else None


def fastest_variant(peers: Sequence[str], job: Workload) -> str:
    winners: dict[str, str] = json.loads(WINNERS.read_text()) if WINNERS.exists() else {}
    key = f"{job!r} {peers}"
    if len(peers) > 1 and key not in winners:
        least = 600.0
        for peer in peers:
            if (took := run_peer(peer, job, least)) and took["cpu"] < least:
                least, winners[key] = took["cpu"], peer
        WINNERS.parent.mkdir(parents=True, exist_ok=True)
        WINNERS.write_text(json.dumps(winners, indent=1))
    return winners.get(key, peers[0])


def time_peer(peers: Sequence[str], job: Workload) -> tuple[str, dict[str, Any]]:
    peer, runs = fastest_variant(peers, job), list[dict[str, Any]]()
    while len(runs) < 3 and sum(took["seconds"] for took in runs) < 0.5:
        took = run_peer(peer, job)
        assert took, f"{peer} failed on {job}"
        runs.append(took)
    return peer, min(runs, key=lambda took: took["seconds"])


def time_ours(job: Workload, *options: object) -> float:
    return best_time(lambda: run(*job.command(*options)), budget=1.0)


def compare(title: str, jobs: list[Workload], peers: Sequence[str], *options: object) -> None:
    columns = ["Workload", "Fastest peer", "Peer s", "Ours s", "Ratio", "Two threads"]
    print_header(title, [*columns, "Peer MB", "Ours MB"])
    ratios = []
    for job in jobs:
        peer, took = time_peer(peers, job)
        one, two = (time_ours(job, *options, "--threads", threads) for threads in (1, 2))
        ratios.append(took["seconds"] / one)
        peak = peak_megabytes(job.command(*options, "--threads", 1))
        print_row(job, peer, took["seconds"], one, ratios[-1], one / two, took["peak"], peak)
    print_row("Geometric mean", "", "", "", geometric_mean(ratios), "", "", "")


def collect() -> None:
    columns = ["Workload", "Fastest peer", "Peer s", "Ours s", "Ratio", "Peer MB", "Ours MB"]
    print_header("Collect in memory", columns)
    ratios = []
    for job in COLLECT:
        peer, took = time_peer(("rusket fpgrowth", "rusket eclat"), job)
        runs = [json.loads(run(RELEASE / "mining", job.file, job.min_count)) for _ in range(3)]
        ours = min(runs, key=lambda ours: ours["seconds"])
        assert ours["count"] == took["count"], (ours, took)
        ratios.append(took["seconds"] / ours["seconds"])
        times = took["seconds"], ours["seconds"], ratios[-1]
        print_row(job, peer, *times, took["grown"], ours["grown"])
    print_row("Geometric mean", "", "", "", geometric_mean(ratios), "", "")


def auto() -> None:
    miners = ["auto", "depth-first", "fptree", "apriori"]
    print_header("Auto against our best miner", ["Workload", *miners, "Auto / best"])
    for jobs, options in [(DENSE + SPARSE + CLOSED + MAXIMAL + SHORT, COUNT), (WRITE, TEXT)]:
        for job in jobs:
            # Apriori is far behind, or past its limit, unless the length is limited.
            tried = miners if job.max_len else miners[:-1]
            times = [time_ours(job, *options, "--threads", 1, "--miner", name) for name in tried]
            name = f"{job}{' length 4' if job.max_len else ''}{' text' if options == TEXT else ''}"
            print_row(name, *times, *[""] * (len(miners) - len(tried)), times[0] / min(times))


def main() -> None:
    groups = {
        "dense": lambda: compare("Count, dense", DENSE, PYFIM, *COUNT),
        "sparse": lambda: compare("Count, sparse", SPARSE, PYFIM, *COUNT),
        "closed": lambda: compare("Closed", CLOSED, (*PYFIM, "lcm count"), *COUNT),
        "maximal": lambda: compare("Maximal", MAXIMAL, PYFIM, *COUNT),
        "generators": lambda: compare("Generators", GENERATORS, PYFIM, *COUNT),
        "short": lambda: compare("Support 0.2, length up to 4", SHORT, PYFIM, *COUNT),
        "write": lambda: compare("Write every itemset as text", WRITE, ("lcm write",), *TEXT),
        "collect": collect,
        "fptree": lambda: compare(
            "FP-Growth", DENSE + SPARSE + SHORT, FP_GROWTH, *COUNT, "--miner", "fptree"
        ),
        "apriori": lambda: compare("Apriori", SHORT, APRIORI, *COUNT, "--miner", "apriori"),
        "others": lambda: compare("Other supports and shapes", OTHERS, PYFIM, *COUNT),
        "auto": auto,
    }
    for name in sys.argv[1:] or groups:
        groups[name]()


if __name__ == "__main__":
    main()
