package show

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Stacks prints the result of `stack`. Only the text needs the dialect.
func Stacks(p *Printer, stacks *history.Stacks, dialect func() forge.Dialect) error {
	return result(p, stacks, func() []line { return drawStacks(stacks, dialect()) }, stackHints(stacks)...)
}

// drawStacks draws a tree for each trunk, with the facts about its branches in columns.
func drawStacks(stacks *history.Stacks, dialect forge.Dialect) []line {
	rows := stackRows(stacks)
	var nameWidth, sizeWidth int
	for _, row := range rows {
		nameWidth, sizeWidth = max(nameWidth, columns(row.lead+row.name)), max(sizeWidth, columns(row.size()))
	}
	var lines []line
	for _, row := range rows {
		lines = append(lines, row.draw(nameWidth, sizeWidth, dialect))
	}
	if stacks.Paused != nil {
		return slices.Concat(lines, []line{{}}, pauseLines(stacks.Paused))
	}
	if hints := stackHints(stacks); len(hints) > 0 {
		return slices.Concat(lines, []line{{}}, hintLines(hints))
	}
	return lines
}

// stackRows lists each trunk, and under it the tree of its branches.
func stackRows(stacks *history.Stacks) (rows []stackRow) {
	trunks := []string{stacks.Trunk}
	if stacks.OnTrunk != "" && stacks.OnTrunk != stacks.Trunk {
		trunks = []string{stacks.OnTrunk, stacks.Trunk}
	}
	for _, b := range stacks.Branches {
		if !slices.Contains(trunks, b.Parent) && isBottom(stacks.Branches, b) {
			trunks = append(trunks, b.Parent)
		}
	}
	for _, trunk := range trunks {
		current := trunk == stacks.OnTrunk
		if above := rowsAbove(stacks.Branches, trunk, ""); len(above) > 0 || len(trunks) == 1 || current {
			rows = append(append(rows, stackRow{name: trunk, current: current}), above...)
		}
	}
	return rows
}

// isBottom reports whether b stands on none of the branches.
func isBottom(branches []history.StackBranch, b history.StackBranch) bool {
	return !slices.ContainsFunc(branches, func(other history.StackBranch) bool { return other.Name == b.Parent })
}

type stackRow struct {
	lead, name string
	branch     *history.StackBranch // nil for a trunk
	current    bool
}

func rowsAbove(branches []history.StackBranch, parent, margin string) (rows []stackRow) {
	children := slices.DeleteFunc(slices.Clone(branches), func(b history.StackBranch) bool {
		return b.Parent != parent
	})
	for i, b := range children {
		lead, below := "├ ", "│ "
		if i == len(children)-1 {
			lead, below = "└ ", "  "
		}
		rows = append(rows, stackRow{margin + lead, b.Name, &b, b.Current})
		rows = append(rows, rowsAbove(branches, b.Name, margin+below)...)
	}
	return rows
}

func (r stackRow) size() string {
	if r.branch == nil {
		return ""
	}
	return fmt.Sprintf("%s, +%d -%d", phrase.Count(r.branch.Commits, "commit"), r.branch.Added, r.branch.Deleted)
}

func (r stackRow) draw(nameWidth, sizeWidth int, dialect forge.Dialect) line {
	b, mark, name := r.branch, plain("  "), plain(r.name)
	if r.current {
		mark, name = green("* "), bold(r.name)
	}
	if b == nil {
		return line{mark, name}
	}
	var facts line
	if b.PullRequest != nil {
		facts = append(facts, cyan("  "+dialect.Ref(*b.PullRequest)))
	}
	switch {
	case b.Landed:
		facts = append(facts, green("  landed"))
	case b.NeedsSync:
		facts = append(facts, yellow("  needs a sync"))
	case b.NeedsPush:
		facts = append(facts, yellow("  needs a push"))
	}
	size := r.size()
	if len(facts) > 0 {
		size = pad(size, sizeWidth)
	}
	gap := strings.Repeat(" ", nameWidth-columns(r.lead+r.name)+2)
	return append(line{mark, dim(r.lead), name, plain(gap), dim(size)}, facts...)
}

// stackHints names the next command, if the user is on one of the branches and it would serve them all.
func stackHints(stacks *history.Stacks) []advice.Hint {
	if stacks.Paused != nil {
		return pauseHints(stacks.Paused)
	}
	some := func(is func(history.StackBranch) bool) bool { return slices.ContainsFunc(stacks.Branches, is) }
	bottoms := slices.DeleteFunc(slices.Clone(stacks.Branches), func(b history.StackBranch) bool {
		return !isBottom(stacks.Branches, b)
	})
	sync, isOn := advice.Zerg("sync"), len(bottoms) == 1 && some(func(b history.StackBranch) bool { return b.Current })
	if !isOn {
		sync = sync.With("--all")
	}
	switch {
	case some(func(b history.StackBranch) bool { return b.Landed }):
		return []advice.Hint{advice.Next("to catch up, and delete what has landed", sync.With("--prune"))}
	case isOn && bottoms[0].PullRequest != nil && !bottoms[0].NeedsPush &&
		some(func(b history.StackBranch) bool { return b.NeedsRestack }):
		return []advice.Hint{advice.Next("to put each branch back on its parent", sync.With("--restack"))}
	case some(func(b history.StackBranch) bool { return b.NeedsSync }):
		return []advice.Hint{advice.Next("to catch up", sync)}
	case isOn && some(func(b history.StackBranch) bool { return b.NeedsPush }):
		return []advice.Hint{advice.Next("to push, and open or update the pull requests", advice.Zerg("pr", "--stack"))}
	}
	return nil
}
