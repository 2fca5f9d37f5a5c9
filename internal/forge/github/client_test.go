package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
	"github.com/git-zerg/git-zerg/sanitize"
)

var app = forge.NameOrZero("acme/app")

const firstPause = 250 * time.Millisecond

// rig is a client and a server that hosts acme/app, with branches main and topic.
type rig struct {
	*forge.Client
	hub    *forgetest.Server
	hosted forgetest.Repo
	slept  []time.Duration
}

func newRig(t *testing.T) *rig {
	t.Helper()
	repo := gittest.New(t)
	repo.Commit("start")
	repo.Git("switch", "-qc", "topic")
	repo.Commit("work")
	r := &rig{hub: forgetest.Start(), hosted: forgetest.Repo{Name: app.String(), GitDir: repo.Dir + "/.git"}}
	t.Cleanup(r.hub.Close)
	r.hub.AddRepo(r.hosted)
	r.connect(t, 0)
	return r
}

func (r *rig) connect(t *testing.T, timeout time.Duration) {
	api := must(forge.ParseAPI(r.hub.URL))
	r.Client = must(forge.Connect(t.Context(), forge.Server{Provider: Provider{}, Web: api, API: api}, forge.Options{
		Token: forgetest.Token, Timeout: timeout,
		Sleep: func(_ context.Context, d time.Duration) error {
			r.slept = append(r.slept, d)
			return nil
		},
	}))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func topicPull() forge.NewPull {
	return forge.NewPull{Repo: app, Base: "main", Head: forge.Head{Repo: app, Branch: "topic"}, Title: sanitize.NewTitle("work", ""), Body: must(sanitize.NewBody("why"))}
}

func (r *rig) create(t *testing.T) *forge.Pull {
	t.Helper()
	p, _, err := r.CreatePull(t.Context(), topicPull())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func wantError(t *testing.T, err error, kind failure.Kind, words ...string) {
	t.Helper()
	if err == nil || failure.KindOf(err) != kind {
		t.Fatalf("got %v, want an error of kind %s", err, kind)
	}
	text := err.Error() + "\n" + strings.Join(failure.Hints(err), "\n")
	for _, w := range words {
		if !strings.Contains(text, w) {
			t.Errorf("the error lacks %q:\n%s", w, text)
		}
	}
}

func TestWaitsAsLongAsTheServerSays(t *testing.T) {
	t.Parallel()
	now := time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC) // the server's clock, far from ours
	date := now.Format(http.TimeFormat)
	spent := func(d time.Duration) http.Header {
		return http.Header{"Date": {date}, "X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {fmt.Sprint(now.Add(d).Unix())}}
	}
	for name, c := range map[string]struct {
		fault forgetest.Fault
		slept []time.Duration
		fails string
	}{
		"retry-after on 403": {forgetest.Fault{Times: 1, Status: 403, Header: http.Header{"Retry-After": {"7"}}}, []time.Duration{7 * time.Second}, ""},
		"retry-after on 429": {forgetest.Fault{Times: 1, Status: 429, Header: http.Header{"Retry-After": {"7"}}}, []time.Duration{7 * time.Second}, ""},
		"reset soon":         {forgetest.Fault{Times: 1, Status: 403, Header: spent(20 * time.Second)}, []time.Duration{20 * time.Second}, ""},
		"reset in an hour":   {forgetest.Fault{Status: 403, Header: spent(time.Hour)}, nil, "again in 1h0m0s"},
		"no time named": {
			forgetest.Fault{Status: 403, Body: `{"message":"You have exceeded a secondary rate limit."}`},
			[]time.Duration{time.Minute, 2 * time.Minute}, "rate limit is used up",
		},
		"brief outage": {forgetest.Fault{Times: 2, Status: 502, Body: "<html>"}, []time.Duration{firstPause, 2 * firstPause}, ""},
		"long outage":  {forgetest.Fault{Status: 503}, []time.Duration{firstPause, 2 * firstPause}, "Service Unavailable (HTTP 503)"},
		"cut reply":    {forgetest.Fault{Times: 1, Break: forgetest.Cut}, []time.Duration{firstPause}, ""},
		"empty reply":  {forgetest.Fault{Status: 200}, []time.Duration{firstPause, 2 * firstPause}, "not the JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.hub.Inject(c.fault)
			repo, err := r.Repo(t.Context(), app)
			if c.fails != "" {
				wantError(t, err, failure.Failed, c.fails)
			} else if err != nil || repo.DefaultBranch != "main" {
				t.Errorf("got %+v, %v", repo, err)
			}
			if !slices.Equal(r.slept, c.slept) {
				t.Errorf("slept %v, want %v", r.slept, c.slept)
			}
		})
	}
}

func TestSpentQuotaDoesNotFailLaterCallsLocally(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	header := http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {fmt.Sprint(time.Now().Add(time.Hour).Unix())}}
	r.hub.Inject(forgetest.Fault{Times: 1, Status: 200, Header: header, Body: "{}"})
	must(r.Repo(t.Context(), app))
	if login, err := r.Login(t.Context()); login != forgetest.Login {
		t.Errorf("got %q, %v", login, err)
	}
}

