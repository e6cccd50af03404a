"""Runs every command on a small project and validates its JSON: check.py DEPGRAPH EMPTY_FOLDER."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator  # type: ignore[import-untyped, import-not-found, unused-ignore]

SCHEMAS = Path(__file__).resolve().parents[2] / "docs" / "schemas"

BEFORE = {
    "cart/total.py": "import requests\nfrom pay.card import charge\n\ndef total():\n    return charge(1)\n",
    "pay/card.py": "from . import missing\n\ndef charge(amount):\n    return amount\n",
    "pay/routes.py": "from fastapi import FastAPI\napp = FastAPI()\n\n@app.get('/cards')\ndef cards(): ...\n",
    "web/page.ts": "import './gone';\nexport const load = () => [fetch('/cards'), fetch('/other')];\n",
    "web/broken.go": "package web\nfunc (",
    "tests/test_total.py": "from cart.total import total\n\ndef test_total():\n    assert total()\n",
}
AFTER = {"pay/card.py": "from cart.total import total\n\ndef charge(amount, currency):\n    return total()\n"}

# In an order in which each finds what it needs: the change comes after `init`.
FIRST = [("init", "init")]
THEN = [
    ("api", "api"),
    ("cache", "cache"),
    ("check", "check"),
    ("check", "check --update-baseline"),
    ("cycles", "cycles"),
    ("deps", "deps"),
    ("deps-domain", "deps cart"),
    ("diff", "diff HEAD"),
    ("explain", "explain"),
    ("explain", "explain layers"),
    # Before the export, whose files name the one that moves.
    ("move", "move pay/routes.py --to pay/api.py --dry-run"),
    ("export", "export --out out"),
    ("graph", "graph"),
    ("graph", "graph --level domain"),
    ("impact", "impact charge"),
    ("impact", "impact load"),
    ("impact", "impact --changed HEAD"),
    ("matrix", "matrix"),
    ("review", "review --yes"),
    ("tests", "tests --changed HEAD"),
    ("tree", "tree cart/total.py"),
    ("why", "why cart pay"),
    ("uses", "uses pay"),
    ("untangle", "untangle"),
    ("untangle", "untangle --fix --yes"),
]
# Questions that only the MCP server answers.
TOOLS = [("search", {"query": "charge"}), ("context", {"target": "charge"})]
EXPORTED = [("api", "out/api-graph.json"), ("module-graph", "out/module-graph.json")]


def closed(schema: Any, is_branch: bool = False) -> Any:
    """The published schemas allow further keys, as later releases add some. Here they must be complete."""
    if isinstance(schema, list):
        return [closed(item, is_branch) for item in schema]
    if not isinstance(schema, dict):
        return schema
    # A branch has only some of the keys of the object that holds it.
    inner = {key: closed(value, key == "anyOf" and "properties" in schema) for key, value in schema.items()}
    return {**inner, "unevaluatedProperties": False} if inner.get("type") == "object" and not is_branch else inner


def validate(name: str, text: str, origin: str) -> None:
    schema = json.loads((SCHEMAS / f"{name}.json").read_text())
    Draft202012Validator.check_schema(schema)
    validator, document = Draft202012Validator(closed(schema)), json.loads(text)
    for error in validator.iter_errors(document):
        sys.exit(f"{origin}: {error.json_path}: {error.message}")
    if validator.is_valid({**document, "stranger": 1}) or validator.is_valid({**document, "schema_version": "1"}):
        sys.exit(f"{name}.json accepts a broken document")


def call_tool(depgraph: str, root: Path, name: str, arguments: dict[str, str]) -> Any:
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "check", "version": "1"}}
    messages: list[dict[str, Any]] = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": name, "arguments": arguments}},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    server = subprocess.run([depgraph, "mcp"], cwd=root, input=lines, capture_output=True, text=True, check=True)
    page = json.loads(server.stdout.splitlines()[-1])["result"]["structuredContent"]
    # The server adds these two to every document.
    return {key: value for key, value in page.items() if key not in ("next_page", "remaining")}


def main(depgraph: str, root: Path) -> None:
    def write(files: dict[str, str]) -> None:
        for path, text in files.items():
            (root / path).parent.mkdir(exist_ok=True)
            (root / path).write_text(text)

    def run(commands: list[tuple[str, str]]) -> None:
        for name, command in commands:
            arguments = [depgraph, *command.split(), "--format", "json"]
            result = subprocess.run(arguments, cwd=root, capture_output=True, text=True, check=False)
            if result.returncode > 1:
                sys.exit(f"{command}: {result.stderr}")
            validate(name, result.stdout, command)

    write(BEFORE)
    for command in ["init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm first"]:
        subprocess.run(["git", *command.split()], cwd=root, check=True)
    run(FIRST)
    write(AFTER)
    for name, arguments in TOOLS:
        validate(name, json.dumps(call_tool(depgraph, root, name, arguments)), name)
    run(THEN)
    for name, path in EXPORTED:
        validate(name, (root / path).read_text(), path)
    untried = {path.stem for path in SCHEMAS.iterdir()} - {name for name, _ in [*FIRST, *THEN, *TOOLS, *EXPORTED]}
    if untried:
        sys.exit(f"no output was checked against {sorted(untried)}")
    print(f"{len(FIRST + THEN + EXPORTED) + len(TOOLS)} documents fit their schemas")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
