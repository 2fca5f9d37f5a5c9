#!/usr/bin/env bash
# The one step of action.yml: finds or builds git-zerg, then hands over to it.
set -euo pipefail

if command -v git-zerg >/dev/null; then
	exec git-zerg action
fi

# Some runners keep Go only in their tool cache.
for dir in "${RUNNER_TOOL_CACHE:-/nonexistent}"/go/*/*/bin; do
	[[ -d $dir ]] && PATH=$PATH:$dir
done
if ! command -v go >/dev/null; then
	echo "::error title=git zerg::Neither git-zerg nor go is on PATH. Add an actions/setup-go step before this one."
	exit 1
fi

# The job's Go settings are for its own code, and the build needs no inputs.
bin=$RUNNER_TEMP/git-zerg-bin
(
	cd "$GITHUB_ACTION_PATH"
	unset GOOS GOARCH GOFLAGS "${!ZERG_INPUT_@}"
	CGO_ENABLED=0 GOWORK=off GOTOOLCHAIN=auto go build -trimpath -buildvcs=false -ldflags='-s -w' -o "$bin/" ./cmd/git-zerg
)
exec "$bin/git-zerg" action
