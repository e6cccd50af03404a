#!/usr/bin/env python3
"""Make the npm packs from wheels: one with the launcher, and one with the binary for each platform."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from email.message import Message
from email.parser import BytesHeaderParser
from pathlib import Path

HERE = Path(__file__).resolve().parent
NAME = "depgraph-cli"
# Words of a wheel's platform tag, and Node's names for them.
SYSTEMS = {"linux": "linux", "macosx": "darwin", "win": "win32"}
PROCESSORS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}


def node_name(wheel: Path, names: dict[str, str]) -> str:
    tag = wheel.stem.rpartition("-")[2]
    for word, name in names.items():
        if word in tag:
            return name
    sys.exit(f"{wheel.name}: npm has no name for the platform {tag}")


def metadata(wheel: Path) -> Message:
    with zipfile.ZipFile(wheel) as archive:
        entry = next(name for name in archive.namelist() if name.endswith(".dist-info/METADATA"))
        return BytesHeaderParser().parsebytes(archive.read(entry))


def program(wheel: Path) -> tuple[str, bytes]:
    with zipfile.ZipFile(wheel) as archive:
        entry = next(name for name in archive.namelist() if ".data/scripts/" in name)
        return entry.rpartition("/")[2], archive.read(entry)


def pack(manifest: dict[str, object], executable: tuple[str, bytes], out: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
        name, content = executable
        (folder / name).write_bytes(content)
        (folder / name).chmod(0o755)
        for text in ("README.md", "LICENSE-APACHE", "LICENSE-MIT"):
            shutil.copy(HERE.parent.parent / text, folder)
        subprocess.run(["npm", "pack", "--silent", "--pack-destination", str(out)], cwd=folder, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheels", nargs="+", type=Path, help="one for each platform")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the packs")
    options = parser.parse_args()
    out: Path = options.out.resolve()
    out.mkdir(parents=True, exist_ok=True)

    about = metadata(options.wheels[0])
    common = {"version": about["Version"], "description": about["Summary"], "license": "MIT OR Apache-2.0"}
    platforms: dict[str, str] = {}
    for wheel in options.wheels:
        system, processor = node_name(wheel, SYSTEMS), node_name(wheel, PROCESSORS)
        name = f"{NAME}-{system}-{processor}"
        if name in platforms:
            sys.exit(f"{wheel.name} is a second wheel for {system}-{processor}")
        platforms[name] = about["Version"]
        # Yarn cannot start a program that it keeps in an archive.
        manifest = {"name": name, **common, "os": [system], "cpu": [processor], "preferUnplugged": True}
        pack(manifest, program(wheel), out)

    launcher = "depgraph.cjs"
    manifest = {"name": NAME, **common, "bin": {"depgraph": launcher}, "optionalDependencies": platforms}
    pack(manifest, (launcher, (HERE / launcher).read_bytes()), out)


if __name__ == "__main__":
    main()
