package main

// syncGuards hold that operations on files and stacks lose nothing.
var syncGuards = []mutation{
	{
		name: "trial of the files before refs move", file: "history/commit.go",
		old: "if err := s.tryAll(ctx, followers); err != nil {", new: "if false {",
		test: txtar("sync/catch_up"), symptom: "exit status 0, want 1",
	},
	{
		name: "note for the files after a crash", file: "history/commit.go",
		old: "err = f.Note(f.update)", new: "",
		test: stress("TestFaultsWithFiles/sync/between-refs-and-files"), symptom: "the work tree after",
	},
	{
		name: "refusal of leftover markers", file: "internal/rewrite/worktree/resolution.go",
		old: "if len(marked) > 0 {", new: "if false {",
		test: txtar("sync/conflict"), symptom: "unexpected success",
	},
	{
		name: "own files stay out of a resolution", file: "internal/rewrite/worktree/conflict.go",
		old: "if err == nil && len(own) > 0 {", new: "if false {",
		test: txtar("sync/conflict"), symptom: "the repository:",
	},
	{
		name: "keeper of a paused operation", file: "history/stored.go",
		old: "s.repo.SetRef(ctx, keepRefOf(s.repo, s.repo.GitDir), keeper.ID)", new: "error(nil)",
		test: txtar("sync/conflict"), symptom: "FAIL",
	},
	{
		name: "a sync that was undone took nothing in", file: "internal/stack/reflog.go",
		old: "i += n + 1", new: "_ = n",
		test: txtar("sync/theirs"), symptom: "the commits of topic",
	},
	{
		name: "lock on every branch that moves", file: "history/session.go",
		old: "s.lock.Extend(ctx, branches, s.lockOptions())", new: "ctx.Err()",
		test: txtar("stack/worktrees"), symptom: "exit status 0, want 5",
	},
	{
		name: "a dirty work tree's branch stays", file: "history/restack_worktrees.go",
		old: "!clean || err != nil", new: "!clean && err != nil",
		test: txtar("stack/worktrees"), symptom: "which has uncommitted changes",
	},
}
