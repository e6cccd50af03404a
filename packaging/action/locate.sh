#!/usr/bin/env bash
# Uses a depgraph that is on the PATH. Otherwise names the folder to build one in, and the key to cache it by.
set -euo pipefail
command -v depgraph >/dev/null && exit

cd "$GITHUB_ACTION_PATH"
# A branch or a tag can move, so the key is the source itself.
source=$(find Cargo.toml Cargo.lock crates -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
folder=$RUNNER_TEMP/depgraph
echo "$folder/bin" >>"$GITHUB_PATH"
{
  echo "folder=$folder"
  echo "key=depgraph-$RUNNER_OS-${ImageOS:-}-$RUNNER_ARCH-$source"
} >>"$GITHUB_OUTPUT"
