package shape

import (
	"cmp"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Layout is a plan that has been checked against a branch.
type Layout struct {
	// Final is the tree that the branch is to end on.
	Final object.ID
	// TakesUncommitted is set if some uncommitted work is to be committed.
	TakesUncommitted bool
	// EmptyRest is the message of a commit that is left out, because nothing remained for it.
	EmptyRest string

	commits []newCommit
	// start is the tree to which the first of the shared-out parts are added.
	start object.ID
	// lasting is that of the change, if the plan shares out what is committed.
	lasting map[*object.Commit][]*step
}

// newCommit is one commit of a layout.
type newCommit struct {
	message *string
	// whole are the old commits that it groups, oldest first.
	whole []*object.Commit
	// parts counts the parts that it takes of each old commit. The key nil is for uncommitted ones.
	parts map[*object.Commit]int
	// started counts them by the commit that first wrote each.
	started map[*object.Commit]int
	// trimmers are those of its parts. A commit may be among them more than once.
	trimmers []*object.Commit
	// tree has its parts, and those of the commits before it.
	tree object.ID
}

// Resolver returns the commit of the range that a plan names. It may return nil for one that needs no place.
type Resolver func(name string) (*object.Commit, error)

// Lay checks a plan against a straight line of commits. cut is called only if the plan needs the hunks.
func Lay(p *planner.Planner, spec Spec, trees Trees, resolve Resolver, cut func() (*Change, error)) (*Layout, error) {
	l := &Layout{Final: trees.Tip, start: trees.Base}
	if spec.GroupsCommits() {
		l.start = trees.Tip
	}
	for _, wanted := range spec.Commits {
		l.commits = append(l.commits, newCommit{message: wanted.Message, tree: l.start})
	}
	if spec.GroupsCommits() {
		if trees.Work == trees.Tip && slices.ContainsFunc(spec.Commits, Wanted.namesChanges) {
			return nil, failure.Usage.Errorf(`the plan mixes "from" with "paths" or "hunks"`).
				Hint("group whole commits, or else share out the whole change")
		}
		if err := l.group(p, spec, resolve); err != nil {
			return nil, err
		}
	}
	if !spec.GroupsCommits() || trees.Work != trees.Tip {
		change, err := cut()
		if err != nil {
			return nil, err
		}
		if err := l.share(change, spec); err != nil {
			return nil, err
		}
	}
	return l, l.checkEmpty(spec)
}

// group gives each old commit to the new one that names it.
func (l *Layout) group(p *planner.Planner, spec Spec, resolve Resolver) error {
	homes := map[*object.Commit]int{}
	for i, wanted := range spec.Commits {
		for _, name := range wanted.From {
			c, err := resolve(name)
			if err != nil {
				return failure.Wrap(err).Hint("it is named in %s", ordinal(i))
			}
			if first, named := homes[c]; named && c != nil && first == i {
				return failure.Usage.Errorf("%s repeats %s", ordinal(i), c.Label())
			} else if named && c != nil {
				return repeated(c.Label(), first, i)
			}
			homes[c] = i
		}
	}
	var forgotten []string
	for _, c := range p.Commits {
		home, named := homes[c]
		if !named {
			home = spec.rest()
		}
		if home == nobody {
			forgotten = append(forgotten, c.Label())
		} else {
			l.commits[home].whole = append(l.commits[home].whole, c)
		}
	}
	if len(forgotten) > 0 {
		return failure.Usage.Errorf("the plan forgets %s", phrase.Some(forgotten)).
			Hint(`each commit needs a place: name it, or give one commit "rest": true`)
	}
	return nil
}

// share gives each new commit its parts, and the tree that has them.
func (l *Layout) share(change *Change, spec Spec) error {
	all, err := change.share(spec)
	if err != nil {
		return err
	}
	trees, err := change.build(all, len(l.commits), l.start)
	if err != nil {
		return err
	}
	if !spec.GroupsCommits() {
		l.lasting = change.lasting
	}
	for i := range l.commits {
		l.commits[i].tree, l.commits[i].parts = trees[i+1], map[*object.Commit]int{}
		l.commits[i].started = map[*object.Commit]int{}
	}
	for i, commit := range all {
		if commit >= 0 {
			l.commits[commit].parts[change.parts[i].owner]++
			l.commits[commit].started[cmp.Or(change.parts[i].starter, change.parts[i].owner)]++
			l.commits[commit].trimmers = append(l.commits[commit].trimmers, change.parts[i].trimmers...)
			l.TakesUncommitted = l.TakesUncommitted || change.parts[i].hunk.Uncommitted()
		}
	}
	// Where the final tree is known beforehand, the run is checked against that, and not against our own sum.
	switch {
	case !slices.Contains(all, nobody):
		l.Final = change.trees.Work
	case l.TakesUncommitted:
		l.Final = last(trees)
	}
	return nil
}

// checkEmpty refuses a commit that would change nothing, and leaves out one that only stood by for the rest.
func (l *Layout) checkEmpty(spec Spec) error {
	var kept []newCommit
	before := l.start
	for i, c := range l.commits {
		switch wanted := spec.Commits[i]; {
		case len(c.whole) > 0 || c.tree != before:
			kept, before = append(kept, c), c.tree
		case wanted.Rest && len(wanted.From) == 0 && len(c.parts) == 0 && len(l.commits) > 1:
			l.EmptyRest = *wanted.Message
		case len(wanted.From) > 0:
			return failure.Usage.Errorf("%s names only what is dissolved with the merges", ordinal(i)).
				Hint("leave it out of the plan")
		default:
			return failure.Usage.Errorf("%s would change nothing", ordinal(i))
		}
	}
	l.commits = kept
	return nil
}

// EndOn has the layout end on another tree, such as one that a hook has formatted.
// Each file that differs goes into the last commit that changes it.
func (l *Layout) EndOn(store *odb.Store, final object.ID) error {
	changes, err := store.Diff(l.Final, final)
	if err != nil {
		return err
	}
	l.Final = final
	for i := len(l.commits) - 1; i >= 0 && len(changes) > 0; i-- {
		before, tree := l.start, l.commits[i].tree
		if i > 0 {
			before = l.commits[i-1].tree
		}
		if l.commits[i].tree, err = store.Edit(tree, changes); err != nil {
			return err
		}
		own, err := store.Diff(before, tree)
		if err != nil {
			return err
		}
		earlier, err := store.Diff(l.start, before)
		if err != nil {
			return err
		}
		here, below := object.Paths(own), object.Paths(earlier)
		changes = slices.DeleteFunc(changes, func(c object.Change) bool {
			return slices.Contains(here, c.Path) || !slices.Contains(below, c.Path)
		})
	}
	return nil
}
