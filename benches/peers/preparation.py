"""Reading against polars, binning against scikit-learn, and how each step grows with its input."""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn.preprocessing import KBinsDiscretizer
from timing import DATA, RELEASE, best_time, print_header, print_row, run


def ours(*arguments: object) -> Any:  # noqa: ANN401 (it is JSON)
    return json.loads(run(RELEASE / "preparation", *arguments))


def signals(rows: int, channels: int) -> pl.DataFrame:
    random = np.random.default_rng(1)
    values = random.normal(random.uniform(5, 100, channels), 2, (rows, channels))
    return pl.DataFrame(values).insert_column(0, pl.Series("time", np.arange(rows) / 100))


# A new process has no memory to use again. A few rows are read first, to load the library and
# start its threads.
FIRST_READ = """
import json, sys, time, polars
path, options = sys.argv[1], json.loads(sys.argv[2])
polars.read_csv(path, n_rows=3, **options)
start = time.perf_counter()
frame = polars.read_csv(path, **options)
print(time.perf_counter() - start)
"""


def compare_reading(folder: Path) -> None:
    print_header(
        "Reading a CSV file",
        [
            "File",
            "MB",
            "Ours (ms)",
            "polars (ms)",
            "Speed ratio",
            "On a first read",
            "Peak memory / decoded",
        ],
    )
    dated = pl.from_epoch((pl.col("time") * 100).round().cast(pl.Int64) + 1_700_000_000)
    files: list[tuple[str, pl.DataFrame, int | None, dict[str, Any]]] = [
        ("300,000 x 16, 5 decimals", signals(300_000, 15), 5, {}),
        ("140,000 x 16, 17 digits", signals(140_000, 15), None, {}),
        ("2,000 x 2,501", signals(2_000, 2_500), 4, {}),
        ("decimal commas", signals(300_000, 15), 5, {"separator": ";", "decimal_comma": True}),
        ("calendar times", signals(270_000, 15).with_columns(dated), 5, {}),
    ]
    path = folder / "recording.csv"
    for name, frame, decimals, dialect in files:
        frame.write_csv(path, float_precision=decimals, **dialect)
        options = {"try_parse_dates": frame["time"].dtype.is_temporal(), **dialect}
        peer = best_time(partial(pl.read_csv, path, **options))
        first = [sys.executable, "-c", FIRST_READ, path, json.dumps(options)]
        peer_first = min(float(run(*first)) for _ in range(2))
        runs = [ours("read", path) for _ in range(2)]
        own, own_first = runs[0], min(one["first"] for one in runs)
        memory = own["peak"] / own["decoded"] if own["peak"] else "unknown"
        times = [own["seconds"] * 1e3, peer * 1e3]
        ratios = [peer / own["seconds"], peer_first / own_first]
        print_row(name, path.stat().st_size / 1e6, *times, *ratios, memory)


def compare_binning(folder: Path) -> None:
    print_header(
        "Five bins of equal frequency, fitted and applied, on one thread",
        ["Table", "Ours (ms)", "scikit-learn (ms)", "Ratio", "Ratio when it subsamples"],
    )
    random = np.random.default_rng(2)
    tables = {
        "1,000,000 x 4, normal": random.normal(size=(1_000_000, 4)),
        "1,000,000 x 4, log-normal": random.lognormal(0, 3, (1_000_000, 4)),
        "gas_turbine.csv": pl.read_csv(DATA / "tables" / "gas_turbine.csv").to_numpy(),
    }
    path = folder / "table.csv"
    for name, values in tables.items():
        pl.DataFrame(values).write_csv(path)
        columns = np.asfortranarray(values)
        exact, sampled = (
            best_time(partial(binner.fit_transform, columns), repeats=3)
            for rows in (None, 200_000)
            for binner in [KBinsDiscretizer(5, encode="ordinal", subsample=rows)]
        )
        own = ours("bin", path)
        print_row(name, own * 1e3, exact * 1e3, exact / own, sampled / own)


def measure_growth() -> None:
    print_header("Ten times the rows", ["Step", "100,000 (ms)", "1,000,000 (ms)", "Growth"])
    small, large = ours("steps", 100_000), ours("steps", 1_000_000)
    for (name, before), (_, after) in zip(small, large, strict=True):
        print_row(name, before * 1e3, round(after * 1e3), after / before)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        compare_reading(Path(folder))
        compare_binning(Path(folder))
    measure_growth()


if __name__ == "__main__":
    main()
