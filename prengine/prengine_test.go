package prengine_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
	"github.com/git-zerg/git-zerg/lock"
	"github.com/git-zerg/git-zerg/prengine"
)

// rig is a branch whose pull request is open.
type rig struct {
	*gittest.Repo
	hub  *forgetest.Server
	opts prengine.Options
}

func newRig(t *testing.T, initArgs ...string) rig {
	gittest.Isolate(t)
	remote := gittest.New(t, append(initArgs, "--bare")...)
	r := rig{Repo: gittest.New(t, initArgs...), hub: forgetest.Start()}
	t.Cleanup(r.hub.Close)
	r.hub.AddRepo(forgetest.Repo{Name: "acme/app", GitDir: remote.Dir})
	r.opts = prengine.Options{Dir: r.Dir, Repo: "acme/app", APIURL: r.hub.URL, Token: forgetest.Token}
	r.Git("config", "core.logAllRefUpdates", "false")
	r.Git("remote", "add", "origin", remote.Dir)
	r.Commit("start")
	r.Git("push", "-q", "origin", "main")
	r.Git("switch", "-qc", "topic")
	r.Commit("feat: add login", "login.go", "package app\n")
	if result, err := prengine.Submit(t.Context(), r.opts); err != nil || result.Outcome != prengine.Created {
		t.Fatalf("got %+v, %v", result, err)
	}
	return r
}

// The repository has no reflog, so only the tip before Tidy can back the lease.
func TestTidyRunsUnderTheLockAndItsResultIsPushed(t *testing.T) {
	r := newRig(t, "--object-format=sha256")
	scope := lock.Scope{CommonDir: filepath.Join(r.Dir, ".git"), WorkTree: r.Dir, Branch: "topic"}
	r.opts.Tidy = func(ctx context.Context, base string) error {
		if _, err := lock.Acquire(t.Context(), scope, lock.Options{}); !errors.Is(err, prengine.ErrLocked) || base != "main" {
			t.Errorf("a stranger's lock: %v; base %q", err, base)
		}
		joined, err := lock.Acquire(ctx, scope, lock.Options{})
		if err != nil {
			return err
		}
		r.Git("commit", "-q", "--amend", "-m", "feat: add a tidy login")
		return joined.Release()
	}
	result, err := prengine.Submit(t.Context(), r.opts)
	if err != nil || !result.Forced || result.Tip != r.Git("rev-parse", "origin/topic") {
		t.Fatalf("got %+v, %v", result, err)
	}
	if title := r.hub.Pulls("acme/app")[0].Title; title != "feat: add a tidy login" {
		t.Errorf("title: %q", title)
	}
}

