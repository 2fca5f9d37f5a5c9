package main

func txtar(name string) test { return e2e("TestScript/" + name) }

func e2e(name string) test { return test{"internal/test/e2e", name} }

func stress(name string) test { return test{"internal/test/stress", name} }

var mutations = []mutation{
	// A rewrite never changes your code.
	{
		name: "tree check", file: "history/replay.go",
		old: "end != s.Tree {", new: "false {",
		test: txtar("rewrite/conflict"), symptom: "exit status 0, want 3",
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

	// All or nothing.
	{
		name: "expected old value", file: "internal/git/updateref.go",
		old: "cmp.Or(u.Old, absent))", new: `"")`,
		test: stress("TestFaults/tidy-memory/commit"), symptom: "was lost",
	},
	{
		name: "shield around update-ref", file: "internal/git/updateref.go",
		old: "shield(cmd.Cmd)\n\tin, out, err :=", new: "in, out, err :=",
		test: stress("TestFaults/tidy-memory/group-kill"), symptom: "git left",
	},
	{
		name: "shelter around git rebase", file: "internal/rewrite/replay/git.go",
		old: "repo = repo.Sheltered()", new: "",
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

	// Nothing is lost.
	{
		name: "keep file on a new pack", file: "internal/git/scratch/scratch.go",
		old: "return os.Rename(draft, keep)", new: "return nil",
		test: stress("TestFaults/tidy-memory/prune"), symptom: "missing object",
	},
	{
		name: "packing what git rebase wrote", file: "internal/rewrite/replay/git.go",
		old: "g.Store.Put(o)", new: "",
		test: stress("TestFaults/reorder-git/prune"), symptom: "fsck is not clean",
	},
	{
		name: "lease", file: "internal/git/push.go",
		old: `fmt.Sprintf("--force-with-lease=%s:%s", ref, p.Lease)`, new: `"--force"`,
		test: txtar("pr/push"), symptom: "exit status 0, want 5",
	},
	{
		name: "lease only on a tip that the branch had", file: "prengine/push.go",
		old: "if !had {", new: "if false && !had {",
		test: txtar("pr/push"), symptom: "exit status 0, want 5",
	},

	// No text leaves unescaped. The types let no raw text reach an exit, so the
	// last three undo the escaping there.
	{
		name: "escaping of titles", file: "sanitize/title.go",
		old: "softenTags(shorten(line))", new: "shorten(line)",
		test: txtar("pr/escape"), symptom: "unexpected match for `<script",
	},
	{
		name: "escaping of bodies", file: "sanitize/body.go",
		old: "text, err := escape(visible(markdown), authored)", new: "text, err := markdown, error(nil)",
		test: txtar("pr/escape"), symptom: "unexpected match for `<script",
	},
	{
		name: "escaping on create", file: "internal/forge/pull.go",
		old: "new(n.Body.String())", new: `new(strings.ReplaceAll(n.Body.String(), "&lt;", "<"))`,
		test: txtar("pr/escape"), symptom: "unexpected match for `<script",
	},
	{
		name: "escaping on update", file: "internal/forge/pull.go",
		old: "e.Body.String()", new: `strings.ReplaceAll(e.Body.String(), "&lt;", "<")`,
		test: txtar("pr/escape"), symptom: "unexpected match for `<script",
	},
	{
		name: "escaping on draft", file: "internal/pr/compose/draft.go",
		old: "body.String()", new: `strings.ReplaceAll(body.String(), "&lt;", "<")`,
		test: txtar("pr/escape"), symptom: "unexpected match for `<script",
	},

	// One operation per feature at a time.
	{
		name: "kernel lock", file: "lock/lock.go",
		old: "if !g.ours {", new: "if false {",
		test: test{"lock", "TestRaceHasExactlyOneHolder"}, symptom: "holders",
	},
	{
		name: "O_EXCL on the marker", file: "lock/marker.go",
		old: "|os.O_EXCL", new: "",
		test: test{"lock", "TestCreateNeverReplacesAMarker"}, symptom: "got <nil> and marker",
	},
	{
		name: "owner check on release", file: "lock/marker.go",
		old: "m.owns(found) || found.state == Corrupt", new: "true",
		test: test{"lock", "TestReleaseRemovesOnlyItsOwnMarker"}, symptom: "no such file",
	},
	{
		name: "owner check before the refs move", file: "history/session.go",
		old: "s.lock.Check)", new: "func() error { return nil })",
		test: stress("TestLockLostJustBeforeTheRefsMove"), symptom: "exit status 0",
	},
	{
		name: "name validation", file: "lock/feature.go",
		old: "strings.ContainsAny(name, `/\\`):", new: "false:",
		test: test{"lock", "TestEveryEntryPointRefusesABadName"}, symptom: `"a/b" from the flag`,
	},

	// The bounds.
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
		name: "bounds on nested Markdown", file: "sanitize/blocks.go",
		old: "depth > maxDepth", new: "false",
		test: txtar("prtext/limits"), symptom: "exit status 0, want 2",
	},
}
