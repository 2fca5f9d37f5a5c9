package e2e

import (
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
)

func TestWatchFollowsUntilTheChecksEnd(t *testing.T) {
	t.Parallel()
	r := newPRRig(t)
	submitPR(t, r.Repo, "created")
	report := func(outcome forgetest.Outcome) {
		r.hub.AddCheck(scriptRepo, 1, forgetest.Check{Name: "ci", Outcome: outcome})
	}
	// Each look is one request. The second is refused, which ends no watch.
	r.hub.Inject(forgetest.Fault{Times: 1, Before: func() { report(forgetest.Pending) }})
	r.hub.Inject(forgetest.Fault{Times: 1, Status: 403})
	r.hub.Inject(forgetest.Fault{Times: 1, Before: func() { report(forgetest.Failed) }})
	out, err := r.Command("git", "zerg", "status", "--watch").CombinedOutput()
	_, after, sawPending := strings.Cut(string(out), "ci pending")
	if err != nil || !sawPending || !strings.Contains(after, "ci failed") {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestWatchWaitsForTheFirstCheckAfterAPush(t *testing.T) {
	t.Parallel()
	r := newPRRig(t)
	r.Git("config", "zerg.checksStartWithin", "1h")
	submitPR(t, r.Repo, "created")
	r.hub.Inject(forgetest.Fault{Times: 2, Before: func() {}}) // the first look finds no check, and no sign of CI
	r.hub.Inject(forgetest.Fault{Times: 1, Before: func() {
		r.hub.AddCheck(scriptRepo, 1, forgetest.Check{Name: "ci", Outcome: forgetest.Failed})
	}})
	out, err := r.Command("git", "zerg", "status", "--watch").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "ci failed") {
		t.Errorf("%v:\n%s", err, out)
	}
}
