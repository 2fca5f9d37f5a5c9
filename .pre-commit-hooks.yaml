- id: git-zerg-check
  name: git zerg rewrite --check
  description: Refuse to push while the checked-out branch has fixup, WIP or noise commits to fold
  # Status 1 is where there is nothing to check, as on the base branch or a detached HEAD.
  entry: sh -c 'git-zerg rewrite --check || test $? = 1'
  language: golang
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: "3.2.0"
