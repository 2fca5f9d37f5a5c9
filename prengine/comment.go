package prengine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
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
	before, err := s.readOldRevision(ctx, p, d)
	var after revision
	if err == nil {
		after, err = s.readRevision(ctx, p.rng)
	}
	var text sanitize.Body
	if err == nil {
		text, err = sanitize.NewBody(explainPush(before, after, p.base.Branch))
	}
	if err == nil {
		err = srv.Comment(ctx, d.pull, text)
	}
	s.warnAbout(ctx, err)
	return err == nil
}

// revision is one state of a pull request: its commits, and what they change.
type revision struct {
	tip, base object.ID
	commits   int
	files     map[string]git.FilePatch
}

// readOldRevision reads the branch as it was before the push. Its parent may have been
// rewritten too, so all that the parent has ever held is left out.
func (s *session) readOldRevision(ctx context.Context, p proposal, d delivery) (revision, error) {
	base := p.rng.Base
	base.Tips = slices.Clone(base.Tips)
	for _, ref := range []string{git.BranchPrefix + d.before.Base, git.RemotePrefix + s.route.BaseRemote + "/" + d.before.Base} {
		if id := p.refs[ref].ID; id != "" {
			logs, _ := s.repo.Moves(ctx, []string{ref}) // without one, the comment may list more than it needs to
			for _, move := range append(logs[ref], git.Move{ID: id}) {
				base.Tips = append(base.Tips, move.ID)
			}
		}
	}
	rng, err := s.repo.RangeOf(ctx, p.branch, d.push.Old, base)
	if err != nil {
		return revision{}, err
	}
	return s.readRevision(ctx, rng)
}

func (s *session) readRevision(ctx context.Context, rng *git.Range) (r revision, err error) {
	r = revision{tip: rng.Tip, commits: len(rng.IDs)}
	if r.base, err = s.repo.MergeBase(ctx, rng.Tip, rng.Base.Tips); err == nil {
		r.files, err = s.repo.FilePatches(ctx, r.base, rng.Tip)
	}
	return r, err
}

// explainPush writes the comment, in Markdown.
func explainPush(before, after revision, base string) string {
	text := fmt.Sprintf("Force-pushed from %s (%s) to %s (%s)",
		before.tip.Short(), phrase.Count(before.commits, "commit"), after.tip.Short(), phrase.Count(after.commits, "commit"))
	rebased := before.base != after.base
	if rebased {
		text += ", onto the present " + sanitize.Code(base)
	}
	changed := changedFiles(before, after)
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
	for _, path := range changed[:min(len(changed), maxCommentFiles)] {
		text += "\n- " + sanitize.Code(path) + lineCounts(before.files[path].Lines, after.files[path].Lines)
	}
	if more := len(changed) - maxCommentFiles; more > 0 {
		text += "\n- and " + phrase.Count(more, "more file")
	}
	return text
}

// changedFiles lists the files to which the branch now does something else.
func changedFiles(before, after revision) []string {
	paths := slices.Concat(slices.Collect(maps.Keys(before.files)), slices.Collect(maps.Keys(after.files)))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		old, now := before.files[path], after.files[path]
		baseChanged := old.Before != now.Before
		return old.After == now.After || baseChanged && len(now.Lines) > 0 && slices.Equal(old.Lines, now.Lines)
	})
}

// lineCounts says how many lines a file has gained and lost between two of its patches.
func lineCounts(before, after []string) string {
	gained := map[string]int{}
	for sign, lines := range map[int][]string{-1: before, 1: after} {
		for _, line := range lines {
			if strings.HasPrefix(line, "+") {
				gained[line[1:]] += sign
			} else {
				gained[line[1:]] -= sign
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
