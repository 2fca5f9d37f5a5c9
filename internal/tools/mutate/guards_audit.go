package main

// auditGuards hold that a sync takes nothing for landed, or for a branch's own, without evidence.
// Where the symptom is the second opinion's refusal, they show that it catches the fault too.
var auditGuards = []mutation{
	{
		name: "a copy makes the commit's change", file: "internal/stack/landed/search.go",
		old: "s.makesAll(changes, v.step, false)", new: "true, error(nil)",
		test: txtar("sync/evidence"), symptom: "the second opinion refuses",
	},
	{
		name: "a rename is no deletion", file: "internal/stack/landed/search.go",
		old: "!c.New.Exists() && s.addsOthers(v.step, changes)", new: "false",
		test: txtar("sync/evidence"), symptom: "the second opinion refuses",
	},
	{
		name: "a reverted landing is none", file: "internal/stack/landed/search.go",
		old: "reverted || err != nil", new: "reverted && err != nil",
		test: txtar("sync/evidence"), symptom: "FAIL",
	},
	{
		name: "the same change by chance", file: "internal/stack/landed/search.go",
		old: "return !chance, err", new: "return !chance || err == nil, err",
		test: txtar("sync/evidence"), symptom: "exit status 0, want 3",
	},
	{
		name: "what was forced off the base stays off", file: "internal/stack/build.go",
		old: "f.leaveWithdrawn(n)", new: "",
		test: txtar("sync/withdrawn"), symptom: "FAIL",
	},
}
