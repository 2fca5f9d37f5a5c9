package txn_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/engine/txn/pause"
	"github.com/git-zerg/git-zerg/internal/engine/txn/undo"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/lock"
)

func TestMain(m *testing.M) { os.Exit(gittest.MainIsolated(m)) }

// forked has the branches topic, which is checked out, and other. Both have changed f since main.
func forked(t *testing.T) (repo *gittest.Repo, main, topic, other object.ID) {
	t.Helper()
	repo = gittest.New(t)
	main = object.ID(repo.Commit("start", "f", "1\n"))
	repo.Git("switch", "-qc", "other")
	other = object.ID(repo.Commit("theirs", "f", "theirs\n"))
	repo.Git("switch", "-qc", "topic", "main")
	return repo, main, object.ID(repo.Commit("mine", "f", "mine\n")), other
}

func TestRefsRecordsAndFilesMoveAndGoBackTogether(t *testing.T) {
	t.Parallel()
	repo, main, topic, other := forked(t)
	state := func() string {
		return repo.Git("branch", "-v") + repo.Git("config", "--local", "-l") + repo.Git("grep", "-h", ".")
	}
	engine := func(ctx context.Context, t *txn.Txn, req request.Request) (plan txn.Plan, err error) {
		if req, ok := req.(request.Undo); ok {
			return undo.Plan(ctx, t, req)
		}
		moveBranch(&plan.Change, "topic", topic, other)
		moveBranch(&plan.Change, "other", other, main)
		plan.Change.Config = []git.ConfigChange{{Key: "branch.topic.description", New: "moved"}}
		return plan, nil
	}
	before := state()
	for _, step := range []struct {
		req     request.Request
		dryRun  bool
		outcome report.Outcome
		moved   bool
	}{
		{request.Sync{}, true, report.Previewed, false},
		{request.Sync{}, false, report.Rewritten, true},
		{request.Undo{}, false, report.Rewritten, false},
	} {
		caller := txn.Caller{Dir: repo.Dir, DryRun: step.dryRun}
		result, err := txn.Run(t.Context(), caller, step.req, request.Options{}, engine)
		if err != nil || result.Outcome != step.outcome || len(result.Refs) != 2 {
			t.Fatalf("%+v gave %+v, %v", step, result, err)
		}
		now := state()
		if !step.moved && now != before {
			t.Fatalf("%+v left\n%s\nwant\n%s", step, now, before)
		}
		if step.moved && (!strings.HasSuffix(now, "description=movedtheirs") || repo.Git("rev-parse", "other") != string(main)) {
			t.Fatalf("%+v left\n%s", step, now)
		}
	}
}

func TestOnlyAChangeThatAsksIsPlannedAgain(t *testing.T) {
	t.Parallel()
	for _, again := range []bool{false, true} {
		repo, main, topic, _ := forked(t)
		tries := 0
		engine := func(_ context.Context, t *txn.Txn, _ request.Request) (plan txn.Plan, err error) {
			t.User.Notify(advice.Code("planning").Noticef("planning"))
			moveBranch(&plan.Change, "other", t.Refs["refs/heads/other"].ID, main)
			plan.Change.PlanAgain = again
			if tries++; tries == 1 {
				repo.Git("branch", "-f", "other", string(topic))
			}
			return plan, nil
		}
		caller := txn.Caller{Dir: repo.Dir, Wait: time.Minute}
		result, err := txn.Run(t.Context(), caller, request.Sync{}, request.Options{}, engine)
		switch at := object.ID(repo.Git("rev-parse", "other")); {
		case again && (err != nil || at != main || len(result.Notices) != 1):
			t.Errorf("planned again: other is at %s, with %+v, %v", at, result, err)
		case !again && (!errors.Is(err, failure.Moved) || at != topic):
			t.Errorf("planned once: other is at %s, with %v", at, err)
		}
	}
}

