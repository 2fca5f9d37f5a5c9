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
		name: "merged-in commits keep their code", file: "internal/engine/ranges/script.go",
		old: `n > 0 && changed[parent] != "" &&`, new: "n < 0 &&",
		test: txtar("tidy/merges"), symptom: "exit status 0, want 2",
	},
	{
		name: "advisory steps", file: "internal/rewrite/draft/draft.go",
		old: "fold.Advisory = d.Advisory", new: "",
		test: txtar("tidy/follow_ups"), symptom: "needs rewriting",
	},
	{
		name: "a fold must be sound", file: "internal/rewrite/tidy/sound.go",
		old: "err != nil || flaw == nil {", new: "err != nil || flaw == nil || flaw.Sure {",
		test: txtar("tidy/sound"), symptom: "unexpected match",
	},
	{
		name: "resolved lines must be sound", file: "internal/rewrite/linear/sound.go",
		old: "if made == next {", new: "if made == next || true {",
		test: txtar("tidy/sound"), symptom: "no match for",
	},
	{
		name: "a colleague's commit stays theirs", file: "internal/rewrite/tidy/sound.go",
		old: "t.verdicts[slot].OwnSubject &&", new: "false &&",
		test: txtar("tidy/true_messages"), symptom: "no match for",
	},
}
