package stress

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// A stack of two is pushed, and then the base, its remote copies and the branches themselves go their own ways.
func TestMergeKeepsWhatIsPushedAndEndsAsAPlainSync(t *testing.T) {
	t.Parallel()
	forSeeds(t, 12, []string{"clean"}, func(t *testing.T, r *rand.Rand, seen *tally) {
		b := newBranch(r)
		for range 2 + r.IntN(3) {
			b.realCommit()
		}
		fmt.Fprintf(&b.stream, "reset refs/heads/lower\nfrom :%d\n", b.marks[r.IntN(len(b.marks)-1)])
		b.moveMainOn()
		repo := b.create(t)
		repo.Git("reset", "-q", "--hard")
		repo.Git("remote", "add", "origin", t.TempDir()) // it is never asked
		for _, name := range []string{"main", "lower", "topic"} {
			repo.Git("update-ref", "-m", "update by push", "refs/remotes/origin/"+name, name)
			repo.Git("config", "branch."+name+".zerg-owner", "you")
		}
		for round := range 2 {
			for i := range r.IntN(4) {
				seen.add(diverge(repo, r, fmt.Sprint("file", round, i)))
			}
			if !mergesAsItRebases(t, repo, seen) {
				return
			}
			repo.Git("update-ref", "-m", "update by push", "refs/remotes/origin/topic", "topic")
			repo.Git("update-ref", "-m", "update by push", "refs/remotes/origin/lower", "lower")
			addToRemote(repo, "main", fmt.Sprint("later", round))
		}
	})
}

// diverge does one of the things that part a stack from its remote copy, and names it.
func diverge(repo *gittest.Repo, r *rand.Rand, file string) (kind string) {
	defer repo.Git("switch", "-q", "topic")
	name := oneOf(r, "lower", "topic")
	switch kind = oneOf(r, "theirs", "theirs", "ours", "amend", "squash"); kind {
	case "theirs":
		addToRemote(repo, name, file)
	case "ours":
		repo.Git("switch", "-q", name)
		repo.Commit("add "+file, file, "ours\n")
	case "amend":
		repo.Git("switch", "-q", name)
		repo.Write(file, "amended\n")
		repo.Git("add", file)
		repo.Git("commit", "-q", "--amend", "--no-edit")
	case "squash":
		tree, err := repo.Command("git", "merge-tree", "--write-tree", "origin/main", "origin/lower").Output()
		if err == nil {
			squash := repo.Git("commit-tree", "-p", "origin/main", "-m", "Lower (#1)", strings.TrimSpace(string(tree)))
			repo.Git("update-ref", "-m", "fetch", "refs/remotes/origin/main", squash)
		}
	}
	return kind
}

func addToRemote(repo *gittest.Repo, branch, file string) {
	repo.Git("switch", "-q", "--detach", "origin/"+branch)
	repo.Commit("add "+file, file, "theirs\n")
	repo.Git("update-ref", "-m", "fetch", "refs/remotes/origin/"+branch, "HEAD")
	repo.Git("switch", "-q", "topic")
}

// mergesAsItRebases syncs both ways, and reports whether that went through.
func mergesAsItRebases(t *testing.T, repo *gittest.Repo, seen *tally) bool {
	trees := func() string { return repo.Git("rev-parse", "lower^{tree}", "topic^{tree}") }
	plain := repo.Command("git-zerg", "sync", "--no-fetch", "--json")
	said, _ := plain.CombinedOutput()
	status, want := plain.ProcessState.ExitCode(), trees()
	if status != 0 && status != 3 {
		t.Fatalf("a plain sync exits %d:\n%s", status, said)
	}
	if strings.Contains(string(said), `"outcome":"rewritten"`) && strings.Contains(string(said), `"state":"moved"`) {
		zerg(t, repo, 0, "undo", operationOf(string(said)))
	}
	merged := zerg(t, repo, status, "sync", "--no-fetch", "--merge")
	if status != 0 {
		seen.add("conflict")
		return false
	}
	seen.add("clean")
	same(t, "the trees", trees(), want)
	for _, name := range []string{"lower", "topic"} {
		if !strings.Contains(merged, name+" has landed") {
			same(t, "what "+name+" lacks", repo.Git("rev-list", "origin/"+name, "origin/main", "^"+name), "")
		}
	}
	same(t, "the changes", repo.Git("status", "--porcelain"), "")
	return true
}

func operationOf(result string) string {
	_, rest, _ := strings.Cut(result, `"operation":"`)
	id, _, _ := strings.Cut(rest, `"`)
	return id
}
