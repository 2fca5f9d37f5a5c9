package main

// leakGuards hold that default settings publish no secret, and undo nothing that people did on a forge.
var leakGuards = []mutation{
	{
		name: "doubts: no new id for a withdrawn commit", file: "internal/stack/unclear.go",
		old: "case len(b.maybeBases) > 0 &&", new: "case false &&",
		test: txtar("sync/doubts"), symptom: "exit status 0, want 5",
	},
	{
		name: "doubts: no parent is settled unasked", file: "internal/stack/unclear.go",
		old: "case b.doubtful &&", new: "case false &&",
		test: txtar("base/cut_from_the_middle"), symptom: "exit status 0, want 5",
	},
	{
		name: "doubts: nothing withdrawn lands", file: "internal/engine/land/withdrawn.go",
		old: "if withdrawn {", new: "if withdrawn && false {",
		test: txtar("pr/withdrawn"), symptom: "exit status 0, want 5",
	},
	{
		name: "a sync that merges keeps what is pushed", file: "internal/engine/restack/mergelimits.go",
		old: "if !rewrites {", new: "if !rewrites || true {",
		test: txtar("sync/merge_limits"), symptom: "exit status 0, want 1",
	},
	{
		name: "doubts: no amend gives way to a landing", file: "internal/stack/remotecopy/questions.go",
		old: "!slices.Contains(open, c) && !t.Amended[c.ID]", new: "!slices.Contains(open, c)",
		test: txtar("sync/amended_and_forgotten"), symptom: "exit status 0, want 5",
	},
	{
		name: "a kind of forge ties no token", file: "internal/forge/discover/discover.go",
		old: `f.chosenHere = forgeName != "" ||`, new: `f.chosenHere = name != "" ||`,
		test: test{"internal/forge/discover", "TestForgeAddressAndToken"}, symptom: "a/b GITEA_TOKEN",
	},
	{
		name: "no push of a removed and ignored file", file: "internal/engine/submit/push/ignored.go",
		old: "if p.AllowIgnored {", new: "if p.AllowIgnored || p.Server != nil {",
		test: txtar("pr/ignored"), symptom: "exit status 0, want 1",
	},
	{
		name: "a drop follows renames", file: "internal/engine/edit/drop_renames.go",
		old: "!entry.Exists() || a.first <= at", new: "!entry.Exists() || false && a.first <= at",
		test: txtar("rewrite/drop_renamed"), symptom: "unexpected match for `made-up`",
	},
	{
		name: "a drop excludes what it leaves", file: "internal/engine/txn/exclude.go",
		old: "t.Repo.Exclude(paths)", new: "t.Repo.Exclude(nil)",
		test: txtar("rewrite/drop_renamed"), symptom: "no match for `^/build/$`",
	},
	{
		name: "no push of what left a lower branch", file: "internal/engine/submit/push/withdrawn.go",
		old: `if lower.From == "" ||`, new: `if lower.From == "" || err == nil ||`,
		test: txtar("pr/taken_out"), symptom: "exit status 0, want 5",
	},
	{
		name: "words in our text stay", file: "internal/pr/compose/update.go",
		old: "case edited && digest(b.text)", new: "case false && edited && digest(b.text)",
		test: composing("TestEditsBetweenTheMarkersStayUntilOverwritten"), symptom: "kept the description",
	},
	{
		name: "a tracker's key is inert", file: "internal/pr/compose/trackers.go",
		old: "!stated[start] {", new: "!stated[start] && false {",
		test: composing("TestOnlyAClearStatementClosesATrackersIssue"), symptom: "does not fix PROJ-1",
	},
	{
		name: "a closed pull request stays closed", file: "internal/engine/submit/offer/skip.go",
		old: "return isIts && !lostItsBase", new: "return isIts && !lostItsBase && false",
		test: test{"internal/engine/submit/offer", "TestWhyTheMiddleOfAStackIsSkipped"}, symptom: "#2 was closed",
	},
	{
		name: "only a stack's new ones are drafts", file: "internal/engine/submit/submit.go",
		old: "o.State = send.StateDraftIfNew", new: "o.State = send.StateDraft",
		test: txtar("pr/stack_choices"), symptom: "#1 draft",
	},
	{
		name: "no force where it is forbidden", file: "internal/engine/submit/push/force.go",
		old: "if i < 0 || !p.NoForce {", new: "if i < 0 || p.Server != nil {",
		test: txtar("pr/no_force"), symptom: "exit status 0, want 5",
	},
	{
		name: "a merged head is not the branch's", file: "internal/forge/gitea/list.go",
		old: "if err == nil && merged >= 0 {", new: "if err == nil && merged >= len(pulls) {",
		test: test{"internal/forge/gitea", "TestMergedPullHasTheCommitThatWasMerged"}, symptom: "want the tip",
	},
}
