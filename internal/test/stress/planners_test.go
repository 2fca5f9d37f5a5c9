package stress

import (
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// log shows all of a branch's commits but their ids and committers.
func log(repo *gittest.Repo, branch string) string {
	return repo.Git("log", "--topo-order", "--format=%T %an %at%n%B", branch, "--")
}

func countSteps(seen *tally, result history.Result) {
	for _, step := range result.Steps {
		if seen.add(string(step.Action)); step.Partial {
			seen.add("partial")
		}
		if step.Advisory {
			seen.add("advisory")
		}
	}
	if len(result.Left) > 0 {
		seen.add("left")
	}
}

func TestTidyOnRandomHistories(t *testing.T) {
	t.Parallel()
	forSeeds(t, 16, []string{"fold", "partial", "drop", "left"}, func(t *testing.T, r *rand.Rand, seen *tally) {
		b := newBranch(r)
		b.realCommit()
		for range 3 + r.IntN(10) {
			b.messyCommit()
		}
		checkTidy(t, b, seen)
	})
}

func TestTidyAcrossRandomMerges(t *testing.T) {
	t.Parallel()
	forSeeds(t, 10, []string{"fold", "advisory", "left"}, func(t *testing.T, r *rand.Rand, seen *tally) {
		b := newBranch(r)
		for range 2 {
			b.realCommit()
			b.messyCommit()
			b.mergeChanges()
		}
		for range 2 + r.IntN(4) {
			b.messyCommit()
		}
		checkTidy(t, b, seen)
	})
}

func checkTidy(t *testing.T, b *branch, seen *tally) {
	repo, saved := b.create(t), filepath.Join(t.TempDir(), "script")
	tree, before := repo.Git("rev-parse", "topic^{tree}"), log(repo, "topic")

	rewrite(t, repo, "--dry-run", "--save-script", saved)
	repo.Git("prune", "--expire=now")
	rewrite(t, repo, "apply", saved, "--to-branch", "applied")
	rewrite(t, repo, "--engine", "git", "--to-branch", "rebased")
	countSteps(seen, rewrite(t, repo))

	after := log(repo, "topic")
	same(t, "the final tree", after[:len(tree)], tree)
	same(t, "the git engine", log(repo, "rebased"), after)
	same(t, "the saved script", log(repo, "applied"), after)
	if again := rewrite(t, repo); again.Outcome != history.Unchanged {
		t.Fatalf("a second tidy did %+v\nbefore the first:\n%s\nafter it:\n%s", again.Steps, before, after)
	}
	fsck(t, repo)
}

func TestAbsorbOnRandomHistories(t *testing.T) {
	t.Parallel()
	forSeeds(t, 12, []string{"absorb", "left"}, func(t *testing.T, r *rand.Rand, seen *tally) {
		b := newBranch(r)
		for range 3 + r.IntN(8) {
			b.realCommit()
		}
		for range 2 + r.IntN(6) {
			b.change()
		}
		b.write("staged", "what the index holds", "", b.tree)
		repo := b.create(t)
		repo.Git("read-tree", "staged")

		rewrite(t, repo, "absorb", "--engine", "git", "--to-branch", "rebased")
		result := rewrite(t, repo, "absorb")
		countSteps(seen, result)

		same(t, "the git engine", log(repo, "rebased"), log(repo, "topic"))
		same(t, "the index", repo.Git("write-tree"), repo.Git("rev-parse", "staged^{tree}"))
		// The tip has nothing but staged changes, and lacks only those that were reported.
		// Added files are let off: a rename is reported by its old name.
		left := map[string]bool{}
		for _, l := range result.Left {
			for _, path := range l.Paths {
				left[path] = true
			}
		}
		staged := changedPaths(repo, result.OldTip, "staged")
		for path := range changedPaths(repo, "topic", "staged", "--diff-filter=a") {
			if !left[path] || !staged[path] {
				t.Errorf("%s differs from the index; reported: %v, staged before: %v", path, left[path], staged[path])
			}
		}
		fsck(t, repo)
	})
}

// Only the final tree is checked before refs move, so fsck must judge those in between.
func TestSplitOnRandomHistories(t *testing.T) {
	t.Parallel()
	forSeeds(t, 12, []string{"split"}, func(t *testing.T, r *rand.Rand, seen *tally) {
		b := newBranch(r)
		for range 4 {
			for range 1 + r.IntN(6) {
				b.change()
			}
			b.realCommit()
		}
		repo := b.create(t)
		for id := range strings.FieldsSeq(repo.Git("rev-list", "--no-merges", "main..topic")) {
			cmd := repo.Command("git-zerg", "rewrite", "split", id, "--by-dir")
			switch out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() {
			case 0:
				seen.add("split")
			case 2: // it has only one directory
			default:
				t.Fatalf("split %s:\n%s", id, out)
			}
		}
		fsck(t, repo)
	})
}

func changedPaths(repo *gittest.Repo, args ...string) map[string]bool {
	paths := map[string]bool{}
	out := repo.Git(append([]string{"diff-tree", "-r", "-z", "--name-only"}, args...)...)
	for path := range strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 }) {
		paths[path] = true
	}
	return paths
}
