package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/history"
)

func init() { measurements["sync"] = measureSync }

// attempts counts how a tool did on some branches. One that is not right has stopped at a conflict, or is wrong.
type attempts struct {
	right ratio
	wrong int
	// asked counts the questions, and refused the results that the second opinion did not accept.
	asked, refused int
}

func (a attempts) String() string {
	return fmt.Sprintf("%s, %d wrong, %d asked, %d refused", a.right, a.wrong, a.asked, a.refused)
}

// catchUp is one way to move topic onto main.
type catchUp struct {
	name   string
	run    func(context.Context, clone) error
	before attempts // onto the base as it was just before the merge
	after  attempts // with a new commit, onto the base well after the merge
}

// exitUnclear is the exit code of a question.
const exitUnclear = 5

// commitsPastMerge is how far the base has moved on in the second trial.
const commitsPastMerge = 30

// measureSync moves the squash-merged branches onto their base, before they landed and after.
func measureSync(ctx context.Context, s *sample, table io.Writer) error {
	tools := []*catchUp{
		{name: "git zerg sync", run: func(ctx context.Context, c clone) error {
			return c.zerg(ctx, &history.Result{}, "sync")
		}},
		{name: "git rebase", run: func(ctx context.Context, c clone) error {
			_, err := c.git(ctx, "rebase", "-q", "main")
			return err
		}},
	}
	for _, b := range s.branches {
		source := clone{dir: filepath.Join(s.clones, b.Repo), env: s.env}
		if !wasSquashed(ctx, source, b) {
			continue
		}
		// What the forge merged is known only if the branch merges cleanly as a whole.
		merged, _ := source.git(ctx, "merge-tree", "--write-tree", b.Landed+"^", b.Tip)
		landed, err := source.git(ctx, "rev-parse", b.Landed+"^{tree}")
		if err != nil {
			return err
		}
		// It may have landed elsewhere.
		since, _ := source.git(ctx, "rev-list", "--first-parent", "--ancestry-path", "--reverse", b.Landed+"..HEAD")
		moved, _ := source.git(ctx, "rev-list", "-1", b.Tip+".."+b.Landed+"^")
		for _, tool := range tools {
			if merged == landed && moved != "" {
				err = s.tryCatchUp(ctx, b, b.Landed+"^", false, tool, &tool.before, landed)
			}
			if later := strings.Fields(since); err == nil && len(later) >= commitsPastMerge {
				err = s.tryCatchUp(ctx, b, later[commitsPastMerge-1], true, tool, &tool.after, "")
			}
			if err != nil {
				return fmt.Errorf("%s: %w", b, err)
			}
		}
	}
	fmt.Fprintln(table, "Squash-merged branches\t"+
		"Onto the base just before the merge, it ends on the tree that landed\t"+
		"With a new commit, onto the base", commitsPastMerge, "commits later, only that remains")
	for _, tool := range tools {
		fmt.Fprintf(table, "%s\t%s\t%s\n", tool.name, tool.before, tool.after)
	}
	return nil
}

func wasSquashed(ctx context.Context, source clone, b branch) bool {
	if b.Landed == "" {
		return false
	}
	out, _ := source.git(ctx, "log", "-1", "--format=%P%n%s", b.Landed) // a commit that the clone lacks is left out
	parents, subject, _ := strings.Cut(out, "\n")
	return len(strings.Fields(parents)) == 1 && strings.HasSuffix(subject, "(#"+strconv.Itoa(b.PR)+")")
}

// tryCatchUp runs a tool once. Without a new commit the branch must end on the tree want;
// with one, it must be just that commit.
func (s *sample) tryCatchUp(
	ctx context.Context, b branch, base string, withNew bool, tool *catchUp, score *attempts, want string,
) error {
	const newFile = "a-new-file"
	c, err := s.open(ctx, b)
	steps := [][]string{
		{"update-ref", "refs/heads/main", base},
		{"sparse-checkout", "set", "--no-cone", "/" + newFile},
		{"reset", "-q", "--hard"},
	}
	if withNew && err == nil {
		err = os.WriteFile(filepath.Join(c.dir, newFile), []byte("new\n"), 0o666)
		steps = append(steps, []string{"add", "-f", newFile}, []string{"commit", "-qm", "Add a new file"})
	}
	for _, args := range steps {
		if err == nil {
			_, err = c.git(ctx, args...)
		}
	}
	if err != nil {
		return err
	}
	stopped := tool.run(ctx, c)
	got, err := c.git(ctx, "rev-parse", "topic^{tree}")
	if withNew {
		got, err = c.git(ctx, "log", "--format=%s", "--name-only", "main..topic")
		want = "Add a new file\n\n" + newFile
	}
	behind, _ := c.git(ctx, "rev-list", "-1", "topic..main")
	right := stopped == nil && got == want && behind == ""
	if score.right.count(right); !right && stopped == nil {
		score.wrong++
	}
	// Only the words of the binary's error reach us here.
	if stopped != nil && strings.Contains(stopped.Error(), "second opinion") {
		score.refused++
	} else if exit, ok := errors.AsType[*exec.ExitError](stopped); ok && exit.ExitCode() == exitUnclear {
		score.asked++
	}
	if *verbose && !right && strings.Contains(tool.name, "zerg") {
		fmt.Printf("%s onto %.12s, with a new commit: %t: %.300v\n", b, base, withNew, stopped)
	}
	return err
}
