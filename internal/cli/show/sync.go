package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// stackPreview shows an operation on several branches: what came in, and what happened to each.
func (v view) stackPreview() []line {
	lines := v.incoming()
	previous := lines
	for _, b := range v.Branches {
		block := v.branch(b)
		if len(previous) > 1 || len(previous) > 0 && len(block) > 1 {
			lines = append(lines, line{})
		}
		lines, previous = append(lines, block...), block
	}
	return lines
}

func (v view) incoming() []line {
	if v.Trunk == nil || len(v.Trunk.Incoming) == 0 {
		return nil
	}
	heading := line{plain(v.Trunk.Name + " has " + phrase.Count(len(v.Trunk.Incoming), "new commit"))}
	return append([]line{heading}, v.commits(v.Trunk.Incoming)...)
}

func (v view) branch(b history.BranchResult) []line {
	own := v.ofBranch(b)
	heading := func(format string, args ...any) []line {
		return []line{{bold(b.Name), plain(fmt.Sprintf(format, args...))}}
	}
	switch b.State {
	case history.BranchUnchanged:
		return append(heading(" on %s: %s", b.Parent, cmp.Or(b.Reason, "up to date")), own.left()...)
	case history.BranchSkipped:
		return heading(" on %s: skipped, because %s", b.Parent, b.Reason)
	case history.BranchFollowed:
		if b.NewTip != b.OldTip {
			return heading(" is shared: followed, and fast-forwarded to %s", short(b.NewTip))
		}
		return heading(" is shared: followed, and left as it is")
	case history.BranchLanded:
		return append(heading(" has landed in %s", b.Parent), own.droppedSteps()...)
	case history.BranchCreated:
		return append(heading(" on %s: new", b.Parent), append(own.newCommits(), own.dropped()...)...)
	case history.BranchDeleted:
		if b.Reason != "" {
			return append(heading(" is %s: deleted (was %s)", b.Reason, short(b.OldTip)), v.commits(b.Before)...)
		}
		return append(heading(" has landed in %s: deleted (was %s)", b.Parent, short(b.OldTip)), own.droppedSteps()...)
	}
	return slices.Concat(heading(" on %s: %s", b.Parent, countChange(b.Before, b.After)),
		own.newCommits(), own.dropped(), own.left())
}

// ofBranch returns the view of one branch.
func (v view) ofBranch(b history.BranchResult) view {
	own := *v.Result
	own.Before, own.After, own.Steps, own.Left = b.Before, b.After, b.Steps, b.Left
	v.Result = &own
	return v
}

func (v view) afterSync() []advice.Hint {
	prunable := func(b history.BranchResult) bool { return b.State == history.BranchLanded && b.Reason == "" }
	if !slices.ContainsFunc(v.Branches, prunable) {
		return nil
	}
	return []advice.Hint{advice.Next("to delete what has landed", v.typed.Sync("--prune"))}
}

func (v view) syncPreview() []line {
	lines := v.stackPreview()
	var notes []line
	for _, ref := range v.Refs {
		name, isBranch := strings.CutPrefix(ref.Name, "refs/heads/")
		if isBranch && !slices.ContainsFunc(v.Branches, func(b history.BranchResult) bool { return b.Name == name }) {
			notes = append(notes, line{bold(name), plain(" is fast-forwarded to "), yellow(short(ref.New)), plain(".")})
		}
	}
	if v.SwitchedTo != "" && v.Outcome != history.Previewed {
		notes = append(notes, line{plain("You are now on "), bold(v.SwitchedTo), plain(".")})
	}
	notes = append(notes, hintLines(v.afterSync())...)
	switch {
	case len(v.Refs) > 0:
		notes = append(notes, v.ending(""))
	case len(lines) == 0:
		return []line{{bold(v.Branch), plain(" is up to date.")}}
	}
	if len(notes) > 0 && len(lines) > 0 {
		lines = append(lines, line{})
	}
	return append(lines, notes...)
}
