package git

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// AddedFile is a file, and a commit that adds it.
type AddedFile struct {
	Commit object.ID
	Path   string
}

// AddedSince lists the files that the commits up to tip add, apart from the commits that are known
// or that one of the remotes has. A renamed file is a new one. This clone may lack the known commits.
func (r *Repo) AddedSince(
	ctx context.Context, tip object.ID, known []object.ID, remotes ...string,
) ([]AddedFile, error) {
	args := []string{"log", "-z", "--format=%x01%H", "--name-only", "--diff-filter=A", "-c", "--root", "--no-renames",
		"--no-show-signature", "--no-relative", "--no-color", "--ignore-missing", string(tip), "--not"}
	for _, remote := range remotes {
		if r.Config.Get("remote."+remote+".url") != "" {
			args = append(args, "--remotes="+remote)
		}
	}
	known = slices.DeleteFunc(slices.Clone(known), func(id object.ID) bool { return id == "" })
	out, err := r.withoutIndex().Output(ctx, slices.Concat(args, words("", known), []string{"--"})...)
	var added []AddedFile
	var commit object.ID
	for _, field := range splitNUL(out) {
		if id, isCommit := strings.CutPrefix(field, "\x01"); isCommit {
			commit = object.ID(id)
		} else if path := strings.TrimPrefix(field, "\n"); path != "" {
			added = append(added, AddedFile{commit, path})
		}
	}
	return added, err
}
