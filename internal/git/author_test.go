package git_test

import (
	"testing"

	"github.com/git-zerg/git-zerg/internal/git"
)

func TestIsUser(t *testing.T) {
	t.Setenv("GIT_AUTHOR_EMAIL", "")
	t.Setenv("EMAIL", "")
	for _, test := range []struct {
		user, author string
		want         bool
	}{
		{"ann@example.com", "Ann@Example.com", true},
		{"ann@example.com", "bob@example.com", false},
		{"ann@example.com", "", false},
		{"", "bob@example.com", false},
		{"", "", false},
	} {
		if got := git.ParseConfig("user.email\n" + test.user).IsUser(test.author); got != test.want {
			t.Errorf("with user.email=%q, IsUser(%q) = %v", test.user, test.author, got)
		}
	}
}
