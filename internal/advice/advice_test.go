package advice_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/git-zerg/git-zerg/internal/advice"
)

func TestACommandIsQuotedForAShell(t *testing.T) {
	for _, c := range []struct {
		command advice.Command
		want    string
	}{
		{advice.Zerg("sync", "--prune"), "git zerg sync --prune"},
		{advice.Git("switch", "it's"), `git switch 'it'\''s'`},
		{advice.Git("commit", "-m", ""), "git commit -m ''"},
		{advice.Git("switch", "$(reboot)"), "git switch '$(reboot)'"},
		{advice.Git("fetch", "--deepen=100"), "git fetch --deepen=100"},
		{advice.Zerg("pr", "--from-draft=my draft"), "git zerg pr --from-draft='my draft'"},
		{advice.Zerg("pr", "--save=~/a=b"), "git zerg pr --save='~/a=b'"},
		{advice.Git("add", "--a b=c", "a=b"), "git add '--a b=c' 'a=b'"},
		{advice.Git("switch", "-c").Needing("NAME"), "git switch -c NAME"},
		{advice.Zerg("abort").In("/a tree"), "git -C '/a tree' zerg abort"},
	} {
		if got := c.command.String(); got != c.want {
			t.Errorf("%q is typed as %s, want %s", c.command.Argv, got, c.want)
		}
	}
}

func TestCommandsThatShareAStartStayApart(t *testing.T) {
	start := advice.Command{Argv: append(make([]string, 0, 8), "git", "zerg")}
	goOn, giveUp := start.With("continue"), start.With("abort")
	if goOn.String() != "git zerg continue" || giveUp.String() != "git zerg abort" {
		t.Errorf("got %s and %s", goOn, giveUp)
	}
}

func TestAHintEndsOnItsCommands(t *testing.T) {
	fetch, sync := advice.Git("fetch"), advice.Zerg("sync")
	for _, c := range []struct {
		hint advice.Hint
		want string
	}{
		{advice.Remark("wait %d minutes", 5), "wait 5 minutes"},
		{advice.Next("", sync), "run: git zerg sync"},
		{advice.Next("to catch up", fetch, sync), "to catch up, run: git fetch && git zerg sync"},
		{advice.Next("if it has moved", fetch), "if it has moved, run: git fetch"},
		{advice.Next("get it with", fetch), "get it with: git fetch"},
	} {
		if got := c.hint.String(); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestSteps(t *testing.T) {
	fetch, pull := advice.Git("fetch"), advice.Git("pull")
	for name, c := range map[string]struct {
		hints []advice.Hint
		want  string
	}{
		"a remark is no step": {[]advice.Hint{advice.Remark("wait")}, `[]`},
		"an argument to fill in": {
			[]advice.Hint{advice.Next("pick one with", advice.Git("switch").Needing("NAME"))},
			`[{"argv":["git","switch","NAME"],"why":"pick one","needs":"NAME"}]`,
		},
		"the first reason stays": {
			[]advice.Hint{advice.Next("a", fetch), advice.Next("b", fetch)},
			`[{"argv":["git","fetch"],"why":"a"}]`,
		},
		"a sequence stays whole": {
			[]advice.Hint{advice.Next("a", fetch), advice.Next("b", fetch, pull), advice.Next("c", fetch, pull)},
			`[{"argv":["git","fetch"],"why":"a"},{"argv":["git","fetch"],"why":"b"},` +
				`{"argv":["git","pull"],"why":"b","continues":true}]`,
		},
	} {
		if got, err := json.Marshal(advice.Steps(c.hints...)); err != nil || string(got) != c.want {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, c.want)
		}
	}
}

func TestNotices(t *testing.T) {
	const stale, other advice.Code = "stale", "other"
	bare := stale.Noticef("%s is stale", "top")
	full := bare.Next("to push it", advice.Zerg("pr"))
	if want := "top is stale; to push it, run: git zerg pr"; full.String() != want || bare.String() != "top is stale" {
		t.Errorf("got %q and %q", full, bare)
	}
	distinct := advice.DistinctNotices([]advice.Notice{full, bare, other.Noticef("top is stale")})
	const want = `[{"code":"stale","message":"top is stale"},{"code":"other","message":"top is stale"}]`
	if got, err := json.Marshal(distinct); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	if hints := advice.HintsOf(distinct); len(hints) != 1 || !slices.Equal(hints[0].Run[0].Argv, advice.Zerg("pr").Argv) {
		t.Errorf("the hints are %v", hints)
	}
}
