package main

// pushGuards hold that a push overwrites nobody's commits.
var pushGuards = []mutation{
	{
		name: "lease", file: "internal/git/push.go",
		old: `fmt.Sprintf("--force-with-lease=%s:%s", ref, b.Old)`, new: `"--force"`,
		test: txtar("pr/push"), symptom: "exit status 0, want 5",
	},
	{
		name: "lease only on a tip that the branch had", file: "prengine/push.go",
		old: "if !had {", new: "if false && !had {",
		test: txtar("pr/push"), symptom: "exit status 0, want 5",
	},
}
