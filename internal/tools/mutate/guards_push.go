package main

// pushGuards hold that a push overwrites nobody's commits, and ends or retitles no pull request.
var pushGuards = []mutation{
	{
		name: "lease", file: "internal/git/push.go",
		old: `fmt.Sprintf("--force-with-lease=%s:%s", ref, b.Old)`, new: `"--force"`,
		test: txtar("pr/push"), symptom: "exit status 0, want 5",
	},
	{
		name: "lease only on a tip that the branch had", file: "prengine/lease.go",
		old: "if known && !missing.Any() {", new: "if known || !known {",
		test: txtar("pr/push"), symptom: "exit status 0, want 5",
	},
	{
		name: "a push never takes back someone's rewrite", file: "internal/stack/theirs.go",
		old: "return len(t.Commits) > 0 || t.Rewritten }", new: "return len(t.Commits) > 0 }",
		test: txtar("pr/push_rewritten"), symptom: "exit status 0, want 5",
	},
	{
		name: "push only the commit that was described", file: "internal/git/push.go",
		old: `string(b.New)+":"+ref)`, new: `BranchPrefix+b.Local+":"+ref)`,
		test: txtar("pr/push_habits"), symptom: "too late",
	},
	{
		name: "never push to the branch that one was started from", file: "internal/git/remotebranch.go",
		old: `created && from != "HEAD"`, new: `created && from == ""`,
		test: txtar("pr/where"), symptom: "maintenance into main",
	},
	{
		name: "park a pull request that the push would end", file: "prengine/retarget.go",
		old: "err == nil && ends {", new: "err == nil && ends && false {",
		test: txtar("pr/stack_reorder"), symptom: "merged",
	},
	{
		name: "leave a landed parent out of its child's text", file: "prengine/merged.go",
		old: "s.without(ctx, o, o.fork, parent.tip)", new: "s.without(ctx, o)",
		test: txtar("pr/stack_landed"), symptom: "updated #2",
	},
}
