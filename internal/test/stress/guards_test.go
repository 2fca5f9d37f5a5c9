//go:build unix

package stress

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

func TestLockLostJustBeforeTheRefsMove(t *testing.T) {
	t.Parallel()
	k := newScene(t, "tidy", "memory").take(t)
	run := k.step(func(at checkpoint) {
		if at.name == "refs prepared" {
			k.check(os.Remove(filepath.Join(k.Dir, ".git", "zerg", "locks", "topic.lock")))
		}
	})
	k.wantStatus(run, 5)
	if k.survived(run) {
		t.Error("the refs moved")
	}
}

func TestOversizedCommitIsRefused(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Commit("start")
	repo.Git("switch", "-qc", "topic")
	repo.Commit(strings.Repeat("long ", 1<<18))
	cmd := repo.Command("git-zerg", "rewrite", "--quiet")
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "limit of 1 MiB") {
		t.Errorf("no refusal: %v\n%.500s", cmd.ProcessState, out)
	}
}
