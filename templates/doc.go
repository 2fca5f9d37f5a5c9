// Package templates holds the text templates that are built into git-zerg: the
// pull request body and the rebase script.
package templates
