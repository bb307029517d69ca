#!/usr/bin/env python3
"""Checks that each published crate can be packaged, and used from outside the checkout."""

import argparse
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import time
import tomllib
from functools import cached_property
from pathlib import Path

from checkout import ROOT, TARGET, clone

MANIFESTS = {
    path.parent.name: tomllib.loads(path.read_text()) for path in ROOT.glob("crates/*/Cargo.toml")
}
CRATES = sorted(name for name, own in MANIFESTS.items() if own["package"].get("publish", True))
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
MOST_CRATES_FOR_FPTREE = 25
STEPS = ["features", "package", "from-package", "from-git", "install"]


def run(folder: Path, *command: str | Path) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"failed in {folder}: {' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done


def opening_example(source: Path) -> str:
    """The first code block of a crate's documentation, as it is displayed."""
    lines = (source / "src/lib.rs").read_text().splitlines()
    opening = next(number for number, line in enumerate(lines) if "```" in line)
    block = lines[opening + 1 : lines.index("//! ```", opening + 1)]
    code = [line[4:] for line in block if line.startswith("//!")]
    return "".join(f"{line}\n" for line in code if not re.match(r"\s*#( |$)", line))


class Checks:
    """One method for each of the steps. All builds outside the checkout share one target."""

    def __init__(self, scratch: Path, debug: bool) -> None:
        self.scratch, self.debug = scratch, debug
        self.repository = clone(scratch / "telemine")
        # Cargo caches what it unpacks by this path and the version, so each run needs a new path.
        self.target = scratch / "target"
        (TARGET / "outside").mkdir(parents=True, exist_ok=True)
        self.target.symlink_to(TARGET / "outside")

    def cargo(self, folder: Path, command: str, *arguments: str) -> None:
        lean = ["--config=profile.dev.debug=false", "--config=profile.dev.opt-level=0"]
        run(folder, "cargo", command, *lean, f"--target-dir={self.target}", *arguments)

    def features(self) -> None:
        untidy = ""
        for crate in CRATES:
            alone = ["", *(name for name in MANIFESTS[crate]["features"] if name != "default")]
            for feature in alone:
                choice = ["--package", crate, "--no-default-features", "--features", feature]
                if warnings := run(ROOT, "cargo", "check", "--quiet", *choice).stderr:
                    untidy += f"{crate} with only [{feature}] has warnings:\n{warnings}"
            print(f"{crate} builds with no feature, and with each of {len(alone) - 1} alone")
        if untidy:
            sys.exit(untidy)

    def package(self, *options: str) -> None:
        self.cargo(self.repository, "package", *options, *(f"--package={c}" for c in CRATES))

    @cached_property
    def unpacked(self) -> dict[str, Path]:
        self.package("--no-verify")
        folders = {crate: self.scratch / f"{crate}-{VERSION}" for crate in CRATES}
        for folder in folders.values():
            with tarfile.open(self.target / "package" / f"{folder.name}.crate") as archive:
                archive.extractall(self.scratch)
            for name in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"]:
                if not (folder / name).is_file():
                    sys.exit(f"the package {folder.name} lacks {name}")
        return folders

    def use(self, crate: str, origin: str, source: Path, dependencies: str) -> None:
        """Runs the opening example in a fresh project."""
        project = self.scratch / f"{crate}-from-{origin}"
        (project / "src").mkdir(parents=True)
        (project / "src/main.rs").write_text(opening_example(source))
        package = f'[package]\nname = "{project.name}"\nedition = "2024"\n'
        (project / "Cargo.toml").write_text(f"{package}[dependencies]\n{dependencies}")
        self.cargo(project, "run")
        tree = run(project, "cargo", "tree", "--edges=no-dev", "--prefix=none").stdout
        brought = len({tuple(line.split()[:2]) for line in tree.splitlines()}) - 1
        print(f"{crate} from {origin} runs its opening example, and brings {brought} crates")
        if crate == "fptree" and brought > MOST_CRATES_FOR_FPTREE:
            sys.exit(f"fptree may bring at most {MOST_CRATES_FOR_FPTREE} crates:\n{tree}")

    def from_package(self) -> None:
        patch = "".join(f'{name} = {{ path = "{at}" }}\n' for name, at in self.unpacked.items())
        for crate, source in self.unpacked.items():
            self.use(
                crate, "package", source, f'{crate} = "={VERSION}"\n[patch.crates-io]\n{patch}'
            )

    def from_git(self) -> None:
        for crate in CRATES:
            dependency = f'{crate} = {{ git = "{self.repository.as_uri()}" }}\n'
            self.use(crate, "git", self.repository / "crates" / crate, dependency)

    def install(self) -> None:
        options = ["--git", self.repository.as_uri(), "--root", str(self.scratch)]
        options += ["--debug"] if self.debug else []
        self.cargo(self.scratch, "install", "telemine", "--features", "cli", *options)
        print(run(self.scratch, self.scratch / "bin/telemine", "demo").stdout, end="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", help=f"any of {', '.join(STEPS)}; by default all")
    parser.add_argument("--debug", action="store_true", help="install a debug build")
    arguments = parser.parse_args()
    if unknown := set(arguments.steps) - set(STEPS):
        parser.error(f"there is no step {unknown.pop()}")
    os.environ["CARGO_INCREMENTAL"] = "0"
    with tempfile.TemporaryDirectory() as scratch:
        checks = Checks(Path(scratch), arguments.debug)
        for step in arguments.steps or STEPS:
            start = time.monotonic()
            getattr(checks, step.replace("-", "_"))()
            print(f"-- {step} passed in {time.monotonic() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
