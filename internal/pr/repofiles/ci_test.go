package repofiles

import "testing"

func TestWhichWorkflowsRunForABranch(t *testing.T) {
	for workflow, want := range map[string]bool{
		"on: push":                                         true,
		"on: [release, pull_request]":                      true,
		"'on':\n  pull_request_target:\n":                  true,
		"on:\n  push:\n":                                   true,
		"on: {pull_request: {branches: [main]}}":           true,
		"on: {push: {paths: [src]}}":                       true,
		"on: {push: {branches: fix/login}}":                true,
		"on: {push: {branches: [main, '**']}}":             true,
		"on: {push: {tags: [v1], branches-ignore: [wip]}}": true,
		"on: {push: {branches: [main, 'release/*']}}":      false,
		"on: {push: {tags: ['v*']}}":                       false,
		"on: {schedule: [{cron: '0 0 * * *'}]}":            false,
		"on: workflow_dispatch\njobs: {push: {}}":          false,
		"on: [": false,
		"":      false,
	} {
		if got := runsFor(workflow, "fix/login"); got != want {
			t.Errorf("%q: got %v", workflow, got)
		}
	}
}
