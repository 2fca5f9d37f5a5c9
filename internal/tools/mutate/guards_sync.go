package main

// syncGuards hold that operations on files and stacks lose nothing.
var syncGuards = []mutation{
	{
		name: "trial of the files before refs move", file: "internal/engine/txn/commit.go",
		old: "if err := tryAll(ctx, t.WorkTrees(), followers); err != nil {", new: "if false {",
		test: txtar("sync/catch_up"), symptom: "exit status 0, want 1",
	},
	{
		name: "note for the files after a crash", file: "internal/engine/txn/commit.go",
		old: "err = f.Note(f.update)", new: "",
		test: stress("TestFaultsWithFiles/sync/between-refs-and-files"), symptom: "the work tree after",
	},
	{
		name: "refusal of leftover markers", file: "internal/rewrite/worktree/resolution.go",
		old: "if len(marked) > 0 {", new: "if false {",
		test: txtar("sync/conflict"), symptom: "exit status 0, want 3",
	},
	{
		name: "own files stay out of a resolution", file: "internal/rewrite/worktree/conflict.go",
		old: "if err == nil && len(own) > 0 {", new: "if false {",
		test: txtar("sync/conflict"), symptom: "the repository:",
	},
	{
		name: "keeper of a paused operation", file: "internal/engine/txn/stored/keep.go",
		old: "_ = repo.Unpack(ctx, pack)", new: "_ = ctx",
		test: txtar("sync/conflict"), symptom: "FAIL",
	},
	{
		name: "a sync that was undone took nothing in", file: "internal/stack/remotecopy/timeline.go",
		old: "i = n", new: "_ = n",
		test: txtar("sync/theirs"), symptom: "the commits of topic",
	},
	{
		name: "lock on every branch that moves", file: "internal/engine/txn/locks.go",
		old: "l.held.Extend(ctx, branches, l.options)", new: "ctx.Err()",
		test: txtar("stack/worktrees"), symptom: "exit status 0, want 5",
	},
	{
		name: "a dirty work tree's branch stays", file: "internal/engine/restack/worktrees.go",
		old: "!clean || err != nil", new: "!clean && err != nil",
		test: txtar("stack/worktrees"), symptom: "which has uncommitted changes",
	},
}
