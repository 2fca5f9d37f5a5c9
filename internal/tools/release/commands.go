package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// exitCodes is the part of the manual that no command's help holds.
var exitCodes = []struct{ code, meaning string }{
	{"0", "Done, or nothing to do"},
	{"1", "Failure"},
	{"2", "Bad usage or a bad argument"},
	{"3", "Conflict"},
	{"4", "Authentication or permission"},
	{"5", "The feature is locked, the branch moved meanwhile, or only you can tell what is meant"},
	{"6", "--check found work to do, or a pull request is not ready to land"},
	{"130", "Interrupted"},
}

// documented lists cmd and the visible commands below it, parents first.
func documented(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, child := range children(cmd) {
		all = append(all, documented(child)...)
	}
	return all
}

func children(cmd *cobra.Command) []*cobra.Command {
	isUnavailable := func(c *cobra.Command) bool { return !c.IsAvailableCommand() }
	return slices.DeleteFunc(slices.Clone(cmd.Commands()), isUnavailable)
}

// pageName returns, for example, git-zerg-rewrite-squash.
func pageName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

func synopsis(cmd *cobra.Command) string {
	if !cmd.Runnable() {
		return cmd.CommandPath() + " COMMAND [flags]"
	}
	cmd.LocalFlags() // merges in the inherited flags, without which UseLine leaves out "[flags]"
	return cmd.UseLine()
}

// block is a paragraph of help. An indented one is a table or a list, whose
// layout must be kept.
type block struct {
	text         string
	preformatted bool
}

func description(cmd *cobra.Command) []block {
	var blocks []block
	for paragraph := range strings.SplitSeq(cmp.Or(cmd.Long, cmd.Short+"."), "\n\n") {
		start := len(blocks)
		for line := range strings.Lines(paragraph) {
			line, indented := strings.CutPrefix(line, "  ")
			if len(blocks) == start || blocks[len(blocks)-1].preformatted != indented {
				blocks = append(blocks, block{preformatted: indented})
			}
			blocks[len(blocks)-1].text += strings.TrimSuffix(line, "\n") + "\n"
		}
	}
	return blocks
}

func examples(cmd *cobra.Command) string {
	return strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n")[1:] + "\n"
}

// option is a flag as a manual shows it.
type option struct{ syntax, meaning string }

func options(flags *pflag.FlagSet) []option {
	var all []option
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		value, meaning := pflag.UnquoteUsage(f)
		syntax := "--" + f.Name
		if f.Shorthand != "" {
			syntax = "-" + f.Shorthand + ", " + syntax
		}
		if value != "" && f.NoOptDefVal != "" {
			syntax += "[=" + strings.ToUpper(value) + "]"
		} else if value != "" {
			syntax += " " + strings.ToUpper(value)
		}
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, f.DefValue) {
			meaning += " (default: " + f.DefValue + ")"
		}
		all = append(all, option{syntax, meaning})
	})
	return all
}
