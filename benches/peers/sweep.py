"""Every command and each crate's main call, on a tiny input, a usual one and ten times that.

Arguments choose the jobs whose names hold one of them; `library` and `peers` name those tables.
"""

import json
import os
import sys
from collections.abc import Callable
from functools import partial

import mining
import polars as pl
import sweep_inputs
from timing import RELEASE, ROOT, TELEMINE, best_time, peak_megabytes, print_header, print_row, run

FOLDERS = {scale: ROOT / "target" / "peers" / f"sweep-{scale}" for scale in (0, 1, 10)}
LONG = "long.csv --commands long_commands.csv"
WIDE = "wide.csv --commands wide_commands.csv"
SPARSE = "sparse.dat --min-support {sparse}"
DENSE = "dense.dat --min-support {dense}"
RUNS = "runs.csv --target new --labels runs"
# A job that reads a model comes after the one that saves it.
JOBS = {
    "inspect": "inspect long.csv",
    "inspect, mixed columns": "inspect table.csv",
    "transitions": "transitions long.csv",
    "associate": f"associate {LONG} --save long.json",
    "associate, more channels": f"associate {WIDE} --save wide.json",
    "associate, report": f"associate {LONG} --report long.html",
    "associate, channel pairs": f"associate {WIDE} --channel-pairs",
    "associate, overlap": f"associate {LONG} --method overlap",
    "associate, fp-growth": f"associate {LONG} --method fp-growth",
    "check": f"check {LONG} --model long.json",
    "check, more channels": f"check {WIDE} --model wide.json",
    "transactions table": "transactions table table.csv --drop-redundant",
    "transactions events": "transactions events events.csv",
    "cube": "cube table.csv --dimensions a,b,c,d",
    "itemsets, sparse": f"itemsets {SPARSE}",
    "itemsets, dense": f"itemsets {DENSE}",
    "itemsets, closed": f"itemsets {DENSE} --kind closed --count",
    "itemsets, maximal": f"itemsets {DENSE} --kind maximal --count",
    "itemsets, generators": f"itemsets {DENSE} --kind generators --count",
    "itemsets, top": "itemsets dense.dat --top 1000",
    "rules, sparse": f"rules {SPARSE} --top 500 --save rules.json",
    "rules, dense": f"rules {DENSE}",
    "rules, report": f"rules {SPARSE} --report rules.html",
    "rules, table": "rules table.csv --dimensions a,b,c,d --min-support 0.001 --min-confidence 0.3",
    "apply": "apply sparse.dat --model rules.json",
    "apply, recommendations": "apply sparse.dat --model rules.json --show recommendations",
    "detect": f"detect {RUNS}_labels.csv --save runs.json",
    "detect, more parameters": "detect parameters.csv --target new --labels parameters_labels.csv",
    "detect, saved model": "detect runs.csv --model runs.json",
    "detect, report": f"detect {RUNS}_labels.csv --report runs.html",
    "evaluate": f"evaluate {RUNS}_truth.csv --repeats 3",
}


def supports(scale: int) -> dict[str, float]:
    """Twenty rows share long itemsets by chance, so the tiny input has higher supports."""
    return {"sparse": 0.0005, "dense": 0.25} if scale else {"sparse": 0.1, "dense": 0.8}


def command(job: str, scale: int) -> list[object]:
    os.chdir(FOLDERS[scale])
    words = job.format(**supports(scale)).split()
    return [TELEMINE, *words, "--format", "csv", "--output", os.devnull]


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.3g}" if seconds < 1 else f"{1000 * seconds:.0f}"


def commands(names: list[str]) -> None:
    columns = ["Command", "Tiny ms", "Usual ms", "10× ms", "Growth", "Usual MB", "10× MB"]
    print_header("Commands", columns)
    for name in names:
        times, peaks = [], []
        for scale in FOLDERS:
            words = command(JOBS[name], scale)
            times.append(best_time(partial(run, *words, codes=(0, 1)), 3, 0.5))
            peaks += [round(peak_megabytes(words))] if scale else []
        print_row(name, *map(milliseconds, times), times[2] / times[1], *peaks)


def fixed_commands() -> None:
    print_header("Commands with no input", ["Command", "ms"])
    for words in [["measures"], ["demo", "--out", str(FOLDERS[0] / "demo")]]:
        print_row(words[0], milliseconds(best_time(partial(run, TELEMINE, *words), 3)))


def library() -> None:
    print_header("Library calls", ["Call", "Tiny ms", "Usual ms", "10× ms", "Growth"])
    runs = (run(RELEASE / "sweep", at, *supports(scale).values()) for scale, at in FOLDERS.items())
    results = [json.loads(printed) for printed in runs]
    for (name, tiny), (_, usual), (_, large) in zip(*results, strict=True):
        print_row(name, *map(milliseconds, [tiny, usual, large]), large / usual)


def with_polars(job: str, peer: Callable[[], object], scale: int) -> tuple[str, float]:
    ours = best_time(partial(run, *command(JOBS[job], scale)))
    return "polars", best_time(peer) / ours


def with_pyfim(
    file: str, support: float, kind: str, scale: int, miner: str = "auto"
) -> tuple[str, float]:
    job = mining.Workload(str(FOLDERS[scale] / file), round(50_000 * scale * support), kind)
    # Trying every variant on the large input would take minutes.
    usual = mining.Workload(str(FOLDERS[1] / file), round(50_000 * support), kind)
    peer, took = mining.time_peer([mining.fastest_variant(mining.PYFIM[:-1], usual)], job)
    assert took["count"] == int(run(*job.command("--count"))), job
    return peer, took["seconds"] / mining.time_ours(
        job, "--count", "--threads", 1, "--miner", miner
    )


def peers() -> None:
    def summary() -> object:
        columns = pl.all()
        parts = [columns.count(), columns.min(), columns.max(), columns.mean()]
        named = [part.name.suffix(str(index)) for index, part in enumerate(parts)]
        return pl.read_csv("long.csv").select(named)

    def cube() -> object:
        return pl.scan_csv("table.csv").group_by(*"abcd").len().sort(*"abcd").collect()

    jobs: dict[str, Callable[[int], tuple[str, float]]] = {
        "inspect": partial(with_polars, "inspect", summary),
        "cube": partial(with_polars, "cube", cube),
    }
    for kind in ["all", "closed", "maximal", "generators"]:
        jobs[f"itemsets, sparse, {kind}"] = partial(with_pyfim, "sparse.dat", 0.0002, kind)
    jobs["itemsets, dense"] = partial(with_pyfim, "dense.dat", 0.3, "all")
    jobs["itemsets, dense, FP-Growth"] = partial(
        with_pyfim, "dense.dat", 0.3, "all", miner="fptree"
    )
    print_header("Against peers", ["Job", "Fastest peer", "Usual", "10×"])
    for name, job in jobs.items():
        (peer, usual), (_, large) = job(1), job(10)
        print_row(name, peer, usual, large)


def main() -> None:
    for scale, folder in FOLDERS.items():
        if not (folder / "complete").exists():
            sweep_inputs.write(folder, scale)
    wanted = sys.argv[1:]
    if names := [name for name in JOBS if not wanted or any(word in name for word in wanted)]:
        commands(names)
    for name, table in {"demo": fixed_commands, "library": library, "peers": peers}.items():
        if name in wanted or not wanted:
            table()


if __name__ == "__main__":
    main()
