package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

const prePush Hook = "pre-push"

// runPrePush runs the pre-push hook as git push does: once for each of the
// remote's URLs, with a line of input for each branch.
func (r *Repo) runPrePush(ctx context.Context, remote Remote, branches []BranchPush) error {
	if !r.HasHook(prePush) {
		return nil
	}
	input, err := os.CreateTemp("", "git-zerg-pre-push-")
	if err != nil {
		return err
	}
	defer os.Remove(input.Name())
	for _, b := range branches {
		absent := object.ID(strings.Repeat("0", len(b.New)))
		_, writeErr := fmt.Fprintln(input, BranchPrefix+b.Local, b.New, BranchPrefix+b.Remote, cmp.Or(b.Old, absent))
		err = cmp.Or(err, writeErr)
	}
	if err := errors.Join(err, input.Close()); err != nil {
		return err
	}
	urls, _ := r.Output(ctx, "remote", "get-url", "--push", "--all", "--", remote.Name) // fails if the name is a URL
	for url := range strings.SplitSeq(cmp.Or(urls, remote.Push.Effective), "\n") {
		var said strings.Builder
		if err := r.RunHook(ctx, prePush, input.Name(), &said, remote.Name, url); err != nil {
			return fmt.Errorf("%w%s", err, strings.TrimRight("\n"+HideCredentials(said.String()), "\n"))
		}
	}
	return nil
}
