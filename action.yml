name: depgraph
description: Checks the architecture rules, and comments on a pull request with what it breaks and which tests to run
branding:
  icon: git-branch
  color: blue

inputs:
  root:
    description: The project's folder
    default: .
  base:
    description: The revision to compare with. The checkout must hold its merge base, as it does with a `fetch-depth` of 0
    default: ${{ github.event.pull_request.base.sha }}
  comment:
    description: Whether to comment on the pull request, which needs write permission for `pull-requests`
    default: "true"
  token:
    description: The token with which to comment, which is that of the job or of an app
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Look for depgraph
      id: binary
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/locate.sh"

    - name: Restore an earlier build
      if: steps.binary.outputs.key != ''
      id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.binary.outputs.folder }}
        key: ${{ steps.binary.outputs.key }}

    - name: Build depgraph
      if: steps.binary.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # Outside the checkout, whose own toolchain file and Cargo settings are not meant for this build.
      working-directory: ${{ runner.temp }}
      env:
        FOLDER: ${{ steps.binary.outputs.folder }}
      run: cargo install --locked --root "$FOLDER" --path "$GITHUB_ACTION_PATH/crates/depgraph-cli"

    # Now, since a job that fails on a violation saves no cache at its end.
    - name: Keep the build
      if: steps.binary.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.binary.outputs.folder }}
        key: ${{ steps.binary.outputs.key }}

    - name: Report and check
      shell: bash
      env:
        ROOT: ${{ inputs.root }}
        BASE: ${{ inputs.base }}
        COMMENT: ${{ inputs.comment }}
        GH_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/report.sh"
