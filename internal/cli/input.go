package cli

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// readText reads the file that an argument names, or standard input for "-".
// A terminal or a pipe may never end, so it gives up when ctx does.
func readText(ctx context.Context, stdin io.Reader, name string, limit int) (string, error) {
	var text string
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		if name == "-" {
			text, err = textfile.ReadFrom(stdin, limit)
		} else {
			text, err = textfile.Read(name, limit)
		}
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-done:
		return text, err
	}
}

// refuseEmpty catches an unset shell variable, which would otherwise mean the default.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		// A list of one empty string prints as [].
		flag := cmd.Flags().Lookup(name)
		if flag != nil && flag.Changed && slices.Contains([]string{"", "[]"}, flag.Value.String()) {
			return failure.Usage.Errorf("--%s is empty", name).Hint("give it a value, or leave it out")
		}
	}
	return nil
}
