//go:build unix

package stress

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

func oneCommitBranch(t *testing.T, initArgs ...string) *gittest.Repo {
	r := gittest.New(t, initArgs...)
	r.Commit("start")
	r.Git("switch", "-qc", "topic")
	r.Commit("add a", "a", "1\n")
	return r
}

// eachOwnFile visits what a rewrite, run with a strict umask, makes in the git directory.
func eachOwnFile(t *testing.T, r *gittest.Repo, visit func(path string, info fs.FileInfo)) {
	t.Helper()
	const script = `umask 077; git zerg rewrite reword HEAD -m new && git zerg lock run -- ln .git/zerg/locks/topic.lock .git/zerg/marker`
	if out, err := r.Command("sh", "-c", script).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, pattern := range []string{"zerg", "zerg/*", "zerg/locks/*", "objects/pack/*", "refs/zerg", "refs/zerg/ops"} {
		paths, _ := filepath.Glob(filepath.Join(r.Dir, ".git", pattern))
		if len(paths) == 0 {
			t.Errorf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil {
				visit(path, info)
			}
		}
	}
}

func TestSharedRepositoryKeepsItsModes(t *testing.T) {
	t.Parallel()
	for shared, want := range map[string]fs.FileMode{"group": 0o770, "all": 0o775, "0640": 0o750} {
		r := oneCommitBranch(t, "--shared="+shared)
		eachOwnFile(t, r, func(path string, info fs.FileInfo) {
			want := want
			if !info.IsDir() {
				want &= 0o666
			}
			if strings.Contains(path, "/pack/") {
				want &= 0o444
			}
			if got := info.Mode().Perm(); got&want != want || got&0o002 != 0 || shared == "0640" && got != want {
				t.Errorf("--shared=%s: %s has mode %v, want %v", shared, path, got, want)
			}
		})
	}
}

func TestRootLeavesTheOwnerAbleToWork(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("skipped: this test needs root")
	}
	const owner = 4242
	r := oneCommitBranch(t)
	r.Git("config", "--global", "safe.directory", r.Dir)
	if out, err := r.Command("chown", "-R", fmt.Sprint(owner, ":", owner), ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	eachOwnFile(t, r, func(path string, info fs.FileInfo) {
		if stat, _ := info.Sys().(*syscall.Stat_t); stat.Uid != owner || stat.Gid != owner {
			t.Errorf("%s belongs to %d:%d", path, stat.Uid, stat.Gid)
		}
	})
}

// A reftable has one lock for all its refs.
func TestSixteenWorkTreesOnAReftable(t *testing.T) {
	t.Parallel()
	if gittest.New(t).Command("git", "init", "-q", "--ref-format=reftable", t.TempDir()).Run() != nil {
		t.Skip("skipped: this git has no reftable")
	}
	r, trees := oneCommitBranch(t, "--ref-format=reftable"), t.TempDir()
	// Each holds the lock for longer than git would wait by itself.
	r.Script(".git/hooks/reference-transaction", `test "$1" != prepared || ! grep -q refs/zerg || sleep 0.05`)
	for i := range 16 {
		r.Git("worktree", "add", "-q", filepath.Join(trees, fmt.Sprint("tree", i)))
	}
	var wg sync.WaitGroup
	for i := range 16 {
		wg.Go(func() {
			if out, err := r.Command("git", "-C", filepath.Join(trees, fmt.Sprint("tree", i)), "zerg", "rewrite", "reword", "HEAD", "-m", "new", "--base", "main").CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	wg.Wait()
}
