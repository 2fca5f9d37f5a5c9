package main

// pushGuards hold that a push overwrites nobody's commits, and ends or retitles no pull request.
var pushGuards = []mutation{
	{
		name: "lease", file: "internal/git/push.go",
		old: `fmt.Sprintf("--force-with-lease=%s:%s", ref, b.Old)`, new: `"--force"`,
		test: txtar("pr/push"), symptom: "exit status 0, want 5",
	},
	{
		name: "lease only on a tip that the branch had", file: "internal/engine/submit/push/lease.go",
		old: "if !remote.known || remote.Any() {", new: "if !remote.known && remote.known {",
		test: txtar("pr/push"), symptom: "exit status 0, want 5",
	},
	{
		name: "force over other people's commits only with a pull request", file: "internal/engine/submit/push/owner.go",
		old: "if err != nil || len(others) == 0 {", new: "if err != nil || len(others) >= 0 {",
		test: txtar("pr/push_others"), symptom: "exit status 0, want 5",
	},
	{
		name: "never force a trunk", file: "internal/engine/submit/push/owner.go",
		old: "== stack.OwnerTrunk {", new: "== stack.OwnerTrunk && false {",
		test: txtar("pr/push_others"), symptom: "exit status 0, want 5",
	},
	{
		name: "a stack never pushes a shared branch", file: "internal/engine/submit/offer/skip.go",
		old: "case b.Owner != stack.OwnerYou:", new: "case false:",
		test: txtar("pr/push_others"), symptom: "skipped next",
	},
	{
		name: "a push never takes back someone's rewrite", file: "internal/stack/remotecopy/theirs.go",
		old: "len(t.Commits) > 0 || t.Rewritten ||", new: "len(t.Commits) > 0 ||",
		test: txtar("pr/push_rewritten"), symptom: "exit status 0, want 5",
	},
	{
		name: "push only the commit that was described", file: "internal/git/push.go",
		old: `string(b.New)+":"+ref)`, new: `BranchPrefix+b.Local+":"+ref)`,
		test: txtar("pr/push_habits"), symptom: "too late",
	},
	{
		name: "never push to the branch that one was started from", file: "internal/stack/remote.go",
		old: `created && from != "HEAD"`, new: `created && from == ""`,
		test: txtar("pr/where"), symptom: "ada/mine is the base branch",
	},
	{
		name: "park a pull request that the push would end", file: "internal/engine/submit/send/retarget.go",
		old: "err == nil && ends {", new: "err == nil && ends && false {",
		test: txtar("pr/stack_reorder"), symptom: "merged",
	},
	{
		name: "leave a landed parent out of its child's text", file: "internal/stack/server.go",
		old: "asked && former.Merged == nil", new: "asked && former.Open == nil",
		test: txtar("pr/stack_landed"), symptom: "updated #2",
	},
}
