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
		name: "escaping of quick actions", file: "sanitize/prose.go",
		old: " || p.couldBeCommand(at)", new: "",
		test: txtar("forges/gitlab_escape"), symptom: "unexpected match for `^/`",
	},
	{
		name: "escaping of quick actions in a code span", file: "sanitize/spans.go",
		old: `p.from == quoted && strings.Contains(span, "\n/")`, new: "false",
		test: test{"sanitize", "TestQuotedForGitLab"}, symptom: "FAIL: TestQuotedForGitLab",
	},
	{
		name: "escaping of GitLab's closing verbs", file: "sanitize/flavor.go",
		old: "f != GitLab ||", new: "true ||",
		test: txtar("forges/gitlab_escape"), symptom: "unexpected match for `Implement #",
	},
	{
		name: "escaping of GitLab's logins", file: "sanitize/runes.go",
		old: " || text[0] == '_'", new: "",
		test: txtar("forges/gitlab_escape"), symptom: "found in stdout: @_bot",
	},
	{
		name: "quick actions run once", file: "internal/forge/gitlab/pulls.go",
		old: "a.lastSeen(p).Description", new: `""`,
		test: txtar("forges/gitlab_actions"), symptom: "no match for `\\A/label ~needs-review",
	},
	{
		name: "escaping on draft", file: "internal/pr/compose/draft.go",
		old: "body.String()", new: `strings.ReplaceAll(body.String(), "&lt;", "<")`,
		test: txtar("pr/escape"), symptom: "unexpected match for `<script",
	},
}
