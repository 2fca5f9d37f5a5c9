package git_test

import (
	"testing"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

func TestBranchNamesAreJudgedAsGitDoes(t *testing.T) {
	r := gittest.New(t)
	for _, name := range []string{
		"a", "a/b", "a/-b", "-a", "HEAD", "a/HEAD", "a/@", "@/a", "a@b", "a@{1}", "a{", "a.", "a./b", ".a", "a/.b", "a..b", "a.lock", "a.lock/b",
		"", "/a", "a/", "a//b", "a b", "a\tb", "a\x7f", "a~", "a^", "a:b", "a?", "a*", "a[", "a]", `a\b`, "é", "caf\xe9", "a\u0085",
	} {
		valid := r.Command("git", "check-ref-format", "--branch", name).Run() == nil
		if err := git.CheckBranchName(name); (err == nil) != valid {
			t.Errorf("%q: git says %v, and we say %v", name, valid, err)
		}
	}
}
