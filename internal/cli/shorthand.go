package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// joinOptionalValues turns -SKEY, as git spells an optional value, into -S=KEY. The
// flag library would read the letters of the key as further flags.
func joinOptionalValues(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil {
		return args
	}
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		arg := args[i]
		if name, long := strings.CutPrefix(arg, "--"); long {
			if flag := cmd.Flag(name); flag != nil && flag.NoOptDefVal == "" {
				i++ // its value
			}
			continue
		}
		flag, end := firstWithValue(cmd.Flags(), arg)
		switch rest := arg[end:]; {
		case flag == nil:
		case flag.NoOptDefVal == "" && rest == "":
			i++ // its value
		case flag.NoOptDefVal != "" && rest != "" && rest[0] != '=':
			args[i] = arg[:end] + "=" + rest
		}
	}
	return args
}

// firstWithValue finds, in a cluster such as -nSKEY, the first flag that takes a value, and where its letter ends.
func firstWithValue(flags *pflag.FlagSet, arg string) (*pflag.Flag, int) {
	for i := 1; i < len(arg) && arg[0] == '-'; i++ {
		if flag := flags.ShorthandLookup(arg[i : i+1]); flag != nil && flag.Value.Type() != "bool" {
			return flag, i + 1
		}
	}
	return nil, 0
}
