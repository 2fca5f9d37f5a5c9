package catchup

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
)

// straightenAround is [linear.Maker.Straighten], but some merges stay. Each is replayed as the
// change that it made to its first parent, and then gets its other parents back.
func (p Planner) straightenAround(
	ctx context.Context, kept git.CommitSet, commits []*object.Commit, onto *object.Commit, final object.ID,
) (*linear.Line, error) {
	picks, merges := slices.Clone(commits), map[object.ID]*object.Commit{}
	for i, c := range commits {
		if kept[c.ID] {
			pick := *c
			pick.Parents = c.Parents[:1]
			picks[i], merges[c.ID] = &pick, c
		}
	}
	line, err := p.Straighten(ctx, picks, onto, final)
	if err != nil || len(merges) == 0 {
		return line, err
	}
	now, parent := map[object.ID]object.ID{}, onto.ID
	for i, c := range line.Commits {
		joined := *c
		joined.Parents, joined.Restates = []object.ID{parent}, c.KnownAs()
		merge := merges[c.KnownAs()]
		if merge != nil {
			joined.Parents = append(joined.Parents, merge.Parents[1:]...)
		}
		switch {
		case merge != nil && c.ID == merge.ID && parent == merge.Parents[0]:
			line.Commits[i] = merge
		case !slices.Equal(joined.Parents, c.Parents):
			line.Commits[i] = p.Store.PutCommit(joined)
		}
		parent = line.Commits[i].ID
		now[c.ID] = parent
	}
	for old, place := range line.Places {
		line.Places[old] = cmp.Or(now[place], place)
	}
	line.Tip = parent
	return line, nil
}
