package cli

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/textfile"
)

// readText reads the file that an argument names, or standard input for "-".
// A terminal or a pipe may never end, so it gives up when ctx does.
func (a *app) readText(ctx context.Context, name string, limit int) (string, error) {
	var text string
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		if name == "-" {
			text, err = textfile.ReadFrom(a.In, limit)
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
