package stack

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack/landed"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// This file says which commits of a gone parent are now the branch's own:
//
//	main ── M ── S              S has A, and not B
//	        └─ A ── B ── C      topic; lower was at B
//
// Either lower was deleted in order to fold it into topic, and B is nowhere else. Or B was
// taken out before lower landed. [goneEvidence.fateOf] has the order in which evidence counts.

// fate is what becomes of a commit of a gone parent.
type fate int

const (
	fateOwn       fate = iota // only the branch has its work
	fateElsewhere             // the trunk or the new parent has it, as the search for landings will find too
	fateOutlived              // the parent's last version has it, and has landed
	fateTakenOut              // the user has dropped it, or amended it into something that is safe
	fateAmended               // the user has rewritten it into something that was deleted with the parent
	fateUnclear               // the parent has landed, or was pushed, without it
)

// goneEvidence is what is known of the commits of a gone parent.
type goneEvidence struct {
	verdicts past.Verdicts
	// elsewhere has the commits that a merged pull request, the trunk or the new parent has.
	elsewhere git.CommitSet
	// inLast gives the commit of the parent's last version that has a commit's change.
	inLast map[object.ID]object.ID
	// lastCommits are those of that version. Of them, safe are elsewhere, and lost not even on the branch.
	lastCommits, lost []*object.Commit
	safe              git.CommitSet
	// wasEmptied is set if the parent was reset to its base, which may have been a way to be rid of it.
	wasEmptied bool
	// strange are the commits of its remote copy, if that is no state of the local branch.
	strange []*object.Commit
	// mayHaveLanded is set if the trunk has some of its work, and no remote copy tells what was pushed.
	mayHaveLanded bool
}

func (e goneEvidence) fateOf(c *object.Commit) fate {
	holder := e.inLast[c.ID]
	switch {
	case e.elsewhere[c.ID] || c.IsMerge():
		return fateElsewhere
	case e.verdicts.Keeps(c.ID):
		return fateOwn
	case e.verdicts.Drops(c.ID):
		return fateTakenOut
	case e.safe[holder]:
		return fateOutlived
	case holder == "" && e.wasEmptied:
		return fateUnclear
	case holder == "" && e.mayBeLost(c):
		return fateAmended
	case holder == "":
		return fateTakenOut
	case e.mayHaveLanded || slices.ContainsFunc(e.strange, c.IsVersionOf):
		return fateUnclear
	}
	return fateOwn
}

// mayBeLost reports whether what the user has made of a commit may have been deleted with the parent.
func (e goneEvidence) mayBeLost(c *object.Commit) bool {
	if slices.ContainsFunc(e.lastCommits, c.IsVersionOf) {
		return slices.ContainsFunc(e.lost, c.IsVersionOf)
	}
	return len(e.lost) > 0 // it may have been folded into one of those
}

// sortOutGoneParent takes from a branch the commits of a gone parent that are not its own,
// and notes those that need an answer.
func (s *Snapshot) sortOutGoneParent(ctx context.Context, store *odb.Store, b *Branch) error {
	if err := s.guessGoneParent(ctx, store, b); err != nil {
		return err
	}
	gone := &b.gone
	if gone.question = (goneQuestion{}); !slices.Contains(b.Commits, gone.fork) {
		return nil
	}
	old, err := store.Commits(s.Graph.Between(gone.fork, b.below...))
	if err != nil {
		return err
	}
	evidence, last, err := s.readGoneEvidence(ctx, store, b, old)
	if err != nil {
		return err
	}
	var fork object.ID
	var unclear, amended, buried, takenOut []*object.Commit
	stays := false // whether a commit so far does
	for _, c := range old {
		fate := evidence.fateOf(c)
		_, wasAnswered := evidence.verdicts[c.ID]
		if wanted, answered := b.answers[c.ID]; answered && fate != fateElsewhere && (fate != fateOwn || wasAnswered) {
			b.noteAnswer(c.ID, wanted)
			if fate = fateTakenOut; wanted {
				fate = fateOwn
			}
		}
		switch {
		case fate == fateOwn:
			stays = true
		case fate == fateUnclear:
			unclear, stays = append(unclear, c), true
		case fate == fateAmended:
			amended, stays = append(amended, c), true
		case stays && fate != fateElsewhere:
			buried = append(buried, c)
		case fate == fateTakenOut:
			takenOut, fork = append(takenOut, c), c.ID
		case fate == fateOutlived || !stays && fork != "":
			fork = c.ID
		}
	}
	if len(buried) > 0 { // then one rewrite drops them all
		buried, fork = append(takenOut, buried...), ""
	}
	if gone.question, err = s.questionOf(ctx, b, last, unclear, amended, buried); err != nil || fork == "" {
		return err
	}
	b.Fork, gone.takenOut = fork, append(gone.takenOut, takenOut...)
	if s.disown(b, fork); fork == gone.fork {
		b.DeletedParent = ""
	}
	return nil
}

