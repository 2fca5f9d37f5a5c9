package gitea

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// scripted answers each path below the repository's with its replies in turn, and then
// repeats the last. An empty reply is a 404.
type scripted struct {
	replies map[string][]string
	busy    bool // the list of all has a second page
	asked   []string
	mu      sync.Mutex
}

func (s *scripted) RoundTrip(r *http.Request) (*http.Response, error) {
	path := strings.TrimPrefix(r.URL.Path, "/api/v1/repos/a/b")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = append(s.asked, path)
	replies := s.replies[path]
	if len(replies) > 1 {
		s.replies[path] = replies[1:]
	}
	if len(replies) == 0 || replies[0] == "" {
		return nil, &forge.RequestError{Reason: forge.NotFound, Status: http.StatusNotFound, Message: "not found"}
	}
	header := http.Header{"Date": {"Mon, 01 Jun 2026 00:00:00 GMT"}}
	if s.busy && r.URL.Query().Get("state") == "all" {
		header.Set("Link", `<http://127.0.0.1/?page=2>; rel="next"`)
	}
	body := io.NopCloser(strings.NewReader(replies[0]))
	return &http.Response{StatusCode: http.StatusOK, Header: header, Body: body}, nil
}

var scriptedRepo = forge.NameOrZero("a/b")

func scriptedHead(branch string) forge.Head { return forge.Head{Repo: scriptedRepo, Branch: branch} }

func (s *scripted) open(t *testing.T) *adapter {
	s.replies[""] = []string{`{"full_name":"a/b","default_branch":"main","has_pull_requests":true}`}
	web, _ := forge.ParseSite("http://127.0.0.1")
	token, _ := forge.NewToken("made-up", "the test")
	opened, err := Provider{}.Open(forge.Server{API: Provider{}.API(web)}, token, &http.Client{Transport: s})
	if err == nil {
		_, err = opened.Repo(t.Context(), scriptedRepo)
	}
	if err != nil {
		t.Fatal(err)
	}
	a := opened.(*adapter)
	a.sleep, s.asked = func(context.Context, time.Duration) error { return nil }, nil
	return a
}

func pullJSON(number int, branch, fields string) string {
	const format = `{"number":%d,"head":{"ref":%q,"sha":"now","repo":{"full_name":"a/b"}},"base":{"sha":"b"},%s}`
	return fmt.Sprintf(format, number, branch, fields)
}

func TestMergedPullHasTheCommitThatWasMerged(t *testing.T) {
	merged := pullJSON(7, "topic", `"merged":true,"state":"closed"`)
	const ref = `[{"ref":"refs/pull/7/head","object":{"sha":"then"}}]`
	for name, c := range map[string]struct {
		list, ref, want string
		busy            bool
	}{
		"in the list":         {"[" + merged + "]", ref, "then", false},
		"past the first page": {"[]", ref, "then", true},
		"without its ref":     {"[" + merged + "]", "", "", false},
	} {
		s := scripted{busy: c.busy, replies: map[string][]string{
			"/pulls": {c.list}, "/pulls/main/topic": {merged}, "/git/refs/pull/7/head": {c.ref},
		}}
		pulls, _, err := s.open(t).RecentPulls(t.Context(), scriptedRepo, scriptedHead("topic"))
		if err != nil || len(pulls) != 1 || pulls[0].Tip != c.want {
			t.Errorf("%s: got %+v and %v, want the tip %q", name, pulls, err, c.want)
		}
	}
}

func TestAReadingAsksForEachThingOnce(t *testing.T) {
	list := "[" + pullJSON(1, "a", `"state":"open"`) + "," + pullJSON(2, "b", `"state":"open"`) + "]"
	s := scripted{replies: map[string][]string{"/pulls": {list}, "/pulls/1/reviews": {"[]"}, "/pulls/2/reviews": {"[]"}}}
	a := s.open(t)
	for _, ctx := range []context.Context{forge.NewReading(t.Context()), forge.NewReading(t.Context())} {
		for _, branch := range []string{"a", "b"} {
			if _, _, err := a.RecentPulls(ctx, scriptedRepo, scriptedHead(branch)); err != nil {
				t.Fatal(err)
			}
		}
	}
	if got, want := strings.Join(s.asked, " "), "/pulls /pulls/1/reviews /pulls/2/reviews /pulls"; got != want {
		t.Errorf("asked for %s, want %s", got, want)
	}
}

func TestListIsAskedForAgainAfterAFirstPush(t *testing.T) {
	for want, replies := range map[forge.Reason][]string{forge.Rejected: {"", "", "[]"}, forge.NotFound: {""}} {
		s := scripted{replies: map[string][]string{"/pulls": replies}}
		_, err := s.open(t).OpenPulls(t.Context(), scriptedRepo, forge.Filter{})
		if (err != nil) != (want == forge.NotFound) || forge.ReasonOf(err) != want {
			t.Errorf("%q gave %v", replies, err)
		}
	}
}

func TestIdlePullIsAskedAgainBeforeItConflicts(t *testing.T) {
	idle := func(mergeable bool) string {
		const fields = `"merge_base":"m","updated_at":"2026-01-01T00:00:00Z","mergeable":%t`
		return pullJSON(1, "a", fmt.Sprintf(fields, mergeable))
	}
	for want, replies := range map[forge.Mergeability][]string{
		forge.Behind: {idle(false), idle(true)}, forge.Conflicts: {idle(false)},
	} {
		s := scripted{replies: map[string][]string{"/pulls/1": replies}}
		if got, _, err := s.open(t).Mergeability(t.Context(), &forge.Pull{Repo: scriptedRepo, Number: 1}); got != want {
			t.Errorf("got %s and %v, want %s", got, err, want)
		}
	}
}
