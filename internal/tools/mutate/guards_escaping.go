package main

// escapingGuards hold that no text leaves unescaped. The types let no raw text
// reach an exit, so some of these undo the escaping there.
var escapingGuards = []mutation{
	{
		name: "escaping of titles", file: "sanitize/title.go",
		old: "softenTags(shorten(line, MaxTitle))", new: "shorten(line, MaxTitle)",
		test: txtar("pr/escape"), symptom: "unexpected match for `<script",
	},
	{
		name: "escaping of bodies", file: "sanitize/body.go",
		old: "text, err := escape(visible(markdown), authored)", new: "text, err := markdown, error(nil)",
		test: txtar("pr/escape"), symptom: "unexpected match for `<script",
	},
	{
		name: "escaping on create", file: "internal/forge/github/pulls.go",
		old: "new(n.Body.String())", new: `new(strings.ReplaceAll(n.Body.String(), "&lt;", "<"))`,
		test: txtar("pr/escape"), symptom: "unexpected match for `<script",
	},
	{
		name: "escaping on update", file: "internal/forge/github/pulls.go",
		old: "e.Body.String()", new: `strings.ReplaceAll(e.Body.String(), "&lt;", "<")`,
		test: txtar("pr/escape"), symptom: "unexpected match for `<script",
	},
	{
		name: "escaping on draft", file: "internal/pr/compose/draft.go",
		old: "body.String()", new: `strings.ReplaceAll(body.String(), "&lt;", "<")`,
		test: txtar("pr/escape"), symptom: "unexpected match for `<script",
	},
}