// readGoneEvidence gathers what tells of old, the commits of a gone parent. It also returns where that stood last.
func (s *Snapshot) readGoneEvidence(
	ctx context.Context, store *odb.Store, b *Branch, old []*object.Commit,
) (e goneEvidence, last object.ID, err error) {
	gone, search := b.gone, s.landingSearch(store)
	if e.elsewhere, err = search.elsewhere(ctx, b, search.finder, s.Graph, gone.fork); err != nil {
		return e, "", err
	}
	if !slices.ContainsFunc(old, func(c *object.Commit) bool { return !e.elsewhere[c.ID] }) {
		return e, "", nil
	}
	visits, err := s.readVisits(ctx)
	if err != nil {
		return e, "", err
	}
	e.verdicts = s.verdictsBelow(b)
	trail := gone.follow(visits, past.Read(s.repo, gone.name))
	if _, err := store.Commit(trail.last); err != nil { // `git gc` has removed it
		trail.last = gone.fork
	}
	if err := search.readLastVersion(ctx, b, old, trail.last, &e); err != nil {
		return e, "", err
	}
	e.wasEmptied = trail.wasReset && len(e.lastCommits) == 0
	switch remote := s.facts.Refs[s.facts.preferredRef(gone.name)].ID; {
	case !gone.hasCopy:
		e.mayHaveLanded, err = search.mayHaveLanded(ctx, b, old)
	case !trail.tips[remote]:
		e.strange, err = store.Commits(s.Graph.Between(remote, b.trunkTips...))
	}
	return e, trail.last, err
}

// verdictsBelow returns what the user has dropped from a branch and from its gone parent, whose records outlive it.
func (s *Snapshot) verdictsBelow(b *Branch) past.Verdicts {
	if b.gone.name == "" {
		return s.Past(b).Verdicts()
	}
	return past.Read(s.repo, append(slices.Clone(b.names), b.gone.name)...).Verdicts()
}

// readLastVersion compares the commits of a gone parent with those of its last tip.
func (s landingSearch) readLastVersion(
	ctx context.Context, b *Branch, old []*object.Commit, last object.ID, e *goneEvidence,
) error {
	e.inLast = map[object.ID]object.ID{}
	if last == b.gone.fork {
		for _, c := range old {
			e.inLast[c.ID] = c.ID
		}
		return nil
	}
	graph, finder, err := s.graphOf(ctx, last)
	if err != nil {
		return err
	}
	ids := graph.Between(last, b.trunkTips...)
	if e.lastCommits, err = s.store.Commits(ids); err != nil {
		return err
	}
	if e.safe, err = s.elsewhere(ctx, b, finder, graph, last); err != nil {
		return err
	}
	inLast, err := s.finder.Find(ctx, s.graph.Between(b.gone.fork, b.trunkTips...), last)
	if err != nil {
		return err
	}
	maps.Copy(e.inLast, inLast.By)
	for _, id := range ids {
		e.inLast[id] = id
	}
	for _, c := range e.lastCommits {
		if e.safe[c.ID] || c.IsMerge() || slices.Contains(b.Commits, c.ID) {
			continue
		}
		if isCopy, err := s.finder.IsCopy(c, old); err != nil {
			return err
		} else if !isCopy {
			e.lost = append(e.lost, c)
		}
	}
	return nil
}

// elsewhere returns the commits up to a tip that a merged pull request, a branch's trunk or its parent has, in any form.
func (s landingSearch) elsewhere(
	ctx context.Context, b *Branch, finder *landed.Finder, graph *git.Graph, tip object.ID,
) (git.CommitSet, error) {
	has := git.CommitSet{}
	for _, head := range s.found.heads {
		v, err := s.readVersion(ctx, head, b)
		if err != nil {
			return nil, err
		}
		for _, c := range v.commits {
			has[c.ID] = true
		}
	}
	for _, base := range slices.Compact([]object.ID{b.Trunk.Tip, b.ParentHead()}) {
		found, err := finder.Find(ctx, graph.Between(tip, b.trunkTips...), base)
		if err != nil {
			return nil, err
		}
		maps.Copy(has, graph.Reach(found.Through))
		maps.Copy(has, s.graph.Reach(base))
		for id := range found.By {
			has[id] = true
		}
	}
	return has, nil
}

// mayHaveLanded reports whether a step of the trunk may have landed a part of a gone parent, or another version of
// it. Such a step makes the change of one of its commits, or gives a file the very contents that one gave it.
func (s landingSearch) mayHaveLanded(ctx context.Context, b *Branch, old []*object.Commit) (bool, error) {
	incoming, err := s.incoming(ctx, b)
	if err != nil || len(incoming) == 0 {
		return false, err
	}
	found, err := s.finder.Find(ctx, s.graph.Between(b.gone.fork, b.trunkTips...), b.Trunk.Tip)
	if err != nil {
		return false, err
	}
	changes, err := s.store.Changes(old)
	if err != nil {
		return false, err
	}
	written, made := map[object.Change]bool{}, map[object.ID][]object.Change{}
	for i, c := range old {
		made[found.By[c.ID]] = append(made[found.By[c.ID]], changes[i]...)
		for _, c := range changes[i] {
			written[object.Change{Path: c.Path, New: c.New}] = c.New.Exists() && c.New.ID != s.store.EmptyBlob()
		}
	}
	for _, step := range incoming {
		shared := made[step.ID]
		if len(shared) == 0 {
			shared = slices.DeleteFunc(slices.Clone(step.Changes), func(c object.Change) bool {
				return !written[object.Change{Path: c.Path, New: c.New}]
			})
		}
		if len(shared) == 0 {
			continue
		}
		if tied, err := s.isTied(ctx, b, step.ID, old, shared); tied || err != nil {
			return tied, err
		}
	}
	return false, nil
}

