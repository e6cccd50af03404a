"""Moves definitions and files of random programs away and back: moves.py DEPGRAPH EMPTY_FOLDER [SEEDS].

The program must print the same after each move. A refusal must name its line and write nothing.
"""

import random
import re
import subprocess
import sys
from pathlib import Path

MODULES = 4
# {0} is the name, {1} an expression. Each definition can be called, and gives a number.
SHAPES = {
    "py": [
        "# About {0}.\ndef {0}():\n    return {1}\n",
        "{0}_value = {1}\n\n\ndef {0}():\n    return {0}_value\n",
        "def _{0}():\n    return {1}\n\n\ndef {0}():\n    return _{0}() * 2\n",
        "_{0}_calls = []\n\n\ndef {0}():\n    _{0}_calls.append(1)\n    return len(_{0}_calls) + {1}\n",
        "class {0}(int):\n    def __new__(cls):\n        return int({1})\n",
    ],
    "mjs": [
        "// About {0}.\nexport function {0}() {{\n  return {1};\n}}\n",
        "const {0}Value = {1};\nexport const {0} = () => {0}Value;\n",
        "function _{0}() {{\n  return {1};\n}}\nexport function {0}() {{\n  return _{0}() * 2;\n}}\n",
        "let {0}Calls = 0;\nexport function {0}() {{\n  return ++{0}Calls + {1};\n}}\n",
    ],
}


def reference(dice: random.Random, language: str, module: int, name: str) -> tuple[str, str]:
    """An import of `name` from a file beside `module`, and what it is called after that."""
    forms = [
        (f"from app.m{module} import {name}", name),
        (f"from .m{module} import {name} as my_{name}", f"my_{name}"),
        (f"from app import m{module}", f"m{module}.{name}"),
    ]
    if language == "mjs":
        forms = [
            (f"import {{ {name} }} from './m{module}.mjs';", name),
            (f"import {{ {name} as my_{name} }} from './m{module}.mjs';", f"my_{name}"),
            (f"import * as m{module} from './m{module}.mjs';", f"m{module}.{name}"),
        ]
    return dice.choice(forms)


def program(dice: random.Random, language: str) -> tuple[dict[str, str], list[tuple[int, str]]]:
    """Its files, and its definitions, each with its module. A definition uses only earlier ones."""
    files = {"app/__init__.py": ""} if language == "py" else {}
    definitions: list[tuple[int, str]] = []

    def calls(module: int, used: list[tuple[int, str]], imports: set[str]) -> list[str]:
        found = [("", name) if home == module else reference(dice, language, home, name) for home, name in used]
        imports.update(line + "\n" for line, _ in found if line)
        return [f"{local}()" for _, local in found]

    for module in range(MODULES):
        imports: set[str] = set()
        bodies = []
        for _ in range(dice.randint(2, 4)):
            used = dice.sample(definitions, min(len(definitions), dice.randint(0, 2)))
            value = " + ".join([str(dice.randint(1, 99)), *calls(module, used, imports)])
            definitions.append((module, f"f{len(definitions)}"))
            bodies.append(dice.choice(SHAPES[language]).format(definitions[-1][1], value))
        files[f"app/m{module}.{language}"] = "\n\n".join(["".join(sorted(imports)), *bodies]).lstrip()
    imports = set()
    output = f"{'print' if language == 'py' else 'console.log'}({', '.join(calls(MODULES, definitions, imports))})\n"
    files[f"app/main.{language}"] = "".join(sorted(imports)) + "\n" + output
    return files, definitions


def check(depgraph: str, root: Path, seed: int, language: str) -> int:
    """How many of the four moves were made."""
    dice = random.Random(seed)
    files, definitions = program(dice, language)
    (root / "app").mkdir(parents=True)
    for path, text in files.items():
        (root / path).write_text(text)

    def tree() -> dict[Path, str]:
        return {path: path.read_text() for path in root.rglob("*") if path.is_file()}

    def printed() -> str:
        command = [sys.executable, "-B", "-m", "app.main"] if language == "py" else ["node", "app/main.mjs"]
        run = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
        return run.stdout + run.stderr

    def move(what: str, to: str) -> bool:
        before = tree()
        command = [depgraph, "move", what, "--to", to, "--yes", "--root", ".", "--no-cache"]
        run = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
        context = f"seed {seed}: move {what} --to {to}"
        if run.returncode != 0:
            is_clean = run.returncode == 2 and re.search(r"\.\w+:\d+", run.stderr) and tree() == before
            assert is_clean, f"{context}: {run.stderr}"
        assert printed() == expected, f"{context}: it printed {expected}, and now {printed()}"
        return run.returncode == 0

    expected = printed()
    assert re.fullmatch(r"[\d \n]+", expected), expected
    module, name = dice.choice(definitions)
    home = f"app/m{module}.{language}"
    others = [f"m{other}" for other in range(MODULES) if other != module]
    away = f"app/{dice.choice(['new', 'deep/new', dice.choice(others)])}.{language}"
    made = 1 + move(f"{away}::{name}", home) if move(f"{home}::{name}", away) else 0
    away = f"app/moved/file.{language}"
    return made + (1 + move(away, home) if move(home, away) else 0)


def main() -> None:
    depgraph, folder = sys.argv[1], Path(sys.argv[2])
    seeds = range(int(sys.argv[3]) if len(sys.argv) > 3 else 40)
    for language in SHAPES:
        made = sum(check(depgraph, folder / f"{language}-{seed}", seed, language) for seed in seeds)
        print(f"{language}: {made} of {4 * len(seeds)} moves made")
        assert made >= 0.9 * 4 * len(seeds), "too many moves are refused"


main()
