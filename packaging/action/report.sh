#!/usr/bin/env bash
# Reports what the change reaches, and then fails if it violates a rule. action.yml sets the variables.
set -euo pipefail
marker="<!-- depgraph $(git hash-object --stdin <<<"$ROOT") -->"

# One comment for each root, rewritten on every push. A person could edit back a comment of their own.
comment() {
  local issues=repos/$GITHUB_REPOSITORY/issues own
  local filter=".[] | select(.user.type == \"Bot\" and (.body | startswith(\"$marker\"))) | .id"
  own=$(gh api --paginate "$issues/$PULL_REQUEST/comments" --jq "$filter") || return
  if [ -n "$own" ]; then
    gh api --silent --method PATCH "$issues/comments/${own%%$'\n'*}" --field "body=@$1"
  else
    gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$1"
  fi
}

if [ -n "$BASE" ]; then
  report=$RUNNER_TEMP/depgraph-report.md
  { echo "$marker" && depgraph impact --root="$ROOT" --changed="$BASE" --format md; } >"$report"
  cat "$report" >>"$GITHUB_STEP_SUMMARY"
  depgraph impact --root="$ROOT" --changed="$BASE" --format github
  if [ "$COMMENT" = true ] && [ -n "$PULL_REQUEST" ]; then
    # A pull request from a fork gets a token that cannot write.
    comment "$report" || echo "::warning::depgraph could not comment, so its report is only in the job's summary"
  fi
fi

if [ ! -f "$ROOT/depgraph.toml" ]; then
  echo "::notice::There is no depgraph.toml, so no rule was checked. \`depgraph init\` writes one."
elif [ -n "$BASE" ] && [ ! -f "$ROOT/depgraph-baseline.toml" ]; then
  depgraph check --root="$ROOT" --since="$BASE" --format github
else
  depgraph check --root="$ROOT" --format github
fi
