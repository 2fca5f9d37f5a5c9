package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// history builds a remote repository quickly, through fast-import.
type history struct {
	stream strings.Builder
	marks  int
	tick   int // seconds between commits
}

// add puts n commits on branch, the first with the given parents, and returns the last one's mark.
func (h *history) add(branch string, n int, parents ...int) int {
	for range n {
		h.marks++
		fmt.Fprintf(&h.stream, "commit refs/heads/%s\nmark :%d\ncommitter C <c@example.com> %d +0000\ndata <<E\n%s %d\nE\n",
			branch, h.marks, 1_700_000_000+h.tick*h.marks, branch, h.marks)
		for i, parent := range parents {
			fmt.Fprintf(&h.stream, "%s :%d\n", []string{"from", "merge"}[i], parent)
		}
		parents = nil
	}
	return h.marks
}

func (h *history) remote(t *testing.T) *gittest.Repo {
	origin := gittest.New(t, "--bare")
	origin.GitInput(h.stream.String(), "fast-import", "--quiet")
	return origin
}

// checkOut enters a clone like the one that actions/checkout makes of a branch.
func checkOut(t *testing.T, origin *gittest.Repo, branch string, e event) *gittest.Repo {
	gittest.Isolate(t)
	clone := gittest.New(t)
	clone.Git("remote", "add", "origin", "file://"+origin.Dir)
	clone.Git("fetch", "-q", "--depth=1", "origin", "+refs/heads/"+branch+":refs/remotes/origin/"+branch)
	if e.PullRequest != nil {
		clone.Git("checkout", "-q", "--detach", "origin/"+branch)
	} else {
		clone.Git("checkout", "-q", "-B", branch, "origin/"+branch)
	}
	payload, _ := json.Marshal(e)
	path := filepath.Join(t.TempDir(), "event.json")
	if err := os.WriteFile(path, payload, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GITHUB_ACTIONS", "true")
	t.Setenv("GITHUB_EVENT_PATH", path)
	t.Setenv("GITHUB_WORKSPACE", clone.Dir)
	t.Setenv("ZERG_BASE", "") // so that it is put back afterwards
	t.Chdir(clone.Dir)
	return clone
}

func prepare(t *testing.T, plan Plan) *Checkout {
	t.Helper()
	c, err := Prepare(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestRangeMatchesAFullClone(t *testing.T) {
	const old = 600 // commits that no range needs
	for name, grow := range map[string]func(h *history, start int){
		"short branch":       func(h *history, start int) { h.add("topic", 3, start) },
		"long branch":        func(h *history, start int) { h.add("topic", 70, start) },
		"base has moved far": func(h *history, start int) { h.add("topic", 3, start); h.add("main", 70) },
		"nothing new":        func(h *history, _ int) { h.add("main", 40, h.add("topic", 1, old)) },
		"base merged in": func(h *history, start int) {
			h.add("topic", 2, h.add("topic", 40, start), h.add("main", 5))
		},
		"forked from a long side that the base merged": func(h *history, start int) {
			h.add("topic", 2, h.add("side", 2, start))
			h.add("main", 1, start, h.add("side", 60))
		},
	} {
		for _, tick := range []int{0, 60} {
			t.Run(fmt.Sprintf("%s, %ds apart", name, tick), func(t *testing.T) {
				h := &history{tick: tick}
				grow(h, h.add("main", old))
				origin := h.remote(t)
				clone := checkOut(t, origin, "topic", event{})
				prepare(t, Plan{})
				if got, want := clone.Git("rev-list", "origin/HEAD..topic"), origin.Git("rev-list", "main..topic"); got != want {
					t.Errorf("the range has %d commits, want %d", len(strings.Fields(got)), len(strings.Fields(want)))
				}
				if fetched, _ := strconv.Atoi(clone.Git("rev-list", "--count", "--all")); fetched > old/2 {
					t.Errorf("fetched %d commits", fetched)
				}
			})
		}
	}
}

func TestCommitsMadeByTheWorkflow(t *testing.T) {
	h := &history{}
	h.add("topic", 30, h.add("trunk", 2))
	clone := checkOut(t, h.remote(t), "topic", event{Repository: repository{DefaultBranch: "trunk"}})
	clone.Commit("made on the runner")
	if prepare(t, Plan{}); clone.Git("rev-list", "--count", "origin/HEAD..") != "31" {
		t.Errorf("the range is:\n%s", clone.Git("log", "--oneline", "origin/HEAD.."))
	}
}

// pullRequestOf returns a remote with a test merge of topic into release, and its event.
func pullRequestOf(t *testing.T, headRepo, headRef string) (*gittest.Repo, event) {
	h := &history{}
	base := h.add("release", 2, h.add("main", 2))
	h.add("merge", 1, base, h.add("topic", 3, base))
	origin := h.remote(t)
	return origin, event{PullRequest: &pullRequest{
		Number: 7,
		Head:   end{Ref: headRef, SHA: origin.Git("rev-parse", "topic"), Repo: repository{FullName: headRepo}},
		Base:   end{Ref: "release", Repo: repository{FullName: "acme/app"}},
	}}
}

func TestPullRequestLeavesTheTestMerge(t *testing.T) {
	origin, e := pullRequestOf(t, "acme/app", "topic")
	clone := checkOut(t, origin, "merge", e)
	for _, plan := range []Plan{{Preview: true}, {Publish: true}, {Preview: true}} {
		before := clone.Git("rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
		c := prepare(t, plan)
		if os.Getenv("ZERG_BASE") != "release" || clone.Git("branch", "--show-current") != "topic" ||
			clone.Git("rev-list", "origin/release..") != origin.Git("rev-list", "release..topic") {
			t.Fatalf("%+v: base %q in\n%s", plan, os.Getenv("ZERG_BASE"), clone.Git("log", "--oneline", "--decorate", "--all"))
		}
		if err := c.Close(t.Context()); err != nil {
			t.Fatal(err)
		}
		if after := clone.Git("rev-parse", "HEAD", "--symbolic-full-name", "HEAD"); (after == before) != plan.Preview {
			t.Errorf("%+v: HEAD went from %s to %s", plan, before, after)
		}
	}
}

func TestForkCanBeCheckedButNotPublished(t *testing.T) {
	origin, e := pullRequestOf(t, "visitor/app", "release")
	clone := checkOut(t, origin, "merge", e)
	if _, err := Prepare(t.Context(), Plan{Publish: true}); !errors.Is(err, failure.Auth) {
		t.Errorf("publishing gave %v", err)
	}
	prepare(t, Plan{Preview: true})
	if got := clone.Git("rev-list", "--count", "origin/release..pull/7"); got != "3" {
		t.Errorf("the range has %s commits", got)
	}
}

func TestOtherCheckoutsAreLeftAlone(t *testing.T) {
	origin, e := pullRequestOf(t, "visitor/app", "topic")
	for name, tc := range map[string]struct{ branch, variable, value string }{
		"the base, as under pull_request_target": {"release", "GITHUB_EVENT_NAME", "pull_request_target"},
		"outside a workflow":                     {"merge", "GITHUB_ACTIONS", ""},
		"outside the workspace":                  {"merge", "GITHUB_WORKSPACE", t.TempDir()},
	} {
		t.Run(name, func(t *testing.T) {
			clone := checkOut(t, origin, tc.branch, e)
			t.Setenv(tc.variable, tc.value)
			before := clone.Git("log", "--all", "--decorate")
			prepare(t, Plan{})
			if after := clone.Git("log", "--all", "--decorate"); after != before {
				t.Errorf("the clone changed:\n%s", after)
			}
		})
	}
}

func TestBaseThatCannotBeHad(t *testing.T) {
	h := &history{}
	h.add("topic", 1, h.add("main", 1))
	clone := checkOut(t, h.remote(t), "topic", event{})
	for _, base := range []string{"nope", "--upload-pack=false", "*"} {
		if _, err := Prepare(t.Context(), Plan{Base: base}); !errors.Is(err, failure.Usage) {
			t.Errorf("base %q gave %v", base, err)
		}
	}
	clone.Git("remote", "set-url", "origin", t.TempDir())
	_, err := Prepare(t.Context(), Plan{Base: "main"})
	if !strings.Contains(fmt.Sprint(err, failure.Hints(err)), "contents: read") {
		t.Errorf("an unreachable remote gave %v", err)
	}
}

func TestTokenStandsInForMissingCredentials(t *testing.T) {
	h := &history{}
	h.add("topic", 1, h.add("main", 1))
	origin := h.remote(t)
	const basic = "Basic eC1hY2Nlc3MtdG9rZW46c2VjcmV0" // x-access-token:secret
	for name, tc := range map[string]struct{ serverSuffix, persisted, want string }{
		"none persisted": {"", "", "[" + basic + "]"},
		"persisted":      {"", "Authorization: theirs", "[theirs]"},
		"another server": {"/elsewhere", "", "[]"},
	} {
		t.Run(name, func(t *testing.T) {
			sent := make(chan []string, 10)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				sent <- r.Header.Values("Authorization")
				http.NotFound(w, r)
			}))
			defer server.Close()
			clone := checkOut(t, origin, "topic", event{})
			clone.Git("remote", "set-url", "origin", server.URL+"/acme/app")
			if tc.persisted != "" {
				clone.Git("config", "http."+server.URL+"/.extraheader", tc.persisted)
			}
			t.Setenv("GITHUB_SERVER_URL", server.URL+tc.serverSuffix)
			for _, variable := range []string{"GIT_CONFIG_COUNT", "GIT_CONFIG_KEY_0", "GIT_CONFIG_VALUE_0"} {
				t.Setenv(variable, "") // so that it is put back afterwards
			}
			_, err := Prepare(t.Context(), Plan{Token: "secret"})
			if len(sent) == 0 {
				t.Fatalf("git made no request: %v", err)
			}
			if got := fmt.Sprint(<-sent); got != tc.want {
				t.Errorf("git sent %s, want %s", got, tc.want)
			}
		})
	}
}
