package landed

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

type landingsKey struct{ tip, since object.ID }

// Landings lists the steps by which a base came to its tip since the first-parent line of a
// commit left it. It returns at once, so that git can read them while the caller goes on.
func (f *Finder) Landings(ctx context.Context, tip, commit object.ID) func() ([]git.Landing, error) {
	key := landingsKey{tip, f.leftAt(tip, commit)}
	if f.landings[key] == nil {
		f.landings[key] = git.Go(func() ([]git.Landing, error) {
			if key.since == tip {
				return nil, nil
			}
			return f.repo.Landings(ctx, tip, key.since)
		})
	}
	return f.landings[key]
}

// leftAt returns the commit at which the first-parent line of another left a base.
func (f *Finder) leftAt(tip, commit object.ID) object.ID {
	ofBase := f.graph.Reach(tip) // the graph has the commits of any trunk but the usual one
	for !ofBase[commit] && len(f.graph.Parents(commit)) > 0 {
		commit = f.graph.Parents(commit)[0]
	}
	return commit
}

// ExpectLandings starts to read what [Finder.Landings] will be asked for some commits. Where
// they left the base at many places it is read once, from the oldest, and each gets its share.
func (f *Finder) ExpectLandings(ctx context.Context, tip object.ID, commits []object.ID) {
	const few = 2
	places := git.CommitSet{}
	for _, commit := range commits {
		// A line that ends in the graph has met no base, unless that is another trunk.
		since := f.leftAt(tip, commit)
		if f.landings[landingsKey{tip, since}] == nil && (!f.graph.Has(since) || len(f.graph.Parents(since)) > 0) {
			places[since] = true
		}
	}
	if len(places) <= few {
		for since := range places {
			f.Landings(ctx, tip, since)
		}
		return
	}
	sorted := slices.Sorted(maps.Keys(places))
	line := git.Go(func() (baseLine, error) { return readBaseLine(ctx, f.repo, tip, sorted) })
	for _, since := range sorted {
		f.landings[landingsKey{tip, since}] = func() ([]git.Landing, error) {
			l, err := line()
			return l.steps[l.had[since]:], err
		}
	}
}

// baseLine is the steps of a base, and for each commit below its tip how many of them it has.
type baseLine struct {
	steps []git.Landing
	had   map[object.ID]int
}

func readBaseLine(ctx context.Context, repo *git.Repo, tip object.ID, places []object.ID) (baseLine, error) {
	start, err := repo.CommonAncestor(ctx, append(slices.Clone(places), tip))
	if err != nil {
		return baseLine{}, err
	}
	awaitGraph := git.Go(func() (*git.Graph, error) {
		return repo.ReadGraph(ctx, append(slices.Clone(places), tip), start)
	})
	steps, err := repo.Landings(ctx, tip, start...)
	graph, graphErr := awaitGraph()
	if err != nil || graphErr != nil {
		return baseLine{}, errors.Join(err, graphErr)
	}
	line := baseLine{steps, map[object.ID]int{}}
	for i, step := range steps {
		line.had[step.ID] = i + 1
	}
	for _, id := range slices.SortedFunc(maps.Keys(graph.Reach(places...)), graph.Compare) {
		for _, parent := range graph.Parents(id) {
			line.had[id] = max(line.had[id], line.had[parent])
		}
	}
	return line, nil
}
