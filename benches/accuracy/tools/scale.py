#!/usr/bin/env python3
"""Measure how a release build of depgraph scales.

    scale.py django          threads, memory, cache size, and a warm run after one edit
    scale.py generated       5,000 to 500,000 files, a fifth of them in one tangle
    scale.py history         a warm impact with 20,000 commits, beside the same files with none
    scale.py kernel DIR      a Linux source tree, beside `rg -c include`

Generated projects are kept with the corpora.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import corpus
from race import DEPGRAPH, IMPACT, TRUTH, Job, race

FILES_IN_A_FOLDER = 100


def django() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root, cache = Path(scratch, "django"), Path(scratch, "cache")
        shutil.copytree(corpus.tree(TRUTH / "django.json"), root, ignore=shutil.ignore_patterns("*.po", "*.mo"))
        os.environ["DEPGRAPH_CACHE_DIR"] = str(cache)
        one, two = (Job([*IMPACT, "--no-cache", "--threads", threads], root) for threads in "12")
        race("cold symbols: two threads / one", two, one, round(1 / 1.7, 2), runs=2)
        warm = Job(IMPACT, root)
        print(f"filling the cache: {warm.run()[1]:.0f} MB peak", end=", ")
        print(f"{sum(file.stat().st_size for file in cache.rglob('*')) / 1e6:.1f} MB on disk")
        ratios = []
        for _ in range(5):
            unchanged = warm.run()[0]
            with (root / "django/utils/text.py").open("a") as file:
                file.write(f"# {time.time()}\n")
            ratios.append(warm.run()[0] / unchanged)
        print(f"warm after one edit / unchanged: {median(ratios):.2f}x")


def generate(files: int) -> Path:
    """The first fifth import each other. The rest import earlier files, some through their folder's barrel."""
    root: Path = corpus.STORE / f"generated-{files}"
    if (root / "pyproject.toml").exists():
        return root
    tangled = files // 5

    def module(file: int) -> str:
        return f"app.d{file // 5000}.p{file // FILES_IN_A_FOLDER}"

    for file in range(files):
        folder = root / module(file).replace(".", "/")
        if file % FILES_IN_A_FOLDER == 0:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "__init__.py").write_text(f"from .m{file} import *\n")
        others = [n % max(file, tangled) for n in [file + 1, file * 7 + 3, file * 31 + 11]]
        imports = "".join(f"from {module(other)}.m{other} import f{other}\n" for other in others)
        barrel = f"import {module(others[0])}\n" if file >= tangled + FILES_IN_A_FOLDER else ""
        (folder / f"m{file}.py").write_text(f"{imports}{barrel}\n\ndef f{file}():\n    return f{others[0]}()\n")
    (root / "pyproject.toml").write_text("")
    return root


def generated() -> None:
    commands = [["cycles"], ["impact", "app/d0/p0/m1.py"], ["impact", "app/d0/p0/m1.py::f1"]]
    for files in [5_000, 50_000, 500_000]:
        root = generate(files)
        for command in commands:
            seconds, megabytes = Job([DEPGRAPH, *command, "--root", ".", "--no-cache"], root).run()
            print(f"{files:7} files  {' '.join(command):30}{seconds:7.2f} s{megabytes:7.0f} MB", flush=True)


def history() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DEPGRAPH_CACHE_DIR"] = str(Path(scratch, "cache"))
        plain, tracked = (shutil.copytree(generate(5_000), Path(scratch, name)) for name in ["plain", "tracked"])
        files = sorted(file.relative_to(plain) for file in plain.rglob("*.py"))
        commits = []
        for number in range(20_000):
            file = files[number % len(files)]
            text = (plain / file).read_text() + ("" if number >= 20_000 - len(files) else f"# {number}\n")
            header = f"commit refs/heads/main\ncommitter A <a@example.com> {1_600_000_000 + number * 3600} +0000\n"
            commits.append(f"{header}data 0\nM 644 inline {file.as_posix()}\ndata {len(text)}\n{text}\n")
        corpus.run("git", "init", "--initial-branch=main", cwd=tracked)
        subprocess.run(["git", "fast-import", "--quiet"], cwd=tracked, input="".join(commits).encode(), check=True)
        corpus.run("git", "reset", cwd=tracked)
        command = [DEPGRAPH, "impact", "app/d0/p0/m1.py::f1", "--root", "."]
        race("warm impact: 20,000 commits / no history", Job(command, tracked), Job(command, plain), 2)


def kernel(root: Path) -> None:
    for command in [["deps"], ["cycles"], ["impact", "include/linux/kref.h"]]:
        ours = Job([DEPGRAPH, *command, "--root", ".", "--no-cache"], root)
        race(f"kernel: {command[0]} / rg", ours, Job(["rg", "-c", "include", "."], root), 10, runs=2)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["django"]:
            django()
        case ["generated"]:
            generated()
        case ["history"]:
            history()
        case ["kernel", folder]:
            kernel(Path(folder))
        case _:
            sys.exit(__doc__)
