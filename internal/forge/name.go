package forge

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// Name is a repository's OWNER/REPO, where the owner may be GROUP/SUBGROUP. It can
// only be had by parsing, so it is always safe inside a request's path. The zero
// Name means "unknown".
type Name struct{ owner, repo string }

// ParseName parses OWNER/REPO.
func ParseName(text string) (Name, error) {
	parts := strings.Split(text, "/")
	if len(parts) < 2 || slices.ContainsFunc(parts, func(part string) bool { return !isWord(part) }) {
		return Name{}, failure.Usage.Errorf("%q is not a repository name of the form OWNER/REPO", text)
	}
	last := len(parts) - 1
	return Name{strings.Join(parts[:last], "/"), parts[last]}, nil
}

// NameOrZero parses a name in a reply, which may be absent.
func NameOrZero(text string) Name {
	name, _ := ParseName(text)
	return name
}

// Owner returns the user, organisation or group.
func (n Name) Owner() string { return n.owner }

// Repo returns the part after the last slash.
func (n Name) Repo() string { return n.repo }

// IsZero reports whether the name is unknown.
func (n Name) IsZero() bool { return n == Name{} }

// Equal compares as forges do, ignoring case.
func (n Name) Equal(other Name) bool { return strings.EqualFold(n.String(), other.String()) }

func (n Name) String() string {
	if n.IsZero() {
		return ""
	}
	return n.owner + "/" + n.repo
}

// IsHost reports whether host is a host name with an optional port, which no
// program could take for an option.
func IsHost(host string) bool {
	bare := strings.NewReplacer("[", "", "]", "", ":", "").Replace(host)
	return isWord(bare) && !strings.HasPrefix(host, "-")
}

// isWord reports whether s can be an owner, a repository or a host name.
func isWord(s string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	return strings.Trim(s, allowed) == "" && strings.Trim(s, ".") != ""
}
