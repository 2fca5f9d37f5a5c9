# For .gitea/workflows/ or .forgejo/workflows/: opens a pull request for each pushed branch, and keeps its text current.
# If the job's own token may not write pull requests, use a secret with the scopes write:repository and write:issue.
name: Pull request

on:
  push:
    branches-ignore: [main]

jobs:
  pr:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - run: |
          git clone --depth 1 https://gitea.example/your-org/git-zerg.git /tmp/git-zerg
          make -C /tmp/git-zerg install PREFIX=/usr/local
      - run: git zerg pr --no-push
        env:
          GITEA_HOST: ${{ github.server_url }}
          GITEA_TOKEN: ${{ github.token }}