func TestHangingServerTimesOut(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.connect(t, 20*time.Millisecond)
	r.hub.Inject(forgetest.Fault{Break: forgetest.Hang})
	_, err := r.Repo(t.Context(), app)
	wantError(t, err, failure.Failed, "did not answer within 20ms", "ZERG_TIMEOUT")
}

func TestCancellingEndsAHangingRequest(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	ctx, cancel := context.WithCancel(t.Context())
	r.hub.Inject(forgetest.Fault{Break: forgetest.Hang, Before: cancel})
	if _, err := r.Repo(ctx, app); !errors.Is(err, context.Canceled) || len(r.slept) > 0 {
		t.Errorf("got %v after pauses %v", err, r.slept)
	}
}

func TestTokenNeverFollowsARedirectToAnotherAddress(t *testing.T) {
	t.Parallel()
	var reached atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer other.Close()
	r := newRig(t)
	r.hub.Inject(forgetest.Fault{Status: 307, Header: http.Header{"Location": {other.URL}}})
	_, err := r.Repo(t.Context(), app)
	wantError(t, err, failure.Failed, "refused a redirect to another address")
	if reached.Load() {
		t.Error("the other server got a request")
	}
}

func TestRedirectNeverTurnsAWriteIntoARead(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	p := r.create(t)
	r.hub.Inject(forgetest.Fault{Method: "PATCH", Status: 301, Header: http.Header{"Location": {"/repos/acme/app/pulls/1"}}})
	err := r.EditPull(t.Context(), p, forge.Edit{Title: new(sanitize.NewTitle("new", ""))})
	wantError(t, err, failure.Failed, "turns PATCH into GET")
}

func TestRenamedRepositoryIsFollowed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.hosted.FormerNames = []string{"acme/old"}
	r.hub.AddRepo(r.hosted)
	if repo, err := r.Repo(t.Context(), forge.NameOrZero("acme/old")); repo.Name != app {
		t.Errorf("got %+v, %v", repo, err)
	}
}

func TestErrorsKeepTheServersWordsAndLoseTheToken(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for body, want := range map[string]string{
		`{"message":"Nope","errors":"one string"}`:                                     "Nope; one string",
		`{"message":"Validation Failed","errors":["a",{"message":"b"},7]}`:             ": a; b (HTTP 422)",
		`{"message":"Validation Failed","errors":[{"field":"base","code":"invalid"}]}`: "name another with --base",
		`{"errors":[{"message":"title is too long (maximum is 256 characters)"}]}`:     "shorten the text",
		`{"message":"saw Bearer ` + forgetest.Token + `"}`:                             "saw Bearer *** (",
		`<html>`: "Unprocessable Entity",
	} {
		r.hub.Inject(forgetest.Fault{Times: 1, Status: 422, Body: body})
		_, err := r.Repo(t.Context(), app)
		wantError(t, err, failure.Failed, want)
	}
}

