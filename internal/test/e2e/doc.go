// Package e2e holds the tests that drive the built binary with real git: the
// scripts under testdata/script, and Go tests for what a script cannot say.
package e2e
