package stack

import (
	"errors"
	"testing"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
)

type logs = map[string][]string

const (
	fromHead = " branch: Created from HEAD"
	commit   = " commit: work"
	pushed   = " update by push"
)

func checkedOut(name string) string { return " branch: Created from refs/remotes/origin/" + name }

func on(branch string) Query { return Query{Branch: branch} }

type drawing struct {
	name string
	scene
	want string
}

func checkDrawings(t *testing.T, tests []drawing) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := draw(test.snapshot(t)); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestParents(t *testing.T) {
	checkDrawings(t, []drawing{
		{"a chain needs no record", scene{commits: "a:0 b:a c:b", refs: "low=a top=c"}, "low<main:a top<low:bc"},
		{"a tree", scene{commits: "a:0 b:a c:a", refs: "low=a left=b right=c"}, "low<main:a left<low:b right<low:c"},
		{"an amended parent, by its reflog", scene{
			commits: "a:0 b:a x:0", refs: "low=x top=b",
			logs: logs{"low": {"0" + fromHead, "a" + commit, "x commit (amend): work"}},
		}, "low<main:x top<low:b"},
		{"an amended parent, by the record", scene{
			commits: "a:0 b:a x:0", refs: "low=x top=b", config: []string{"branch.top.zerg-parent=low " + string(id("a"))},
		}, "low<main:x top<low:b"},
		{"the graph wins over a record", scene{
			commits: "b:0 a:b", refs: "low=a top=b", config: []string{"branch.top.zerg-parent=low " + string(id("z"))},
		}, "top<main:b low<top:a"},
		{"a renamed parent", scene{
			commits: "a:0 b:a x:0", refs: "new=x top=b origin/old=a", config: []string{"branch.top.zerg-parent=old " + string(id("a"))},
			logs: logs{"new": {"x Branch: renamed refs/heads/old to refs/heads/new"}},
		}, "new<main:x top<new:b"},
		{"a backup is in no stack", scene{commits: "a:0 b:a", refs: "topic=b topic-backup=a"}, "topic<main:ab"},
		{"a second trunk", scene{commits: "D:0 E:D a:D", refs: "develop=E topic=a"}, "topic<develop:a"},
		{"a second trunk that only the remote has", scene{commits: "D:0 E:D a:D", refs: "origin/develop=E topic=a"}, "topic<develop:a"},
		{"a trunk that has merged the branch to try it", scene{commits: "a:0 b:a D:0 E:D,a", refs: "develop=E topic=b"}, "topic<main:ab"},
		{"a maintenance branch that main has merged", scene{
			commits: "a:0", refs: "origin/7.3=0 fix=a", logs: logs{"fix": {"0 branch: Created from origin/7.3", "a" + commit}},
		}, "fix<7.3:a"},
		{"a clone with only the top branch", scene{
			commits: "A:0 B:A C:B", refs: "origin/low=A origin/mid=B origin/top=C top=C", query: on("top"),
		}, "low<main:A@A mid<low:B@B top<mid:C"},
		{"an earlier state under another name is no parent", scene{
			commits: "a:0 b:a", refs: "origin/try=a topic=b", logs: logs{"topic": {"0" + fromHead, "a" + commit, "b" + commit}},
		}, "topic<main:ab"},
		{"nor is a remote branch that was merged in", scene{commits: "a:0 X:0 b:a,X", refs: "origin/side=X topic=b"}, "topic<main:aXb"},
		{"a remote parent that was rewritten before the first sync", scene{
			commits: "A:0 b:A X:0", refs: "origin/api=X client=b",
			logs: logs{"client": {"A branch: Created from origin/api", "b" + commit}},
		}, "api<main:X@X client<api:b"},
		{"what a deleted parent never pushed stays", scene{
			commits: "a:0 b:a c:b", refs: "origin/low=a top=c", config: []string{"branch.top.zerg-parent=low " + string(id("b"))},
			logs: logs{"origin/low": {"a" + pushed}},
		}, "low<main:a@a top<low:bc"},
		{"but not what was forced off it", scene{
			commits: "a:0 b:a c:b", refs: "origin/low=a top=c", config: []string{"branch.top.zerg-parent=low " + string(id("b"))},
			logs: logs{"origin/low": {"b" + pushed, "a fetch: forced-update"}},
		}, "low<main:a@a top<low:c"},
		{"a renamed branch does not stand on its own copy", scene{
			commits: "a:0", refs: "origin/old=a new=a", config: []string{"branch.new.remote=origin", "branch.new.merge=refs/heads/old"},
		}, "new<main:a"},
		{"the pull request's base", scene{
			commits: "A:0 B:A C:A", refs: "origin/low=B origin/top=C top=C", query: on("top"),
			server: Server{Pulls: map[string]Pulls{"top": {Open: &Pull{Number: 2, Base: "low"}}}},
		}, "low<main:AB@B top<low:C"},
	})
}

