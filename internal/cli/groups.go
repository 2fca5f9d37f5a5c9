package cli

import (
	"slices"

	"github.com/spf13/cobra"
)

// group is the commands that the help lists under one title.
type group struct {
	title    string
	commands []topCommand
}

// topCommand is a command at the top level, which is not built yet.
type topCommand struct {
	name  string
	build func() *cobra.Command
}

// groups lists the commands under what the user is doing, in the order of that work.
func (a *app) groups() []group {
	return []group{
		{"Start, and see where you are:", []topCommand{
			{"new", a.newCommand},
			{"checkout", a.checkoutCommand},
			{"status", a.statusCommand},
			{"stack", a.stackCommand},
		}},
		{"Catch up:", []topCommand{{"sync", a.syncCommand}}},
		{"Make the commits worth reviewing:", []topCommand{
			{"rewrite", a.rewriteCommand},
			shortFor(a.tidyCommand, "tidy", "rewrite"),
			shortFor(a.changesCommand, "changes", "rewrite", "changes"),
			shortFor(a.shapeCommand, "shape", "rewrite", "shape"),
			shortFor(a.editCommand, "edit", "rewrite", "edit"),
		}},
		{"Get it reviewed and landed:", []topCommand{
			{"pr", a.prCommand},
			{"review", a.reviewCommand},
			{"land", a.landCommand},
		}},
		{"Work in a stack:", append(a.walkCommands(), []topCommand{
			{"onto", a.ontoCommand},
			{"backport", a.backportCommand},
		}...)},
		{"After a conflict, or a mistake:", []topCommand{
			{"resolve", a.resolveCommand},
			{"continue", a.continueCommand},
			{"abort", a.abortCommand},
			shortFor(a.undoCommand, "undo", "rewrite", "undo"),
			shortFor(a.logCommand, "log", "rewrite", "log"),
		}},
		{"Set up, and look for trouble:", []topCommand{
			{"skill", a.skillCommand},
			{"lock", a.lockCommand},
			{"doctor", a.doctorCommand},
			{"action", a.actionCommand},
			{"version", a.versionCommand},
			{"completion", a.completionCommand},
		}},
	}
}

// addCommands gives root the command that a line starts with or, if it starts with none, all of them.
// To build them all would add a tenth to every start.
func addCommands(root *cobra.Command, groups []group, args []string) {
	isNamed := func(c topCommand) bool { return len(args) > 0 && args[0] == c.name }
	needsAll := !slices.ContainsFunc(groups, func(g group) bool { return slices.ContainsFunc(g.commands, isNamed) })
	for _, g := range groups {
		root.AddGroup(&cobra.Group{ID: g.title, Title: g.title})
		for _, c := range g.commands {
			if needsAll || isNamed(c) {
				cmd := c.build()
				cmd.GroupID = g.title
				root.AddCommand(cmd)
			}
		}
	}
	root.SetHelpCommandGroupID(groups[len(groups)-1].title)
}
