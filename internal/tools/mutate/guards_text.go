package main

func composing(name string) test { return test{"internal/pr/compose", name} }

// textGuards hold that a pull request's text claims nothing that its commits do
// not, and replaces nothing that people wrote.
var textGuards = []mutation{
	{
		name: "only a clear statement closes", file: "internal/pr/compose/closing.go",
		old: "!w.quoting && isClearStatement(", new: "true || isClearStatement(",
		test: composing("TestOnlyAClearStatementCloses"), symptom: "does not yet fix #21",
	},
	{
		name: "no tick that vouches", file: "internal/pr/form/boxes.go",
		old: " && !says(o.words, vouching)", new: "",
		test: composing("TestOnlyTheTypeOfChangeIsTicked"), symptom: "[x] I fixed the bug",
	},
	{
		name: "an edited answer stays", file: "internal/pr/compose/fill.go",
		old: "case exists && old.edited():", new: "case false:",
		test: composing("TestAnswersYieldToPeople"), symptom: "Ran these by hand",
	},
}
