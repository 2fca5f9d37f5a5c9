package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/forge/discover"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

func (a *app) stackCommand() *cobra.Command {
	var opts history.StackOptions
	cmd := &cobra.Command{
		Use:   "stack",
		Short: "Show the stack of branches",
		Long: `Draw the current branch's stack: each branch with its size, its pull request, and
whether it needs a sync or a push. On the trunk, draw every stack.

A stack is branches that start from one another. There is nothing to set up, and
no network is needed.`,
		Example: `  git zerg stack
  git zerg stack split    cut this branch into a stack
  git zerg pr --stack     a pull request for each branch`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.finishInterrupted(cmd.Context())
			stacks, err := history.Stack(cmd.Context(), opts)
			if err != nil {
				return err
			}
			text := func() []line { return drawStacks(stacks, dialectHere(cmd.Context())) }
			return result(a.printer, stacks, text, stackHints(stacks)...)
		},
	}
	cmd.Flags().StringVarP(&opts.Base, "base", "B", "", "the `trunk` that the stack stands on (default: detected)")
	cmd.Flags().BoolVar(&opts.All, "all", false, "draw every stack")
	cmd.AddCommand(a.stackSplitCommand(), a.stackEditCommand())
	return cmd
}

func (a *app) stackSplitCommand() *cobra.Command {
	var opts history.Options
	cmd := &cobra.Command{
		Use:   "split [COMMIT...]",
		Short: "Cut a large branch into a stack",
		Long: `Start a new branch after each named commit or, with none named, cut the branch into
the fewest parts that are within zerg.sizeWarning. No commit changes. The new
branches are named from their subjects, and the top one keeps its name.`,
		Example: `  git zerg stack split -n
  git zerg stack split HEAD~4 HEAD~2`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.report(a.runHistory(opts, func(opts history.Options) (*history.Result, error) {
				return history.SplitStack(cmd.Context(), opts, args)
			}))
		},
	}
	cmd.Flags().StringVarP(&opts.Base, "base", "B", "", "the `trunk` that the stack stands on (default: detected)")
	cmd.Flags().BoolVarP(&opts.DryRun, "dry-run", "n", false, "show the result and change nothing")
	return cmd
}

// dialectHere is that of the repository's forge, as far as that is known offline.
func dialectHere(ctx context.Context) forge.Dialect {
	if repo, err := git.Open(ctx, ""); err == nil {
		if r, err := route.Find(ctx, repo, route.Request{Branch: repo.Branch}); err == nil {
			return r.Dialect
		}
	}
	return discover.UsualDialect()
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

func (v view) splitPreview() (lines []line) {
	if len(v.Branches) == 0 {
		const why = " is within zerg.sizeWarning, or is one commit. To cut it anyway, name the commits to cut after."
		return []line{{plain("Nothing to split: "), bold(v.Branch), plain(why)}}
	}
	for _, b := range v.Branches {
		lines = append(lines, line{bold(b.Name), plain(" on " + b.Parent)})
		for _, c := range b.After {
			lines = append(lines, v.commit(yellow(short(c.ID)), c.Subject))
		}
	}
	return slices.Concat(lines, []line{{}}, hintLines(v.afterSplit()), []line{v.ending("No commit changes. ")})
}

func (v view) afterSplit() []advice.Hint {
	if len(v.Branches) == 0 || v.Outcome == history.Previewed {
		return nil
	}
	return []advice.Hint{advice.Next("to open a pull request for each", advice.Zerg("pr", "--stack"))}
}
