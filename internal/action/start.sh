#!/usr/bin/env bash
# Finds or builds git-zerg. With no argument it then runs it, as the one step of
# action.yml. The setup action calls it with "locate" or "install", and the way from
# its own folder to the top of the source.
set -euo pipefail

mode=${1:-run}
if [[ $mode == run ]] && command -v git-zerg >/dev/null; then
	exec git-zerg action
fi

source_dir=$(cd "$GITHUB_ACTION_PATH/${2:-.}" && pwd)

# Prints a digest of every file that goes into the binary.
digest() (
	cd "$source_dir"
	git grep --no-index --text -e '' -- go.mod go.sum cmd history internal lock prengine sanitize templates | git hash-object --stdin
)

# Prints a Go that can build us as it is, or else one that can fetch a newer toolchain.
choose_go() {
	local go first=
	for go in "$(command -v go)" "${RUNNER_TOOL_CACHE:-/nonexistent}"/go/*/*/bin/go{,.exe}; do
		[[ -x $go ]] || continue
		if GOTOOLCHAIN=local "$go" list -m >/dev/null 2>&1; then
			echo "$go"
			return
		fi
		first=${first:-$go}
	done
	echo "$first"
}

# The job's Go settings are for its own code, and the build needs no inputs.
build() (
	cd "$source_dir"
	unset GOOS GOARCH GOFLAGS GOROOT "${!ZERG_INPUT_@}"
	export CGO_ENABLED=0 GOWORK=off
	go=$(choose_go)
	if [[ -z $go ]]; then
		echo "::error title=git zerg::Neither git-zerg nor go is on PATH. Add an actions/setup-go step before this one."
		exit 1
	fi
	GOTOOLCHAIN=auto "$go" build -trimpath -buildvcs=false -ldflags='-s -w' -o "$bin/" ./cmd/git-zerg
)

# The tool cache outlives the job on a self-hosted runner.
cache=$RUNNER_TEMP
[[ -w ${RUNNER_TOOL_CACHE:-} ]] && cache=$RUNNER_TOOL_CACHE
key=${RUNNER_OS:-}-${RUNNER_ARCH:-}-$(digest)
bin=$cache/git-zerg/$key

if [[ $mode == locate ]]; then
	printf 'key=%s\npath=%s\n' "git-zerg-$key" "$bin" >>"$GITHUB_OUTPUT"
	exit
fi
"$bin/git-zerg" version >/dev/null 2>&1 || build
if [[ $mode == install ]]; then
	echo "$bin" >>"$GITHUB_PATH"
	exit
fi
exec "$bin/git-zerg" action
