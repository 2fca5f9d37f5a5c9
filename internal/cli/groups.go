package cli

import (
	"slices"

	"github.com/spf13/cobra"
)

// groupByTask has the help list the commands under what the user is doing, in the order of that work.
func groupByTask(root *cobra.Command) {
	groups := []struct {
		title    string
		commands []string
	}{
		{"Start, and see where you are:", []string{"new", "checkout", "status", "stack"}},
		{"Catch up:", []string{"sync"}},
		{"Make the commits worth reviewing:", []string{"rewrite", "tidy", "changes", "shape", "edit"}},
		{"Get it reviewed and landed:", []string{"pr", "review", "land"}},
		{"Work in a stack:", []string{"up", "down", "top", "bottom", "onto", "backport"}},
		{"After a conflict, or a mistake:", []string{"resolve", "continue", "abort", "undo", "log"}},
		{"Set up, and look for trouble:", nil},
	}
	rest := slices.Clone(root.Commands())
	root.ResetCommands()
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, name := range group.commands {
			if i := slices.IndexFunc(rest, func(c *cobra.Command) bool { return c.Name() == name }); i >= 0 {
				rest[i].GroupID = group.title
				root.AddCommand(rest[i])
				rest = slices.Delete(rest, i, i+1)
			}
		}
	}
	last := groups[len(groups)-1].title
	for _, cmd := range rest {
		cmd.GroupID = last
	}
	root.AddCommand(rest...)
	root.SetHelpCommandGroupID(last)
}