func TestOnlyYourBranchesMove(t *testing.T) {
	const history, published = "A:0 b:A", "next=A origin/next=A fix=b"
	copied := logs{"next": {"A" + checkedOut("next")}}
	checkDrawings(t, []drawing{
		{"other people's", scene{commits: history, refs: published, logs: copied}, "next<main:A@A fix<next:b"},
		{"with no reflog", scene{commits: history, refs: published}, "next<main:A@A fix<next:b"},
		{"being on it names it", scene{commits: history, refs: published, logs: copied, query: on("next")}, "next<main:A fix<next:b"},
		{"never published", scene{commits: history, refs: "next=A fix=b"}, "next<main:A fix<next:b"},
		{"only your commits", scene{commits: "a:0", refs: "topic=a origin/topic=a"}, "topic<main:a"},
		{"your pull request", scene{commits: "A:0", refs: "topic=A origin/topic=A", config: []string{"branch.topic.zerg-pr=3"}}, "topic<main:A"},
		{"someone else's pull request", scene{
			commits: "A:0", refs: "topic=A origin/topic=A", config: []string{"branch.topic.zerg-pr=3", "branch.topic.zerg-owner=others"},
		}, "topic<main:A@A"},
		{"a trunk's pull request", scene{
			commits: "A:0", refs: "develop=A origin/develop=A", config: []string{"branch.develop.zerg-pr=3"}, query: on("develop"),
		}, "develop<main:A@A"},
		{"fetched to be worked on", scene{
			commits: "A:0", refs: "topic=A origin/topic=A", config: []string{"branch.topic.zerg-owner=you"},
		}, "topic<main:A"},
		{"made here, and others have added to it", scene{
			commits: "a:0 B:a", refs: "topic=B origin/topic=B",
			logs: logs{"topic": {"0" + fromHead, "a" + commit, "B pull: Fast-forward"}, "origin/topic": {"a" + pushed}},
		}, "topic<main:aB"},
		{"one push does not make it yours", scene{
			commits: "A:0 b:A", refs: "next=b origin/next=b",
			logs: logs{"next": {"A" + checkedOut("next"), "b" + commit}, "origin/next": {"b" + pushed}},
		}, "next<main:Ab@b"},
		{"nor does a pull into a new branch", scene{
			commits: "A:0", refs: "next=A origin/next=A", logs: logs{"next": {"0" + fromHead, "A pull origin next: Fast-forward"}},
		}, "next<main:A@A"},
		{"the remote's tip counts", scene{
			commits: "A:0 B:A c:B", refs: "next=A origin/next=B fix=c", logs: copied,
		}, "next<main:A@B fix<next:c"},
		{"also after a forced push", scene{
			commits: "A:0 X:0 b:A", refs: "next=A origin/next=X fix=b", logs: copied,
		}, "next<main:A@X fix<next:b"},
		{"but not over commits that only this clone has", scene{
			commits: "A:0 B:A c:A", refs: "next=c origin/next=B", logs: logs{"next": {"A" + checkedOut("next"), "c" + commit}},
		}, "next<main:Ac@c"},
	})
}

func TestNamedBase(t *testing.T) {
	onto := func(branch, base string) Query { return Query{Branch: branch, Onto: base} }
	checkDrawings(t, []drawing{
		{"takes the whole stack", scene{commits: "R:0 a:1 b:a", refs: "release=R low=a top=b", query: onto("top", "release")},
			"low<release:a top<low:b"},
		{"leaves the old trunk's commits behind", scene{commits: "D:0 a:D", refs: "develop=D topic=a", query: onto("topic", "main")},
			"topic<main:a"},
		{"and a shared branch's", scene{commits: "N:0 a:N", refs: "next=N origin/next=N topic=a", query: onto("topic", "main")},
			"next<main:N@N topic<main:a"},
		{"overrules a guess, and keeps the code", scene{commits: "A:0 B:A", refs: "origin/old=A topic=B", query: onto("topic", "main")},
			"old<main:A@A topic<main:AB"},
		{"pins a branch below", scene{commits: "a:0 b:a", refs: "low=a top=b", query: onto("top", "low")}, "low<main:a@a top<low:b"},
		{"which stays pinned", scene{
			commits: "a:0 b:a", refs: "low=a top=b", query: on("top"), config: []string{"branch.top.zerg-parent=low trunk"},
		}, "low<main:a@a top<low:b"},
		{"a sibling", scene{commits: "a:0 b:a m:a", refs: "low=a top=b mid=m", query: onto("top", "mid")},
			"low<main:a mid<low:m@m top<mid:b"},
	})
	_, err := scene{commits: "a:0 b:a", refs: "low=a top=b", query: onto("low", "top")}.build(t)
	if !errors.Is(err, failure.Usage) {
		t.Errorf("a base above the branch gave: %v", err)
	}
}

