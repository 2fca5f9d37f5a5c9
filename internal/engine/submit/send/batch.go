package send

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/engine/submit/describe"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
)

// State is whether a pull request is a draft.
type State string

// The zero State leaves an open pull request as it is, and makes a new one ready.
const (
	StateDraft      State = "draft"
	StateReady      State = "ready"
	StateDraftIfNew State = "draftIfNew"
)

func (s State) startsAsDraft() bool { return s == StateDraft || s == StateDraftIfNew }

// Wishes are what the user wants of each pull request, besides its commits and its text.
type Wishes struct {
	State                        State
	Labels, Reviewers, Assignees []string
	NoAutoLabels                 bool
	Rerequest, Comment           bool
	// Overwrite lets the text replace what people wrote, and Edited means that the user has seen it in an editor.
	Overwrite, Edited bool
	// RepoNamed means that the user chose the repository that receives it.
	RepoNamed bool
}

// stateOf is the state that the user asked for: by an option, or by giving a title
// that starts as the forge's drafts do.
func (w Wishes) stateOf(p Proposal) State {
	if _, marked := p.Input.Dialect.CutDraft(strings.TrimSpace(p.Input.Title)); marked && w.State != StateReady {
		return cmp.Or(w.State, StateDraft)
	}
	return w.State
}

// Proposal is an offer with its text.
type Proposal struct {
	offer.Offer
	describe.Description
}

// Batch is all that one run publishes. Its lists come parents first.
type Batch struct {
	Proposals []Proposal
	// Along are lower branches that are pushed with the proposals. Their text stays as it is.
	Along []offer.Offer
	// Skipped are the other branches of the stack.
	Skipped []offer.Offer
	// Emptied are the pull requests of those that have no commits left.
	Emptied []*forge.Pull
	// ListsStack means that each body gets the list of its stack. Otherwise a list is left as it is.
	ListsStack bool
	// Repo receives the pull requests, and HeadRepo holds their branches.
	Repo, HeadRepo forge.Name
}

// Offers lists all that is pushed.
func (b Batch) Offers() []offer.Offer {
	offers := slices.Clone(b.Along)
	for _, p := range b.Proposals {
		offers = append(offers, p.Offer)
	}
	return offers
}

// lowestBase returns the base on which all that is pushed stands.
func (b Batch) lowestBase() string {
	offers := b.Offers()
	lowest := slices.IndexFunc(offers, func(o offer.Offer) bool {
		return !slices.ContainsFunc(offers, func(other offer.Offer) bool { return other.Head == o.Base })
	})
	return offers[max(lowest, 0)].Base
}

// Unsent says what is known of each proposal before anything is sent.
func (b Batch) Unsent(w Wishes) []Delivery {
	sent := make([]Delivery, len(b.Proposals))
	for i, p := range b.Proposals {
		d := Delivery{Pull: p.Open, Result: feedback.Result{
			Title: p.Text.Title.String(), Body: p.Text.Body.String(), Draft: w.stateOf(p).startsAsDraft(),
			Repo: b.Repo.String(), HeadRepo: b.HeadRepo.String(),
			Base: p.Base, Head: p.Head, Tip: string(p.Tip), Branch: p.Branch,
			Commits: len(p.Range.IDs), Files: len(p.Input.Files), CodeOwners: p.Owners,
			Labels: w.Labels, Reviewers: w.Reviewers, Assignees: w.Assignees,
		}}
		for _, f := range p.Input.Files {
			d.Added, d.Deleted = d.Added+f.Added, d.Deleted+f.Deleted
		}
		if p.Open != nil {
			d.before, d.Number, d.Ref, d.URL = *p.Open, p.Open.Number, p.Input.Dialect.Ref(p.Open.Number), p.Open.URL
		}
		sent[i] = d
	}
	return sent
}

// Placed returns a proposal whose text says where it forks from its parent, and lists
// all that it stands on and that stand on it.
func (b Batch) Placed(own int, sent []Delivery) Proposal {
	p := b.Proposals[own]
	if p.Text = p.Text.WithFork(p.ParentCommit); !b.ListsStack {
		return p
	}
	entry := func(i int) compose.StackEntry {
		return compose.StackEntry{Ref: sent[i].Ref, Branch: b.Proposals[i].Head, Current: i == own}
	}
	// Parents come first, so one pass down finds those below, and one pass up those above.
	entries, base := []compose.StackEntry{entry(own)}, p.Base
	for i := own - 1; i >= 0; i-- {
		if b.Proposals[i].Head == base {
			entries, base = slices.Insert(entries, 0, entry(i)), b.Proposals[i].Base
		}
	}
	for _, o := range slices.Backward(b.Skipped) { // such as those that only the remote has
		if o.Head == base && o.Open != nil {
			lower := compose.StackEntry{Ref: p.Input.Dialect.Ref(o.Open.Number), Branch: o.Head}
			entries, base = slices.Insert(entries, 0, lower), o.Base
		}
	}
	above := map[string]bool{p.Head: true}
	for i := own + 1; i < len(b.Proposals); i++ {
		if above[b.Proposals[i].Base] {
			entries, above[b.Proposals[i].Head] = append(entries, entry(i)), true
		}
	}
	for _, o := range b.Skipped { // they are left alone, but are still of the stack
		if o.Beyond && o.Open != nil && above[o.Open.Base] {
			upper := compose.StackEntry{Ref: p.Input.Dialect.Ref(o.Open.Number), Branch: o.Head}
			entries, above[o.Head] = append(entries, upper), true
		}
	}
	p.Text = p.Text.WithStack(entries)
	return p
}
