# Apart from the main action, which thereby needs no other action and runs where none can be fetched.
name: Set up git-zerg
description: Put git-zerg on PATH for the rest of the job, and keep the binary in the repository's cache

runs:
  using: composite
  steps:
    - id: binary
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/../../../internal/action/start.sh" locate ../../..
    - uses: actions/cache@v4
      with:
        key: ${{ steps.binary.outputs.key }}
        path: ${{ steps.binary.outputs.path }}
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/../../../internal/action/start.sh" install ../../..
