# Fails a pull request that still has fixup, WIP or noise commits. Works for forks too.
name: Tidy history

on: [pull_request, merge_group]

permissions:
  contents: read

concurrency:
  group: git-zerg-check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: your-org/git-zerg@main
        with:
          command: check
