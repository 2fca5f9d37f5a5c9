package main

// rewriteGuards hold that a rewrite changes only what was asked, is all or nothing, and loses nothing.
var rewriteGuards = []mutation{
	{
		name: "tree check", file: "internal/engine/ranges/script.go",
		old: "end != s.Tree {", new: "false {",
		test: txtar("rewrite/conflict"), symptom: "the second opinion refuses",
	},
	{
		name: "O_EXCL on the script", file: "internal/git/scratch/scratch.go",
		old:  "os.CreateTemp(s.tempDir, pattern)",
		new:  `os.OpenFile(filepath.Join(s.tempDir, strings.Replace(pattern, "*", rand.Text(), 1)), os.O_RDWR|os.O_CREATE, 0o600)`,
		test: e2e("TestScriptFileUnderStrace"), symptom: "want an exclusive open",
	},
	{
		name: "fchmod", file: "internal/rewrite/script/file.go",
		old: "err = f.Chmod(Mode)", new: "",
		test: test{"internal/rewrite/script", "TestFileIsPrivateAndPinned"}, symptom: "the mode is -rw-------",
	},
	{
		name: "fchmod rather than chmod by path", file: "internal/rewrite/script/file.go",
		old: "f.Chmod(Mode)", new: "os.Chmod(f.Name(), Mode)",
		test: e2e("TestScriptFileUnderStrace"), symptom: "the mode was set by path",
	},
	{
		name: "digest check", file: "internal/rewrite/script/file.go",
		old: "sha256.Sum256(data) != f.digest", new: "false",
		test: test{"internal/rewrite/script", "TestFileIsPrivateAndPinned"}, symptom: "accepted a swap",
	},
	{
		name: "digest check before git gets the script", file: "internal/rewrite/replay/git.go",
		old: "if _, err := file.Read(); err != nil {", new: "if false {",
		test: e2e("TestSwappedScriptIsRefused"), symptom: "was not refused",
	},
	{
		name: "expected old value", file: "internal/git/updateref.go",
		old: "cmp.Or(u.Old, absent))", new: `"")`,
		test: stress("TestFaults/tidy-memory/commit"), symptom: "was lost",
	},
	{
		name: "shield around update-ref", file: "internal/git/updateref.go",
		old: "shield(cmd.Cmd)", new: "",
		test: stress("TestFaults/tidy-memory/group-kill"), symptom: "git left",
	},
	{
		name: "shelter around git rebase", file: "internal/rewrite/replay/git.go",
		old: "repo = repo.InOwnSession()", new: "",
		test: stress("TestFaults/reorder-git/group-kill"), symptom: "git left",
	},
	{
		name: "putting back half-moved refs", file: "internal/git/updateref.go",
		old: "request(back)", new: "request(nil)",
		test: stress("TestFaults/tidy-memory/reflog"), symptom: "the operation log",
	},
	{
		name: "sweep after a kill", file: "internal/git/scratch/scratch.go",
		old: "s.sweep(filepath.Join(dir, journal.Name()))", new: "_ = journal",
		test: stress("TestFaults/tidy-memory/group-kill"), symptom: "is left over",
	},
	{
		name: "keep file on a new pack", file: "internal/git/scratch/scratch.go",
		old: "return os.Rename(draft, keep)", new: "return nil",
		test: stress("TestFaults/tidy-memory/prune"), symptom: "bad object",
	},
	{
		name: "packing what git rebase wrote", file: "internal/rewrite/replay/git.go",
		old: "g.Store.Put(o)", new: "",
		test: stress("TestFaults/reorder-git/prune"), symptom: "bad tree object",
	},
}
