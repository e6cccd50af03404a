#!/usr/bin/env python3
"""Fills fuzz/corpus/TARGET from the fixtures, and from any other folders that are given."""

import hashlib
import random
import re
import sys
from pathlib import Path

FUZZ = Path(__file__).resolve().parent
LONGEST = 1500
SEEDS_PER_PATH = 150


def fits(file: Path, path: str, target: str) -> bool:
    """Whether `file` is of the same kind as the `path` that a target reads its input as."""
    by_name = target == "manifest" and not path.startswith("a.")
    return file.name == path if by_name else file.suffix == Path(path).suffix


def main() -> None:
    folders = [FUZZ.parent / "fixtures", *map(Path, sys.argv[1:])]
    files = sorted(file for folder in folders for file in folder.rglob("*") if file.is_file())
    random.Random(1).shuffle(files)
    for source in (FUZZ / "fuzz_targets").glob("*.rs"):
        corpus = FUZZ / "corpus" / source.stem
        corpus.mkdir(parents=True, exist_ok=True)
        for path in re.findall(r'"(.+?)"', source.read_text()):
            short = [file for file in files if fits(file, path, source.stem) and file.stat().st_size <= LONGEST]
            # A target puts a line of its own first, which these could not follow.
            openings = rb"^<\?php|(?m:^package .*)" if path in ("a.php", "A.kt") else rb"^\xef\xbb\xbf"
            for content in [b"", *(file.read_bytes() for file in short[:SEEDS_PER_PATH])]:
                seed = path.encode() + b"\n" + re.sub(openings, b"", content)
                (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


if __name__ == "__main__":
    main()
