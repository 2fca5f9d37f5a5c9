package git

import (
	"context"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// The places where refs live.
const (
	BranchPrefix = "refs/heads/"
	RemotePrefix = "refs/remotes/"
	NotesPrefix  = "refs/notes/"
	OwnPrefix    = "refs/zerg/"
)

// Ref is the state of one ref.
type Ref struct {
	ID       object.ID
	Target   string // for a symbolic ref, the ref it points to
	Upstream string // for a branch, the full name of the ref it tracks
	Current  bool   // whether HEAD is on it
}

// Refs is a snapshot of branches, remote-tracking branches, notes and our own
// refs, by full name.
type Refs map[string]Ref

// Refs takes the snapshot.
func (r *Repo) Refs(ctx context.Context) (Refs, error) {
	out, err := r.Output(ctx, "for-each-ref", "--format=%(refname)%00%(objectname)%00%(symref)%00%(upstream)%00%(HEAD)",
		BranchPrefix, RemotePrefix, NotesPrefix, OwnPrefix)
	refs := Refs{}
	for line := range strings.SplitSeq(out, "\n") {
		if f := strings.Split(line, "\x00"); len(f) == 5 {
			refs[f[0]] = Ref{ID: object.ID(f[1]), Target: f[2], Upstream: f[3], Current: f[4] == "*"}
		}
	}
	return refs, err
}

// Under lists, in order, the names of the refs that start with prefix.
func (refs Refs) Under(prefix string) []string {
	var names []string
	for name := range refs {
		if strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Tip returns the commit of the branch that HEAD was on when the repository
// was opened, and fails if HEAD has left it, as it can while we wait for the lock.
func (refs Refs) Tip(branch string) (object.ID, error) {
	ref, ok := refs[BranchPrefix+branch]
	if !ok {
		return "", failure.Failed.Errorf("branch %s has no commits yet", branch).
			Next("commit your work first", advice.Git("commit"))
	}
	if !ref.Current {
		return "", failure.Moved.Errorf("HEAD left branch %s meanwhile; %w", branch, failure.ErrUnchanged).
			Next("switch back and run the command again", advice.Git("switch", branch))
	}
	return ref.ID, nil
}

// ResolveCommit returns the commit that a revision names, or "" if there is none.
func (r *Repo) ResolveCommit(ctx context.Context, rev string) (object.ID, error) {
	// Peeling is a second step because a suffix would become part of a ":/text" search.
	for _, suffix := range []string{"^{commit}", ""} {
		out, err := r.Output(ctx, "rev-parse", "-q", "--verify", "--end-of-options", rev+suffix)
		if err != nil && ExitCode(err) < 0 {
			return "", err
		}
		if id, idErr := object.ParseID(out); err == nil && idErr == nil {
			return id, nil
		}
		if !strings.HasPrefix(rev, ":/") {
			break
		}
	}
	return "", nil
}

// Tags returns the short names of the tags, by what they point at in the end.
func (r *Repo) Tags(ctx context.Context) (map[object.ID][]string, error) {
	out, err := r.Output(ctx, "show-ref", "--tags", "--dereference")
	if ExitCode(err) == 1 { // there are none
		return nil, nil
	}
	tags := map[object.ID][]string{}
	for line := range strings.Lines(out) {
		id, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " refs/tags/")
		tags[object.ID(id)] = append(tags[object.ID(id)], strings.TrimSuffix(name, "^{}"))
	}
	return tags, err
}

// CheckBranchName fails unless a new branch may have this name.
func CheckBranchName(name string) error {
	// Unlike git, go-git refuses "@" as a part of a longer name.
	ref := plumbing.NewBranchReferenceName(strings.ReplaceAll(name, "@", "@@"))
	if ref.Validate() != nil || name == "HEAD" || name == "@" {
		return failure.Usage.Errorf("%q is not a valid branch name", name).
			Next("see the rules with", advice.Git("help", "check-ref-format"))
	}
	return nil
}
