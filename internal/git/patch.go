package git

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/term"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// PickHunks asks the user, as `git add -p` does, which hunks of a commit to apply
// to the tree before it. It returns that tree with them. dir is an empty directory.
func (r *Repo) PickHunks(
	ctx context.Context, dir string, before, commit object.ID, paths []string, in io.Reader, out io.Writer,
) (object.ID, error) {
	aside := r.WithEnv("GIT_INDEX_FILE=" + filepath.Join(dir, "index"))
	if _, err := aside.Output(ctx, "-c", "core.splitIndex=false", "read-tree", string(before)); err != nil {
		return "", err
	}
	errOut := io.Writer(forwardHeaders{out})
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		// Git now writes to a pipe. It is to colour all the same, and its editor is to have the terminal.
		aside, errOut = aside.WithEnv("GIT_PAGER_IN_USE=true"), file
		if editor, err := r.Output(ctx, "var", "GIT_EDITOR"); err == nil {
			aside = aside.WithEnv("GIT_EDITOR=exec >&2; " + editor)
		}
	}
	reset := []string{"-c", "core.splitIndex=false", "reset", "--quiet", "--patch", string(commit), "--"}
	cmd := aside.Command(ctx, append(reset, paths...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, forwardHeaders{out}, errOut
	if err := cmd.Run(); err != nil {
		return "", err
	}
	return aside.IndexTree(ctx)
}

// forwardHeaders passes on what `git reset --patch` prints. That makes its diff
// in reverse, and so calls the old file b/ and the new one a/; no option mends it.
type forwardHeaders struct{ out io.Writer }

const colour = `(?:\x1b\[[0-9;]*m)*`

// The first line of a header may follow a prompt, with no line end between them.
var headerFixes = []struct {
	reversed func() *regexp.Regexp
	forward  string
}{
	{phrase.Pattern(`(?m)((?:^|\? )` + colour + `diff --git "?)b/(.* "?)a/`), "${1}a/${2}b/"},
	{phrase.Pattern(`(?m)^(` + colour + `--- "?)b/(.*\n` + colour + `\+\+\+ )`), "${1}a/${2}"},
	{phrase.Pattern(`(?m)^(` + colour + `--- .*\n` + colour + `\+\+\+ "?)a/`), "${1}b/"},
}

func (w forwardHeaders) Write(text []byte) (int, error) {
	for _, fix := range headerFixes {
		text = fix.reversed().ReplaceAll(text, []byte(fix.forward))
	}
	return w.out.Write(text) // its length is the same
}
