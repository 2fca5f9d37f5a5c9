package arrange

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// cutsWithin returns the commits after which to cut a straight line, so that it has the
// fewest parts within a limit. A commit that is above the limit is a part by itself.
func cutsWithin(
	ctx context.Context, repo *git.Repo, line []*object.Commit, limit int,
) (cuts []object.ID, err error) {
	fits := func(first, last int) (bool, error) {
		size, err := reviewedLines(ctx, repo, line[first].Parents[0], line[last].ID)
		return size <= limit, err
	}
	for first := 0; first < len(line); {
		// Later commits may take back much of what earlier ones did, so the rest may fit though its start does not.
		if all, err := fits(first, len(line)-1); all || err != nil {
			return cuts, err
		}
		last := first
		for ok := true; ok && last+1 < len(line); {
			if ok, err = fits(first, last+1); err != nil {
				return nil, err
			} else if ok {
				last++
			}
		}
		if first = last + 1; first < len(line) {
			cuts = append(cuts, line[last].ID)
		}
	}
	return cuts, nil
}

// reviewedLines counts the changed lines between two commits that someone has to review:
// those outside generated, vendored and lock files.
func reviewedLines(ctx context.Context, repo *git.Repo, from, to object.ID) (lines int, err error) {
	files, err := repo.Numstat(ctx, from, to)
	files = slices.DeleteFunc(files, func(f git.FileStat) bool { return classify.KindOf(f.Path).MadeByTool() })
	if err != nil || len(files) == 0 {
		return 0, err
	}
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	generated, err := repo.Generated(ctx, paths)
	for _, f := range files {
		if !generated[f.Path] {
			lines += f.Added + f.Deleted
		}
	}
	return lines, err
}
