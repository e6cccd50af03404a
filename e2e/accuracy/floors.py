"""Holds the figures that the scorers' own bars do not. Raise a floor when its figure rises."""

import argparse
import sys
from pathlib import Path

import score_breaks
import score_impact
import score_uses

DATA = Path(__file__).resolve().parents[2] / "benches/accuracy"


def main() -> None:
    uses = score_uses.figures(score_uses.outcomes_of(DATA / "uses/ripgrep.json"))
    breaks = score_breaks.figures(score_breaks.replay(DATA / "breaks/xml-rs.json"))
    floors = [
        ("ripgrep: recall of uses", uses["recall"], 1.0),
        ("ripgrep: precision of uses", uses["precision"], 0.998),
        ("xml-rs: breaking edits caught", breaks.caught, 0.964),
        ("xml-rs: recall of breaks", breaks.recall, 0.945),
        ("xml-rs: precision of breaks", breaks.precision, 1.0),
    ]
    for label, figure, floor in floors:
        print(f"{label}: {figure:.2%} (floor {floor:.1%})")
    bars = argparse.Namespace(recall=1.0, false_calm=0.0, incomplete=0.0, first=1.0, safety=False, show=5)
    is_selection_right = score_impact.score(DATA / "impact/x-image.json", bars)
    if not is_selection_right or any(figure < floor for _, figure, floor in floors):
        sys.exit("a figure has fallen")


if __name__ == "__main__":
    main()
