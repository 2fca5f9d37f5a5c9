package git

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// A ref keeps a commit from `git gc`, but also hands it to `git push --mirror` and `git log --all`.
// A reflog only keeps it. So each ref of ours is set to its commit, and then moved on to an empty one:
//
//	refs/zerg/ops/N          the blank commit
//	logs/refs/zerg/ops/N     commit → the blank commit
//
// `git gc` would expire such an entry after 30 days, so it is dated far ahead. That needs no setting
// in the user's config, and `git reflog expire --expire=now --all` removes it whatever its date.

// keptUntil is the first day of 2099.
const keptUntil = "4070908800 +0000"

const keepReason = "zerg: keep"

// keep runs transactions whose reflog entries last.
func (r *Repo) keep(ctx context.Context, input string) error {
	later := r.WithEnv("GIT_COMMITTER_DATE=@" + keptUntil)
	return later.updateRefCommand(ctx, keepReason, "--create-reflog").Input(input).Run()
}

// Blank returns the commit on which a hidden ref stands. It has no parent and no file, and its id never
// changes. A tree would show in no graph at all, but `git reflog expire` takes every tip for a commit.
func (r *Repo) Blank() object.Commit {
	c := object.Commit{Tree: r.Format.EmptyTree(), Author: object.Nobody, Committer: object.Nobody}
	c.Message = "git zerg: a placeholder for the operation log\n"
	c.ID = r.Format.Hash(object.Raw{Type: plumbing.CommitObject, Data: c.Encode()})
	return c
}

// Hide leaves the commits of some refs of ours to their reflogs. The repository must have [Repo.Blank].
func (r *Repo) Hide(ctx context.Context, refs Refs) error {
	var updates []RefUpdate
	for _, name := range refs.Under(OwnPrefix) {
		r.makeReflog(name, "")
		updates = append(updates, RefUpdate{Name: name, Old: refs[name].ID, New: r.Blank().ID})
	}
	return r.keep(ctx, request(updates)+"commit\x00")
}

// KeepBehind points a ref of ours at [Repo.Blank], whatever it held, and leaves a commit to its reflog.
func (r *Repo) KeepBehind(ctx context.Context, name string, hidden object.ID) error {
	shown := r.Blank().ID
	r.makeOwnRefDirs([]RefUpdate{{Name: name, New: shown}})
	r.makeReflog(name, "")
	var input string
	for _, id := range []object.ID{hidden, shown} {
		input += "start\x00update " + name + "\x00" + string(id) + "\x00\x00commit\x00"
	}
	return r.keep(ctx, input)
}

// Pack returns a pack of all that a commit needs and some others lack.
func (r *Repo) Pack(ctx context.Context, commit object.ID, others []object.ID) (string, error) {
	revisions := string(commit) + "\n"
	for _, id := range others {
		revisions += "^" + string(id) + "\n"
	}
	// The sparse walk compares trees by their paths, and would take all of one that lies in another folder.
	cmd := r.Command(ctx, "pack-objects", "--quiet", "--revs", "--stdout", "--no-sparse", "--window=0",
		"--delta-base-offset", "--missing=allow-any").Input(revisions)
	var pack strings.Builder
	cmd.Stdout = &pack
	err := cmd.Run()
	return pack.String(), err
}

// Unpack adds those objects of a pack that the repository lacks.
func (r *Repo) Unpack(ctx context.Context, pack io.Reader) error {
	cmd := r.Command(ctx, "unpack-objects", "-q")
	cmd.Stdin = pack
	return cmd.Run()
}

// Hide is [Repo.Hide] for a ref that [Transaction.Commit] has just made. As a rule it saves a process.
func (t *Transaction) Hide(ctx context.Context, made RefUpdate) error {
	hidden := RefUpdate{Name: made.Name, Old: made.New, New: t.repo.Blank().ID}
	// This git dates its entries for the branches, so the lasting one is written here, where reflogs are files.
	entry := fmt.Sprintf("%s %s %s %s\t%s\n", made.New, made.New, object.Nobody.Person(), keptUntil, keepReason)
	if !t.repo.makeReflog(made.Name, entry) || !t.ask(request([]RefUpdate{hidden}), "commit") {
		return t.repo.Hide(ctx, Refs{made.Name: {ID: made.New}})
	}
	_ = t.in.Close() // git ends while the caller goes on, and Abandon collects it
	return nil
}

// makeReflog adds to a ref's reflog file, which gets the access that other users need. It reports whether it could.
func (r *Repo) makeReflog(ref, entries string) bool {
	path := filepath.Join(r.CommonDir, "logs", filepath.FromSlash(ref))
	if !r.hasRefFiles() || MakeSharedDir(filepath.Dir(path)) != nil {
		return false
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return false
	}
	Share(f)
	_, err = f.WriteString(entries)
	return cmp.Or(err, f.Close()) == nil
}

func (r *Repo) hasRefFiles() bool { return r.Config.Get("extensions.refStorage") != "reftable" }

// skipGone has rev-list pass over a commit that is gone, and ask no remote for it.
var skipGone = []string{"--ignore-missing", "--missing=allow-any"}

// Existing returns those of some commits that the repository still has.
func (r *Repo) Existing(ctx context.Context, ids []object.ID) (CommitSet, error) {
	found := CommitSet{}
	if len(ids) == 0 {
		return found, nil
	}
	args := append(append([]string{"rev-list", "--no-walk=unsorted"}, skipGone...), "--stdin", "--")
	out, err := r.Command(ctx, args...).Input(revisions(ids, nil)).Output()
	for id := range strings.FieldsSeq(out) {
		found[object.ID(id)] = true
	}
	return found, err
}

// ReadGraphOfKept is [Repo.ReadGraph] for commits of which some may be gone.
func (r *Repo) ReadGraphOfKept(ctx context.Context, tips, others []object.ID) (*Graph, error) {
	return r.readGraph(ctx, tips, others, skipGone...)
}
