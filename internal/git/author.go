package git

import (
	"cmp"
	"os"
	"strings"
)

// AuthorEmail returns the address that new commits get, if one is set.
func (c Config) AuthorEmail() string {
	return cmp.Or(os.Getenv("GIT_AUTHOR_EMAIL"), c.Get("author.email"), c.Get("user.email"), os.Getenv("EMAIL"))
}

// IsUser reports whether an author's address is the user's. An empty one is nobody's: it is
// also what a [Graph] gives for a commit that it lacks.
func (c Config) IsUser(email string) bool {
	return email != "" && strings.EqualFold(email, c.AuthorEmail())
}
