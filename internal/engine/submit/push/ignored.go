package push

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// CheckIgnored refuses the first push of a file that only earlier commits have, and that the tip
// ignores. Whoever removed it and ignored it believes that it is gone. The remote has what it was seen at.
func (p Pusher) CheckIgnored(ctx context.Context, offers []offer.Offer, seen []object.ID) error {
	if p.AllowIgnored {
		return nil
	}
	store, done := odb.NewForReading(ctx, p.Repo)
	defer done()
	for _, o := range slices.Backward(offers) { // the drop has to start from the top
		if !p.Pushes(o) {
			continue
		}
		added, err := p.Repo.AddedSince(ctx, o.Tip, append(slices.Clone(seen), o.Place.Trunk.Tip),
			p.Route.Push.Name, p.Route.BaseRemote)
		if err == nil && len(added) > 0 {
			added, err = goneAndIgnored(ctx, p.Repo, store, o.Tip, added)
		}
		if err != nil {
			return err
		}
		if len(added) > 0 {
			return p.refuseIgnored(o, added)
		}
	}
	return nil
}

// goneAndIgnored returns those of some files that a commit lacks, and ignores.
func goneAndIgnored(
	ctx context.Context, repo *git.Repo, store *odb.Store, tip object.ID, added []git.AddedFile,
) ([]git.AddedFile, error) {
	c, err := store.Commit(tip)
	if err != nil {
		return nil, err
	}
	var gone []string
	for _, file := range added {
		entry, err := store.Find(c.Tree, file.Path)
		if err != nil {
			return nil, err
		}
		if !entry.Exists() && filepath.IsLocal(file.Path) {
			gone = append(gone, file.Path)
		}
	}
	if len(gone) == 0 {
		return nil, nil
	}
	// The work tree may be another branch's, or have edits, so git gets the commit's own ignore files.
	dir, err := os.MkdirTemp("", "git-zerg-ignore-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := writeIgnoreFiles(store, c.Tree, gone, dir); err != nil {
		return nil, err
	}
	ignored, err := repo.MatchIgnored(ctx, dir, gone)
	slices.Sort(ignored)
	return slices.DeleteFunc(added, func(file git.AddedFile) bool {
		_, found := slices.BinarySearch(ignored, file.Path)
		return !found
	}), err
}

// writeIgnoreFiles copies from a tree into dir each .gitignore that bears on some paths.
func writeIgnoreFiles(store *odb.Store, tree object.ID, paths []string, dir string) error {
	visited := map[string]bool{}
	for _, file := range paths {
		for folder := path.Dir(file); !visited[folder]; folder = path.Dir(folder) {
			visited[folder] = true
			name := path.Join(folder, ".gitignore")
			entry, err := store.Find(tree, name)
			if err == nil && entry.IsFile() {
				err = writeBlob(store, entry.ID, filepath.Join(dir, name))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func writeBlob(store *odb.Store, id object.ID, file string) error {
	blob, err := store.Get(id)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(file), 0o700)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(file, blob.Data, 0o600)
}

func (p Pusher) refuseIgnored(o offer.Offer, files []git.AddedFile) error {
	drop, paths := advice.Zerg("rewrite", "drop"), []string{}
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	addedBelow := func(file git.AddedFile) bool { return !slices.Contains(o.Place.Own(), file.Commit) }
	if slices.ContainsFunc(files, addedBelow) {
		drop = drop.With("--update-refs")
	}
	drop = drop.With("--path", "--")
	for _, file := range paths {
		fromHere, _ := filepath.Rel("./"+p.Repo.Prefix, file) // both are relative to the top
		drop = drop.With(filepath.ToSlash(fromHere))
	}
	// Agents run what is to be run next, so the way that publishes is only a remark.
	return failure.Failed.Errorf("%s ignores %s, but its earlier commits still have that, and a push would publish it",
		o.Branch, phrase.Some(paths)).
		Next("to drop it from every commit", p.Commands.On(o.Branch, drop)...).
		Hint("if it is no secret, `%s` pushes it all the same", p.Commands.Again("--allow-ignored"))
}
