package ranges

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/rewrite/linear"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// Written is a range whose new commits are in the store. It is the map from the old commits to them.
type Written struct {
	*Range
	history *commits.History
	// holders gives the new commit that holds each of the user's.
	holders map[object.ID]object.ID
}

// Write runs the plan of a range, and makes the commits for the trees that it gives.
// published are commits of a remote, which are used again where they fit.
func Write(ctx context.Context, t *txn.Txn, r *Range, published []*object.Commit) (*Written, error) {
	if err := verifyMessages(ctx, t, r.Planner.Plan); err != nil {
		return nil, err
	}
	if err := saveScript(t, r); err != nil {
		return nil, err
	}
	trees, err := runScripts(ctx, t, r)
	if _, conflicts := errors.AsType[*merge.Conflict](err); conflicts {
		if err = applyAnswers(ctx, t, r.Planner.Plan); err == nil {
			trees, err = runScripts(ctx, t, r)
		}
	}
	if again, planErr := tidyCoarser(ctx, t, r, err); again {
		return Write(ctx, t, r, published)
	} else if err := cmp.Or(planErr, err); err != nil {
		return nil, err
	}
	t.User.Progress("writing commits", 0, 0)
	writer, err := t.Writer(ctx)
	if err != nil {
		return nil, err
	}
	writer.Published = published
	w := &Written{Range: r, holders: map[object.ID]object.ID{}}
	if w.history, err = writer.Write(r.Planner.Plan, trees); err != nil {
		return nil, err
	}
	for _, g := range plan.Groups(r.Planner.Stretches) {
		for _, source := range g.Sources() {
			w.holders[source.KnownAs()] = w.history.Commits[g].ID
		}
	}
	return w, checkRestated(t, w)
}

// checkRestated makes sure that a range that was restated ends on the tree that it was meant to.
func checkRestated(t *txn.Txn, w *Written) error {
	if w.Line == nil || t.Command == report.CommandAbsorb { // whose plan has changed the tree, and checked it
		return nil
	}
	end, err := t.Store.Commit(w.LineTip())
	if err == nil && end.Tree != w.Line.Final {
		const problem = "the new commits would not end on the tree that they must, which is a fault in git-zerg"
		return failure.Failed.Errorf(problem).Hint("please report it")
	}
	return err
}

// LineTip returns the commit on which a range ends that was restated.
func (w *Written) LineTip() object.ID { return cmp.Or(w.history.Places[w.Line.Tip], w.Line.Tip) }

// Place says where a ref to an old commit belongs now, so that it loses none of its work.
func (w *Written) Place(id object.ID) object.ID {
	if w.Line != nil {
		id = cmp.Or(w.Line.Places[id], id)
	}
	return cmp.Or(w.history.Places[id], id)
}

// CommitOf returns the new commit of a group.
func (w *Written) CommitOf(g *plan.Group) *object.Commit { return w.history.Commits[g] }

// Holder returns the last new commit that holds an old one's work, or "". w may be nil.
func (w *Written) Holder(id object.ID) object.ID {
	if w == nil {
		return ""
	}
	return w.holders[id]
}

// Pairs lists the user's commits that change, each with a new commit that holds its work.
func (w *Written) Pairs() []commits.Rewritten {
	pairs := w.history.Rewritten
	if w.Line == nil {
		return pairs
	}
	for _, e := range w.Line.Events {
		if e.Kind == linear.Folded {
			pairs = append(pairs, commits.Rewritten{Old: e.Commit.KnownAs(), New: w.Place(e.Into.KnownAs())})
		}
	}
	return pairs
}

// NewCommit writes a commit that stands for no old one, with the message that the commit-msg hook leaves.
func NewCommit(
	ctx context.Context, t *txn.Txn, message string, tree object.ID, parents ...object.ID,
) (*object.Commit, error) {
	writer, err := t.Writer(ctx)
	if err != nil {
		return nil, err
	}
	if verifiesMessages(t) {
		m := newMessage{label: fmt.Sprintf("%q", strings.TrimSpace(message)), text: message}
		if message, err = verifyMessage(ctx, t, &object.Commit{Author: writer.Committer}, m); err != nil {
			return nil, err
		}
	}
	return writer.New(message, tree, parents...)
}

func verifiesMessages(t *txn.Txn) bool {
	return !t.DryRun && !t.Options.NoVerify && t.Repo.HasHook(git.CommitMsg)
}

// verifyMessages runs the commit-msg hook on each new message.
func verifyMessages(ctx context.Context, t *txn.Txn, p *plan.Plan) error {
	if !verifiesMessages(t) {
		return nil
	}
	for _, g := range plan.Groups(p.Stretches) {
		if !g.Reworded() {
			continue
		}
		text, err := verifyMessage(ctx, t, g.Lead, newMessage{label: g.Lead.Label(), text: g.Text(), typed: g.Edit})
		if err != nil {
			return err
		}
		g.SetText(text)
	}
	return nil
}

// newMessage is a message that no hook has seen yet.
type newMessage struct {
	// label names its commit in an error.
	label, text string
	// typed is set if the user has just written it in an editor.
	typed bool
}

// verifyMessage runs commit-msg on a commit's new message, and returns what the hook has made of it.
func verifyMessage(ctx context.Context, t *txn.Txn, c *object.Commit, m newMessage) (string, error) {
	t.User.LendTerminal()
	text, err := t.Repo.RunCommitMsg(ctx, c, m.text, m.typed, t.User.Output())
	if git.ExitCode(err) > 0 {
		refusal := failure.Failed.Errorf("the new message of %s was refused by %w", m.label, err)
		if m.typed {
			refusal = refusal.Hint("what you typed is in %s", t.Repo.MessageFile())
		}
		return "", refusal.Hint("mend the message, or skip the hook with --no-verify")
	}
	if err != nil {
		return "", fmt.Errorf("run the commit-msg hook: %w", err)
	}
	if strings.TrimSpace(text) == "" && strings.TrimSpace(m.text) != "" {
		return "", failure.Failed.Errorf("the commit-msg hook emptied the new message of %s", m.label).
			Hint("mend the hook, or skip it with --no-verify")
	}
	return text, CheckMessage(text)
}

// CheckMessage refuses a message that no commit should have. An empty one passes.
func CheckMessage(message string) error {
	switch {
	case len(message) > textfile.MaxSize:
		return failure.Usage.Errorf("the message is above the limit of 1 MiB").Hint("shorten it")
	case message != "" && strings.TrimSpace(message) == "", strings.Contains(message, "\x00"):
		return failure.Usage.Errorf("the message is blank, or holds a NUL").Hint("give it some text")
	}
	return nil
}
