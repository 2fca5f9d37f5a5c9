package prengine

import (
	"context"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// A forced push carries a lease: it goes through only if the remote branch is still
// at the commit that we saw. That commit must hold nothing that the push would lose.
//
//	a ─ b          what you pushed, and have since rewritten into a'
//	     ╲
//	      c        the remote's tip: a colleague's commit
//	a'             yours: refused, since c would be lost
//	a' ─ c'        yours after a sync or a cherry-pick: forced, with a lease on c
//
// The remote-tracking branch proves nothing, since any fetch moves it to c.

// mustForce reports whether the push has to overwrite the remote's tip, and fails if it may not.
func (s *session) mustForce(ctx context.Context, p proposal, theirs object.ID) (bool, error) {
	if theirs == "" {
		return false, nil
	}
	fastForward, err := s.repo.Contains(ctx, []object.ID{p.tip}, theirs)
	if err != nil {
		return false, err
	}
	missing, known, err := s.missing(ctx, p.offer, theirs)
	if err != nil {
		return false, err
	}
	if known && !missing.Any() {
		return !fastForward, s.warnOfOverwritten(ctx, p, missing)
	}
	if missing.Rewritten {
		return false, failure.Moved.Errorf("someone has rewritten %s; a push would bring the old commits back", s.destination(p.remote.Name)).
			Hint("to take that in, run: %s", s.syncCommand(p.branch))
	}
	refusal := failure.Moved.Errorf("%s is at %s, which your branch never had; a push would drop someone's commits", s.destination(p.remote.Name), theirs.Short()).
		Hint("to take them in, run: %s", s.syncCommand(p.branch))
	if _, upstream := s.repo.Config.Upstream(p.branch); upstream != p.remote.Name && !s.repo.WasPushedTo(ctx, p.refs, p.branch, s.route.Push.Name, p.remote.Name) {
		refusal = refusal.Hint("if that is other work under the same name, rename your branch: git branch -m %s %s", phrase.Quote(p.branch), phrase.Quote(s.freeName(p.offer)))
	}
	return false, refusal
}

func (s *session) warnOfOverwritten(ctx context.Context, p proposal, theirs stack.Theirs) error {
	if len(theirs.Overwritten) == 0 {
		return nil
	}
	commits, err := s.repo.Commits(ctx, p.rng.IDs)
	var labels []string
	for _, c := range theirs.StillHad(commits) {
		labels = append(labels, c.Label())
	}
	if len(labels) > 0 {
		s.warn(fmt.Sprintf("this push brings back %s, which someone's forced push had taken off %s", phrase.Some(labels), s.destination(p.remote.Name)))
	}
	return err
}

// missing finds what others have done to the remote branch, unless that has landed.
// It is not known if this clone lacks the tip.
func (s *session) missing(ctx context.Context, o offer, theirs object.ID) (_ stack.Theirs, known bool, _ error) {
	if found, err := s.repo.ResolveCommit(ctx, string(theirs)); found == "" {
		return stack.Theirs{}, false, err
	}
	d := stack.Divergence{Branch: o.branch, Tips: []object.ID{o.tip}, Remote: theirs, Base: o.rng.Base.Tips}
	if o.tipBeforeTidy != "" { // there may be no reflog
		d.Tips = append(d.Tips, o.tipBeforeTidy)
	}
	if tracking := git.RemotePrefix + s.route.Push.Name + "/" + o.remote.Name; o.refs[tracking].ID != "" {
		d.Tracking = tracking
	}
	store, done := odb.NewForReading(ctx, s.repo)
	defer done()
	missing, err := stack.Missing(ctx, s.repo, store, d)
	if err != nil || missing.Since != "" {
		return missing, true, err
	}
	if landed, err := missing.HaveLanded(ctx, s.repo, store, o.refs[s.repo.Authority(o.refs, o.rng.Base)].ID); landed || err != nil {
		return stack.Theirs{}, true, err
	}
	return missing, true, nil
}

// freeName returns a name like the branch's that is not known to be taken.
func (s *session) freeName(o offer) string {
	for n := 2; ; n++ {
		name := fmt.Sprintf("%s-%d", o.branch, n)
		if o.refs[git.BranchPrefix+name].ID == "" && o.refs[git.RemotePrefix+s.route.Push.Name+"/"+name].ID == "" {
			return name
		}
	}
}
