//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// landingRig is a stack of two behind a proxy, which plays CI and watches every request. No rule
// of the server asks for the check, so only our own caution keeps a commit from landing without it.
type landingRig struct {
	prRig
	t *testing.T

	mu       sync.Mutex
	requests int
	// seen gives, for each head, the request at which CI saw it first. It passes a few requests later.
	seen   map[string]int
	passed map[string]bool
	// strike, if set, is called once the request with the number at has taken effect, and before its reply.
	at     int
	strike func()
}

func newLandingRig(t *testing.T) *landingRig {
	r := &landingRig{prRig: newPRRig(t), t: t, seen: map[string]int{}, passed: map[string]bool{}}
	r.Git("switch", "-qc", "upper")
	r.Commit("feat: add logout", "logout.go", "package app\n")
	r.Git("zerg", "pr", "--stack")
	for number, branch := range []string{"topic", "upper"} {
		r.hub.AddCheck(scriptRepo, number+1, forgetest.Check{Name: "ci", Outcome: forgetest.Passed})
		r.passed[r.Git("rev-parse", branch)] = true
	}
	hub, _ := url.Parse(r.hub.URL)
	forward := httputil.NewSingleHostReverseProxy(hub)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { r.serve(forward, w, req) }))
	t.Cleanup(proxy.Close)
	r.Env = append(r.Env, "GITHUB_API_URL="+proxy.URL)
	return r
}

func (r *landingRig) serve(forward http.Handler, w http.ResponseWriter, req *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests++
	r.playCI()
	body, _ := io.ReadAll(req.Body)
	if req.Body = io.NopCloser(bytes.NewReader(body)); req.Method == http.MethodPut {
		var merge struct{ SHA string }
		if _ = json.Unmarshal(body, &merge); !r.passed[merge.SHA] {
			r.t.Errorf("%s names %q, whose check has not passed", req.URL.Path, merge.SHA)
		}
	}
	if r.requests != r.at {
		forward.ServeHTTP(w, req)
		return
	}
	forward.ServeHTTP(httptest.NewRecorder(), req)
	r.strike()
	panic(http.ErrAbortHandler)
}

func (r *landingRig) playCI() {
	const requestsToPass = 8
	out, _ := r.remote.Command("git", "rev-parse", "-q", "--verify", "upper").Output() // it goes in the end
	tip := strings.TrimSpace(string(out))
	if r.seen[tip] == 0 {
		r.seen[tip] = r.requests
	}
	if tip != "" && !r.passed[tip] && r.requests >= r.seen[tip]+requestsToPass {
		r.hub.AddCheck(scriptRepo, 2, forgetest.Check{Name: "ci", Outcome: forgetest.Passed})
		r.passed[tip] = true
	}
}

// land runs the command. At one request, if at is above 0, its reply is lost and it gets the signal, if there is one.
func (r *landingRig) land(at int, signal syscall.Signal) (string, error) {
	var out bytes.Buffer
	cmd := r.Command("git-zerg", "land", "--stack", "--method", "squash", "--when-ready", "--timeout", "10m")
	cmd.Stdout, cmd.Stderr = &out, &out
	r.mu.Lock()
	r.at, r.strike = at, func() { _ = cmd.Process.Signal(signal) } // signal 0 does nothing
	err := cmd.Start()
	r.mu.Unlock()
	if err == nil {
		err = cmd.Wait()
	}
	return out.String(), err
}

func (r *landingRig) wantAllLandedOnce(log string) {
	r.t.Helper()
	const want = "feat: add logout (#2)\nfeat: add login (#1)\nstart"
	if got := r.remote.Git("log", "--format=%s", "main"); got != want {
		r.t.Errorf("main has:\n%s\n\nafter:\n%s", got, log)
	}
	for _, repo := range []*gittest.Repo{r.Repo, r.remote} {
		if got := repo.Git("for-each-ref", "--format=%(refname)", "refs/heads"); got != "refs/heads/main" {
			r.t.Errorf("these branches are left:\n%s\n\nafter:\n%s", got, log)
		}
	}
	if pushes := len(r.passed) - 2; pushes != 1 {
		r.t.Errorf("the upper branch was pushed %d times:\n%s", pushes, log)
	}
}

// A quick run strikes a few of the requests, and one at a scale of 40 or more strikes each in each way.
func TestLandSurvivesAFaultAtEveryRequest(t *testing.T) {
	t.Parallel()
	whole := newLandingRig(t)
	log, err := whole.land(0, 0)
	if whole.wantAllLandedOnce(log); err != nil {
		t.Fatalf("%v: %s", err, log)
	}
	signals := []syscall.Signal{syscall.SIGKILL, syscall.SIGINT, 0}
	every := 31/gittest.Scale(1) + 1
	for i := every / 2; i < whole.requests*len(signals); i += every {
		at, signal := i/len(signals)+1, signals[i%len(signals)]
		t.Run(fmt.Sprintf("request %d, signal %d", at, signal), func(t *testing.T) {
			t.Parallel()
			r := newLandingRig(t)
			log, err := r.land(at, signal)
			if err != nil {
				again, err := r.land(0, 0)
				if log += "\nand again:\n" + again; err != nil {
					t.Fatalf("%v: %s", err, log)
				}
			}
			r.wantAllLandedOnce(log)
		})
	}
}
