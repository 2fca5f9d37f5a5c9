package templates

import _ "embed"

//go:embed pr_body.md.tmpl
var prBody string

// PRBody returns the built-in [text/template] for a pull request's body, which is
// also the place to start one's own. docs/pr-text.md lists its fields.
func PRBody() string { return prBody }
