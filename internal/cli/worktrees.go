package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
)

// registerWorkTrees adds the flag that lets a command change other work trees.
func registerWorkTrees(cmd *cobra.Command, to *history.Switch) {
	const usage = "also move branches that other work trees have checked out, and their files"
	cmd.Flags().VarPF(switchFlag{to}, "work-trees", "", usage).NoOptDefVal = "true"
}

// switchFlag is a flag that is on, off, or left to a setting.
type switchFlag struct{ to *history.Switch }

func (f switchFlag) Type() string   { return "bool" }
func (f switchFlag) String() string { return strconv.FormatBool(*f.to == history.On) }

// IsBoolFlag keeps the help from showing false as a default.
func (f switchFlag) IsBoolFlag() bool { return true }

func (f switchFlag) Set(value string) error {
	on, err := strconv.ParseBool(value)
	*f.to = switchOf(on, !on)
	return err
}
