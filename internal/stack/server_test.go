package stack

import "testing"

func TestTheServerAmendsARecord(t *testing.T) {
	into := func(base string) Pulls { return Pulls{Open: &Pull{Number: 2, Base: base}} }
	stamped := func(base string) Pulls { return Pulls{Open: &Pull{Number: 2, Base: base, Fork: "stamp"}} }
	onLower := Record{Parent: "lower", Fork: "fork", PullBase: "lower", PullRequest: 2}
	movedHere := Record{Parent: "main", PullBase: "lower", PullRequest: 2}
	for name, c := range map[string]struct {
		own, lower   Pulls
		record, want Record
	}{
		"an unknown base is the parent": {
			own: into("lower"), want: Record{Parent: "lower", PullBase: "lower", PullRequest: 2},
		},
		"the stamp gives the fork": {
			own: stamped("lower"), want: Record{Parent: "lower", Fork: "stamp", PullBase: "lower", PullRequest: 2},
		},
		"a recorded fork is kept": {own: stamped("lower"), record: onLower, want: onLower},
		"a move here is newer":    {own: stamped("lower"), record: movedHere, want: movedHere},
		"a merged parent's commits stay out": {
			own: stamped("main"), lower: Pulls{Merged: &Pull{Base: "main"}}, record: onLower,
			want: Record{Parent: "main", Fork: "fork", PullRequest: 2},
		},
		"an unmerged parent's are taken over": {
			own: stamped("main"), record: onLower, want: Record{Parent: "main", PullRequest: 2},
		},
		"an ended pull request gives no base": {
			record: Record{Parent: "release", OnTrunk: true, PullBase: "release", PullRequest: 2},
			want:   Record{PullRequest: 2},
		},
		"a parent outlives the pull request": {record: onLower, want: onLower},
	} {
		server := Server{Pulls: map[string]Pulls{"topic": c.own, "lower": c.lower}}
		if got := server.amend("topic", c.record, "main"); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