func TestLostCreateNeverMakesTwo(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		fault forgetest.Fault
		posts int
	}{
		"dropped after":  {forgetest.Fault{Applied: true, Break: forgetest.Drop}, 1},
		"cut":            {forgetest.Fault{Break: forgetest.Cut}, 1},
		"502 after":      {forgetest.Fault{Applied: true, Status: 502}, 1},
		"empty object":   {forgetest.Fault{Applied: true, Status: 201, Body: "{}"}, 1},
		"dropped before": {forgetest.Fault{Break: forgetest.Drop}, 2},
		"502 before":     {forgetest.Fault{Status: 502}, 2},
		"rate limited":   {forgetest.Fault{Status: 429}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			c.fault.Method, c.fault.Times = "POST", 1
			r.hub.Inject(c.fault)
			p, created, err := r.CreatePull(t.Context(), topicPull())
			if err != nil || !created || p.Number != 1 {
				t.Fatalf("got %+v, %v, %v", p, created, err)
			}
			if posts := count(r.hub.TakeRequests(), "POST"); posts != c.posts || len(r.hub.Pulls("acme/app")) != 1 {
				t.Errorf("%d POSTs, want %d, made %v", posts, c.posts, r.hub.Pulls("acme/app"))
			}
		})
	}
}

func TestCreateIsNotRepeatedBlind(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.hub.Inject(forgetest.Fault{Status: 502})
	_, _, err := r.CreatePull(t.Context(), topicPull())
	wantError(t, err, failure.Failed, "could not tell whether the pull request was created")
	if posts := count(r.hub.TakeRequests(), "POST"); posts != 1 {
		t.Errorf("%d POSTs, want 1", posts)
	}
}

func TestExistingPullIsFoundOnALaterPage(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.create(t)
	for range 230 { // from a deleted fork's branch of the same name
		r.hub.PutPull("acme/app", forgetest.Pull{Base: "main", Head: "topic", HeadRepo: "gone/app"})
	}
	if p, created, err := r.CreatePull(t.Context(), topicPull()); err != nil || created || p.Number != 1 {
		t.Errorf("got %+v, %v, %v", p, created, err)
	}
}

func TestManyNamesGoInBatchesAndOneBadNameLosesNoOthers(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for i := range 20 {
		r.hosted.Collaborators = append(r.hosted.Collaborators, fmt.Sprint("user", i))
	}
	r.hub.AddRepo(r.hosted)
	p := r.create(t)
	names := append([]string{"stranger"}, r.hosted.Collaborators...)
	for _, problems := range [][]error{r.RequestReviews(t.Context(), p, names), r.AddAssignees(t.Context(), p, names)} {
		if len(problems) != 1 || !strings.Contains(problems[0].Error(), `"stranger"`) {
			t.Errorf("problems: %v", problems)
		}
	}
	got := r.hub.Pulls("acme/app")[0]
	for _, people := range [][]string{got.Reviewers, got.Assignees, p.Reviewers, p.Assignees} {
		if !slices.Equal(people, r.hosted.Collaborators) {
			t.Errorf("got %v", people)
		}
	}
}

func count(requests []forgetest.Request, method string) int {
	return len(slices.DeleteFunc(requests, func(r forgetest.Request) bool { return r.Method != method }))
}

func TestFindsAnOpenPullBehindManyClosedOnes(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.create(t)
	for i := range 350 {
		r.hub.PutPull(app.String(), forgetest.Pull{Base: "release", Head: "topic", Closed: true, MergedTip: fmt.Sprint(i)})
	}
	r.hub.TakeRequests()
	found, err := r.FindPulls(t.Context(), app, forge.Head{Repo: app, Branch: "topic"})
	open, merged := found.Open, found.Merged
	if err != nil || len(open) != 1 || open[0].Number != 1 || merged == nil || merged.Tip != "349" {
		t.Errorf("open %+v, merged %+v, error %v", open, merged, err)
	}
	if n := len(r.hub.TakeRequests()); n != 2 {
		t.Errorf("%d requests, want 2", n)
	}
}

func TestGraphQLAddress(t *testing.T) {
	t.Parallel()
	for host, want := range map[string]string{
		"github.com":   "https://api.github.com/graphql",
		"acme.ghe.com": "https://api.acme.ghe.com/graphql",
		"ghe.example":  "https://ghe.example/api/graphql",
	} {
		api := Provider{}.API(url.URL{Scheme: "https", Host: host})
		if api.Path += "/"; graphQL(api) != want {
			t.Errorf("got %s, want %s", graphQL(api), want)
		}
	}
}
