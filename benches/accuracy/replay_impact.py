#!/usr/bin/env python3
"""Run `depgraph impact --changed` on each of the latest commits of a repository's main line.

    replay_impact.py REPOSITORY [--commits N]

Merged commits worked, so every break that is printed is either a false alarm or a fault that the project
shipped. The last line is the spread of verdicts. The repository is cloned, and stays as it is.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path


def git(folder: Path, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True, check=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--commits", type=int, default=100, metavar="N")
    options = parser.parse_args()
    command = [os.environ.get("DEPGRAPH", "depgraph"), "impact", "--changed", "--quiet", "--format", "json"]
    verdicts: Counter[str] = Counter()
    breaks = suspects = 0
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        git(Path(scratch), "clone", "--quiet", str(options.repository.resolve()), "clone")
        log = git(clone, "log", "--first-parent", f"--max-count={options.commits}", "--format=%h %ct")
        for commit, time in (line.split() for line in reversed(log.splitlines())):
            git(clone, "checkout", "--quiet", "--force", commit)
            environment = {**os.environ, "SOURCE_DATE_EPOCH": time, "DEPGRAPH_CACHE_DIR": str(Path(scratch, "cache"))}
            report = json.loads(
                subprocess.run(command, cwd=clone, env=environment, stdout=subprocess.PIPE, check=True).stdout
            )
            verdicts[report["verdict"]] += 1
            breaks += len(report["breaks"])
            suspects += len(report["suspects"])
            print(f"{commit} {report['verdict']}: {report['reason']}", flush=True)
            for fault in report["breaks"]:
                print(f"    {fault['file']}:{fault['line']} {fault['reason']}: {fault['text']}")
    spread = ", ".join(f"{verdicts[name]} {name}" for name in ("safe", "caution", "risky", "dangerous"))
    print(f"{verdicts.total()} commits: {spread}; {breaks} breaks, {suspects} suspects")


if __name__ == "__main__":
    main()
