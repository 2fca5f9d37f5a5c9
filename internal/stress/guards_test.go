//go:build unix

package stress

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/gittest"
)

// The script was sound when the runner first read it, and is swapped while the
// work tree is made.
func TestScriptSwappedJustBeforeGitGetsIt(t *testing.T) {
	t.Parallel()
	k := newScene(t, "tidy", "git").take(t)
	k.refused(k.step(func(at checkpoint) {
		if at.name != "git worktree" {
			return
		}
		scripts, err := filepath.Glob(filepath.Join(k.tempDir, "zerg_rebase_*"))
		k.check(err)
		text, err := os.ReadFile(scripts[0])
		k.check(err)
		k.check(os.WriteFile(scripts[0], bytes.Replace(text, []byte("exclaim"), []byte("EXCLAIM"), 1), 0))
	}), "was changed after it was written")
}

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

func TestOversizedHistoriesAreRefused(t *testing.T) {
	t.Parallel()
	commit := func(ref, message, from string) string {
		return fmt.Sprintf("commit refs/heads/%s\ncommitter A <a@example.com> 1 +0000\ndata %d\n%s\n%s", ref, len(message), message, from)
	}
	for limit, commits := range map[string]string{
		"10000 commits": strings.Repeat(commit("topic", "feat: more", ""), 10_000),
		"1 MiB":         commit("topic", strings.Repeat("long ", 1<<18), ""),
	} {
		repo := gittest.New(t, "--template=", "-b", "topic")
		repo.GitInput(commit("main", "start", "")+commit("topic", "feat: one", "from refs/heads/main\n")+commits, "fast-import", "--quiet")
		cmd := repo.Command("git-zerg", "rewrite", "--quiet")
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), limit) {
			t.Errorf("no refusal past %s: %v\n%.500s", limit, cmd.ProcessState, out)
		}
	}
}
