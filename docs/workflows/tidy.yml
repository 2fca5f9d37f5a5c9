# Tidies a pull request's branch when someone gives it the label "tidy".
name: Tidy on request

on:
  pull_request:
    types: [labeled]

permissions:
  contents: write
  pull-requests: write

jobs:
  tidy:
    if: github.event.label.name == 'tidy' && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    # On the job, so that a run for another label cannot displace one that is waiting.
    concurrency:
      group: git-zerg-${{ github.head_ref || github.ref_name }}
    steps:
      - uses: actions/checkout@v5
      - uses: your-org/git-zerg@main
        with:
          command: tidy
