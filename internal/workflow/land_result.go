package workflow

import (
	"slices"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/land"
	"github.com/git-zerg/git-zerg/internal/failure"
)

// Landed is what became of a [Landing]. Encoded as JSON, it is what --json prints.
type Landed struct {
	Outcome LandOutcome `json:"outcome"`
	// Branch is the one that was to land.
	Branch string `json:"branch"`
	// Pulls come bottom first.
	Pulls []*LandedPull `json:"pullRequests"`
	// Deleted are the local branches that were pruned, and SwitchedTo is where that leaves you.
	Deleted    []string `json:"deleted"`
	SwitchedTo string   `json:"switchedTo,omitempty"`

	// unsure is the number of a pull request whose merge was cut short, or 0.
	unsure int
}

// LandOutcome is how a landing ended.
type LandOutcome string

// The outcomes.
const (
	OutcomeLanded  LandOutcome = "landed"
	OutcomeQueued  LandOutcome = "queued"
	OutcomeStopped LandOutcome = "stopped"
	OutcomePreview LandOutcome = "preview"
)

// LandedPull is how far one pull request has come.
type LandedPull struct {
	Number int       `json:"number"`
	Ref    string    `json:"ref"`
	Branch string    `json:"branch"`
	Base   string    `json:"base"`
	URL    string    `json:"url"`
	State  PullState `json:"state"`
	// Merged and Pushed say what this run did. Commit is what the merge made, if the server says.
	Merged   bool           `json:"merged"`
	Pushed   bool           `json:"pushed"`
	Method   land.Method    `json:"method,omitempty"`
	Commit   string         `json:"commit,omitempty"`
	Blockers []land.Blocker `json:"blockers"`
	// WouldPush means, in a dry run, that it is sure to be synced and pushed first.
	WouldPush bool `json:"wouldPush,omitempty"`

	// pushedOver is the head that it had before this run's push.
	pushedOver string
}

// PullState is the state of a [LandedPull].
type PullState string

// The states.
const (
	PullLanded  PullState = "landed"
	PullQueued  PullState = "queued"
	PullReady   PullState = "ready"
	PullBlocked PullState = "blocked"
	PullWaiting PullState = "waiting" // for its turn
	PullRemains PullState = "remains" // it stands above those that were to land
)

// see takes in what a round has read.
func (r *Landed) see(v land.View) {
	for _, s := range v.Landed {
		if s.Branch != nil { // or else it is old news
			pull := r.add(v, s, PullLanded)
			pull.State, pull.Blockers = PullLanded, []land.Blocker{}
		}
	}
	for _, s := range v.Open {
		r.add(v, s, PullWaiting)
	}
}

// numbers gives each branch's pull request.
func (r *Landed) numbers() map[string]int {
	numbers := map[string]int{}
	for _, p := range r.Pulls {
		numbers[p.Branch] = p.Number
	}
	return numbers
}

func (r *Landed) add(v land.View, s land.Step, state PullState) *LandedPull {
	if r.pull(s) == nil {
		r.Pulls = append(r.Pulls, &LandedPull{
			Number: s.Pull.Number, Ref: v.Ref(s), Branch: s.Name, URL: s.Pull.URL,
			State: state, Blockers: []land.Blocker{},
		})
	}
	pull := r.pull(s)
	pull.Base = s.Pull.Base
	return pull
}

func (r *Landed) pull(s land.Step) *LandedPull {
	if i := slices.IndexFunc(r.Pulls, func(p *LandedPull) bool { return p.Number == s.Pull.Number }); i >= 0 {
		return r.Pulls[i]
	}
	return nil
}

func (p *LandedPull) judged(v land.Verdict) {
	switch p.Blockers = append([]land.Blocker{}, v.Blockers...); {
	case p.Merged:
	case v.IsQueued():
		p.State = PullQueued
	case len(v.Blockers) > 0:
		p.State = PullBlocked
	default:
		p.State = PullReady
	}
}

func (p *LandedPull) sent(m land.Merge, merged land.Merged) {
	if p.Method, p.State = m.Method, PullQueued; !merged.Queued {
		p.State, p.Merged, p.Commit = PullLanded, true, merged.Commit
	}
}

func (r *Landed) pruned(result *history.Result) {
	for _, b := range result.Branches {
		if b.State == history.BranchDeleted {
			r.Deleted = append(r.Deleted, b.Name)
		}
	}
	r.SwitchedTo = result.SwitchedTo
}

func (r *Landed) finish(dryRun bool) Landed {
	r.Pulls, r.Deleted = append([]*LandedPull{}, r.Pulls...), append([]string{}, r.Deleted...)
	own := slices.IndexFunc(r.Pulls, func(p *LandedPull) bool { return p.Branch == r.Branch })
	switch {
	case dryRun:
		r.Outcome = OutcomePreview
	case own >= 0 && r.Pulls[own].State == PullLanded:
		r.Outcome = OutcomeLanded
	case own >= 0 && r.Pulls[own].State == PullQueued:
		r.Outcome = OutcomeQueued
	default:
		r.Outcome = OutcomeStopped
	}
	return *r
}

// explain adds to an error how to go on, where running the command again is what helps.
func (r *Landed) explain(err error, again advice.Command) error {
	if err == nil {
		return nil
	}
	explained := failure.Wrap(err)
	if i := slices.IndexFunc(r.Pulls, func(p *LandedPull) bool { return p.Number == r.unsure }); i >= 0 {
		explained = explained.Hint("the merge of %s may have gone through", r.Pulls[i].Ref)
	}
	hasBegun := slices.ContainsFunc(r.Pulls, func(p *LandedPull) bool { return p.State == PullLanded })
	switch kind := failure.KindOf(err); {
	case kind == failure.Interrupted,
		hasBegun && kind == failure.Failed && len(advice.Steps(failure.Advice(err)...)) == 0:
		return explained.Next("to find out what has landed, and do the rest", again)
	case kind == failure.Conflict:
		return explained.Next("to land the rest once that is resolved", again)
	}
	return explained
}
