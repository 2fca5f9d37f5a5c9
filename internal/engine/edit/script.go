package edit

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"github.com/git-zerg/git-zerg/internal/audit"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
)

// loadScript replaces the plan with the one that a script describes.
func loadScript(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, text string) error {
	parsed, err := parseScript(t, text)
	if err != nil {
		return err
	}
	return loadParsed(ctx, t, s, r, parsed)
}

func parseScript(t *txn.Txn, text string) (script.Script, error) {
	comment := cmp.Or(t.Repo.Config.Get("core.commentString"), t.Repo.Config.Get("core.commentChar"))
	return script.Parse(text, strings.TrimPrefix(comment, "auto"))
}

func loadParsed(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, parsed script.Script) error {
	for _, o := range parsed.Objects {
		t.Store.Put(o)
	}
	if isForStraightLine(parsed) {
		if err := straighten(ctx, t, s, r); err != nil {
			return err
		}
	}
	lookUp := func(name string) (*object.Commit, error) { return s.lookUp(ctx, t, r, name) }
	loaded, err := script.Load(parsed, r.Planner.Commits, lookUp)
	if err != nil {
		return err
	}
	if last := len(loaded.Stretches) - 1; last >= 0 {
		loaded.Stretches[last].Tree = r.Planner.Stretches[last].Tree // which absorb has changed
	}
	if parsed.Has(script.UpdateRef) && t.Options.UpdateRefs == request.FromConfig {
		t.Options.UpdateRefs = request.On
	}
	r.Planner.Plan = loaded
	return nil
}

// isForStraightLine recognises a script that was saved under --linear: it starts by going to the new base.
func isForStraightLine(s script.Script) bool {
	return len(s.Objects) > 0 && len(s.Lines) > 0 && s.Lines[0].Verb == script.Reset && !s.Has(script.Merge)
}

// asPlanned returns the request that goes on from a conflict in the plan as it is now.
func asPlanned(t *txn.Txn, r *ranges.Range) (planned request.Planned, err error) {
	p := r.Planner.Plan
	planned = request.Planned{For: t.Command, Tree: p.Stretches[len(p.Stretches)-1].Tree, Reasons: map[string]string{}}
	for key, reason := range reasonsOf(p) {
		planned.Reasons[key] = *reason
	}
	for _, c := range r.Input.Lose {
		planned.Dropped = append(planned.Dropped, string(c.KnownAs()))
	}
	planned.Absorbed = map[object.ID]request.Paths{}
	for _, g := range plan.Groups(p.Stretches) {
		if len(g.Absorbed) > 0 {
			planned.Absorbed[g.Lead.KnownAs()] = g.Absorbed
		}
	}
	planned.Script, err = ranges.PortableScript(t.Store, r)
	return planned, err
}

// loadPlanned takes back what asPlanned made.
func loadPlanned(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, planned request.Planned) error {
	if err := dropFirst(ctx, t, s, r, planned.Dropped); err != nil {
		return err
	}
	if stretches := r.Planner.Stretches; len(stretches) > 0 {
		last := stretches[len(stretches)-1]
		r.Input.Edits = []audit.Edit{{From: last.Tip().Tree, To: cmp.Or(planned.Tree, last.Tree)}}
		last.Tree = planned.Tree
	}
	if err := loadScript(ctx, t, s, r, planned.Script); err != nil {
		return err
	}
	for key, reason := range reasonsOf(r.Planner.Plan) {
		*reason = cmp.Or(planned.Reasons[key], *reason)
	}
	for _, g := range plan.Groups(r.Planner.Stretches) {
		g.Absorbed = planned.Absorbed[g.Lead.KnownAs()]
	}
	return nil
}

// reasonsOf yields each reason in a plan, under a key that is the same once the plan has been through a script.
func reasonsOf(p *plan.Plan) iter.Seq2[string, *string] {
	return func(yield func(string, *string) bool) {
		for _, g := range plan.Groups(p.Stretches) {
			lead := string(g.Lead.KnownAs())
			if !yield(lead, &g.Reason) {
				return
			}
			for i, f := range g.Folds {
				if !yield(lead+" "+string(f.Commit.KnownAs()), &g.Folds[i].Reason) {
					return
				}
			}
		}
		for _, s := range p.Stretches {
			for i, d := range s.Drops {
				if !yield(string(d.Commit.KnownAs()), &s.Drops[i].Reason) {
					return
				}
			}
		}
	}
}
