package history

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// verifyRebase runs the pre-rebase hook, which may refuse.
func (s *session) verifyRebase(ctx context.Context, args ...string) error {
	if s.opts.DryRun || s.opts.NoVerify || s.opts.ToBranch != "" {
		return nil
	}
	if err := s.runHook(ctx, git.PreRebase, "", args...); err != nil {
		return failure.Failed.Errorf("the rewrite was refused by %w", err).Hint("skip the hook with --no-verify")
	}
	return nil
}

// verifyMessages runs the commit-msg hook on each new message.
func (r *rewrite) verifyMessages(ctx context.Context) error {
	if r.opts.DryRun || r.opts.NoVerify || !r.repo.HasHook(git.CommitMsg) {
		return nil
	}
	for _, g := range plan.Groups(r.planner.Stretches) {
		if !g.Reworded() {
			continue
		}
		if err := r.verifyMessage(ctx, g); err != nil {
			return err
		}
	}
	return nil
}

// verifyMessage runs commit-msg on a new message, which the hook may change.
func (r *rewrite) verifyMessage(ctx context.Context, g *plan.Group) error {
	r.progress("", 0, 0) // the hook may ask a question
	text, err := r.repo.RunCommitMsg(ctx, g.Lead, g.Text(), g.Edit, r.opts.Output)
	if git.ExitCode(err) > 0 {
		refusal := failure.Failed.Errorf("the new message of %s was refused by %w", g.Lead.Label(), err)
		if g.Edit {
			refusal = refusal.Hint("what you typed is in %s", r.repo.MessageFile())
		}
		return refusal.Hint("mend the message, or skip the hook with --no-verify")
	}
	if err != nil {
		return fmt.Errorf("run the commit-msg hook: %w", err)
	}
	if strings.TrimSpace(text) == "" && strings.TrimSpace(g.Text()) != "" {
		return failure.Failed.Errorf("the commit-msg hook emptied the new message of %s", g.Lead.Label()).
			Hint("mend the hook, or skip it with --no-verify")
	}
	g.SetText(text)
	return checkMessage(g.Text())
}

// runPostRewrite runs post-rewrite. The refs have moved by now, so nothing here is an error.
func (s *session) runPostRewrite(ctx context.Context, rewritten []commits.Rewritten) {
	if s.opts.DryRun || s.opts.ToBranch != "" || len(rewritten) == 0 || !s.repo.HasHook(git.PostRewrite) {
		return
	}
	var list strings.Builder
	for _, pair := range rewritten {
		fmt.Fprintln(&list, pair.Old, pair.New)
	}
	path, err := s.hookFile(list.String())
	if err == nil {
		err = s.runHook(ctx, git.PostRewrite, path, "rebase")
	}
	if err != nil {
		s.warnf("the rewrite is done, but post-rewrite failed: %v", err)
	}
}

func (s *session) runHook(ctx context.Context, hook git.Hook, stdin string, args ...string) error {
	if s.repo.HasHook(hook) {
		s.progress("", 0, 0) // the hook may ask a question
	}
	return s.repo.RunHook(ctx, hook, stdin, s.opts.Output, args...)
}

func (s *session) hookFile(text string) (string, error) {
	f, err := s.space.File("hook")
	if err != nil {
		return "", err
	}
	_, err = f.WriteString(text)
	return f.Name(), scratch.Unusable(cmp.Or(err, f.Close()))
}
