"""Checks README.md and docs/ against the binary. Usage: check.py DEPGRAPH NEW_FOLDER"""

import functools
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
DEPGRAPH, PROJECT = sys.argv[1], Path(sys.argv[2])
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
# A project that has everything that the examples name.
FILES = {
    "src/web/page.py": "import src.orders.cart\n",
    "src/orders/cart.py": (
        "from src.billing.invoice import Invoice\nfrom src.billing.tax import rate\n\n\n"
        "class Cart:\n    def checkout(self):\n        return Invoice().total()\n"
    ),
    "src/billing/invoice.py": (
        "from src.db.pool import connect\n\n\nclass Invoice:\n    def total(self):\n        return connect()\n"
    ),
    "src/billing/gateway.py": "class PaymentGateway:\n    pass\n",
    "src/db/pool.py": "def connect():\n    return 1\n",
    "src/plugins/pdf.py": "",
    "tests/plugins/test_pdf.py": "",
    "data/rates.csv": "",
    "deploy/main.tf": "",
    "src/billing/tax.py": "import src.db.table\n\n\ndef rate():\n    return 1\n",
    "src/db/table.py": "",
    "src/db/drivers/local.py": "",
    "src/auth/user.py": "",
    "src/sessions/store/memory.py": "",
    "src/shipping/box.py": "",
}


def run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=PROJECT, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)


def git(*args: str) -> None:
    run("git", "-c", "user.name=a", "-c", "user.email=a@example.com", *args).check_returncode()


def write(path: str, text: str) -> None:
    (PROJECT / path).parent.mkdir(parents=True, exist_ok=True)
    (PROJECT / path).write_text(text, encoding="utf-8")


def prose(page: Path) -> str:
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def broken_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if "://" in link:
            continue
        if not target.exists():
            yield f"{link} does not exist"
        elif anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
            if anchor not in (re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings):
                yield f"{link} names no heading"


@functools.cache
def help_of(*command: str) -> str:
    return run(DEPGRAPH, *command, "--help").stdout


def unknown_flags(page: Path) -> Iterator[str]:
    for command, rest in re.findall(r"`depgraph ([a-z]+)([^`]*)`", prose(page)):
        if not help_of(command):
            yield f"there is no command `{command}`"
        for flag in set(re.findall(r"--[a-z-]+", rest)) - set(re.findall(r"--[a-z-]+", help_of(command))):
            yield f"`{command}` has no {flag}"


def examples(language: str, text: str) -> Iterator[list[str]]:
    """Sets up a block of the manual, and gives the arguments of each command that must then work."""
    if language == "sh":
        for line in re.findall(r"^depgraph (.*)", text, re.MULTILINE):
            if "path/to/" not in line:
                yield shlex.split(line.split("|")[0], comments=True)
    elif language == "toml" and "[violations]" not in text:
        write("depgraph.toml", text)
        yield ["check"] if "[rules." in text else ["impact", "src/billing"]
    elif language == "yaml" and text.startswith("domains:"):
        write(".claude/project-team.yaml", text)
        yield ["check"]


def main() -> None:
    for path, text in FILES.items():
        write(path, text)
    git("init", "--initial-branch=main")
    git("add", "--all")
    git("commit", "--message=Start")
    faults, ran = [], 0
    for page in [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/**/*.md"))]:
        found = [*broken_links(page), *unknown_flags(page)]
        for language, text in FENCE.findall(page.read_text(encoding="utf-8")):
            for args in examples(language, text):
                result, ran = run(DEPGRAPH, *args), ran + 1
                if result.returncode != 0:
                    found.append(f"`depgraph {shlex.join(args)}` exits with {result.returncode}: {result.stderr}")
            git("clean", "--force", "-d")
        faults += [f"{page.relative_to(REPOSITORY)}: {fault}" for fault in found]
    if faults or not ran:
        sys.exit("\n".join(faults) or "no example was found")
    print(f"{ran} examples ran")


if __name__ == "__main__":
    main()
