package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/cli/show"
)

// group is the commands that the help lists under one title.
type group struct {
	title    string
	commands []topCommand
}

// topCommand is a command at the top level, which is not built yet.
type topCommand struct {
	name  string
	build func(*runner) *cobra.Command
}

// groups lists the commands under what the user is doing, in the order of that work.
func groups() []group {
	return []group{
		{"Start, and see where you are:", []topCommand{
			{"new", newCommand},
			{"checkout", checkoutCommand},
			{"status", statusCommand},
			{"stack", stackCommand},
		}},
		{"Catch up:", []topCommand{{"sync", syncCommand}}},
		{"Make the commits worth reviewing:", []topCommand{
			{"rewrite", rewriteCommand},
			shortFor(tidyCommand, "tidy", "rewrite"),
			shortFor(printing(changesCommand), "changes", "rewrite", "changes"),
			shortFor(shapeCommand, "shape", "rewrite", "shape"),
			shortFor(editCommand, "edit", "rewrite", "edit"),
		}},
		{"Get it reviewed and landed:", []topCommand{
			{"pr", prCommand},
			{"review", printing(reviewCommand)},
			{"land", landCommand},
		}},
		{"Work in a stack:", append(walkCommands(), []topCommand{
			{"onto", ontoCommand},
			{"backport", backportCommand},
		}...)},
		{"After a conflict, or a mistake:", []topCommand{
			{"resolve", resolveCommand},
			{"continue", continueCommand},
			{"abort", abortCommand},
			shortFor(undoCommand, "undo", "rewrite", "undo"),
			shortFor(logCommand, "log", "rewrite", "log"),
		}},
		{"Set up, and look for trouble:", []topCommand{
			{"skill", printing(skillCommand)},
			{"lock", lockCommand},
			{"doctor", doctorCommand},
			{"action", actionCommand},
			{"version", printing(versionCommand)},
			{"completion", printing(completionCommand)},
		}},
	}
}

// printing is for a command that takes no lock, and so needs only the printer.
func printing(build func(*show.Printer) *cobra.Command) func(*runner) *cobra.Command {
	return func(run *runner) *cobra.Command { return build(run.out) }
}

// addCommands gives root the command that a line starts with or, if it starts with none, all of them.
// To build them all would add a tenth to every start.
func addCommands(root *cobra.Command, run *runner, args []string) {
	groups := groups()
	isNamed := func(c topCommand) bool { return len(args) > 0 && args[0] == c.name }
	needsAll := !slices.ContainsFunc(groups, func(g group) bool { return slices.ContainsFunc(g.commands, isNamed) })
	for _, g := range groups {
		root.AddGroup(&cobra.Group{ID: g.title, Title: g.title})
		for _, c := range g.commands {
			if needsAll || isNamed(c) {
				cmd := c.build(run)
				cmd.GroupID = g.title
				root.AddCommand(cmd)
			}
		}
	}
	root.SetHelpCommandGroupID(groups[len(groups)-1].title)
}