func TestWithoutAReflogNothingIsOverwritten(t *testing.T) {
	r := newRig(t)
	r.Write("login.go", "package login\n")
	r.Git("commit", "-qa", "--amend", "-m", "feat: add another login")
	records := filepath.Join(r.Dir, ".git", "zerg", "past-1")
	if err := os.Rename(records, records+".aside"); err != nil {
		t.Fatal(err)
	}
	if result, err := prengine.Submit(t.Context(), r.opts); !errors.Is(err, prengine.ErrUnclear) || result.Pushed {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestWhatIsWrittenDuringThePushStays(t *testing.T) {
	r := newRig(t)
	r.Commit("fix: refuse an empty name", "name.go", "package app\n")
	r.opts.Progress = func(step string, _, _ int) {
		if strings.HasPrefix(step, "Pushing") {
			p := r.hub.Pulls("acme/app")[0]
			p.Body += "\n\nWritten just now."
			r.hub.PutPull("acme/app", p)
		}
	}
	_, err := prengine.Submit(t.Context(), r.opts)
	if body := r.hub.Pulls("acme/app")[0].Body; err != nil || !strings.Contains(body, "empty name") || !strings.HasSuffix(body, "just now.") {
		t.Errorf("%v; body:\n%s", err, body)
	}
}

func TestAFailedDraftDoesNotHideTheFailure(t *testing.T) {
	r := newRig(t)
	r.Write(".git/zerg/pr-drafts", "a file where the folder should be")
	r.opts.Token = "expired-token"
	result, err := prengine.Submit(t.Context(), r.opts)
	if hints := strings.Join(failure.Hints(err), "\n"); !errors.Is(err, prengine.ErrAuth) || result.DraftPath != "" || !strings.Contains(hints, "could not be saved") {
		t.Errorf("got %+v, %v\n%s", result, err, hints)
	}
}

func TestEachBranchHasADraftOfItsOwn(t *testing.T) {
	r := newRig(t)
	paths := map[string]bool{}
	long := strings.Repeat("語", 70)
	for _, r.opts.Head = range []string{"a/b", "a%2Fb", "a-b", long + "1", long + "2"} {
		r.Git("branch", r.opts.Head)
		result, err := prengine.Save(t.Context(), r.opts, "")
		if _, statErr := os.Stat(result.DraftPath); err != nil || statErr != nil || paths[result.DraftPath] {
			t.Errorf("%s: draft %q, %v", r.opts.Head, result.DraftPath, err)
		}
		paths[result.DraftPath] = true
	}
}

func TestWarningsAndHintsNeedNoListener(t *testing.T) {
	r := newRig(t)
	r.Write("login.go", "package app // unfinished\n")
	result, err := prengine.Submit(t.Context(), r.opts)
	if err != nil || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "login.go") {
		t.Errorf("got the warnings %q, %v", result.Warnings, err)
	}
	r.opts.Head = "absent"
	_, err = prengine.Submit(t.Context(), r.opts)
	if hinter, ok := errors.AsType[prengine.Hinter](err); !ok || !strings.Contains(hinter.Hints()[0], "git fetch") {
		t.Errorf("%v has no hint", err)
	}
}

func TestABadTemplateIsRefusedBeforeTidy(t *testing.T) {
	r := newRig(t)
	r.opts.Template = "absent.md"
	r.opts.Tidy = func(context.Context, string) error {
		t.Error("the branch was tidied")
		return nil
	}
	if _, err := prengine.Submit(t.Context(), r.opts); !errors.Is(err, prengine.ErrUsage) {
		t.Errorf("got %v", err)
	}
}

func TestNoticesAndNextAreData(t *testing.T) {
	r := newRig(t)
	result, err := prengine.Submit(t.Context(), r.opts)
	if err != nil || result.Notices == nil || result.Next == nil || len(result.Notices)+len(result.Next) > 0 {
		t.Errorf("got the notices %#v and the steps %#v, %v", result.Notices, result.Next, err)
	}
	r.Git("switch", "-qc", "local")
	r.Commit("feat: add logout", "logout.go", "package app\n")
	r.Git("switch", "-qc", "top")
	r.Commit("feat: add sessions", "session.go", "package app\n")
	var told []prengine.Code
	r.opts.Notify = func(n prengine.Notice) { told = append(told, n.Code) }
	result, err = prengine.Preview(t.Context(), r.opts)
	if err != nil || len(told) != 1 || len(result.Notices) != 1 || len(result.Next) != 1 {
		t.Fatalf("was told %q, and got %+v, %v", told, result, err)
	}
	if result.Base != "topic" || result.Commits != 2 || told[0] != "includesLowerBranches" ||
		strings.Join(result.Next[0].Argv, " ") != "git zerg pr --repo acme/app --api-url "+r.opts.APIURL+" --stack" ||
		result.Warnings[0] != result.Notices[0].String() {
		t.Errorf("was told %q, and got %+v", told, result)
	}
}

func TestALowerBranchThatMovesMeanwhileIsNotPushed(t *testing.T) {
	r := newRig(t)
	r.Commit("fix: refuse an empty name", "name.go", "package app\n")
	r.Git("switch", "-qc", "top")
	r.Commit("feat: add logout", "logout.go", "package app\n")
	published := r.Git("rev-parse", "origin/topic")
	r.opts.Progress = func(step string, _, _ int) {
		if strings.HasPrefix(step, "Looking") {
			r.Git("branch", "-f", "topic", published)
		}
	}
	_, err := prengine.Submit(t.Context(), r.opts)
	if !errors.Is(err, prengine.ErrMoved) || r.Git("rev-parse", "origin/topic") != published {
		t.Errorf("got %v", err)
	}
}

func TestABaseThatTheServerHasJustMovedIsNoFailure(t *testing.T) {
	r := newRig(t)
	r.Git("push", "-q", "origin", "main:next")
	r.hub.Inject(forgetest.Fault{Method: "PATCH", Times: 1, Status: 409, Before: func() {
		p := r.hub.Pulls("acme/app")[0]
		p.Base = "next"
		r.hub.PutPull("acme/app", p)
	}})
	r.opts.Base, r.opts.Title = "next", "Add a login"
	_, err := prengine.Submit(t.Context(), r.opts)
	if p := r.hub.Pulls("acme/app")[0]; err != nil || p.Base != "next" || p.Title != "Add a login" {
		t.Errorf("got %q into %s, %v", p.Title, p.Base, err)
	}
}
