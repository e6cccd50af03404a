"""Runs depgraph on a pseudo-terminal, and answers its question: check.py DEPGRAPH."""

import contextlib
import os
import pty
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

CYCLE = {
    "cart.py": "from price import Price  # \x1b[2J\n\ndef total(price: Price):\n    return 1\n",
    "price.py": "import cart\n\nclass Price:\n    def sum(self):\n        return cart.total(self)\n",
    "other.py": "import cart\n",
}
END_OF_INPUT = b"\x04"


def converse(
    command: str, answer: Callable[[Path], bytes] = lambda _: b"", **variables: str
) -> tuple[int, bytes, bool]:
    """The exit code, what the terminal got, and whether the cycle's files are as they were."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for name, text in CYCLE.items():
            (root / name).write_text(text)
        ours, theirs = pty.openpty()
        arguments = [sys.argv[1], "--no-cache", *command.split()]
        environment = {"TERM": "xterm", **variables}
        process = subprocess.Popen(arguments, cwd=root, env=environment, stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)
        shown = b""
        # Linux reports the other end's exit as an error.
        with contextlib.suppress(OSError):
            while more := os.read(ours, 4096):
                shown += more
                if shown.endswith(b"[y/N] "):
                    os.write(ours, answer(root))
        os.close(ours)
        return process.wait(), shown, all((root / name).read_text() == CYCLE[name] for name in ["cart.py", "price.py"])


def edit_then_agree(root: Path) -> bytes:
    (root / "other.py").write_text("from cart import Price\n")
    return b"y\n"


def expect(what: str, result: tuple[int, bytes, bool], code: int, words: bytes, untouched: bool = True) -> None:
    if (result[0], result[2]) != (code, untouched) or words not in result[1] or b"\x1b[2J" in result[1]:
        sys.exit(f"{what}: got {result}")
    print(f"ok: {what}")


def main() -> None:
    fix = "untangle --fix"
    expect("yes applies", converse(fix, lambda _: b"y\n"), 0, b"Apply 1 repair?", untouched=False)
    for answer in [b"n\n", b"\n", END_OF_INPUT]:

        def reply(_: Path, answer: bytes = answer) -> bytes:
            return answer

        expect(f"{answer!r} declines", converse(fix, reply), 0, b"Nothing was written")
    expect("an edit during the question stops the run", converse(fix, edit_then_agree), 2, b"`other.py` has changed")
    expect("a diff is escaped", converse(f"{fix} --dry-run"), 0, b"+if TYPE_CHECKING:")
    expect("a terminal gets colour", converse("cycles"), 0, b"\x1b[1m")
    if b"\x1b" in converse("cycles", NO_COLOR="1")[1]:
        sys.exit("NO_COLOR is ignored")


if __name__ == "__main__":
    main()
