package history

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// publish writes the commits for the checked trees, and moves the refs to them.
func (r *rewrite) publish(ctx context.Context, trees map[*plan.Stretch][]object.ID) error {
	r.progress("writing commits", 0, 0)
	writer, signs, err := r.writer(ctx)
	if err != nil {
		return err
	}
	written, err := writer.Write(r.planner.Plan, trees)
	if err != nil {
		return err
	}
	r.describe(written)
	tip := cmp.Or(written.Places[r.tip], r.tip)
	r.result.NewTip = string(tip)
	branch := git.RefUpdate{Name: git.BranchPrefix + r.repo.Branch, Old: r.tip, New: tip}
	entry := oplog.Entry{Branch: branch.Name, Summary: r.result.summary()}
	if r.opts.ToBranch != "" {
		branch.Name, branch.Old = git.BranchPrefix+r.opts.ToBranch, ""
	}
	if branch.Old == branch.New {
		return nil
	}
	if !signs {
		r.warnIfSigned(written)
	}
	if err := r.warnOfForks(); err != nil {
		return err
	}
	r.warnOfTags()
	stacked, err := r.moveStacked(ctx, written)
	if err != nil {
		return err
	}
	copier := commits.Copier{Store: r.store, Config: r.repo.Config, Committer: writer.Committer}
	copied, skipped, err := copier.Copy(r.refs, written.Rewritten)
	if err != nil {
		return err
	}
	for _, ref := range skipped {
		r.warnf("the notes in %s stay on the old commits; to have rewrites copy them: git config --add notes.rewriteRef %[1]s", ref)
	}
	entry.Refs = slices.Concat([]git.RefUpdate{branch}, stacked, copied)
	if err := r.commit(ctx, entry); err != nil {
		return err
	}
	r.announce(ctx, written.Rewritten)
	return nil
}

// writer also reports whether a real run signs its commits.
func (r *rewrite) writer(ctx context.Context) (w commits.Writer, signs bool, err error) {
	w = commits.Writer{Store: r.store, Format: r.repo.Format}
	if w.Committer, err = r.committer(); err != nil {
		return w, false, err
	}
	if signs, err = r.isOn(r.opts.Sign, "commit.gpgSign"); !signs || w.Committer == object.Nobody {
		return w, signs, err
	}
	r.progress("", 0, 0) // the signer may ask for a passphrase
	dir, err := r.space.Dir("sign")
	if err == nil {
		w.Sign, err = r.repo.NewSigner(ctx, r.opts.SigningKey, w.Committer, dir)
	}
	return w, true, err
}

func (r *rewrite) warnIfSigned(written *commits.History) {
	signed := map[object.ID]bool{}
	for _, pair := range written.Rewritten {
		if r.planner.Commit(pair.Old).Signed {
			signed[pair.Old] = true
		}
	}
	if len(signed) > 0 {
		r.warnf("this makes %s unsigned that had a signature; to sign the new ones, pass -S or set commit.gpgSign", phrase.Count(len(signed), "commit"))
	}
}

func (r *rewrite) warnIfPushed() error {
	if r.unpushed == nil {
		return nil
	}
	unpushed, err := r.unpushed()
	pushed := 0
	for id := range r.planner.Replaced() {
		if !unpushed[id] {
			pushed++
		}
	}
	if err == nil && pushed > 0 {
		r.warnf("this rewrites %s already pushed; the next push must be forced, which `git zerg pr` does with a lease", phrase.Count(pushed, "commit"))
	}
	return err
}
