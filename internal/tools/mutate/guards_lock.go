package main

// lockGuards hold that one operation runs on a feature at a time.
var lockGuards = []mutation{
	{
		name: "kernel lock", file: "lock/hold.go",
		old: "if !g.ours {", new: "if false {",
		test: test{"lock", "TestRaceHasExactlyOneHolder"}, symptom: "holders",
	},
	{
		name: "order of several locks", file: "lock/branches.go",
		old: "p.feature < last", new: "false && p.feature < last",
		test: test{"lock", "TestHoldersThatWantEachOthersFeatureNeverDeadlock"}, symptom: "waited",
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
		name: "owner check before the refs move", file: "internal/engine/txn/commit.go",
		old: "t.Locks.held.Check)", new: "func() error { return nil })",
		test: stress("TestLockLostJustBeforeTheRefsMove"), symptom: "exit status 0",
	},
	{
		name: "name validation", file: "lock/feature.go",
		old: "strings.ContainsAny(name, `/\\`):", new: "false:",
		test: test{"lock", "TestEveryEntryPointRefusesABadName"}, symptom: `"a/b" from the flag`,
	},
}
