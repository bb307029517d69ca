"""Made-up inputs for the sweep. They come from no simulator that the methods were developed on."""

from pathlib import Path

import numpy as np
import polars as pl
from numpy.random import Generator as Random


def recording(folder: Path, name: str, frames: int, channels: int, random: Random) -> None:
    """Heaters and valves: each command moves two channels, some with a lag, over a slow wave."""
    commands = max(2, channels // 2)
    firings = max(4, frames // 5000) * commands
    fired = np.sort(random.choice(np.arange(10, frames - 10), firings, replace=False))
    which = random.permutation(np.arange(firings) % commands)
    columns = {"time": np.arange(frames) / 20}
    for channel in range(channels):
        steps = np.zeros(frames)
        own = fired[which == channel % commands]
        steps[own + 1 + channel % 3] = np.where(np.arange(len(own)) % 2, -1, 1)
        level = np.convolve(steps.cumsum(), np.ones(1 + channel % 4))[:frames]
        wave = 0.1 * np.sin(np.arange(frames) / (3000 + channel))
        values = 20 + level + wave + random.normal(0, 0.05, frames)
        columns[f"ch{channel}"] = steps.cumsum() if channel % 8 == 7 else values.round(3)
    pl.DataFrame(columns).write_csv(folder / f"{name}.csv")
    log = {"time": fired / 20, "command": [f"K{command}" for command in which]}
    pl.DataFrame(log).write_csv(folder / f"{name}_commands.csv")


def baskets(folder: Path, rows: int, random: Random) -> None:
    """Alarms of very unequal frequency, and 400 faults that each raise a few of them."""
    faults = [random.choice(3000, random.integers(3, 9), replace=False) for _ in range(400)]
    struck = (400 * random.random((rows, 2)) ** 2).astype(int)
    stray = (3000 * random.random((rows, 5)) ** 4).astype(int)
    raised = random.random((rows, 16)) < 0.9
    with (folder / "sparse.dat").open("w") as lines:
        for (one, other), alarms, keep in zip(struck, stray, raised, strict=True):
            caused = np.concatenate([faults[one], faults[other]])
            print(*set(caused[keep[: len(caused)]].tolist() + alarms.tolist()), file=lines)


def table(folder: Path, rows: int, random: Random) -> None:
    """Twelve sensors driven by three hidden loads, and four columns of names."""
    loads = random.normal(size=(rows, 3))
    sensors = loads @ random.normal(size=(3, 12)) + 0.3 * random.normal(size=(rows, 12))
    columns = {f"s{index}": sensors[:, index].round(4) for index in range(12)}
    for index, members in enumerate([4, 12, 30, 8]):
        member = (loads[:, index % 3] * members / 4 + random.normal(size=rows)).astype(int)
        columns["abcd"[index]] = np.char.add("m", (member % members).astype(str))
    pl.DataFrame(columns).write_csv(folder / "table.csv")
    # Each sensor in three states: a dense basket for each row.
    states = (sensors > np.quantile(sensors, [0.15, 0.85], axis=0)[:, None]).sum(axis=0)
    flags = (
        36
        + 2 * np.arange(24)
        + (loads @ random.normal(size=(3, 24)) > random.normal(1, 1, (rows, 24)))
    )
    items = pl.DataFrame(np.hstack([states + 3 * np.arange(12), flags]))
    items.write_csv(folder / "dense.dat", include_header=False, separator=" ")


def events(folder: Path, rows: int, random: Random) -> None:
    """Faults of a fleet that grows with the log. One row in 25 is maintenance."""
    times = np.datetime64("2024-01-01") + np.sort(random.integers(0, 30_000_000, rows)).astype(
        "m8[s]"
    )
    codes = np.char.add("F", (80 * random.random(rows) ** 3).astype(int).astype(str))
    log = {
        "time": times.astype(str),
        "asset": np.char.add("unit", random.integers(0, 1 + rows // 500, rows).astype(str)),
        "fault": np.where(np.arange(rows) % 25 == 12, "maintenance", codes),
    }
    pl.DataFrame(log).write_csv(folder / "events.csv")


def curves(folder: Path, name: str, shape: tuple[int, int, int], random: Random) -> None:
    """Rises to a plateau, a quarter of them with a dip. The new type has a third of the runs."""
    runs, parameters, samples = shape
    time, run = np.linspace(0, 4, samples), np.arange(runs)
    new, abnormal = run % 3 == 0, run // 3 % 4 == 0
    columns = {"run": np.repeat(run, samples), "time": np.tile(time.round(5), runs)}
    for parameter in range(parameters):
        speed = random.normal(2 + new, 0.15)[:, None]
        dip = np.exp(-(((time - random.uniform(1, 3, (runs, 1))) / 0.15) ** 2))
        dipped = (abnormal & (run % min(4, parameters) == parameter))[:, None]
        rise = (1 - np.exp(-speed * time) - 0.1 * dipped * dip) * (5 + new[:, None] + parameter)
        columns[f"p{parameter}"] = (rise + random.normal(0, 0.05, rise.shape)).round(4).ravel()
    pl.DataFrame(columns).write_csv(folder / f"{name}.csv")
    truth = np.where(abnormal, "abnormal", "normal")
    labels = pl.DataFrame({"run": run, "domain": np.where(new, "new", "old"), "label": truth})
    labels.write_csv(folder / f"{name}_truth.csv")
    few = labels.with_columns(label=pl.Series(np.where(new & (run >= 36), "", truth)))
    few.write_csv(folder / f"{name}_labels.csv")


def write(folder: Path, scale: int) -> None:
    """Writes every input. Scale 0 is tiny, 1 is usual, and 10 is ten times that."""
    folder.mkdir(parents=True, exist_ok=True)
    # The same system at every scale, so each input starts from the same seed.
    seeded = np.random.default_rng
    recording(folder, "long", 100_000 * scale or 300, 24 if scale else 4, seeded(1))
    recording(folder, "wide", 20_000 if scale else 300, 100 * scale or 4, seeded(2))
    baskets(folder, 50_000 * scale or 20, seeded(3))
    table(folder, 50_000 * scale or 20, seeded(4))
    events(folder, 100_000 * scale or 30, seeded(5))
    curves(folder, "runs", (300 * scale or 60, 4, 200 if scale else 20), seeded(6))
    curves(folder, "parameters", (60, 20 * scale or 2, 200 if scale else 20), seeded(7))
    (folder / "complete").touch()
