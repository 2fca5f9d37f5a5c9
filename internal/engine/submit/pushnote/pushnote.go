// Package pushnote explains a forced push to the reviewers of a pull request.
package pushnote

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/engine/submit/describe"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/sanitize"
)

// maxCommentFiles is the most files that a comment lists.
const maxCommentFiles = 30

// Push is a forced push of a pull request's branch.
type Push struct {
	// Old is the tip that was replaced, and Range holds the commits that are offered now.
	Old   object.ID
	Range *git.Range
	// Base is the pull request's base.
	Base string
	// FormerBase lists the refs, local and remote, of the base that it had before the push.
	FormerBase []string
	// Trunk holds the tips of the stack's trunk.
	Trunk []object.ID
}

// Explain returns the comment that tells reviewers what a push changed.
func Explain(ctx context.Context, repo *git.Repo, refs git.Refs, p Push) (sanitize.Body, error) {
	before, beforeErr := readRevision(ctx, repo, p.Range.Branch, p.Old, formerBase(ctx, repo, refs, p))
	after, afterErr := readRevision(ctx, repo, p.Range.Branch, p.Range.Tip, p.Range.Base)
	stats, err := repo.Numstat(ctx, p.Old, p.Range.Tip)
	withdrawn, withdrawnErr := withdrawnFiles(ctx, repo, p)
	if err := cmp.Or(beforeErr, afterErr, err, withdrawnErr); err != nil {
		return sanitize.Body{}, fmt.Errorf("could not compare the branch with what it replaced: %w", err)
	}
	changed := changedFiles(before, after, describe.PathsOf(stats))
	return sanitize.NewBody(pushComment(before, after, changed, withdrawn, p.Base))
}

// withdrawnFiles returns the files that the replaced commits touched, a parent's too,
// and that no commit above the trunk touches now. That is how a secret is taken out.
func withdrawnFiles(ctx context.Context, repo *git.Repo, p Push) (map[string]bool, error) {
	withdrawn, err := touchedFiles(ctx, repo, p.Old, append(slices.Clone(p.Trunk), p.Range.Tip))
	if err != nil {
		return nil, err
	}
	kept, err := touchedFiles(ctx, repo, p.Range.Tip, p.Trunk)
	maps.DeleteFunc(withdrawn, func(path string, _ bool) bool { return kept[path] })
	return withdrawn, err
}

// touchedFiles returns the files of the commits that tip has and others lack.
func touchedFiles(ctx context.Context, repo *git.Repo, tip object.ID, others []object.ID) (map[string]bool, error) {
	graph, err := repo.ReadGraph(ctx, []object.ID{tip}, others)
	if err != nil {
		return nil, err
	}
	commits, err := repo.CommitChanges(ctx, graph.Between(tip))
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
func formerBase(ctx context.Context, repo *git.Repo, refs git.Refs, p Push) git.Base {
	base := p.Range.Base
	base.Tips = slices.Clone(base.Tips)
	for _, ref := range p.FormerBase {
		if id := refs[ref].ID; id != "" {
			logs, _ := repo.Reflogs(ctx, []string{ref}) // without one, the comment may list more than it needs to
			for _, entry := range logs[ref] {
				base.Tips = append(base.Tips, entry.ID)
			}
			base.Tips = append(base.Tips, id)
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

func readRevision(
	ctx context.Context, repo *git.Repo, branch string, tip object.ID, base git.Base,
) (r revision, err error) {
	rng, err := repo.RangeOf(ctx, branch, tip, base)
	if err != nil {
		return r, err
	}
	r = revision{tip: tip, commits: len(rng.IDs), files: map[string]classify.Change{}}
	if r.base, err = repo.MergeBase(ctx, tip, base.Tips); err != nil {
		return r, err
	}
	changes, err := repo.ChangesBetween(ctx, r.base, tip)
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
	text := fmt.Sprintf("Force-pushed from %s to %s (%s)", from, after.tip.Short(),
		phrase.Count(after.commits, "commit"))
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
