package land

import (
	"slices"
	"testing"

	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/forge"
)

func TestAJobDoesNotWaitForItself(t *testing.T) {
	const run = "/actions/runs/7/"
	check := func(name string, state forge.CheckState, url string) forge.Check {
		return forge.Check{Name: name, State: state, URL: url}
	}
	us, sibling := check("land", forge.ChecksPending, run+"job/1"), check("test", forge.ChecksPending, run+"job/2")
	failed, other := check("lint", forge.ChecksFailed, run+"job/3"), check("docs", forge.ChecksPending, "/actions/runs/77/job/4")
	for name, test := range map[string]struct {
		run          string
		checks, want []forge.Check
	}{
		"the one that is pending":   {run, []forge.Check{us, failed, other}, []forge.Check{failed, other}},
		"two are, and nothing says": {run, []forge.Check{us, sibling}, []forge.Check{us, sibling}},
		"outside a job":             {"", []forge.Check{us}, []forge.Check{us}},
	} {
		if got := withoutOwnRun(test.checks, test.run); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestTheFirstCheckGivesWayToOneWithAName(t *testing.T) {
	with := func(checks ...forge.Check) Verdict {
		return Verdict{status: &forge.Status{Pull: &forge.Pull{}, Checks: checks}}
	}
	now := with(forge.Check{Name: connection.UnnamedCheck, State: forge.ChecksPending, Missing: true})
	for want, lowest := range map[string]Verdict{
		"the first check still to pass": with(),
		"ci still to pass":              with(forge.Check{Name: "ci", State: forge.ChecksPassed, Required: true}),
	} {
		if got := (View{}).InItsTurn(now, lowest, true).Blockers; len(got) != 1 || got[0].Message != want {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}
