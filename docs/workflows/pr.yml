# Opens a draft pull request for each pushed branch, and keeps its text current.
name: Pull request

on:
  push:
    branches-ignore: [main]

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: git-zerg-${{ github.head_ref || github.ref_name }}

jobs:
  pr:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: your-org/git-zerg@main
        with:
          draft: true
