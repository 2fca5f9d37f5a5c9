package e2e

import (
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
)

func TestActionLands(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	submitPR(t, rig.Repo, "created")
	rig.hub.AddCheck(scriptRepo, 1, forgetest.Check{Name: "test", Outcome: forgetest.Failed})
	r := newRunner(t, rig, "pull_request", scriptRepo)
	r.use(2, "command", "land", "timeout", "soon")
	if s := r.use(6, "command", "land"); s.outputs["outcome"] != "stopped" {
		t.Errorf("with a failed check, the outputs are %v", s.outputs)
	}
	rig.hub.AddCheck(scriptRepo, 1, forgetest.Check{Name: "test", Outcome: forgetest.Passed})
	s := r.use(0, "command", "land", "method", "squash")
	if s.outputs["outcome"] != "landed" || s.outputs["number"] != "1" {
		t.Errorf("the outputs are %v", s.outputs)
	}
	if got := rig.remote.Git("log", "-1", "--format=%s", "main"); got != "feat: add login (#1)" {
		t.Errorf("main ends on %q", got)
	}
}
