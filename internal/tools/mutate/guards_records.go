package main

// recordGuards hold that what was removed stays so, and that a command asks where nothing tells.
var recordGuards = []mutation{
	{
		name: "question about a commit that was forced off", file: "internal/stack/remotecopy/questions.go",
		old: "t.Questions.ForcedOff = append(t.Questions.ForcedOff, held)", new: "",
		test: txtar("pr/push_unclear"), symptom: "exit status 0, want 5",
	},
	{
		name: "question about a commit that may be an old one", file: "internal/stack/remotecopy/questions.go",
		old: ` && !m.mayBeMine(c, t.Since != "")`, new: "",
		test: txtar("sync/purged"), symptom: "exit status 0, want 5",
	},
	{
		name: "old commits that a pull merged back stay out", file: "internal/rewrite/catchup/takein.go",
		old: "p.withStale(ctx, since, remote.Stale)", new: "p.withStale(ctx, since, nil)",
		test: txtar("sync/brought_back"), symptom: "FAIL",
	},
	{
		name: "a stale forced push undoes no amend", file: "internal/stack/remotecopy/stale.go",
		old: "agreed = seen.Tip", new: "continue",
		test: txtar("sync/brought_back"), symptom: "login",
	},
	{
		name: "records in place of purged reflogs", file: "internal/stack/remotecopy/timeline.go",
		old: "moves = withStep(moves, s, graph)", new: "",
		test: txtar("sync/purged"), symptom: "FAIL",
	},
	{
		name: "the log's ref reaches no old commit", file: "internal/engine/txn/records.go",
		old: "t.refUpdate.Hide(ctx, record)", new: "error(nil)",
		test: txtar("undo/hidden"), symptom: "unexpected match",
	},
	{
		name: "the log outlives the expiry of reflogs", file: "internal/git/keep.go",
		old: `"4070908800 +0000"`, new: `"1700000000 +0000"`,
		test: txtar("undo/hidden"), symptom: "FAIL",
	},
}
