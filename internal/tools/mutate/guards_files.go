package main

// filesGuards hold that what is in a work tree, and in no commit, is neither lost nor leaked.
var filesGuards = []mutation{
	{
		name: "refusal to destroy an ignored file", file: "internal/rewrite/worktree/ignored.go",
		old: "if err != nil || len(ignored) == 0 {", new: "if true {",
		test: txtar("sync/ignored"), symptom: "exit status 0, want 1",
	},
	{
		name: "a link in a new folder's place is noticed", file: "internal/rewrite/worktree/try.go",
		old: "len(t.takenPlaces(changes)) > 0", new: "false",
		test: txtar("sync/ignored"), symptom: "exit status 0, want 1",
	},
	{
		name: "a staged file in a new link's place is noticed", file: "internal/rewrite/worktree/overlooked.go",
		old: "if slices.ContainsFunc(changes, displaces) {", new: "if slices.ContainsFunc(changes[:0], displaces) {",
		test: txtar("sync/staged_in_the_way"), symptom: "exit status 0, want 1",
	},
	{
		name: "a dropped file outlasts the sync of a branch above", file: "internal/rewrite/worktree/try.go",
		old: "err == nil && len(staying) > 0", new: "false",
		test: txtar("sync/ignored_once_tracked"), symptom: "no such file",
	},
	{
		name: "ignored files stay out of a resolution", file: "internal/rewrite/worktree/conflict.go",
		old: "s.Ignored = git.Names(ignored)", new: "_ = ignored",
		test: txtar("sync/ignored"), symptom: "key|build",
	},
	{
		name: "ignored files stay out of an edit", file: "internal/engine/txn/pause/edit.go",
		old: "len(ignored) > 0 {\n\t\t\tclean", new: "false {\n\t\t\tclean",
		test: txtar("rewrite/edit_files"), symptom: "FAIL",
	},
	{
		name: "changes that waited overwrite nothing newer", file: "internal/rewrite/worktree/left.go",
		old: "if len(rivals) > 0 {", new: "if false {",
		test: txtar("rewrite/edit_left"), symptom: "exit status 0, want 1",
	},
	{
		name: "a submodule's files are not reset", file: "internal/git/checkout.go",
		old: `"-m", "--no-recurse-submodules"}`, new: `"-m"}`,
		test: txtar("sync/submodules"), symptom: "lib/f and README.md differ",
	},
	{
		name: "a submodule's checkout is not removed", file: "internal/rewrite/worktree/ignored.go",
		old: `file != "" && err == nil {`, new: `file == "/" && err == nil {`,
		test: txtar("sync/submodules"), symptom: "exit status 0, want 1",
	},
	{
		name: "unstaged changes wait for a pause to end", file: "internal/rewrite/worktree/conflict.go",
		old:  "t.switchTrees(ctx, tree, s.before(), git.IndexAndFiles)",
		new:  "t.switchTrees(ctx, tree, s.Index, git.IndexAndFiles)",
		test: txtar("sync/uncommitted"), symptom: "the repository:",
	},
	{
		name: "a file edited after a crash is not merged over", file: "internal/rewrite/worktree/carry.go",
		old: "if i >= 0 && edit.New != changes[i].New {", new: "if i < 0 {",
		test: stress("TestHalfWrittenFilesAreFinished"), symptom: "want a warning",
	},
	{
		name: "other work trees stay as they are in an undo", file: "internal/engine/txn/files.go",
		old: "m.AnyWorkTree || allowed", new: "true || allowed",
		test: txtar("stack/others_at_work"), symptom: "exit status 0, want 1",
	},
	{
		name: "pre-commit before content is committed", file: "internal/engine/txn/hooks.go",
		old: "t.Options.NoVerify || !t.Repo.HasHook(git.PreCommit)", new: "true",
		test: txtar("sync/resolving"), symptom: "exit status 0, want 1",
	},
}
