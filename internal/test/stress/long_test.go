package stress

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// The memory runner reads ahead in windows, which short branches never leave.
func TestLongBranchTurnsRoundAndBack(t *testing.T) {
	t.Parallel()
	const commits, fileCount = 300, 10
	var stream strings.Builder
	lines := make([][]string, fileCount)
	commit := func(branch, from string, changed ...int) {
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter A <a@example.com> 1 +0000\ndata 6\nchange\n%s", branch, from)
		for _, f := range changed {
			text := strings.Join(lines[f], "\n") + "\n"
			fmt.Fprintf(&stream, "M 644 inline dir/%d\ndata %d\n%s", f, len(text), text)
		}
	}
	for f := range lines {
		for n := range commits {
			lines[f] = append(lines[f], fmt.Sprint("line ", n))
		}
		commit("main", "", f)
	}
	from := "from refs/heads/main\n"
	for n := range commits {
		lines[n%fileCount][n] += ", changed"
		commit("topic", from, n%fileCount)
		from = ""
	}
	repo := gittest.New(t, "-b", "topic")
	repo.GitInput(stream.String(), "fast-import", "--quiet")

	trees := func() string { return repo.Git("log", "--format=%T", "main..") }
	turnRound := func() {
		rewrite(t, repo, slices.Concat([]string{"reorder"}, strings.Fields(repo.Git("rev-list", "main..")))...)
	}
	before := trees()
	turnRound()
	if trees() == before {
		t.Fatal("the order is as it was")
	}
	turnRound()
	same(t, "the trees", trees(), before)
	fsck(t, repo)
}
