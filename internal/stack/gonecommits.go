package stack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
)

// This file says which commits of a gone parent are now the branch's own:
//
//	main ── M ── S              S has A, and not B
//	        └─ A ── B ── C      topic; lower was at B
//
// Either lower was deleted in order to fold it into topic, and B is nowhere else. Or B was
// taken out before lower landed. [goneEvidence.fateOf] has the order in which evidence counts.
// goneevidence.go reads that evidence, and gonequestion.go asks the user where it is not enough.

// fate is what becomes of a commit of a gone parent.
type fate int

const (
	fateOwn       fate = iota // only the branch has its work
	fateElsewhere             // the trunk or the new parent has it, as the search for landings will find too
	fateOutlived              // the parent's last version has it, and has landed
	fateTakenOut              // the user has dropped it, or amended it into something that is safe
	fateAmended               // the user has rewritten it into something that the branch will not stand on
	fateUnclear               // the parent has landed, was pushed, or has ended without it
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
	// wasCut is set if the parent is only guessed, and lost commits in a rebase, which may have been a split.
	wasCut bool
	// notRedone has the commits that the parent lacks, if it was made again under its name.
	notRedone git.CommitSet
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
	case holder == "" && (e.wasEmptied || e.wasCut && !slices.ContainsFunc(e.lastCommits, c.IsVersionOf)):
		return fateUnclear
	case holder == "" && e.mayBeLost(c):
		return fateAmended
	case holder == "":
		return fateTakenOut
	case e.notRedone[c.ID]:
		return fateAmended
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

// goneCommitSearch decides on the commits of a gone parent. It shares what the search for landings has read.
type goneCommitSearch struct {
	landingSearch
	parents goneParentSearch
}

// sortOut takes from a branch the commits of a gone parent that are not its own,
// and notes those that need an answer.
func (s goneCommitSearch) sortOut(ctx context.Context, b *Branch) error {
	if err := s.parents.guess(ctx, b); err != nil {
		return err
	}
	gone := &b.gone
	if gone.question = (goneQuestion{}); !slices.Contains(b.Commits, gone.fork) {
		return nil
	}
	old, err := s.store.Commits(s.graph.Between(gone.fork, b.below...))
	if err != nil {
		return err
	}
	evidence, last, err := s.readEvidence(ctx, b, old)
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
	if gone.question, err = questionOf(ctx, s.repo, b, last, unclear, amended, buried); err != nil || fork == "" {
		return err
	}
	b.Fork, gone.takenOut = fork, append(gone.takenOut, takenOut...)
	if b.disown(s.graph, fork); fork == gone.fork {
		b.DeletedParent = ""
	}
	return nil
}

// TakenOutOfGoneParent returns the name of a deleted parent, and the commits that the
// branch leaves behind because the user has dropped or amended them there.
func (b *Branch) TakenOutOfGoneParent() (parent string, commits []*object.Commit) {
	return b.gone.name, b.gone.takenOut
}
