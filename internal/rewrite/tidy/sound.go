package tidy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// objection is why moves that would not conflict must not be made all the same.
type objection struct {
	reason string
	needs  string // a file whose later change the moves depend on
	// anyLater is set if nothing is known of what they depend on.
	anyLater bool
	// onlyAuthor is set if the code may be fine, and only its credit would be wrong.
	onlyAuthor bool
	// disguises is set if a squash by hand would do the same harm.
	disguises bool
}

// standard is how much evidence of harm stops a move.
type standard int

const (
	beyondDoubt standard = iota // for a guess of ours
	notBroken                   // for what the user has asked for, with a mark or a revert
)

// try makes moves, unless something speaks against them. undo takes them back.
func (t *tidier) try(moves []timeline.Move, s standard) (undo func(), against *objection, err error) {
	if len(moves) == 0 {
		return func() {}, nil, nil
	}
	if against = t.failedCommand(moves); against == nil && s == beyondDoubt {
		against = t.untruth(moves)
	}
	if against != nil {
		return nil, against, nil
	}
	undo, flaw, err := t.Try(moves, s == notBroken)
	if err != nil || flaw == nil {
		return undo, nil, err
	}
	undo()
	return nil, &objection{reason: "if it were folded, " + flaw.String(), needs: flaw.Needs}, nil
}

// failedCommand objects to moves that change a commit on which the user's command has failed. After one
// failure the commit may still take the ones right after it, since their author committed that tree.
func (t *tidier) failedCommand(moves []timeline.Move) *objection {
	first, last := timeline.Crossed(moves)
	for slot := first; slot < last && len(t.opts.Failures) > 0; slot++ {
		failures := t.opts.Failures[t.commit(slot).ID]
		if failures == 0 || t.Gone[slot] || failures < LastFailure && t.squashesInto(slot, moves) {
			continue
		}
		reason := "if it were folded, the command to execute would fail at " + t.commit(slot).Label()
		return &objection{reason: reason, anyLater: true}
	}
	return nil
}

// squashesInto reports whether moves put all of a commit into the one right before it.
func (t *tidier) squashesInto(to int, moves []timeline.Move) bool {
	from := moves[0].Part.Slot
	parts, err := t.Parts(from)
	return err == nil && len(parts) == len(moves) && t.previous(from) == to &&
		!slices.ContainsFunc(moves, func(m timeline.Move) bool { return m.To != to })
}

// untruth objects to moves after which the history would tell what did not happen.
func (t *tidier) untruth(moves []timeline.Move) *objection {
	slot := moves[0].Part.Slot
	c := t.commit(slot)
	for _, m := range moves {
		if to := t.commit(m.To); t.verdicts[slot].OwnSubject && !message.SamePerson(c.AuthorText(), to.AuthorText()) {
			reason := "it follows up " + to.Label() + ", but has another author, and a subject of its own"
			return &objection{reason: reason, onlyAuthor: true}
		}
	}
	first, _ := timeline.Crossed(moves)
	for between := first; between < slot && len(t.Stretches) > 1; between++ {
		if t.IsMerge(between) && adapts(c.Subject(), between == t.previous(slot)) {
			return &objection{reason: "it adapts the branch to " + t.commit(between).Label()}
		}
	}
	return nil
}

var (
	namesMerge = phrase.Pattern(`\b(after|with|from|to|post|bad|fix\w*)\b.*` +
		`\b(merg(e|ing)|rebas(e|ing)|upstream|conflicts?)\b`)
	namesBuild = phrase.Pattern(`\b(build|compil\w+)\b`)
)

// adapts recognises the subject of a commit that a merge has made necessary.
func adapts(subject string, followsMerge bool) bool {
	subject = strings.ToLower(subject)
	return namesMerge().MatchString(subject) || followsMerge && namesBuild().MatchString(subject)
}

// proposal is where the evidence sends the parts of a slot, all in one direction.
type proposal struct {
	slot  int
	moves []timeline.Move
	// guessed is set if a part of some code has only its file or its fellows to go by.
	guessed bool
	reasons map[int]string // by target
	takes   func(slot int) bool
}

func (p *proposal) add(part *timeline.Part, to int, reason string, byLines bool) {
	p.moves = append(p.moves, timeline.Move{Part: part, To: to})
	if kind := classify.KindOf(part.Path()); !byLines && (kind == classify.Code || kind == classify.Test) {
		p.guessed = true
	}
	if p.reasons == nil {
		p.reasons = map[int]string{}
	}
	if p.reasons[to] == "" {
		p.reasons[to] = reason
	}
}