func TestALockThatIsWantedLateIsAwaitedInFull(t *testing.T) {
	t.Parallel()
	repo, main, _, _ := forked(t)
	scope := lock.Scope{CommonDir: filepath.Join(repo.Dir, ".git"), Branch: "other"} // which sorts before topic
	held, err := lock.Acquire(t.Context(), scope, lock.Options{})
	if err != nil {
		t.Fatal(err)
	}
	waits, edits := 0, 0
	caller := txn.Caller{Dir: repo.Dir, Wait: time.Minute}
	caller.Notify = func(advice.Notice) {
		if waits++; waits == 2 {
			_ = held.Release()
		}
	}
	caller.Editor = func(_ context.Context, _ *git.Repo, _ txn.TextKind, path string) error {
		edits++
		return os.WriteFile(path, []byte("typed"), 0o600)
	}
	path := filepath.Join(t.TempDir(), "message")
	engine := func(ctx context.Context, t *txn.Txn, _ request.Request) (plan txn.Plan, err error) {
		moveBranch(&plan.Change, "other", t.Refs["refs/heads/other"].ID, main)
		plan.Change.Summary, err = t.EditText(ctx, txn.MessageText, path, "old")
		return plan, err
	}
	result, err := txn.Run(t.Context(), caller, request.AbsorbInto{}, request.Options{}, engine)
	if err != nil || result.Summary != "typed" || edits != 1 {
		t.Errorf("after %d edits, got %+v, %v", edits, result, err)
	}
}

func TestAConflictGoesOnFromItsCheckpoint(t *testing.T) {
	t.Parallel()
	repo, main, topic, other := forked(t)
	var asked []request.Request
	engine := func(ctx context.Context, t *txn.Txn, req request.Request) (plan txn.Plan, err error) {
		asked, t.Checkpoint.Request = append(asked, req), request.AbsorbInto{Commit: string(topic)}
		c, err := t.Store.Commits([]object.ID{main, topic, other})
		if err != nil {
			return plan, err
		}
		tree, err := t.Merger.SettleBetween(ctx, merge.Sides{Base: c[0].Tree, Ours: c[1].Tree, Theirs: c[2].Tree},
			"topic", merge.Party{Name: "topic"}, merge.Party{Name: "other"})
		if err != nil {
			return plan, &txn.Explained{Err: err, Hints: []advice.Hint{advice.Next("to look", advice.Git("log"))}}
		}
		moveBranch(&plan.Change, "topic", topic, t.Store.Throwaway(tree, "both", topic).ID)
		return plan, nil
	}
	caller := txn.Caller{Dir: repo.Dir}
	_, err := txn.Run(t.Context(), caller, request.AbsorbInto{Commit: "HEAD"}, request.Options{}, engine)
	stopped, ok := errors.AsType[*report.ConflictError](err)
	if !ok || stopped.Result.Outcome != report.Stopped || len(stopped.Result.Next) != 2 {
		t.Fatalf("got %v", err)
	}
	resumer := pause.Resumer{Caller: caller, Engine: engine}
	if result, err := pause.Resolve(t.Context(), resumer); err != nil || result.Outcome != report.Paused {
		t.Fatalf("resolve gave %+v, %v", result, err)
	}
	repo.Write("f", "both\n")
	repo.Git("add", "f")
	if result, err := pause.Continue(t.Context(), resumer); err != nil || result.Outcome != report.Rewritten {
		t.Fatalf("continue gave %+v, %v", result, err)
	}
	if last := asked[len(asked)-1]; last != (request.AbsorbInto{Commit: string(topic)}) {
		t.Errorf("it went on with %#v", last)
	}
	if got := repo.Git("show", "topic:f") + repo.Git("status", "-sb") + repo.Git("for-each-ref", "refs/zerg/paused"); got != "both## topic" {
		t.Errorf("it left %q", got)
	}
}

// moveBranch adds the move of a branch, whose files follow wherever it is checked out.
func moveBranch(c *txn.Change, name string, from, to object.ID) {
	c.Refs = append(c.Refs, git.RefUpdate{Name: git.BranchPrefix + name, Old: from, New: to})
	c.Files = append(c.Files, oplog.FileMove{Branch: git.Name(name), From: from, To: to})
}
