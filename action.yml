name: git-zerg
description: Open or update a branch's pull request, check that its history is tidy, tidy it, sync it with its base, or land it
branding:
  icon: git-pull-request
  color: purple

inputs:
  command:
    description: >-
      `pr` creates or updates the pull request. `check` fails if the branch needs tidying.
      `tidy` rewrites the branch, pushes it with a lease, and then does what `pr` does.
      `sync` moves the branch onto its base's tip, and then goes on as `tidy` does.
      `land` merges the pull request, if it is ready.
    default: pr
  token:
    description: Token for the API, and for git if the checkout kept no credentials
    default: ${{ github.token }}
  base:
    description: Base branch. By default the pull request's own, or else the repository's default branch
  title:
    description: Title, in place of the one composed from the commits
  body:
    description: Body, in place of the one composed from the commits
  summary:
    description: The reason for the change, in your words. The rest of the body is still composed
  linear:
    description: Have `tidy` remove the branch's merges, and `check` fail on them
    default: "false"
  draft:
    description: Open a new pull request as a draft. One that is already open stays as it is
    default: "false"
  labels:
    description: Labels to add, separated by commas or line breaks
  reviewers:
    description: Logins or org/team names to ask for a review, separated by commas or line breaks
  assignees:
    description: Logins to assign, separated by commas or line breaks
  method:
    description: How `land` merges, which is `squash`, `merge` or `rebase`. By default the repository's own way
  timeout:
    description: How long `land` waits for checks and approvals, such as `30m`. By default it does not wait
  feature:
    description: Name of the feature. By default it is detected
  dry-run:
    description: Show what would be done, and push and send nothing
    default: "false"
  working-directory:
    description: Folder of the checkout
    default: .

outputs:
  number:
    description: Number of the pull request. Empty for `check`, a dry run and a branch with no commits
    value: ${{ steps.zerg.outputs.number }}
  url:
    description: Address of the pull request. Empty for `check`, a dry run and a branch with no commits
    value: ${{ steps.zerg.outputs.url }}
  outcome:
    description: "`created`, `updated`, `unchanged`, `preview` or `skipped`; for `check`, `clean` or `untidy`; for `land`, `landed`, `queued` or `stopped`"
    value: ${{ steps.zerg.outputs.outcome }}

runs:
  using: composite
  steps:
    - id: zerg
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs travel in the environment: an expression inside `run` would be pasted into the script.
      run: bash "$GITHUB_ACTION_PATH/internal/action/start.sh"
      env:
        ZERG_INPUT_COMMAND: ${{ inputs.command }}
        ZERG_INPUT_TOKEN: ${{ inputs.token }}
        ZERG_INPUT_BASE: ${{ inputs.base }}
        ZERG_INPUT_TITLE: ${{ inputs.title }}
        ZERG_INPUT_BODY: ${{ inputs.body }}
        ZERG_INPUT_SUMMARY: ${{ inputs.summary }}
        ZERG_INPUT_LINEAR: ${{ inputs.linear }}
        ZERG_INPUT_DRAFT: ${{ inputs.draft }}
        ZERG_INPUT_LABELS: ${{ inputs.labels }}
        ZERG_INPUT_REVIEWERS: ${{ inputs.reviewers }}
        ZERG_INPUT_ASSIGNEES: ${{ inputs.assignees }}
        ZERG_INPUT_METHOD: ${{ inputs.method }}
        ZERG_INPUT_TIMEOUT: ${{ inputs.timeout }}
        ZERG_INPUT_FEATURE: ${{ inputs.feature }}
        ZERG_INPUT_DRY_RUN: ${{ inputs.dry-run }}
