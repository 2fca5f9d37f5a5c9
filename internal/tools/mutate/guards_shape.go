package main

// shapeGuards hold that a plan or an edit loses none of the user's work.
var shapeGuards = []mutation{
	{
		name: "plan that forgets a line", file: "internal/rewrite/shape/share.go",
		old: "if len(forgotten) > 0 {", new: "if false {",
		test: txtar("rewrite/shape"), symptom: "want 2",
	},
	{
		name: "plan for work that has changed", file: "internal/engine/edit/shape.go",
		old: "case names(t.Tip):", new: "case req.Uncommitted:",
		test: txtar("rewrite/shape_uncommitted"), symptom: "want 5",
	},
	{
		name: "drop by an id from before a squash", file: "internal/engine/edit/names.go",
		old: "if s.current(r, revision) == revision {", new: "if true {",
		test: txtar("rewrite/former_ids"), symptom: "want 2",
	},
}
