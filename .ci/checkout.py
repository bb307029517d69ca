"""The checkout, and copies of it that stand in for a newcomer's clone."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()


def clone(to: Path) -> Path:
    """Makes `to` a repository of the checkout's files, with the changes not yet committed."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (to / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, to / name, follow_symlinks=False)
    nobody = ["-c", "user.name=check", "-c", "user.email=check@invalid"]
    for command in (["init", "-q"], ["add", "."], [*nobody, "commit", "-qm", "Copy"]):
        subprocess.run(["git", *command], cwd=to, check=True)
    return to
