package forge

import (
	"net/url"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// Name is a repository's OWNER/REPO. It can only be had by parsing, so it is
// always safe inside a request's path. The zero Name means "unknown".
type Name struct{ owner, repo string }

// ParseName parses OWNER/REPO.
func ParseName(text string) (Name, error) {
	owner, repo, _ := strings.Cut(text, "/")
	if !isWord(owner) || !isWord(repo) {
		return Name{}, failure.Usage.Errorf("%q is not a repository name of the form OWNER/REPO", text)
	}
	return Name{owner, repo}, nil
}

// isWord reports whether s can be an owner, a repository or a host name.
func isWord(s string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	return strings.Trim(s, allowed) == "" && strings.Trim(s, ".") != ""
}

// Owner returns the user or organisation.
func (n Name) Owner() string { return n.owner }

// Repo returns the part after the slash.
func (n Name) Repo() string { return n.repo }

// IsZero reports whether the name is unknown.
func (n Name) IsZero() bool { return n == Name{} }

// Equal compares as GitHub does, ignoring case.
func (n Name) Equal(other Name) bool { return strings.EqualFold(n.String(), other.String()) }

func (n Name) String() string {
	if n.IsZero() {
		return ""
	}
	return n.owner + "/" + n.repo
}

func (n Name) path(rest string) string { return "repos/" + n.String() + rest }

// Location is a repository and the host that it is on. It holds no credentials.
type Location struct {
	// Host is in lower case, and empty if unknown. It has a port only if that
	// is the web server's: an ssh port says nothing about the API.
	Host string
	Name Name
	// SSH means that Host may be an alias from the user's ssh configuration.
	SSH bool
}

// ParseLocation parses what --repo takes: [HOST/]OWNER/REPO, or a remote URL.
func ParseLocation(text string) (Location, error) {
	if name, err := ParseName(strings.TrimSuffix(text, ".git")); err == nil {
		return Location{Name: name}, nil
	}
	address := text
	if strings.Count(text, "/") == 2 && !strings.Contains(text, "://") {
		address = "https://" + text
	}
	if l, ok := ParseRemote(address); ok {
		return l, nil
	}
	if strings.Contains(text, "@") { // it may hold a password
		text = "that URL"
	}
	return Location{}, failure.Usage.Errorf("%s does not name a repository", text).Hint("write it as OWNER/REPO or HOST/OWNER/REPO")
}

// ParseRemote parses a git remote's URL. It reports false for a local path, and
// for anything else that does not name a repository on a host.
func ParseRemote(remote string) (Location, bool) {
	host, path, ssh := splitRemote(remote)
	// The last two parts, because a server may live below a path prefix.
	parts := strings.Split(strings.TrimSuffix(strings.Trim(path, "/"), ".git"), "/")
	name, err := ParseName(strings.Join(parts[max(len(parts)-2, 0):], "/"))
	if err != nil || !isHost(host) {
		return Location{}, false
	}
	return Location{Host: CanonicalHost(host), Name: name, SSH: ssh}, true
}

func splitRemote(remote string) (host, path string, ssh bool) {
	if !strings.Contains(remote, "://") {
		// Git reads [USER@]HOST:PATH unless a slash comes first; C: is a drive.
		address, path, ok := strings.Cut(remote, ":")
		if !ok || len(address) < 2 || strings.ContainsAny(address, `/\`) {
			return "", "", false
		}
		return address[strings.LastIndexByte(address, '@')+1:], path, true
	}
	u, err := url.Parse(remote)
	if err != nil {
		return "", "", false
	}
	switch u.Scheme {
	case "https", "http":
		return strings.TrimSuffix(u.Host, ":443"), u.Path, false
	case "ssh", "git+ssh", "ssh+git", "git":
		return strings.TrimSuffix(u.Host, ":"+u.Port()), u.Path, u.Scheme != "git"
	}
	return "", "", false
}

// isHost also keeps a host from being taken for an option by ssh or gh.
func isHost(host string) bool {
	bare := strings.NewReplacer("[", "", "]", "", ":", "").Replace(host)
	return isWord(bare) && !strings.HasPrefix(host, "-")
}
