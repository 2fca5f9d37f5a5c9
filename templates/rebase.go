package templates

import _ "embed" // for the template

//go:embed rebase.sh.tmpl
var rebaseScript string

// RebaseScript returns the text/template source of the rebase script: a git todo
// list behind a two-line sh prologue.
func RebaseScript() string { return rebaseScript }
