# Merges a pull request that has the label "land", once its checks have passed and it is approved.
name: Land on request

on:
  pull_request:
    types: [labeled]

permissions:
  actions: read
  checks: read
  contents: write
  pull-requests: write
  statuses: read

jobs:
  land:
    if: github.event.label.name == 'land' && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    concurrency:
      group: git-zerg-${{ github.head_ref || github.ref_name }}
    steps:
      - uses: actions/checkout@v5
      - uses: your-org/git-zerg@main
        with:
          command: land
          method: squash
          timeout: 30m
