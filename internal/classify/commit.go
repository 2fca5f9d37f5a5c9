// Package classify says what a commit is (real work, a follow-up, noise, a
// revert) and what a file is (its area; test, docs, generated). The rewrite and
// the pull request both ask it, so they agree. It is pure.
//
// A new signal of a follow-up goes into followup.go, and a new noise word into
// git/message/vocabulary.go.
package classify

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Commit is what the judgement needs to know about a commit.
type Commit struct {
	ID        object.ID // by which other messages name it
	Message   string
	Committer string // "Name <email>"
	Merge     bool
	// Changes are against the parent. Those of a merge are not read.
	Changes []Change
}

// Change is what a commit does to one file. A rename is a deletion and an addition.
type Change struct {
	Path string
	// Old and New are the ids of the contents, and empty where the file is absent.
	Old, New object.ID
	// Hunks are in order and without context, as in `git diff -U0`. A binary file has none.
	Hunks []Hunk
}

// Hunk replaces some lines with others.
type Hunk struct {
	// Start is how many lines of the old file lie above the hunk. For "@@ -l,n" that
	// is l-1, or l if n is 0.
	Start int
	// Removed and Added are the lines, with or without their newlines.
	Removed, Added []string
}

// Role is the part that a commit plays in its branch.
type Role int

// The roles.
const (
	Real      Role = iota // a step of its own
	Merge                 // a merge commit
	Marked                // a fixup!, squash! or amend!
	Noise                 // its message says nothing, as "wip" does
	FollowUp              // it repairs, reworks or formats the branch's own work, whatever it says
	Empty                 // it changes nothing, and has nothing to say
	Cancelled             // it and another commit are exact inverses
)

// None stands in for the index of a commit where there is none.
const None = -1

// Verdict is the judgement of one commit.
type Verdict struct {
	Role Role
	// Target is the index of the earlier commit that this one mainly belongs to, or
	// None. It is never a commit that has a target itself. For a cancelled commit it
	// is the other of the two, earlier or later.
	Target int
	// Marker is set for a marked commit.
	Marker message.Marker
	// Evidence says in words why a follow-up is one. Noise has it too, if it would
	// be a follow-up under any subject.
	Evidence string
	// Minor is set for a real commit that is probably a follow-up, but not surely enough to fold.
	Minor bool
	// OwnSubject is set for a follow-up whose subject says what it does.
	OwnSubject bool

	// Reworks is set for a commit that mostly changes the lines of an earlier one, Owner, and Reverses
	// for one that takes back what Owner's subject claims. A fold would hide that, so it is no follow-up.
	Reworks, Reverses bool
	Owner             int
	// Lost counts the commit's lines that later ones have replaced. LostTo is the last of those.
	Lost, LostTo int
}

// Options adjust the judgement.
type Options struct {
	Noise message.Noise
	// NoFollowUps keeps to marks, noise words and commits that say that they revert.
	NoFollowUps bool
}

// Branch judges each commit of a branch. They come parents first.
func Branch(commits []Commit, opts Options) []Verdict {
	verdicts := Marks(commits)
	messages := make([]message.Message, len(commits))
	for i, c := range commits {
		messages[i] = message.Parse(c.Message)
	}
	cancelInverses(commits, messages, verdicts, opts)
	pulls := collectedPulls(messages)
	judge := func(series bool) []Verdict {
		b := &branch{
			Options: opts, commits: commits, series: series, pulls: pulls, last: None,
			verdicts: slices.Clone(verdicts), lines: ledger{}, subjects: map[string]bool{},
		}
		for i, c := range commits {
			if !c.Merge {
				b.add(i, c, messages[i])
			}
		}
		return b.verdicts
	}
	if first := judge(false); !isSeriesWithFollowUps(first, messages) {
		return first
	}
	return judge(true)
}