func TestABranchCutFromTheMiddleIsAQuestion(t *testing.T) {
	cut := scene{commits: "a:0 b:a c:b x:b", refs: "topic=c low=x", query: on("topic"), logs: logs{
		"topic": {"0" + fromHead, "a" + commit, "b" + commit, "c" + commit},
		"low":   {"b branch: Created from HEAD~1", "x" + commit},
	}}
	s := cut.snapshot(t)
	if got, want := draw(s), "low<main:abx topic<low:c"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	err := Unclear(s.Branches, advice.Zerg("sync"))
	if !errors.Is(err, failure.Unclear) {
		t.Fatalf("got: %v", err)
	}
	for i, want := range []string{"low<main:abx topic<low:c", "low<main:abx topic<main:abc"} {
		argv := failure.Advice(err)[i].Run[0].Argv
		cut.config = []string{argv[2] + "=" + argv[3]}
		if s = cut.snapshot(t); draw(s) != want || Unclear(s.Branches, advice.Zerg("sync")) != nil {
			t.Errorf("after %v: got %s, want %s and no question", argv, draw(s), want)
		}
	}
}

func TestEditable(t *testing.T) {
	for _, test := range []struct {
		name string
		scene
		wholeStack bool
		want       string
	}{
		{"stays in its branch", scene{commits: "a:0 b:a", refs: "low=a top=b", query: on("top")}, false, "b"},
		{"or takes the stack", scene{commits: "a:0 b:a", refs: "low=a top=b", query: on("top")}, true, "ab"},
		{"but no shared branch", scene{commits: "N:0 a:N b:a", refs: "next=N origin/next=N low=a top=b", query: on("top")}, true, "ab"},
		{"a named base reaches further", scene{commits: "a:0 b:a", refs: "low=a top=b", query: Query{Branch: "top", Base: "main"}}, false, "ab"},
		{"what the local trunk has stays", scene{commits: "m:1 a:m", refs: "main=m topic=a", query: on("topic")}, false, "a"},
		{"a trunk's published commits stay", scene{commits: "d:0 e:d", refs: "develop=e origin/develop=d", query: on("develop")}, false, "e"},
		{"whatever is named", scene{
			commits: "d:0 e:d", refs: "develop=e origin/develop=d", query: Query{Branch: "develop", Base: "main"},
		}, false, "e"},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := test.snapshot(t)
			if got := letters(s.Graph.Between(s.Subject.Tip, s.Editable(test.wholeStack).Tips...)); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestRemoteCopy(t *testing.T) {
	const project = "remote.upstream.url=https://example.com/acme/app"
	made := []string{"0" + fromHead, "a" + commit}
	for _, test := range []struct {
		name string
		scene
		want string
	}{
		{"its own name", scene{}, "origin/topic"},
		{"not the base that it tracks", scene{
			config: []string{"branch.topic.remote=origin", "branch.topic.merge=refs/heads/main", "push.default=upstream"},
		}, "origin/topic"},
		{"the fork, though it tracks the project", scene{
			refs:   "upstream/main=1 upstream/topic=X",
			config: []string{project, "branch.topic.remote=upstream", "branch.topic.merge=refs/heads/main"},
		}, "origin/topic"},
		{"what the user has set", scene{config: []string{project, "remote.pushdefault=upstream"}}, "upstream/topic"},
		{"the name that it was pushed under", scene{refs: "origin/old=a", logs: logs{
			"topic": append(made, "a Branch: renamed refs/heads/old to refs/heads/topic"), "origin/old": {"a" + pushed},
		}}, "origin/old"},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.commits, test.refs, test.query = "a:0 X:0", "topic=a "+test.refs, on("topic")
			if got := test.snapshot(t).Subject.Remote.Label(); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestTheChosenRepositoryHasTheTrunk(t *testing.T) {
	for setting, want := range map[string]string{
		"core.bare=false":                            "upstream/main",
		"remote.origin.gh-resolved=base":             "origin/main",
		"remote.upstream.gh-resolved=you/app":        "origin/main",
		"remote.origin.glab-resolved=base":           "origin/main",
		"remote.origin.glab-resolved=head":           "upstream/main",
		"remote.upstream.glab-resolved=base:you/app": "origin/main",
		"zerg.repo=example.com/you/app":              "origin/main",
	} {
		s := scene{refs: "upstream/main=1", config: []string{"remote.upstream.url=git@example.com:acme/app.git", setting}}.snapshot(t)
		if got := s.Trunk.Label(); got != want {
			t.Errorf("with %s: got %s, want %s", setting, got, want)
		}
	}
}
