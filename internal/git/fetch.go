package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// ServerHead names the ref in which [Repo.Fetch] leaves the commit of a remote's HEAD, for the caller to
// read and delete. A fetch cannot tell the name of the default branch, but this shows when to ask for it.
func ServerHead(remote string) string { return OwnPrefix + "remotes/" + remote + "/HEAD" }

// Fetch brings a remote's tracking branches up to date. Those of the named branches are among
// them, even in a clone that follows only one branch. With head, it also writes [ServerHead].
func (r *Repo) Fetch(ctx context.Context, remote string, branches []string, head bool) (err error) {
	args, refspec := r.fetchArgs(remote, branches), "+HEAD*:"+ServerHead(remote)+"*" // a remote may lack it
	if head && r.followsAll(remote) {
		// As an argument it would take the place of the user's own refspecs.
		args = slices.Insert(args, 0, "-c", "remote."+remote+".fetch="+refspec)
	} else if head {
		args = append(args, refspec)
	}
	for try := range 6 {
		// Another work tree's fetch may be moving the same refs, and git does not wait for it.
		if _, err = r.transfer(ctx, args...); ExitCode(err) != 1 {
			break
		}
		time.Sleep(10 * time.Millisecond << try)
	}
	return onlyRefusals(err)
}

// ErrSomeRefs is wrapped by the error of a fetch that brought the commits, but could not move every ref.
var ErrSomeRefs = errors.New("some refs could not be updated")

// onlyRefusals takes the refs that arrived out of what git said of a failed fetch.
func onlyRefusals(err error) error {
	failed, ok := errors.AsType[*Error](err)
	if !ok || failed.ExitCode != 1 {
		return err
	}
	var refusals []string
	for line := range strings.SplitSeq(failed.Stderr, "\n") {
		if strings.HasPrefix(line, " ! ") {
			refusals = append(refusals, strings.Join(strings.Fields(line)[1:], " "))
		} else if !strings.HasPrefix(line, " ") && strings.Contains(line, "refs/") {
			refusals = append(refusals, line)
		}
	}
	if len(refusals) == 0 {
		return err
	}
	return fmt.Errorf("%w: %s", ErrSomeRefs, strings.Join(refusals, "; "))
}

// Listing is the branches that a remote has now.
type Listing struct {
	// Default is the branch that its HEAD is on, or empty.
	Default string
	Tips    map[string]object.ID
}

// List asks a remote for its branches.
func (r *Repo) List(ctx context.Context, remote string) (Listing, error) {
	out, err := r.transfer(ctx, "ls-remote", "--symref", "--", remote, "HEAD", BranchPrefix+"*")
	listing := Listing{Tips: map[string]object.ID{}}
	for line := range strings.SplitSeq(out, "\n") {
		value, ref, _ := strings.Cut(line, "\t")
		if target, ok := strings.CutPrefix(value, "ref: "+BranchPrefix); ok && ref == "HEAD" {
			listing.Default = target
		}
		id, idErr := object.ParseID(value)
		if branch, ok := strings.CutPrefix(ref, BranchPrefix); ok && idErr == nil {
			listing.Tips[branch] = id
		}
	}
	return listing, err
}

// Peek is Fetch, but moves no ref. It returns where the tracking branches would be. The
// listing has to come first, so that the fetch brings all that it names.
func (r *Repo) Peek(ctx context.Context, remote string, listing Listing, branches []string) (Refs, error) {
	refs := Refs{}
	for name, id := range listing.Tips {
		if r.followsAll(remote) || slices.Contains(branches, name) {
			refs[RemotePrefix+remote+"/"+name] = Ref{ID: id}
		}
	}
	// Since 2.48 even a dry run sets REMOTE/HEAD.
	keepHead := []string{"-c", "remote." + remote + ".followRemoteHEAD=never", "fetch", "--dry-run"}
	_, err := r.transfer(ctx, append(keepHead, r.fetchArgs(remote, branches)[1:]...)...)
	return refs, onlyRefusals(err)
}

func (r *Repo) fetchArgs(remote string, branches []string) []string {
	// With --quiet git would not say why it refuses a ref.
	args := []string{"fetch", "--no-progress", "--no-write-fetch-head", "--no-auto-maintenance", "--", remote}
	if !r.followsAll(remote) {
		for _, name := range branches {
			// As a pattern, since git fails on a plain name that the remote lacks.
			args = append(args, "+"+BranchPrefix+name+"*:"+RemotePrefix+remote+"/"+name+"*")
		}
	}
	return args
}

// FetchOf is the command that brings a branch which only a remote has. A plain
// fetch would not, in a clone that follows only some branches.
func (r *Repo) FetchOf(name string) advice.Command {
	base := r.Config.BranchBase(nil, name)
	remote := cmp.Or(base.Remote, r.Config.BaseRemote())
	if remote == "" || r.followsAll(remote) || CheckBranchName(base.Branch) != nil {
		return advice.Git("fetch")
	}
	return advice.Git("fetch", remote, BranchPrefix+base.Branch+":"+RemotePrefix+remote+"/"+base.Branch)
}

func (r *Repo) followsAll(remote string) bool {
	return slices.ContainsFunc(r.Config.All("remote."+remote+".fetch"), func(refspec string) bool {
		return strings.TrimPrefix(refspec, "+") == BranchPrefix+"*:"+RemotePrefix+remote+"/*"
	})
}
