package main

// reviewGuards hold that what is unknown never counts as passed, and that no write is sent twice.
var reviewGuards = []mutation{
	{
		name: "no token to the host of a log", file: "internal/forge/transport.go",
		old: `next.Header = http.Header{"User-Agent": first.Header["User-Agent"]}`, new: "_ = slices.Clip(via)",
		test:    test{"internal/forge/github", "TestOnlyTheEndOfALogIsKeptAndNoToken"},
		symptom: "FAIL: TestOnlyTheEndOfALog",
	},
	{
		name: "a merge or a reply is sent once", file: "internal/forge/thread.go",
		old: "write(sendOnce(ctx))", new: "write(ctx)",
		test: test{"internal/forge/github", "TestAReplyIsNeverSentTwice"}, symptom: "the thread has 3 comments",
	},
	{
		name: "hidden checks are unknown", file: "internal/forge/status.go",
		old: "case s.ChecksHidden:", new: "case false:",
		test: txtar("review/github"), symptom: "checks unknown` found",
	},
	{
		name: "no merge before CI has started", file: "internal/engine/connection/awaited.go",
		old: "case !expected || err != nil:", new: "case true:",
		test: txtar("land/awaited"), symptom: "exit status 0, want 6",
	},
	{
		name: "land pushes no carried branch's new work", file: "internal/engine/land/carried.go",
		old: "!offered || !slices.Contains(tips, b.Fork) {", new: "!offered && false {",
		test: txtar("land/only_that"), symptom: "want 5",
	},
	{
		name: "land's own fetch hides no rewritten base", file: "internal/engine/land/withdrawn.go",
		old:  `fetched := v.Refs[git.RemotePrefix+remote.Name+"/"+base].ID`,
		new:  `fetched, _ := v.Repo.ResolveCommit(ctx, git.RemotePrefix+remote.Name+"/"+base)`,
		test: txtar("land/withdrawn"), symptom: "exit status 0, want 5",
	},
}
