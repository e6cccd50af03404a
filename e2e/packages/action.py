"""The Action's scripts, with the real depgraph and a stand-in for `gh` that keeps comments in a file."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent.parent
SCRIPTS = REPOSITORY / "packaging" / "action"
GH = """#!/usr/bin/env python3
import json, os, subprocess, sys
arguments, store = sys.argv[1:], os.environ["COMMENTS"]
after = lambda flag: arguments[arguments.index(flag) + 1]
path = next(word for word in arguments if word.startswith("repos/"))
if "--method" not in arguments:
    assert path == "repos/o/r/issues/7/comments"
    sys.exit(subprocess.run(["jq", "-r", after("--jq"), store]).returncode)
if os.environ["GH_TOKEN"] == "read-only":
    sys.exit("HTTP 403")
comments, body = json.load(open(store)), open(after("--field").removeprefix("body=@")).read()
if after("--method") == "POST":
    assert path == "repos/o/r/issues/7/comments"
    comments.append({"id": len(comments), "body": body, "user": {"type": "Bot"}})
else:
    comments[int(path.removeprefix("repos/o/r/issues/comments/"))]["body"] = body
json.dump(comments, open(store, "w"))
"""


class Action(unittest.TestCase):
    def setUp(self) -> None:
        self.runner = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.project = self.runner / "project"
        self.project.mkdir()
        (self.runner / "depgraph").symlink_to(Path(os.environ["DEPGRAPH"]).resolve())
        (self.runner / "gh").write_text(GH)
        (self.runner / "gh").chmod(0o755)
        (self.runner / "comments").write_text(json.dumps([{"id": 0, "body": "Looks good", "user": {"type": "User"}}]))
        self.write("cart.py", "from card import charge\n\ndef total():\n    return charge()\n")
        self.write("card.py", "def charge():\n    return 1\n")
        self.write("depgraph.toml", '[rules.no-cycles]\nlevel = "file"\n')
        for command in ("init", "add .", "-c user.name=a -c user.email=a@example.com commit -m Start"):
            subprocess.run(["git", *command.split()], cwd=self.project, check=True, capture_output=True)

    def write(self, name: str, text: str) -> None:
        (self.project / name).write_text(text)

    def comments(self) -> list[str]:
        return [comment["body"] for comment in json.loads((self.runner / "comments").read_text())]

    def script(self, name: str, **changes: str) -> subprocess.CompletedProcess[str]:
        variables = {
            "PATH": f"{self.runner}{os.pathsep}{os.environ['PATH']}",
            "COMMENTS": str(self.runner / "comments"),
            "DEPGRAPH_CACHE_DIR": str(self.runner / "cache"),
            "RUNNER_TEMP": str(self.runner),
            "RUNNER_OS": "Linux",
            "RUNNER_ARCH": "X64",
            "GITHUB_ACTION_PATH": str(REPOSITORY),
            "GITHUB_OUTPUT": str(self.runner / "output"),
            "GITHUB_PATH": str(self.runner / "path"),
            "GITHUB_REPOSITORY": "o/r",
            "GITHUB_STEP_SUMMARY": str(self.runner / "summary"),
            "ROOT": ".",
            "BASE": "HEAD",
            "COMMENT": "true",
            "GH_TOKEN": "token",
            "PULL_REQUEST": "7",
        }
        command = ["bash", str(SCRIPTS / name)]
        return subprocess.run(
            command, cwd=self.project, env=variables | changes, capture_output=True, text=True, check=False
        )

    def test_it_comments_once_and_annotates_what_breaks(self) -> None:
        self.write("card.py", "def charge(amount):\n    return amount\n")
        done = self.script("report.sh")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, r"::error file=cart\.py,line=4")
        self.assertIn("RISKY", self.comments()[1])
        self.assertEqual((self.runner / "summary").read_text(), self.comments()[1])

        self.write("card.py", "def charge():\n    return 2\n")
        self.script("report.sh")
        others, own = self.comments()
        self.assertEqual(others, "Looks good")
        self.assertNotIn("RISKY", own)

    def test_a_new_violation_fails_after_the_comment(self) -> None:
        self.write("card.py", "import cart\n\ndef charge():\n    return 1\n")
        done = self.script("report.sh")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("no-cycles", done.stdout)
        self.assertEqual(len(self.comments()), 2)

    def test_a_push_is_checked_and_gets_no_comment(self) -> None:
        self.write("card.py", "import cart\n")
        self.assertEqual(self.script("report.sh", BASE="", PULL_REQUEST="").returncode, 1)
        self.assertEqual(self.comments(), ["Looks good"])

    def test_a_token_that_cannot_write_leaves_the_summary(self) -> None:
        self.write("card.py", "def charge():\n    return 2\n")
        done = self.script("report.sh", GH_TOKEN="read-only")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("::warning::", done.stdout)
        self.assertIn("depgraph", (self.runner / "summary").read_text())

    def test_a_missing_base_fails_and_posts_nothing(self) -> None:
        done = self.script("report.sh", BASE="gone")
        self.assertEqual(done.returncode, 2)
        self.assertIn("gone", done.stderr)
        self.assertEqual(self.comments(), ["Looks good"])

    def test_it_builds_only_if_depgraph_is_not_installed(self) -> None:
        self.script("locate.sh").check_returncode()
        self.assertFalse((self.runner / "output").exists())
        self.script("locate.sh", PATH=os.defpath).check_returncode()
        self.assertRegex((self.runner / "output").read_text(), r"key=depgraph-Linux--X64-[0-9a-f]{40}\n")


if __name__ == "__main__":
    unittest.main()
