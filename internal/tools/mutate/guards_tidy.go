package main

// tidyGuards hold that a tidy leaves no commit corrupt, and fails no check that used to pass.
var tidyGuards = []mutation{
	{
		name: "whole files", file: "internal/rewrite/timeline/part.go",
		old: "whole || err != nil {", new: "whole && false || err != nil {",
		test: txtar("tidy/whole_files"), symptom: "no match for",
	},
	{
		name: "fence at a side branch's fork", file: "internal/rewrite/draft/fence.go",
		old: "case inDraft && !s.Own:", new: "case false:",
		test: txtar("tidy/merges"), symptom: "would change your code",
	},
	{
		name: "merged-in commits keep their code", file: "history/replay.go",
		old: `n > 0 && changed[parent] != "" &&`, new: "n < 0 &&",
		test: txtar("tidy/merges"), symptom: "exit status 0, want 2",
	},
	{
		name: "advisory steps", file: "internal/rewrite/draft/draft.go",
		old: "fold.Advisory = d.Advisory", new: "",
		test: txtar("tidy/follow_ups"), symptom: "needs rewriting",
	},
}
