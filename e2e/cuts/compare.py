"""Check depgraph's cuts against python-igraph: exact up to 16 members, and within 3% above that."""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import igraph

EXACT_UP_TO = 16
TOLERANCE = 1.03


def generate(root: Path, size: int) -> None:
    """A layered project in which some dependencies lead back up."""
    chance = random.Random(size)
    names = [f"m{number}" for number in chance.sample(range(size), size)]
    for place, name in enumerate(names):
        others = chance.sample(range(size), 6)
        targets = [names[other] for other in others if other > place or chance.random() < 0.3]
        (root / name).mkdir(parents=True)
        (root / name / "__init__.py").write_text("".join(f"import {to}\n" * chance.randint(1, 5) for to in targets))


def is_good(root: Path) -> bool:
    command = [os.environ.get("DEPGRAPH", "depgraph"), "cycles", "--root", str(root)]
    command += ["--level", "module", "--format", "json", "--no-cache", "--quiet"]
    good = True
    for tangle in json.loads(subprocess.check_output(command))["tangles"]:
        edges = [(edge["from"], edge["to"], edge["weight"]) for edge in tangle["edges"]]
        cut = {(edge["from"], edge["to"], edge["weight"]) for edge in tangle["cut"]}
        graph = igraph.Graph.TupleList(edges, directed=True, weights=True)
        best = sum(graph.es[graph.feedback_arc_set(weights="weight", method="ip")]["weight"])
        ours, size = sum(weight for _, _, weight in cut), len(tangle["members"])
        rest = igraph.Graph.TupleList([edge[:2] for edge in edges if edge not in cut], directed=True)
        allowed = best if tangle["optimal"] else best * TOLERANCE
        passed = rest.is_dag() and ours <= allowed and (tangle["optimal"] or size > EXACT_UP_TO)
        print(f"{'ok' if passed else 'FAILED':6} {root.name}: {size} modules, cut {ours}, optimum {best}")
        good &= passed
    return good


def main() -> int:
    with tempfile.TemporaryDirectory() as work:
        roots = [Path(argument) for argument in sys.argv[1:]]
        for size in () if roots else (8, 12, 16, 20, 30, 45, 60, 80):
            roots.append(Path(work, f"generated-{size}"))
            generate(roots[-1], size)
        failures = [root for root in roots if not is_good(root)]
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
