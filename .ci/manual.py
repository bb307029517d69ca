#!/usr/bin/env python3
"""Runs the shell blocks of the README and of docs/, each page in order in a fresh clone.

A command must succeed, unless it ends in `# exits with N`. A text block straight after a shell
block must consist of lines of its output. Blocks that name TELEMINE_DATA run only if it is set.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from checkout import ROOT, TARGET, clone

DOC_TESTS = ROOT / "crates/miner-suite/src/manual.rs"
BLOCK = re.compile(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?", re.MULTILINE | re.DOTALL)
# A command goes on over the lines that end in a backslash or a pipe.
COMMAND = re.compile(r"(?:.*[\\|]\n)*.*\n")
CARGO_RUN = re.compile(r"cargo run(?: --release| --features \S+| --example (\S+))*(?: --(?= ))?")
TOOLING = re.compile(r"(cargo|rustup|python3?) |(benches|fuzz|\.ci)/")


def prebuilt(command: str) -> str:
    """The command with `cargo run` replaced by the test build; nothing for other tooling."""
    program = CARGO_RUN.sub(lambda found: found[1] or "telemine", command)
    if TOOLING.match(program):
        print(f"  left to --as-written: {command.splitlines()[0]}")
        return ":\n"
    return program


def with_exit_check(command: str) -> str:
    match re.fullmatch(r"(.*?) +# exits with (\d+)\n", command, re.DOTALL):
        case None:
            return command
        case found:
            return f"code=0; {found[1]} || code=$?; test $code = {found[2]}\n"


def faults(page: Path, scratch: Path, as_written: bool) -> list[str]:
    blocks: list[tuple[str, str]] = BLOCK.findall(page.read_text())
    runnable = [b for b in blocks if "TELEMINE_DATA" in os.environ or "TELEMINE_DATA" not in b[0]]
    print(f"{page.name}: {len(runnable)} of {len(blocks)} blocks", flush=True)
    script = ""
    for number, (block, _) in enumerate(runnable):
        commands = [own if as_written else prebuilt(own) for own in COMMAND.findall(block)]
        script += f'exec >"{scratch}/{number}.out" 2>&1\n{"".join(map(with_exit_check, commands))}'

    # `cargo install` must not touch the user's own programs.
    programs = [scratch / "bin", TARGET / "debug", TARGET / "debug/examples", os.environ["PATH"]]
    own = {"PATH": os.pathsep.join(map(str, programs)), "CARGO_INSTALL_ROOT": str(scratch)}
    shell = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(
        shell, cwd=clone(scratch / "telemine"), env=os.environ | own, stdin=subprocess.DEVNULL
    )

    outputs = [(scratch / f"{n}.out").read_text() for n in range(len(list(scratch.glob("*.out"))))]
    if done.returncode != 0:
        block, ending = runnable[len(outputs) - 1][0], outputs[-1][-2000:]
        return [f"{page.name}: this block failed:\n{block}with:\n{ending}"]
    found = []
    for (block, shown), output in zip(runnable, outputs, strict=True):
        printed = [line.split() for line in output.splitlines()]
        if stale := [line for line in shown.splitlines() if line and line.split() not in printed]:
            found.append(
                f"{page.name}:\n{block}does not print:\n{stale[0]}\nbut:\n{output[-2000:]}"
            )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, help="by default all")
    parser.add_argument(
        "--as-written",
        action="store_true",
        help="also run cargo, the benchmarks and other tooling, which takes long. Otherwise the "
        "binary and the examples are those that `cargo test --all-features` built",
    )
    arguments = parser.parse_args()
    found = []
    for page in arguments.pages or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        if "```rust" in page.read_text() and f'/{page.name}"' not in DOC_TESTS.read_text():
            found.append(f"{page.name} has Rust blocks, so add it to {DOC_TESTS}")
        with tempfile.TemporaryDirectory() as scratch:
            found += faults(page, Path(scratch), arguments.as_written)
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