// isTied reports whether it is more than chance that a step of the trunk shares some changes with a gone parent.
func (s landingSearch) isTied(
	ctx context.Context, b *Branch, step object.ID, old []*object.Commit, shared []object.Change,
) (bool, error) {
	by, err := s.store.Commit(step)
	if err != nil {
		return false, err
	}
	name := b.gone.name
	ref := trackingRef(b.Remote.Remote, name)
	wasPublished := !s.facts.isLocal(name) && s.facts.exists(name) || s.facts.Query.BeforeFetch[ref].ID != "" ||
		len(past.Seen(s.repo, ref)) > 0 || b.Record.PullBase == name || !s.facts.allByUser(object.IDs(old))
	// Git forgets that a deleted branch was pushed. So any pull request may be the parent's, until its head is known.
	mayBeItsPull := pullNumberIn(by) > 0
	for _, head := range s.found.heads {
		v, err := s.readVersion(ctx, head, b)
		if err != nil {
			return false, err
		}
		if slices.Contains(slices.Collect(maps.Values(v.by)), step) {
			mayBeItsPull = slices.ContainsFunc(old, v.hasVersionOf)
		}
	}
	if wasPublished || mayBeItsPull {
		return true, nil
	}
	chance, err := s.finder.MayBeChance(by, old, shared)
	return !chance, err
}

// goneQuestion is about commits of a gone parent that cannot leave a branch, or stay on it, without an answer.
type goneQuestion struct {
	commits []*object.Commit
	// problem takes the branch, the commits and the parent.
	problem string
	// rewrite, unless empty, takes the place of --drop, and why says what for.
	rewrite []advice.Command
	why     string
}

// questionOf returns the first thing to ask. buried are commits that are to go, but stand on one that stays.
func (s *Snapshot) questionOf(
	ctx context.Context, b *Branch, last object.ID, unclear, amended, buried []*object.Commit,
) (q goneQuestion, err error) {
	var rewrite advice.Command
	switch q.why = "if it is to go"; {
	case len(amended) > 0:
		q.commits, q.problem = amended, "%s has %s of its deleted parent %s, which you had rewritten since"
		q.why = "to take the parent's last version instead"
		rewrite = advice.Git("rebase", "--autostash", "--onto", last.Short(), b.gone.fork.Short())
	case len(unclear) > 0:
		q.commits, q.problem = unclear, "%s has %s of its deleted parent %s, which has landed only in part, or in another form"
		return q, nil
	case len(buried) > 0:
		q.commits, q.problem = buried, "%s has %s, which you have dropped, of its deleted parent %s"
		rewrite = advice.Zerg("rewrite", "drop")
		for _, c := range buried {
			rewrite = rewrite.With(c.ID.Short())
		}
	default:
		return q, nil
	}
	where, err := s.repo.Whereabouts(ctx)
	q.rewrite = where.On(b.Name, rewrite, advice.Zerg("sync"))
	return q, err
}

// askOfGoneParent fails if it is unclear whether some commits of a gone parent belong on a branch.
// The server, or a pull request's head, may have shown by now that they have landed.
func askOfGoneParent(b *Branch, again func(flags ...string) []advice.Command) error {
	q := b.gone.question
	var labels, keep, drop []string
	for _, c := range q.commits {
		if !b.Landed.Whole && slices.Contains(b.Own(), c.ID) {
			labels = append(labels, c.Label())
			keep, drop = append(keep, "--keep", c.ID.Short()), append(drop, "--drop", c.ID.Short())
		}
	}
	if len(labels) == 0 {
		return nil
	}
	err := failure.Unclear.Errorf(q.problem+"; %w", b.Name, phrase.Some(labels), b.gone.name, failure.ErrUnchanged)
	if !slices.ContainsFunc(object.IDs(q.commits), b.answers.Drops) { // which the user has just denied
		err = err.Next("if it belongs on "+b.Name, again(keep...)...)
	}
	if len(q.rewrite) > 0 {
		return err.Next(q.why, q.rewrite...)
	}
	return err.Next(q.why, again(drop...)...)
}

// TakenOutOfGoneParent returns the name of a deleted parent, and the commits that the
// branch leaves behind because the user has dropped or amended them there.
func (b *Branch) TakenOutOfGoneParent() (parent string, commits []*object.Commit) {
	return b.gone.name, b.gone.takenOut
}
