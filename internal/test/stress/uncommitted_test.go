package stress

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// Whatever is uncommitted, a sync ends with the index and the files as git would merge each, or changes nothing.
func TestUncommittedChangesMergeAsInGit(t *testing.T) {
	t.Parallel()
	forSeeds(t, 16, []string{"carried", "refused", "paused"}, func(t *testing.T, r *rand.Rand, seen *tally) {
		repo := newDirtyBranch(t, r)
		before := workState(repo) + filesTree(t, repo)
		synced := mergedTree(repo, "topic", "main")
		if synced == "" {
			seen.add("paused")
			_ = repo.Command("git-zerg", "sync", "--resolve").Run() // an untracked file may be in the way
			zerg(t, repo, 0, "abort")
			same(t, "the work tree after an abort", workState(repo)+filesTree(t, repo), before)
			return
		}
		next, files := commitOnHead(repo, synced), commitOnHead(repo, filesTree(t, repo))
		index := commitOnHead(repo, repo.Git("write-tree"))
		want := [2]string{mergedTree(repo, index, next), mergedTree(repo, files, next)}
		changed := func(commit string) []string {
			return strings.Split(repo.Git("diff", "--name-only", "--no-renames", "HEAD", commit), "\n")
		}
		incoming := changed(next)
		meets := slices.ContainsFunc(changed(files), func(path string) bool { return slices.Contains(incoming, path) })

		cmd := repo.Command("git-zerg", "sync")
		out, _ := cmd.CombinedOutput()
		switch status := cmd.ProcessState.ExitCode(); {
		case status == 1 && strings.Contains(string(out), "would be overwritten") && (want[0] == "" || want[1] == ""):
			seen.add("refused")
			same(t, "the work tree", workState(repo)+filesTree(t, repo), before)
		case status != 0:
			t.Fatalf("exit status %d, where git merges to %q:\n%s", status, want, out)
		case want[0] != "" && want[1] != "":
			if meets {
				seen.add("carried")
			}
			same(t, "the index", repo.Git("write-tree"), want[0])
			same(t, "the files", filesTree(t, repo), want[1])
		}
	})
}

// newDirtyBranch is a branch behind main, with random changes of which the first are staged.
func newDirtyBranch(t *testing.T, r *rand.Rand) *gittest.Repo {
	b := newBranch(r)
	b.tree.put("own", file{plain, "1\n"})
	b.commit("add own")
	if r.IntN(4) == 0 { // so that more conflict
		b.realCommit()
	}
	b.moveMainOn()
	b.tree = maps.Clone(b.tree)
	for range r.IntN(4) {
		b.change()
	}
	b.write("staged", "staged", "", b.tree)
	b.linesOnly = true // git itself brings back a file that is only missing
	for range 1 + r.IntN(3) {
		b.change()
	}
	b.tree.put("untracked", file{plain, "1\n"})
	b.write("unstaged", "unstaged", "", b.tree)
	repo := b.create(t)
	repo.Git("read-tree", "--reset", "-u", "unstaged")
	repo.Git("read-tree", "staged")
	repo.Git("branch", "-D", "staged", "unstaged")
	return repo
}

// mergedTree is git's merge of two commits, or "" if they conflict.
func mergedTree(repo *gittest.Repo, ours, theirs string) string {
	tree, err := repo.Command("git", "merge-tree", "--write-tree", ours, theirs).Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(tree))
}

func commitOnHead(repo *gittest.Repo, tree string) string {
	return repo.Git("commit-tree", "-p", "HEAD", "-m", "uncommitted", tree)
}

// filesTree is the tree of all the files, tracked or not.
func filesTree(t *testing.T, repo *gittest.Repo) string {
	t.Helper()
	cmd := repo.Command("sh", "-c", "git add -A && git write-tree")
	index := filepath.Join(repo.Dir, ".git", "all-files")
	defer os.Remove(index)
	cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index)
	tree, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(tree))
}
