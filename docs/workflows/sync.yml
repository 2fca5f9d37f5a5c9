# Moves a pull request's branch onto its base when someone gives it the label "sync".
name: Sync on request

on:
  pull_request:
    types: [labeled]

permissions:
  contents: write
  pull-requests: write

jobs:
  sync:
    if: github.event.label.name == 'sync' && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    # On the job, so that a run for another label cannot displace one that is waiting.
    concurrency:
      group: git-zerg-${{ github.head_ref || github.ref_name }}
    steps:
      - uses: actions/checkout@v5
      - uses: your-org/git-zerg@main
        with:
          command: sync
