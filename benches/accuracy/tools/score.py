#!/usr/bin/env python3
"""Score depgraph's file graph against what each language's compiler says.

    score.py                      every corpus in truth/ and every project in fixtures/cases/
    score.py python go            by language
    score.py django --show 20     by name, listing wrong edges

A truth file has tab-separated lines: `file PATH` (all of its dependencies are known),
`must FROM TO [type]` (has to be reported) and `may FROM TO` (true, but beyond a build-free tool).
`may` edges count neither way. Exits 1 if a corpus is under the bar or a case is not exact.
"""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import corpus

Edge = tuple[str, str]

FAMILIES = [
    {".py", ".pyi"},
    {".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte"},
    {".go"},
    {".rs"},
    {".java", ".kt", ".kts"},
    {".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"},
    {".php"},
    {".rb"},
    {".cs"},
]
FAMILY = {suffix: index for index, suffixes in enumerate(FAMILIES) for suffix in suffixes}

# The least recall and precision. It is higher where the best one-language tools already pass 99%.
BAR = 0.99
HIGHER_BARS = dict.fromkeys(["python", "typescript", "javascript", "vue", "svelte"], 0.998)


@dataclass
class Truth:
    files: set[str] = field(default_factory=set)
    must: set[Edge] = field(default_factory=set)
    may: set[Edge] = field(default_factory=set)
    type_only: set[Edge] = field(default_factory=set)

    @classmethod
    def parse(cls, text: str) -> "Truth":
        truth = cls()
        for kind, *rest in (line.split("\t") for line in text.splitlines() if line):
            if kind == "file":
                truth.files.add(rest[0])
                continue
            {"must": truth.must, "may": truth.may}[kind].add((rest[0], rest[1]))
            if rest[2:] == ["type"]:
                truth.type_only.add((rest[0], rest[1]))
        return truth

    def judges(self, edge: Edge) -> bool:
        source, target = (FAMILY.get(Path(end).suffix) for end in edge)
        return edge[0] in self.files and edge[0] != edge[1] and source == target


@dataclass
class Score:
    recall: float
    precision: float
    optional: int
    faults: list[str]


def reported(root: Path, adapter: str | None) -> dict[Edge, str | None]:
    """Each edge with its kind. An adapter prints `FROM<TAB>TO` lines for some other tool."""
    if adapter:
        lines = subprocess.run([adapter, root], stdout=subprocess.PIPE, text=True, check=True).stdout
        return {(row[0], row[1]): None for line in lines.splitlines() if len(row := line.split("\t")) > 1}
    command = [os.environ.get("DEPGRAPH", "depgraph"), "graph", "--root", str(root)]
    command += ["--level", "file", "--format", "json", "--no-cache"]
    try:
        graph = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=120).stdout)
    except subprocess.SubprocessError as failure:
        print(failure)
        return {}
    return {(edge["from"], edge["to"]): edge["kind"] for edge in graph["edges"]}


def score(truth: Truth, edges: dict[Edge, str | None], check_kinds: bool) -> Score:
    """With `check_kinds`, an edge that is type-only on one side alone counts as missed."""
    judged = {edge for edge in edges if truth.judges(edge)}
    missing = truth.must - edges.keys()
    extra = judged - truth.must - truth.may
    mislabelled = {
        edge
        for edge in truth.must & edges.keys()
        if check_kinds and edges[edge] and (edges[edge] == "type") != (edge in truth.type_only)
    }
    groups = {"missing": missing, "extra": extra, "wrong kind": mislabelled}
    return Score(
        recall=1 - (len(missing) + len(mislabelled)) / max(len(truth.must), 1),
        precision=1 - len(extra) / max(len(judged & truth.must) + len(extra), 1),
        optional=len(judged & truth.may - truth.must),
        faults=[f"{label}: {a} -> {b}" for label, group in groups.items() for a, b in sorted(group)],
    )


def show(faults: list[str], limit: int) -> None:
    for fault in faults[:: max(len(faults) // max(limit, 1), 1)][:limit]:
        print(f"    {fault}")


def score_corpora(options: argparse.Namespace) -> list[bool]:
    verdicts = []
    for manifest in sorted((options.data / "truth").glob("*.json")):
        spec = json.loads(manifest.read_text())
        if options.only and not {spec["name"], spec["language"]} & set(options.only):
            continue
        truth = Truth.parse(gzip.decompress(manifest.with_suffix(".tsv.gz").read_bytes()).decode())
        result = score(truth, reported(corpus.tree(manifest), options.adapter), bool(truth.type_only))
        verdicts.append(min(result.recall, result.precision) >= HIGHER_BARS.get(spec["language"], BAR))
        print(
            f"{spec['name']:20}{spec['language']:12}{len(truth.must):7} edges"
            f"  recall {result.recall:7.2%}  precision {result.precision:7.2%}  (+{result.optional} optional)"
            f"{'' if verdicts[-1] else '  SHORT'}"
        )
        show(result.faults, options.show)
    return verdicts


def score_cases(options: argparse.Namespace) -> list[bool]:
    verdicts = []
    for case in sorted(options.cases.glob("*/")):
        if options.only and not {case.name, case.name.split("-")[0]} & set(options.only):
            continue
        truth = Truth.parse((case / "expected.tsv").read_text())
        with tempfile.TemporaryDirectory() as scratch:
            root = shutil.copytree(case / "tree", Path(scratch) / "tree")
            faults = score(truth, reported(root, options.adapter), bool(truth.type_only)).faults
        verdicts.append(not faults)
        if faults:
            print(f"{case.name}: {len(faults)} wrong")
            show(faults, options.show)
    return verdicts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("only", nargs="*", help="languages, corpora or cases (default: all)")
    parser.add_argument("--part", choices=["corpora", "cases"], help="just one of the two")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="list N wrong edges each")
    parser.add_argument("--adapter", help="score this program instead of $DEPGRAPH")
    parser.add_argument("--data", type=Path, default=Path(__file__).resolve().parent.parent)
    parser.add_argument("--cases", type=Path, default=Path(__file__).resolve().parents[3] / "fixtures/cases")
    options = parser.parse_args()
    specs = [json.loads(path.read_text()) for path in options.data.glob("truth/*.json")]
    known = {spec[key] for spec in specs for key in ["name", "language"]}
    known |= {name for case in options.cases.glob("*") for name in [case.name, case.name.split("-")[0]]}
    if unknown := set(options.only) - known:
        parser.error(f"no such language, corpus or case: {', '.join(sorted(unknown))}")
    corpora = score_corpora(options) if options.part != "cases" else []
    cases = score_cases(options) if options.part != "corpora" else []
    print(f"{sum(corpora)}/{len(corpora)} corpora at the bar, {sum(cases)}/{len(cases)} cases exact")
    return 0 if corpora + cases and all(corpora + cases) else 1


if __name__ == "__main__":
    sys.exit(main())
