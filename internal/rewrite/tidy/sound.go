package tidy

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/message"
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
		failures := t.opts.Failures[t.Lead(slot).ID]
		if failures == 0 || t.Gone[slot] || failures < LastFailure && t.squashesInto(slot, moves) {
			continue
		}
		reason := "if it were folded, the command to execute would fail at " + t.Lead(slot).Label()
		return &objection{reason: reason, anyLater: true}
	}
	return nil
}

// squashesInto reports whether moves put all of a commit into the one right before it.
func (t *tidier) squashesInto(to int, moves []timeline.Move) bool {
	from := moves[0].Part.Slot
	parts, err := t.Parts(from)
	return err == nil && len(parts) == len(moves) && t.Previous(from) == to &&
		!slices.ContainsFunc(moves, func(m timeline.Move) bool { return m.To != to })
}

// untruth objects to moves after which the history would tell what did not happen.
func (t *tidier) untruth(moves []timeline.Move) *objection {
	slot := moves[0].Part.Slot
	c := t.Lead(slot)
	for _, m := range moves {
		if to := t.Lead(m.To); t.verdicts[slot].OwnSubject && !message.SamePerson(c.AuthorText(), to.AuthorText()) {
			reason := "it follows up " + to.Label() + ", but has another author, and a subject of its own"
			return &objection{reason: reason, onlyAuthor: true}
		}
	}
	first, _ := timeline.Crossed(moves)
	for between := first; between < slot && len(t.Stretches) > 1; between++ {
		if t.IsMerge(between) && adapts(c.Subject(), between == t.Previous(slot)) {
			return &objection{reason: "it adapts the branch to " + t.Lead(between).Label()}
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

// A coarse fold lends a commit changes to the lines of an earlier one:
//
//	Add the greeter
//	Read the environment
//	└ oops                  changes a line of the greeter, and needs the environment
//
// The second commit then seems to rework the first, and could be folded in its turn. To remember
// what it was would not do, since the next tidy sees only what it has become.

// borrowers lists the commits, noise aside, to which moves would give changes to an earlier commit's lines.
func (t *tidier) borrowers(moves []timeline.Move) (slots []int, err error) {
	for _, m := range moves {
		if t.opts.NoFollowUps || m.To > m.Part.Slot || slices.Contains(slots, m.To) || t.isNoiseSlot(m.To) {
			continue
		}
		trace, err := t.Trace(m.Part, timeline.Back)
		if err != nil {
			return nil, err
		}
		if trace.Owner != timeline.None && trace.Owner < m.To {
			slots = append(slots, m.To)
		}
	}
	return slots, nil
}

// tryUndisguised is [tidier.try] for a guess of ours, which may not make a real commit pass for a follow-up.
func (t *tidier) tryUndisguised(moves []timeline.Move) (*objection, error) {
	borrowers, err := t.borrowers(moves)
	if err != nil {
		return nil, err
	}
	undo, against, err := t.try(moves, beyondDoubt)
	if against != nil || err != nil {
		return against, err
	}
	atRisk, err := t.judgedAs(borrowers, func(v classify.Verdict) bool { return v.OwnSubject })
	if len(atRisk) == 0 || err != nil {
		return nil, err
	}
	undo()
	steps, err := t.judgedAs(atRisk, func(v classify.Verdict) bool { return v.Role == classify.Real })
	if err != nil {
		return nil, err
	}
	if len(steps) == 0 { // they were follow-ups all along
		_, err = t.Move(moves)
		return nil, err
	}
	reason := "if it were folded, " + t.Lead(steps[0]).Label() + " would pass for a follow-up, and be folded too"
	return &objection{reason: reason, disguises: true}, nil
}
