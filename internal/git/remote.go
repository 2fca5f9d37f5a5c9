package git

import (
	"cmp"
	"slices"
	"strings"
)

// Remote is a place to fetch from and push to. Its URLs may hold credentials,
// so they are never shown.
type Remote struct {
	// Name is as git takes it, which for a branch's remote may be a URL.
	Name        string
	Fetch, Push RemoteURL
}

// RemoteBranch is where a local branch lives on a remote.
type RemoteBranch struct {
	Name string
	// Former means that the local branch had this name until it was renamed.
	Former bool
}

// RemoteURL is a URL before and after insteadOf and pushInsteadOf.
type RemoteURL struct{ Written, Effective string }

// Remotes lists the remotes that have a URL.
func (c Config) Remotes() []Remote {
	var remotes []Remote
	for _, name := range c.Subsections("remote") {
		if c.Get("remote."+name+".url") != "" {
			remotes = append(remotes, c.Remote(name))
		}
	}
	return remotes
}

// Remote works out a remote's URLs as git does. Of several, the first counts.
func (c Config) Remote(name string) Remote {
	first := func(key string) string { return cmp.Or(c.All("remote." + name + "." + key)...) }
	url := cmp.Or(first("url"), name)
	fetch := RemoteURL{url, cmp.Or(c.rewriteURL(url, "insteadOf"), url)}
	push := RemoteURL{url, cmp.Or(c.rewriteURL(url, "pushInsteadOf"), fetch.Effective)}
	if url := first("pushurl"); url != "" {
		push = RemoteURL{url, cmp.Or(c.rewriteURL(url, "insteadOf"), url)}
	}
	return Remote{name, fetch, push}
}

// rewriteURL applies the rule with the longest match, or returns "".
func (c Config) rewriteURL(url, rule string) (rewritten string) {
	longest := -1
	for _, replacement := range c.Subsections("url") {
		for _, prefix := range c.All("url." + replacement + "." + rule) {
			if rest, ok := strings.CutPrefix(url, prefix); ok && len(prefix) > longest {
				longest, rewritten = len(prefix), replacement+rest
			}
		}
	}
	return rewritten
}

// PushRemote returns the remote that the user has chosen for pushing a branch, or "".
func (c Config) PushRemote(branch string) string {
	return cmp.Or(c.Get("branch."+branch+".pushRemote"), c.Get("remote.pushDefault"))
}

// PushName returns the name that git's config gives a branch on a remote.
func (c Config) PushName(remote, branch string) string {
	for _, refspec := range c.All("remote." + remote + ".push") {
		if name, ok := strings.CutPrefix(mapRef(refspec, branch), BranchPrefix); ok {
			return name
		}
	}
	upstreamRemote, upstream := c.Upstream(branch)
	if upstreamRemote == remote && upstream != "" &&
		slices.Contains([]string{"upstream", "tracking"}, c.Get("push.default")) {
		return upstream
	}
	return branch
}

// mapRef returns where a push refspec sends a branch, or "".
func mapRef(refspec, branch string) string {
	from, to, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
	ref := BranchPrefix + branch
	if from == ref || from == branch {
		return to
	}
	prefix, suffix, isPattern := strings.Cut(from, "*")
	rest, hasPrefix := strings.CutPrefix(ref, prefix)
	middle, hasSuffix := strings.CutSuffix(rest, suffix)
	if isPattern && hasPrefix && hasSuffix {
		return strings.Replace(to, "*", middle, 1)
	}
	return ""
}

// Upstream returns the remote, and the branch there, that a branch tracks.
func (c Config) Upstream(branch string) (remote, name string) {
	return c.Get("branch." + branch + ".remote"), strings.TrimPrefix(c.Get("branch."+branch+".merge"), BranchPrefix)
}

// HideCredentials blanks the user and password of every URL in text.
func HideCredentials(text string) string {
	parts := strings.Split(text, "://")
	for i, part := range parts[1:] {
		end := strings.IndexAny(part+"/", "/ \n")
		if at := strings.LastIndexByte(part[:end], '@'); at >= 0 {
			parts[i+1] = "***" + part[at:]
		}
	}
	return strings.Join(parts, "://")
}

// RemoteOf names the remote to which a tracking branch belongs, or returns "".
func (c Config) RemoteOf(ref string) (name string) {
	for _, remote := range c.Remotes() {
		if strings.HasPrefix(ref, RemotePrefix+remote.Name+"/") && len(remote.Name) > len(name) {
			name = remote.Name
		}
	}
	return name
}
