package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// prRig is a clone on branch topic, whose origin is acme/app on a stand-in for GitHub.
type prRig struct {
	*gittest.Repo
	hub    *forgetest.Server
	remote *gittest.Repo
}

func newPRRig(t *testing.T) prRig {
	t.Helper()
	r := prRig{Repo: gittest.New(t), hub: forgetest.Start(), remote: gittest.New(t, "--bare")}
	t.Cleanup(r.hub.Close)
	r.hub.AddRepo(forgetest.Repo{
		Name: scriptRepo, GitDir: r.remote.Dir,
		Labels: []string{"bug", "enhancement"}, Collaborators: []string{"bob"}, Teams: []string{"core"},
	})
	r.Env = append(r.Env, "GITHUB_API_URL="+r.hub.URL, "GH_TOKEN="+forgetest.Token, "GH_REPO="+scriptRepo)
	r.Git("remote", "add", "origin", r.remote.Dir)
	r.Commit("start", "README.md", "# app\n")
	r.Git("push", "-q", "origin", "main")
	r.Git("switch", "-qc", "topic")
	r.Commit("feat: add login\n\nPeople must be told apart.", "login.go", "package app\n")
	return r
}

// prReport is part of what `git zerg pr --json` prints.
type prReport struct {
	Outcome, Title, Body, URL    string
	Number                       int
	Forced                       bool
	Labels, Reviewers, Assignees []string
	Warnings                     []string
}

// submitPR runs `git zerg pr`, which must end in the given outcome.
func submitPR(t *testing.T, repo *gittest.Repo, outcome string, args ...string) prReport {
	t.Helper()
	var report prReport
	out := repo.Git(append([]string{"zerg", "pr", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(out), &report); err != nil || !strings.Contains(outcome, report.Outcome) || report.Outcome == "" {
		t.Fatalf("want the outcome %s, got %s (%v)", outcome, out, err)
	}
	return report
}

func TestPRRequestCounts(t *testing.T) {
	t.Parallel()
	r := newPRRig(t)
	for range 120 {
		r.hub.PutPull(scriptRepo, forgetest.Pull{Base: "main", Head: "other"})
	}
	for _, step := range []struct {
		outcome string
		most    int
	}{{"created", 5}, {"unchanged", 3}} {
		report := submitPR(t, r.Repo, step.outcome)
		if len(report.Labels) != 1 {
			t.Errorf("labels: %v, want the suggested one", report.Labels)
		}
		requests := r.hub.TakeRequests()
		// A repository with no template of its own takes one more to create, for its owner's.
		if i := slices.IndexFunc(requests, isForSharedTemplate); step.outcome == "created" && i >= 0 {
			requests = slices.Delete(requests, i, i+1)
		}
		if len(requests) > step.most {
			t.Errorf("%s took %d requests, want at most %d", step.outcome, len(requests), step.most)
		}
		for _, request := range requests {
			if step.outcome == "unchanged" && request.Method != http.MethodGet && !request.IsQuery() {
				t.Errorf("an unchanged run sent %s %s", request.Method, request.URI)
			}
		}
	}
}

func isForSharedTemplate(r forgetest.Request) bool {
	return strings.Contains(r.URI, "/.github/contents")
}

// The number of processes is what would make composing slow on a long branch.
func TestPRStartsNoProcessPerCommit(t *testing.T) {
	t.Parallel()
	r := newPRRig(t)
	processes := func() int {
		out, err := r.Command("git-zerg", "pr", "-nv").CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return strings.Count("\n"+string(out), "\n+ ")
	}
	r.Commit("fix: two", "two.go", "2\n")
	few := processes()
	for i := range 10 {
		r.Commit(fmt.Sprint("fix: number ", i), fmt.Sprint("dir", i, "/file"), "text\n")
	}
	if many := processes(); few == 0 || many != few {
		t.Errorf("%d processes for 2 commits, %d for 12", few, many)
	}
}

// TestPRSurvivesSignals stops a run at every point where it meets the outside
// world: before each request is served, and before and after the push.
func TestPRSurvivesSignals(t *testing.T) {
	t.Parallel()
	gittest.Need(t, "sh")
	points := map[string]forgetest.Fault{
		"looking up":    {Method: "GET", PathSuffix: "/app"},
		"listing":       {Method: "GET", PathSuffix: "/pulls"},
		"before create": {Method: "POST", PathSuffix: "/pulls"},
		"after create":  {Method: "POST", PathSuffix: "/pulls", Applied: true},
		"labelling":     {Method: "POST", PathSuffix: "/labels"},
		"pre-receive":   {},
		"post-receive":  {},
	}
	for name, fault := range points {
		for signal, status := range map[string]int{"INT": 130, "TERM": 130, "KILL": -1} {
			t.Run(name+" "+signal, func(t *testing.T) {
				t.Parallel()
				r := newPRRig(t)
				tip := r.Git("rev-parse", "HEAD")
				pidFile := filepath.Join(t.TempDir(), "pid")
				kill := fmt.Sprintf(`kill -%s "$(cat '%s')"`, signal, pidFile)
				hook := filepath.Join(r.remote.Dir, "hooks", name)
				if fault.Method != "" {
					fault.Break, fault.Before = forgetest.Hang, func() { _ = exec.Command("sh", "-c", kill).Run() }
					r.hub.Inject(fault)
				} else {
					r.Script(hook, kill+"; sleep 0.3; exit 1")
				}

				cmd := r.Command("sh", "-c", `echo $$ >"$0"; exec git-zerg pr -l bug`, pidFile)
				out, _ := cmd.CombinedOutput()
				if got := cmd.ProcessState.ExitCode(); got != status || status == 130 && !strings.Contains(string(out), "the draft is saved at") {
					t.Fatalf("exit status %d, want %d and a draft:\n%s", got, status, out)
				}

				r.hub.ClearFaults()
				_ = os.Remove(hook)
				submitPR(t, r.Repo, "created or updated", "-l", "bug")
				submitPR(t, r.Repo, "unchanged", "-l", "bug")
				if pulls := r.hub.Pulls(scriptRepo); len(pulls) != 1 || r.remote.Git("rev-parse", "topic") != tip || r.Git("rev-parse", "HEAD") != tip {
					t.Errorf("pull requests: %+v; the branch or its copy is not at %s", pulls, tip)
				}
			})
		}
	}
}
