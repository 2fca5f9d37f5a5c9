package main

// boundsGuards hold that no input is too large to refuse.
var boundsGuards = []mutation{
	{
		name: "bounds on a marker's pid", file: "lock/stamp.go",
		old: "pid >= 1 && pid <= maxPID && ", new: "",
		test: test{"lock", "TestExistingMarker"}, symptom: "FAIL: TestExistingMarker/pid_too_large",
	},
	{
		name: "bounds on a marker's time", file: "lock/stamp.go",
		old: " && seconds > 0 && seconds <= float64(now.Add(maxClockSkew).Unix())", new: "",
		test: test{"lock", "TestExistingMarker"}, symptom: "FAIL: TestExistingMarker/over_a_day_ahead",
	},
	{
		name: "bounds on a range", file: "internal/git/revlist.go",
		old: "len(rng.IDs) > MaxRange", new: "false",
		test: e2e("TestRewriteLimits"), symptom: "10,001 commits: exit 0",
	},
	{
		name: "bounds on a commit message", file: "internal/git/catfile.go",
		old: "size > maxCommit", new: "false",
		test: stress("TestOversizedCommitIsRefused"), symptom: "no refusal",
	},
	{
		name: "bounds on a body", file: "sanitize/body.go",
		old: "len(markdown) > MaxText", new: "false",
		test: test{"sanitize", "TestLimits"}, symptom: "the limit is 1048576",
	},
	{
		name: "bounds on what a container job trusts", file: "internal/action/workspace.go",
		old: "inWorkspace(dir) && ", new: "",
		test: e2e("TestActionInAContainerTrustsOnlyTheWorkspace"), symptom: "outside the workspace",
	},
	{
		name: "bounds on nested Markdown", file: "sanitize/blocks.go",
		old: "depth > maxDepth", new: "false",
		test: txtar("prtext/limits"), symptom: "exit status 0, want 2",
	},
}
