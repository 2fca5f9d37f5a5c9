package stress

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// branch is a random history in the making: main, and topic on top of it.
type branch struct {
	editor
	stream   strings.Builder // for git fast-import
	subjects []string        // of topic's commits
	marks    []int           // by which fast-import knows them
	trees    []files         // main's first, then that of each of topic's commits
}

func newBranch(r *rand.Rand) *branch {
	b := &branch{editor: editor{Rand: r, tree: files{}}}
	for range 2 + r.IntN(4) {
		b.addFile()
	}
	b.write("main", "start", "", b.tree)
	b.stream.WriteString("reset refs/heads/topic\nfrom refs/heads/main\n")
	b.trees = []files{maps.Clone(b.tree)}
	return b
}

func (b *branch) write(ref, message, parents string, tree files) {
	b.serial++
	fmt.Fprintf(&b.stream, "commit refs/heads/%s\nmark :%d\ncommitter %s %d +0000\ndata %d\n%s\n%sdeleteall\n",
		ref, b.serial, oneOf(b.Rand, "A <a@example.com>", "B <b@example.com>"), 1700000000+b.serial, len(message)+1, message, parents)
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		fmt.Fprintf(&b.stream, "M %s inline %s\ndata %d\n%s\n", tree[name].mode, name, len(tree[name].data), tree[name].data)
	}
}

func (b *branch) record(message, parents string) {
	b.write("topic", message, parents, b.tree)
	b.marks = append(b.marks, b.serial)
	subject, _, _ := strings.Cut(message, "\n")
	b.subjects, b.trees = append(b.subjects, subject), append(b.trees, maps.Clone(b.tree))
}

func (b *branch) commit(message string) {
	for range oneOf(b.Rand, 0, 1, 1, 1, 1, 1, 2, 2, 2, 3) {
		b.change()
	}
	b.record(message, "")
}

func (b *branch) realCommit() {
	b.commit(fmt.Sprintf("feat: add part %d of the work", len(b.subjects)))
}

// messyCommit adds noise, a marked commit, a revert, a merge or real work.
func (b *branch) messyCommit() {
	target := b.IntN(len(b.subjects))
	switch b.IntN(16) {
	case 0, 1, 2, 3, 4:
		b.commit(oneOf(b.Rand, "wip", "WIP", "typo", "oops", "lint\n\nIt was told to.", "address review comments"))
	case 5, 6:
		b.commit("fixup! " + b.subjects[target])
	case 7:
		b.commit("squash! " + b.subjects[target] + "\n\n# More words.\n\nReviewed-by: C <c@example.com>")
	case 8:
		b.commit(fmt.Sprintf("amend! %s\n\nfix: say it better, take %d", b.subjects[target], len(b.subjects)))
	case 9, 10:
		b.revert(max(target, len(b.subjects)-1-b.IntN(3)))
	case 11:
		b.mergeMain()
	case 12:
		b.commit(oneOf(b.Rand, "Fix the numbers", "Rework it", "Fix the whitespace check"))
	default:
		b.realCommit()
	}
}

// revert restores whole files, so it is not exact if they have changed since.
func (b *branch) revert(target int) {
	before, after := b.trees[target], b.trees[target+1]
	maps.DeleteFunc(b.tree, func(name string, _ file) bool { return before[name] != after[name] })
	for name, f := range before {
		if f != after[name] {
			b.tree.put(name, f)
		}
	}
	b.record(`Revert "`+b.subjects[target]+`"`, "")
}

func (b *branch) mergeMain() {
	b.write("main", "upstream work", "", b.trees[0])
	b.addFile()
	b.record("Merge branch 'main'", "merge refs/heads/main\n")
}

// mergeChanges merges main, or a side branch that forks from one of topic's
// commits. Each brings changes, which the merge takes file by file.
func (b *branch) mergeChanges() {
	ours, ref, from, fork := b.tree, "main", "", 0
	if b.IntN(2) == 0 {
		fork = 1 + b.IntN(len(b.subjects))
		ref, from = "side", fmt.Sprintf("from :%d\n", b.marks[fork-1])
	}
	b.tree = maps.Clone(b.trees[fork])
	b.change()
	theirs := b.tree
	b.write(ref, "other work", from, theirs)
	b.tree = ours
	for _, name := range slices.Sorted(maps.Keys(theirs)) {
		if theirs[name] != b.trees[fork][name] {
			b.tree.put(name, theirs[name])
		}
	}
	b.record("Merge branch '"+ref+"'", "merge refs/heads/"+ref+"\n")
}

// create makes the repository, on topic, with no files checked out.
func (b *branch) create(t *testing.T) *gittest.Repo {
	repo := gittest.New(t, "--template=", "-b", "topic", "--object-format="+oneOf(b.Rand, "sha1", "sha1", "sha256"))
	repo.GitInput(b.stream.String(), "fast-import", "--quiet", "--force")
	return repo
}
