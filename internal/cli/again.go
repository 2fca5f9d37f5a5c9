package cli

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/git-zerg/git-zerg/internal/advice"
)

// typedCall returns the command as it was typed. It has to be made before the command changes its flags' values.
func typedCall(cmd *cobra.Command) advice.Call {
	call := advice.Call{Name: wordsOf(cmd), Args: cmd.Flags().Args()}
	call.Takes = func(flag string) bool { return cmd.Flag(flag) != nil }
	cmd.Flags().Visit(func(flag *pflag.Flag) { call.Flags = append(call.Flags, asTyped(flag)) })
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		call.Args = slices.Insert(slices.Clone(call.Args), dash, "--")
	}
	return call.Without("json", "brief")
}

// wordsOf returns the words after "git zerg" that name a command.
func wordsOf(cmd *cobra.Command) []string {
	if !cmd.HasParent() {
		return nil
	}
	return append(wordsOf(cmd.Parent()), cmd.Name())
}

func asTyped(flag *pflag.Flag) advice.Flag {
	typed, values := advice.Flag{Name: flag.Name}, []string{flag.Value.String()}
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		values = list.GetSlice()
	}
	for _, value := range values {
		switch name := "--" + flag.Name; {
		case flag.NoOptDefVal == "":
			typed.Words = append(typed.Words, name, value)
		case value == flag.NoOptDefVal:
			typed.Words = append(typed.Words, name)
		default:
			typed.Words = append(typed.Words, name+"="+value)
		}
		typed.IsSpent = typed.IsSpent || value == "-"
	}
	return typed
}
