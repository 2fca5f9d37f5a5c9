package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Role is one of the two people of a commit, as git's variables name them.
type Role string

// The roles.
const (
	Author    Role = "AUTHOR"
	Committer Role = "COMMITTER"
)

// HasIdentity reports whether a name and an address are set for the role, so that git need not guess.
func (r *Repo) HasIdentity(ctx context.Context, role Role) bool {
	_, err := r.Output(ctx, "-c", "user.useConfigOnly=true", "var", "GIT_"+string(role)+"_IDENT")
	return err == nil
}

// Committer returns the user's identity and the time, as a new commit has them.
func (r *Repo) Committer(ctx context.Context) (object.Ident, error) {
	if who, ok := r.plainCommitter(); ok {
		return who, nil
	}
	out, err := r.Output(ctx, "var", "GIT_COMMITTER_IDENT")
	if e, ok := errors.AsType[*Error](err); ok {
		cause := e.Stderr[strings.LastIndexByte(e.Stderr, '\n')+1:]
		return "", failure.Failed.Errorf("git cannot name a committer: %s", strings.TrimPrefix(cause, "fatal: ")).
			Next("set one with",
				advice.Git("config", "user.name").Needing("NAME"),
				advice.Git("config", "user.email").Needing("ADDRESS"))
	}
	return object.Ident(out), err
}

// plainCommitter saves a process where git would have nothing to guess, parse or clean up.
func (r *Repo) plainCommitter() (object.Ident, bool) {
	var fields [2]string
	for i, name := range []string{"name", "email"} {
		value, set := os.LookupEnv("GIT_COMMITTER_" + strings.ToUpper(name))
		if !set {
			value = cmp.Or(r.Config.Get("committer."+name), r.Config.Get("user."+name))
		}
		trimmedByGit := func(c rune) bool { return c <= ' ' || strings.ContainsRune(`.,:;"'\`, c) }
		if value == "" || value != strings.TrimFunc(value, trimmedByGit) || strings.ContainsAny(value, "<>\n") {
			return "", false
		}
		fields[i] = value
	}
	now := time.Now()
	who := fmt.Sprintf("%s <%s> %d %s", fields[0], fields[1], now.Unix(), now.Format("-0700"))
	// Go knows fewer forms of TZ than the C library does.
	return object.Ident(who), os.Getenv("GIT_COMMITTER_DATE") == "" &&
		!strings.ContainsAny(os.Getenv("TZ"), "0123456789")
}