// isSeriesWithFollowUps recognises a long branch of which two thirds are real steps,
// each described in a sentence. Its author commits step by step, so the seeming
// follow-ups may well be steps too. Noise and marks do not count: a tidy has folded
// them by now and a pull request has not, and the two must agree.
func isSeriesWithFollowUps(verdicts []Verdict, messages []message.Message) bool {
	const long = 6
	var steps, terse, followUps int
	for i, v := range verdicts {
		switch {
		case v.Role == FollowUp:
			followUps++
		case v.Role == Real && isSentence(messages[i].Subject):
			steps++
		case v.Role == Real:
			terse++
		}
	}
	all := steps + terse + followUps
	return followUps > 0 && all >= long && 3*steps >= 2*all
}

// branch is what the commits so far have said and done.
type branch struct {
	Options
	commits  []Commit
	series   bool            // see isSeriesWithFollowUps
	pulls    map[string]bool // see collectedPulls
	verdicts []Verdict
	lines    ledger
	subjects map[string]bool
	last     int  // the commit that the latest one belongs to, or None
	hasCode  bool // a commit has changed code
}

// add judges the next commit, and records its lines as those of the commit that it belongs to.
func (b *branch) add(i int, c Commit, m message.Message) {
	v, edits := &b.verdicts[i], pairRenames(c.Changes)
	if v.Role == Real {
		work := b.lines.measure(edits)
		*v = b.judge(c, m, work)
		if b.NoFollowUps {
			clear(work.replaced)
		}
		for owner, lines := range work.replaced {
			b.verdicts[owner].Lost, b.verdicts[owner].LostTo = b.verdicts[owner].Lost+lines, i
		}
	}
	home := i
	switch {
	case v.Role == Cancelled, v.Role == Empty:
		home = None
	case v.Target != None:
		home = b.home(v.Target)
		if v.Role != Marked {
			v.Target = home
		}
	}
	if b.lines.record(edits, home); home != None {
		b.last = home
	}
	b.subjects[m.Subject] = true
	b.hasCode = b.hasCode || touches(c, Code)
}

// home follows a commit to the one that it ends up in.
func (b *branch) home(i int) int {
	for b.verdicts[i].Target != None && b.verdicts[i].Role != Cancelled {
		i = b.verdicts[i].Target
	}
	return i
}

func (b *branch) judge(c Commit, m message.Message, work work) Verdict {
	v := Verdict{Target: None}
	if b.Noise.Match(m) && (work.own > 0 || len(c.Changes) == 0 || !b.Noise.MayDescribeWork(m)) {
		v.Role = Noise
	}
	switch {
	case b.NoFollowUps:
	case len(c.Changes) == 0:
		if saysNothing(m, v.Role == Noise) {
			v.Role = Empty
		}
	case !strings.HasPrefix(m.Subject, `Revert "`): // which says what it is
		f := facts{
			work: work, commit: c, message: m,
			noise: v.Role == Noise, series: b.series, repeats: b.subjects[m.Subject],
		}
		f.intent, f.collected = intentOf(m.Subject, f.noise), b.pulls[m.Subject]
		f.next = b.last != None && work.mainOwner() == b.last
		points, evidence := weigh(f)
		switch target := work.mainOwner(); {
		case target == None && v.Role == Real && b.continuesEdit(c, m):
			v.Role, v.Target, v.Evidence = FollowUp, b.last, "goes on with an edit that was made file by file"
		case target == None:
		case v.Role == Real && b.verdicts[target].Role == Noise: // it is the noise that leads up to this commit
		case v.Role == Real && work.own > 0 && reverses(c, b.commits[target]):
			v.Reverses, v.Owner = true, target
		case points < followUpPoints:
			v.Minor = v.Role == Real && isMinor(f, points)
			v.Reworks, v.Owner = v.Role == Real && f.stillReworks(v.Minor), target
		case v.Role == Real:
			v.Role, v.Target, v.Evidence = FollowUp, target, evidence
			v.Reworks, v.Owner, v.OwnSubject = true, target, f.hasOwnSubject()
		default:
			v.Target, v.Evidence = target, evidence
		}
	}
	v.Minor = v.Minor || v.Role == Real && !b.NoFollowUps && b.onlyAccompanies(c, m, work)
	return v
}
