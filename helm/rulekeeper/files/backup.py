"""The backup CronJob: writes a dated backup and, only if that succeeds, prunes its folder."""

import argparse
import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path


def back_up(file: Path) -> int:
    """Return the exit code of `rulekeeper backup`."""
    with subprocess.Popen(["rulekeeper", "backup", file]) as process:
        # Kubernetes signals only this process. On SIGINT the command deletes its partial file.
        signal.signal(signal.SIGTERM, lambda *_: process.send_signal(signal.SIGINT))
        return process.wait()


def dated_backups(folder: Path, prefix: str) -> list[Path]:
    """Newest first. Files with other names, such as another release's, are not among them."""
    name = re.compile(re.escape(prefix) + r"-\d{8}T\d{6}Z\.gz")
    return sorted((file for file in folder.iterdir() if name.fullmatch(file.name)), reverse=True)


def stale_partials(folder: Path, stale_seconds: int) -> list[Path]:
    """A recent one may belong to a backup that was started by hand, or by another release."""
    stale = []
    for file in folder.glob("*.partial"):
        with suppress(FileNotFoundError):
            if file.is_file() and time.time() - file.stat().st_mtime > stale_seconds:
                stale.append(file)
    return stale


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--prefix", required=True)
    parser.add_argument("--keep", type=int, required=True)
    parser.add_argument("--stale-seconds", type=int, required=True)
    options = parser.parse_args()

    new = options.folder / f"{options.prefix}-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}.gz"
    if exit_code := back_up(new):
        raise SystemExit(f"The backup failed with exit code {exit_code}. Nothing was pruned.")

    # The new file is kept even if a wrong clock gave others a later date.
    others = [file for file in dated_backups(options.folder, options.prefix) if file != new]
    for file in others[options.keep - 1 :] + stale_partials(options.folder, options.stale_seconds):
        file.unlink(missing_ok=True)
        print(f"Deleted {file}.")
    for file in dated_backups(options.folder, options.prefix):
        print(f"Kept {file}.")


if __name__ == "__main__":
    main()