// fold makes the finest fold that nothing speaks against:
//
//	A B C fix      the parts go to A and B, as proposed
//	               or else all of it goes to B, the nearer of those
//	               or else to C, if it has to do with C. That tree is the author's own
//
// If none is left, it returns what speaks against the first.
func (t *tidier) fold(p proposal) (*objection, error) {
	var against *objection
	cutsByGuess := len(p.reasons) > 1 && p.guessed
	if !cutsByGuess {
		var err error
		if against, err = t.foldAs(p.slot, p.moves, p.reasons); against == nil {
			return nil, err
		}
	}
	folded, against, err := t.foldWhole(p, against)
	if folded || against != nil || err != nil {
		return against, err
	}
	return t.foldAs(p.slot, p.moves, p.reasons) // it cannot move as a whole, so the cut is all that there is
}

func (t *tidier) foldAs(slot int, moves []timeline.Move, reasons map[int]string) (*objection, error) {
	against, err := t.tryUndisguised(moves)
	if against == nil && err == nil {
		t.Moves++
		t.creditShares(slot, reasons)
	}
	return against, err
}

// foldWhole tries the nearest target of a proposal, and then the commits between. It returns the first
// objection, which may be the one that it is given.
func (t *tidier) foldWhole(p proposal, first *objection) (folded bool, _ *objection, err error) {
	nearest := slices.MinFunc(p.moves, func(a, b timeline.Move) int { return gap(a.To, p.slot) - gap(b.To, p.slot) }).To
	related, anyLater, latest := t.Paths(p.slot), false, first
	isRelated := func(path string) bool { return slices.Contains(related, path) }
	for to := nearest; to != p.slot; to += cmp.Compare(p.slot, nearest) {
		if latest != nil {
			related, anyLater = append(related, latest.needs), anyLater || latest.anyLater
		}
		reason := p.reasons[to]
		if to != nearest {
			reason = "builds on this commit, and cannot go further"
			if !p.takes(to) || t.layer[to] != t.layer[p.slot] ||
				!anyLater && !slices.ContainsFunc(t.Paths(to), isRelated) {
				continue
			}
		}
		moves, err := t.movesOfAll(p.slot, to)
		if err != nil {
			return false, nil, err
		}
		if moves == nil {
			continue
		}
		if latest, err = t.foldAs(p.slot, moves, map[int]string{to: reason}); latest == nil {
			return err == nil, nil, err
		}
		if first = cmp.Or(first, latest); latest.disguises {
			first = latest // since the command for an earlier objection might be that very squash
		}
	}
	return false, first, nil
}

func gap(a, b int) int { return max(a-b, b-a) }

// movesOfAll returns the moves that take all of a slot to another, or nil if a part cannot get there.
func (t *tidier) movesOfAll(slot, to int) (moves []timeline.Move, err error) {
	parts, err := t.Parts(slot)
	for _, part := range parts {
		if ok, err := t.Reaches(part, to); !ok {
			return nil, err
		}
		moves = append(moves, timeline.Move{Part: part, To: to})
	}
	return moves, err
}

// previous returns the nearest earlier slot that stays, or None.
func (t *tidier) previous(slot int) int {
	for slot--; t.Gone[slot]; {
		slot--
	}
	return slot
}

// leftOver says why a slot stays that was meant for another.
func (t *tidier) leftOver(slot, meant int, against *objection) plan.Left {
	left := plan.Left{Commit: t.commit(slot), Reason: against.reason}
	switch {
	case against.disguises:
		left.Next = regroup()
	case t.Stretch(slot) != t.Stretch(meant):
		left.Next = linear()
	case against.onlyAuthor && meant < slot:
		left.Next = t.joinAdvice(slot, meant)
	case meant < slot:
		left.Next = t.squashRun(meant, slot)
	default:
		left.Next = t.squashRun(slot, meant)
	}
	return left
}

// squashRun is the command that makes one commit of two slots and all between them, which can neither
// conflict nor break anything. If there are commits between, regrouping them is the user's choice.
func (t *tidier) squashRun(first, last int) plan.Command {
	if t.previous(last) == first {
		return plan.Rewrite("squash", t.commit(first), t.commit(last))
	}
	return regroup()
}

// regroup lists the commits and hunks, from which the user makes a plan for shape.
func regroup() plan.Command {
	changes := plan.Rewrite("changes")
	changes.OnlyReads = true
	return changes
}
