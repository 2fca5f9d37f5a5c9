package github

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/sanitize"
)

func (r *rig) sent(method, suffix string) (n int) {
	for _, request := range r.hub.TakeRequests() {
		if request.Method == method && strings.HasSuffix(request.URI, suffix) {
			n++
		}
	}
	return n
}

func TestAMergeIsSentOnceAndThenLookedFor(t *testing.T) {
	t.Parallel()
	const async = "/merge-async"
	required, queue := forgetest.Protection{Checks: []string{"ci"}}, forgetest.Protection{Queue: true}
	for name, c := range map[string]struct {
		merging forgetest.Merging
		rules   forgetest.Protection
		fault   forgetest.Fault
		moved   bool
		want    forge.MergeState
		wantErr error
	}{
		"slow":                  {merging: forgetest.Merging{Slow: 3}, want: forge.Landed},
		"older server":          {merging: forgetest.Merging{Older: true}, want: forge.Landed},
		"queue":                 {rules: queue, want: forge.Queued},
		"older server's queue":  {merging: forgetest.Merging{Older: true}, rules: queue, want: forge.Queued},
		"lost reply":            {fault: forgetest.Fault{Applied: true, Break: forgetest.Drop}, want: forge.Landed},
		"lost reply of a queue": {rules: queue, fault: forgetest.Fault{Applied: true, Status: 502}, want: forge.Queued},
		"lost request":          {fault: forgetest.Fault{Status: 502}, wantErr: forge.ErrMergeUnconfirmed},
		"required check":        {rules: required, wantErr: failure.NeedsWork},
		"moved":                 {moved: true, wantErr: failure.Moved},
		"moved on an older one": {merging: forgetest.Merging{Older: true}, moved: true, wantErr: failure.Moved},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			p := r.create(t)
			c.rules.Branch = "main"
			r.hub.Protect(app.String(), c.rules)
			r.hub.SetMerging(app.String(), c.merging)
			if c.fault.Applied || c.fault.Status != 0 {
				c.fault.PathSuffix = async
				r.hub.Inject(c.fault)
			}
			m := forge.Merge{
				Tip:    p.Commit(),
				Method: forge.MethodSquash,
				Queue:  must(r.MergeRules(t.Context(), p)).Queue,
			}
			if c.moved {
				m.Tip = object.ID(strings.Repeat("1", len(m.Tip)))
			}
			got, err := r.Merge(t.Context(), p, m)
			if !errors.Is(err, c.wantErr) || err == nil && got.State != c.want {
				t.Errorf("got %+v, %v; want state %v, %v", got, err, c.want, c.wantErr)
			}
			if n := r.sent(http.MethodPut, async); n != 1 {
				t.Errorf("the merge was sent %d times", n)
			}
			if merged := r.hub.Pulls(app.String())[0].MergedTip != ""; merged != (c.want == forge.Landed) ||
				merged != (got.Commit != "") {
				t.Errorf("merged on the server: %v, and got %+v", merged, got)
			}
		})
	}
}

func TestARulesetNarrowsTheMethods(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.hub.SetMerging(app.String(), forgetest.Merging{Methods: []string{"merge", "squash"}})
	r.hub.Protect(
		app.String(),
		forgetest.Protection{Branch: "main", Ruleset: true, Methods: []string{"squash", "rebase"}},
	)
	got := must(r.MergeRules(t.Context(), r.create(t)))
	if !slices.Equal(got.Allowed, []forge.MergeMethod{forge.MethodSquash}) || got.Default != forge.MethodSquash {
		t.Errorf("got %+v", got)
	}
}

func TestAReplyIsNeverSentTwice(t *testing.T) {
	t.Parallel()
	for _, applied := range []bool{true, false} {
		r := newRig(t)
		p := r.create(t)
		r.hub.AddThread(app.String(), 1, forgetest.Thread{Comments: []forgetest.Comment{{Author: "bob", Body: "Why?"}}})
		thread := must(r.Threads(t.Context(), p))[0]
		r.hub.Inject(forgetest.Fault{PathSuffix: "/graphql", Times: 1, Applied: applied, Status: http.StatusBadGateway})
		sent, err := r.Reply(t.Context(), p, thread, must(sanitize.NewBody("Because.")))
		comments := len(r.hub.Threads(app.String(), 1)[0].Comments)
		if sent != applied || (err == nil) != applied || comments != map[bool]int{true: 2, false: 1}[applied] {
			t.Errorf("applied %v: sent %v, %v, and the thread has %d comments", applied, sent, err, comments)
		}
	}
}

func TestOnlyTheEndOfALogIsKeptAndNoToken(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	p := r.create(t)
	log := strings.Repeat("noise\n", 200_000) + "token " + forgetest.Token + "\n"
	r.hub.AddCheck(app.String(), 1, forgetest.Check{Name: "test", Outcome: forgetest.Failed, Log: log})
	got := must(r.Log(t.Context(), p, must(r.Status(t.Context(), p)).Checks[0]))
	if len(got) > len(log)/2 || !strings.HasSuffix(got, "noise\ntoken ***\n") {
		t.Errorf("got %d bytes, which end in %q", len(got), got[max(0, len(got)-40):])
	}
}

func TestABranchNameThatManyForksUse(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	ours := r.create(t)
	for range 6 {
		r.hub.PutPull(app.String(), forgetest.Pull{Base: "main", Head: "topic", HeadRepo: "someone/app"})
	}
	got := must(r.Statuses(t.Context(), app, app, []string{"topic"}))[0]
	if len(got.Statuses) != 1 || got.Statuses[0].Pull.Number != ours.Number {
		t.Errorf("got %+v", got)
	}
}
