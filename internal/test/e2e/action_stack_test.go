package e2e

import (
	"strings"
	"testing"
)

// A runner has no records and no reflogs, so all that it knows of a stack is on the server.
func TestActionKeepsAStackedPullRequest(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	rig.Git("branch", "-m", "lower")
	rig.Git("switch", "-qc", "topic")
	rig.Commit("docs: explain login", "login.md", "Log in.\n")
	rig.Git("zerg", "pr", "--stack")
	parentsTip := rig.Git("rev-parse", "lower")

	check := func(command, base string) {
		t.Helper()
		newRunner(t, rig, "push", "").use(0, "command", command)
		p := rig.hub.Pulls(scriptRepo)[1]
		if p.Base != base || p.Title != "docs: explain login" || !strings.Contains(p.Body, "1. #1 `lower`\n2. #2 `topic`") || strings.Contains(p.Body, "told apart") {
			t.Errorf("after %s, it is %q into %s:\n%s", command, p.Title, p.Base, p.Body)
		}
		if below := rig.remote.Git("rev-parse", "topic~"); command == "tidy" && below != parentsTip {
			t.Errorf("the tidy left topic on %s, not as one commit on %s", below, parentsTip)
		}
		rig.Git("fetch", "-q")
		rig.Git("reset", "-q", "--hard", "origin/topic")
	}
	check("pr", "lower")
	rig.Commit("fixup! docs: explain login", "login.md", "Log in first.\n")
	check("tidy", "lower")

	rig.Git("switch", "-q", "lower")
	rig.Git("zerg", "pr", "--tidy")
	rig.Git("switch", "-q", "topic")
	rig.Commit("fixup! docs: explain login", "login.md", "Log in first, please.\n")
	check("tidy", "lower")

	if err := rig.hub.Squash(scriptRepo, 1, true); err != nil {
		t.Fatal(err)
	}
	rig.Git("fetch", "-q", "origin", "+main:main")
	rig.Git("branch", "-qD", "lower")
	check("pr", "main")
}
