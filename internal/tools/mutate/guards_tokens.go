package main

// tokenGuards hold that a token goes only to the host that it is for.
var tokenGuards = []mutation{
	{
		name: "no token for a host that only answered a probe", file: "internal/forge/server.go",
		old: ` && s.Source >= Named`, new: "",
		test: txtar("forges/gitlab_tokens"), symptom: "exit status 0, want 4",
	},
	{
		name: "no token for another host than its own", file: "internal/forge/server.go",
		old: `tokenHost == "" && `, new: "",
		test: txtar("forges/gitlab_tokens"), symptom: "exit status 0, want 4",
	},
	{
		name: "no token after a redirect", file: "internal/forge/transport.go",
		old: " || r.URL.Host != first.URL.Host", new: "",
		test: test{"internal/forge/github", "TestTokenNeverFollowsARedirectToAnotherAddress"}, symptom: "FAIL: TestTokenNeverFollows",
	},
}
