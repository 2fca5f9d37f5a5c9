package prengine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/sanitize"
)

// maxCommentFiles is the most files that a comment lists.
const maxCommentFiles = 30

// commentOnPush explains a forced push to the reviewers, if that was asked for.
// It reports whether it added a comment.
func (s *session) commentOnPush(ctx context.Context, srv *server, p proposal, d delivery) bool {
	if !s.opts.Comment {
		return false
	}
	if !d.Forced {
		if !s.opts.Stack {
			s.note("no push was forced, so there is nothing to explain in a comment")
		}
		return false
	}
	text, err := s.explainPush(ctx, p, d)
	if err == nil {
		err = srv.Comment(ctx, d.pull, text)
	}
	s.warnAbout(ctx, err)
	return err == nil
}

func (s *session) explainPush(ctx context.Context, p proposal, d delivery) (sanitize.Body, error) {
	before, beforeErr := s.readRevision(ctx, p.branch, d.push.Old, s.formerBase(ctx, p, d.before.Base))
	after, afterErr := s.readRevision(ctx, p.branch, p.tip, p.rng.Base)
	differing, err := s.repo.Numstat(ctx, d.push.Old, p.tip)
	withdrawn, withdrawnErr := s.withdrawnFiles(ctx, p, d.push.Old)
	if err := cmp.Or(beforeErr, afterErr, err, withdrawnErr); err != nil {
		return sanitize.Body{}, fmt.Errorf("could not compare the branch with what it replaced: %w", err)
	}
	return sanitize.NewBody(pushComment(before, after, changedFiles(before, after, pathsOf(differing)), withdrawn, p.base.Branch))
}

// withdrawnFiles returns the files that the replaced commits touched, a parent's too,
// and that no commit above the trunk touches now. That is how a secret is taken out.
func (s *session) withdrawnFiles(ctx context.Context, p proposal, old object.ID) (map[string]bool, error) {
	trunk, err := stack.TrunkOf(ctx, s.repo, p.refs, p.branch)
	if err != nil {
		trunk = p.rng.Base
	}
	withdrawn, err := s.touchedFiles(ctx, old, append(slices.Clone(trunk.Tips), p.tip))
	if err != nil {
		return nil, err
	}
	kept, err := s.touchedFiles(ctx, p.tip, trunk.Tips)
	maps.DeleteFunc(withdrawn, func(path string, _ bool) bool { return kept[path] })
	return withdrawn, err
}

// touchedFiles returns the files of the commits that tip has and others lack.
func (s *session) touchedFiles(ctx context.Context, tip object.ID, others []object.ID) (map[string]bool, error) {
	graph, err := s.repo.ReadGraph(ctx, []object.ID{tip}, others)
	if err != nil {
		return nil, err
	}
	commits, err := s.repo.CommitChanges(ctx, graph.Between(tip))
	files := map[string]bool{}
	for _, changes := range commits {
		for _, change := range changes {
			files[change.Path] = true
		}
	}
	return files, err
}

// formerBase is the base of the branch as it was. Its parent may have been rewritten
// too, so this has all that the parent has ever held.
func (s *session) formerBase(ctx context.Context, p proposal, parent string) git.Base {
	base := p.rng.Base
	base.Tips = slices.Clone(base.Tips)
	for _, ref := range []string{git.BranchPrefix + parent, git.RemotePrefix + s.route.BaseRemote + "/" + parent} {
		if id := p.refs[ref].ID; id != "" {
			logs, _ := s.repo.Moves(ctx, []string{ref}) // without one, the comment may list more than it needs to
			for _, move := range append(logs[ref], git.Move{ID: id}) {
				base.Tips = append(base.Tips, move.ID)
			}
		}
	}
	return base
}

// revision is one state of a pull request: its commits, and what they do to each file.
type revision struct {
	tip, base object.ID
	commits   int
	files     map[string]classify.Change
}

func (s *session) readRevision(ctx context.Context, branch string, tip object.ID, base git.Base) (r revision, err error) {
	rng, err := s.repo.RangeOf(ctx, branch, tip, base)
	if err != nil {
		return r, err
	}
	r = revision{tip: tip, commits: len(rng.IDs), files: map[string]classify.Change{}}
	if r.base, err = s.repo.MergeBase(ctx, tip, base.Tips); err != nil {
		return r, err
	}
	changes, err := s.repo.ChangesBetween(ctx, r.base, tip)
	for _, c := range changes {
		r.files[c.Path] = c
	}
	return r, err
}

// changedFiles leaves out, of the files that differ between two revisions, those
// that differ only through the base: the branch does the same to them as before.
func changedFiles(before, after revision, differing []string) []string {
	slices.Sort(differing)
	return slices.DeleteFunc(differing, func(path string) bool {
		old, now := before.files[path], after.files[path]
		sameLines := slices.EqualFunc(old.Hunks, now.Hunks, func(a, b classify.Hunk) bool {
			return slices.Equal(a.Removed, b.Removed) && slices.Equal(a.Added, b.Added)
		})
		untouched := old.Path == "" && now.Path == ""
		return untouched || old.Old != now.Old && len(now.Hunks) > 0 && sameLines
	})
}

// pushComment writes the comment, in Markdown. It names no withdrawn file, nor the old
// tip if there is one, since a forge makes that a link to the file.
func pushComment(before, after revision, changed []string, withdrawn map[string]bool, base string) string {
	from := phrase.Count(before.commits, "commit")
	if len(withdrawn) == 0 {
		from = fmt.Sprintf("%s (%s)", before.tip.Short(), from)
	}
	text := fmt.Sprintf("Force-pushed from %s to %s (%s)", from, after.tip.Short(), phrase.Count(after.commits, "commit"))
	rebased := before.base != after.base
	if rebased {
		text += ", onto the present " + sanitize.Code(base)
	}
	switch {
	case len(changed) == 0 && rebased:
		return text + ". Apart from the base, the code is the same."
	case len(changed) == 0:
		return text + ". The code is the same: only the commits were rewritten."
	case rebased:
		text += ". Apart from the base, this changed:\n"
	default:
		text += ". This changed:\n"
	}
	named := slices.DeleteFunc(slices.Clone(changed), func(path string) bool { return withdrawn[path] })
	for _, path := range named[:min(len(named), maxCommentFiles)] {
		text += "\n- " + sanitize.Code(path) + lineCounts(before.files[path], after.files[path])
	}
	if more := len(named) - maxCommentFiles; more > 0 {
		text += "\n- and " + phrase.Count(more, "more file")
	}
	if unnamed := len(changed) - len(named); unnamed > 0 {
		text += "\n- " + phrase.Count(unnamed, "file") + " that the branch no longer touches"
	}
	return text
}

// lineCounts says how many lines a file has gained and lost from one change of it to the other.
func lineCounts(before, after classify.Change) string {
	gained := map[string]int{}
	for sign, change := range map[int]classify.Change{-1: before, 1: after} {
		for _, hunk := range change.Hunks {
			for _, line := range hunk.Added {
				gained[line] += sign
			}
			for _, line := range hunk.Removed {
				gained[line] -= sign
			}
		}
	}
	added, removed := 0, 0
	for _, n := range gained {
		added, removed = added+max(n, 0), removed+max(-n, 0)
	}
	if added+removed == 0 {
		return ""
	}
	return fmt.Sprintf(" (+%d -%d)", added, removed)
}
