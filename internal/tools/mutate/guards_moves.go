package main

// movesGuards hold that work inside a stack keeps what is pushed, and deletes nothing unasked.
var movesGuards = []mutation{
	{
		name: "merge of the remote copy", file: "internal/stack/neverforce.go",
		old: "return graph.Has(b.Remote.Tip) && ", new: "return b.Theirs.ToTake && graph.Has(b.Remote.Tip) && ",
		test: txtar("sync/merge"), symptom: "was rewritten after it was pushed",
	},
	{
		name: "no merge into a new base", file: "internal/engine/restack/mergelimits.go",
		old: "case b.NewBase && l.leavesBaseBehind(b):", new: "case false:",
		test: txtar("sync/merge"), symptom: "exit status 0, want 1",
	},
	{
		name: "a line for every branch", file: "internal/engine/arrange/stack_list.go",
		old: "i >= 0 && len(lines) > 0 {", new: "i >= 0 && false {",
		test: txtar("stack/rearrange"), symptom: "FAIL",
	},
}
