package git

import (
	"context"
	"slices"
	"strings"
	"time"
)

// Fetch brings a remote's tracking branches up to date. Those of the named
// branches are among them, even in a clone that follows only one branch.
func (r *Repo) Fetch(ctx context.Context, remote string, branches []string) (err error) {
	for try := range 6 {
		// Another work tree's fetch may be moving the same refs, and git does not wait for it.
		if _, err = r.transfer(ctx, r.fetchArgs(remote, branches)...); ExitCode(err) != 1 {
			break
		}
		time.Sleep(10 * time.Millisecond << try)
	}
	return err
}

// Peek is Fetch, but moves no ref. It returns where the tracking branches would be.
func (r *Repo) Peek(ctx context.Context, remote string, branches []string) (Refs, error) {
	// The list comes first, so that the fetch brings all that it names.
	tips, err := r.listRemote(ctx, remote, nil)
	if err != nil {
		return nil, err
	}
	refs := Refs{}
	for name, id := range tips {
		if r.followsAll(remote) || slices.Contains(branches, name) {
			refs[RemotePrefix+remote+"/"+name] = Ref{ID: id}
		}
	}
	_, err = r.transfer(ctx, slices.Insert(r.fetchArgs(remote, branches), 1, "--dry-run")...)
	return refs, err
}

func (r *Repo) fetchArgs(remote string, branches []string) []string {
	args := []string{"fetch", "--quiet", "--no-write-fetch-head", "--no-auto-maintenance", "--", remote}
	if !r.followsAll(remote) {
		for _, name := range branches {
			// As a pattern, since git fails on a plain name that the remote lacks.
			args = append(args, "+"+BranchPrefix+name+"*:"+RemotePrefix+remote+"/"+name+"*")
		}
	}
	return args
}

func (r *Repo) followsAll(remote string) bool {
	return slices.ContainsFunc(r.Config.All("remote."+remote+".fetch"), func(refspec string) bool {
		return strings.TrimPrefix(refspec, "+") == BranchPrefix+"*:"+RemotePrefix+remote+"/*"
	})
}
