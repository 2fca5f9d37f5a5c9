//go:build unix

package stress

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

func TestLockLostJustBeforeTheRefsMove(t *testing.T) {
	t.Parallel()
	k := newScene(t, "tidy", "memory").take(t)
	run := k.step(func(at checkpoint) {
		if at.name == "refs prepared" {
			k.check(os.RemoveAll(filepath.Join(k.Dir, ".git", "zerg", "locks", "topic.lock")))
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
	repo.Commit("later")
	cmd := repo.Command("git-zerg", "rewrite", "--quiet")
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "limit of 1 MiB") {
		t.Fatalf("no refusal: %v\n%.500s", cmd.ProcessState, out)
	}

	// The hint shortens the message, and opens no editor.
	line := regexp.MustCompile(`git switch --detach .*`).FindString(string(out))
	hint := repo.Command("sh", "-c", strings.Replace(line, "MESSAGE", "short", 1))
	hint.Env = append(hint.Environ(), "GIT_EDITOR=false", "GIT_SEQUENCE_EDITOR=false")
	if out, err := hint.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%.500s", line, err, out)
	}
	if got := strings.Fields(repo.Git("log", "--format=%s", "topic")); strings.Join(got, " ") != "later short start" {
		t.Errorf("after %q the subjects are %.10q", line, got[:min(len(got), 5)])
	}
}
