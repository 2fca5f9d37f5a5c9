package git

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

// BaseRemotes lists the remotes whose copy of a base branch counts, the one that receives pull
// requests first. A deployment remote's main may hold anything, so others count only for want of these.
func (c Config) BaseRemotes() []string {
	all, usual := c.Subsections("remote"), []string{"upstream", "github", "origin"}
	if !slices.ContainsFunc(usual, func(name string) bool { return slices.Contains(all, name) }) {
		usual = append(all, usual...)
	}
	if chosen := c.ChosenBaseRemote(); chosen != "" {
		return append([]string{chosen}, slices.DeleteFunc(usual, func(name string) bool { return name == chosen })...)
	}
	return usual
}

// BaseRemote names the remote that receives pull requests, or is empty if there is none.
func (c Config) BaseRemote() string {
	all := c.Subsections("remote")
	for _, name := range c.BaseRemotes() {
		if slices.Contains(all, name) {
			return name
		}
	}
	return ""
}

// WithBaseRemote returns the config as it is for a command that names the receiving repository.
// An empty name changes nothing.
func (c Config) WithBaseRemote(name string) Config {
	c.baseRemote = cmp.Or(name, c.baseRemote)
	return c
}

// ChosenBaseRemote names the remote of the repository that the user has chosen to receive pull
// requests: by a flag, GH_REPO, zerg.repo, or the default of gh or glab. It is empty if none was.
func (c Config) ChosenBaseRemote() string {
	if c.baseRemote != "" {
		return c.baseRemote
	}
	if named := cmp.Or(os.Getenv("GH_REPO"), c.Setting("repo")); named != "" {
		return c.RemoteOfRepository(named)
	}
	for _, name := range c.Subsections("remote") {
		if chosen := c.DefaultRepository(name); chosen == "base" {
			return name
		} else if chosen != "" {
			return c.RemoteOfRepository(chosen)
		}
	}
	return ""
}

// DefaultRepository returns what gh or glab has noted on a remote as the default repository:
// "base" for the remote's own, the name of another, or nothing.
func (c Config) DefaultRepository(remote string) string {
	get := func(key string) string { return c.Get("remote." + remote + "." + key) }
	glab := cmp.Or(get("glab-resolved-base"), get("glab-resolved"))
	if strings.HasPrefix(glab, "head") { // that marks the fork
		glab = ""
	}
	return cmp.Or(get("gh-resolved"), strings.TrimPrefix(glab, "base:"))
}

// RemoteOfRepository finds a remote by the last two parts of a repository's name or URL.
func (c Config) RemoteOfRepository(repository string) string {
	ending := func(url string) string {
		url = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(url), "/"), ".git")
		parts := strings.FieldsFunc(url, func(r rune) bool { return r == '/' || r == ':' })
		return strings.Join(parts[max(0, len(parts)-2):], "/")
	}
	for _, remote := range c.Remotes() {
		if want := ending(repository); ending(remote.Fetch.Written) == want || ending(remote.Fetch.Effective) == want {
			return remote.Name
		}
	}
	return ""
}
