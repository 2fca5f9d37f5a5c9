# For .gitlab-ci.yml: opens a merge request for each pushed branch, and keeps its text current.
# It needs a masked CI/CD variable GITLAB_TOKEN: an access token with the Developer role and the "api" scope.
merge-request:
  image: golang:1.26
  rules:
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH
  resource_group: git-zerg-$CI_COMMIT_REF_SLUG
  variables:
    GIT_DEPTH: "0"
  before_script:
    - git clone --depth 1 https://gitlab.example/your-group/git-zerg.git /tmp/git-zerg
    - make -C /tmp/git-zerg install PREFIX=/usr/local
  script:
    - git fetch origin
    - git switch -C "$CI_COMMIT_BRANCH"
    - git zerg pr --no-push
