package lock_test

import (
	"strings"
	"testing"
	"time"

	"github.com/git-zerg/git-zerg/lock"
)

func TestRaceHasExactlyOneHolder(t *testing.T) {
	const processes, rounds = 16, 200
	scope, marker := zergScope(t)
	field := make([]*contender, processes)
	for i := range field {
		field[i] = startContender(t, scope)
	}
	for start, text := range map[string]string{"absent": "", "stale": zergStamp(3 * time.Hour), "corrupt": "junk"} {
		for round := range rounds {
			if text != "" {
				write(t, marker, text)
			}
			for _, c := range field {
				c.send("acquire auth")
			}
			// Nobody releases before all have answered, so two winners are two holders.
			var holders []*contender
			for _, c := range field {
				if reply := c.reply(); reply == "ok" {
					holders = append(holders, c)
				} else if !strings.HasPrefix(reply, "locked") {
					t.Fatalf("%s marker, round %d: %s", start, round, reply)
				}
			}
			if len(holders) != 1 {
				t.Fatalf("%s marker, round %d: %d holders", start, round, len(holders))
			}
			holders[0].expect("check", "ok")
			holders[0].expect("release", "ok")
			wantAbsent(t, marker)
		}
	}
}

func TestKilledHolderLeavesTheFeatureFree(t *testing.T) {
	scope, marker := zergScope(t)
	holder := startContender(t, scope)
	holder.expect("acquire auth", "ok")
	if err := refused(t, scope); !strings.Contains(err.Error(), `by "contend"`) {
		t.Errorf("the refusal does not name the holder: %v", err)
	}
	status, err := lock.Inspect(t.Context(), scope, nil)
	if err != nil || status.State != lock.Held || !status.Locked || status.PID != holder.cmd.Process.Pid {
		t.Errorf("Inspect = %+v, %v", status, err)
	}

	holder.kill()
	left := read(t, marker)
	acquire(t, scope)
	if read(t, marker) == left {
		t.Error("the dead holder's marker was not replaced")
	}
}

func TestTwoFeaturesRunSideBySide(t *testing.T) {
	scope, _ := zergScope(t)
	other := startContender(t, scope)
	other.expect("acquire billing", "ok")
	must(t, acquire(t, scope).Check())
	other.expect("check", "ok")
}

func TestChildJoinsOnlyALiveHold(t *testing.T) {
	scope, marker := zergScope(t)
	parent := acquire(t, scope)
	startContender(t, scope).expect("acquire auth", "locked")

	child := startContender(t, scope, parent.Env()...)
	child.expect("acquire auth", "ok")
	child.expect("check", "ok")
	child.expect("release", "ok")
	must(t, parent.Check())

	child.expect("acquire auth", "ok")
	must(t, parent.Release())
	child.expect("check", "locked")

	// The child's environment is now stale, and counts for nothing.
	next := acquire(t, scope)
	child.expect("check", "locked")
	child.expect("acquire auth", "locked")
	must(t, next.Release())
	write(t, marker, zergStamp(0))
	child.expect("acquire auth", "locked")
}

func TestChildOfNestedHoldsJoinsEach(t *testing.T) {
	scope, _ := zergScope(t)
	outer := acquire(t, scope)
	inner, err := lock.Acquire(outer.Context(t.Context()), scopeAt(scope.WorkTree, "billing"), lock.Options{})
	must(t, err)
	defer inner.Release()
	child := startContender(t, scope, inner.Env()...)
	child.expect("acquire auth", "ok")
	child.expect("acquire billing", "ok")
}
