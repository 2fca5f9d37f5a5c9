package history

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

const planHelp = `
# This is the plan, oldest commit first. Move lines to reorder, or change a verb:
#   pick      keep the commit             reword  keep it, and edit its message
#   squash    fold it, with its words     fixup   fold it, with only its trailers
#   fixup -C  fold it, take its message   drop    leave it out
#   exec CMD  check the commit above
# The final tree must stay the same. An empty list cancels the rewrite.
`

// editPlan lets the user change the plan, if they asked to.
func (r *rewrite) editPlan(ctx context.Context) error {
	if !r.opts.Interactive || len(r.planner.Commits) == 0 {
		return nil
	}
	proposed := script.Compile(r.store, r.planner.Plan, script.Editable)
	helpers := proposed.Commits()
	for i, line := range proposed.Lines {
		if short := object.ID(line.Commit).Short(); r.planner.Commit(object.ID(line.Commit)) != nil && r.planner.Abbreviated(short) != nil {
			proposed.Lines[i].Commit = short
		}
	}
	text := proposed.Todo() + planHelp
	for _, left := range r.planner.Left {
		if left.Commit != nil {
			text += script.Script{Lines: []script.Line{{Verb: script.Comment, Rest: "Left " + left.Commit.Label() + ": " + left.Reason}}}.Todo()
		}
	}
	dir, err := r.space.Dir("edit")
	if err != nil {
		return err
	}
	// Editors know a todo list by this name.
	edited, err := r.edit(ctx, filepath.Join(dir, "git-rebase-todo"), text, r.repo.EditSequence)
	if err != nil {
		return err
	}
	parsed, err := script.Parse(edited, "")
	switch {
	case err == nil && parsed.SameAs(proposed):
		return nil
	case err == nil && len(parsed.Lines) == 0:
		r.cancel()
		return nil
	}
	if err := r.load(ctx, edited); err != nil {
		return r.keepEdited(edited, helpers, err)
	}
	return nil
}

// cancel leaves the rest of the pipeline nothing to do.
func (r *rewrite) cancel() {
	r.planner.Plan, r.line, r.reasons = plan.New(r.original), nil, restateReasons{}
	r.opts.Exec, r.opts.ToBranch, r.opts.SaveScript = nil, "", ""
}

// keepEdited saves a list that was refused, so that the typing is not lost.
func (r *rewrite) keepEdited(text string, helpers []object.ID, cause error) error {
	f, err := r.space.KeptFile("todo")
	if err != nil {
		return cause
	}
	_, err = f.WriteString(text)
	if cmp.Or(err, f.Close(), r.store.Write(helpers)) != nil {
		return cause
	}
	return failure.WithHint(cause, "your list is kept; mend it, then run: git zerg rewrite apply%s %s", r.baseFlag(), phrase.Quote(f.Name()))
}

// load replaces the plan with the one that a script describes.
func (r *rewrite) load(ctx context.Context, text string) error {
	comment := cmp.Or(r.repo.Config.Get("core.commentString"), r.repo.Config.Get("core.commentChar"))
	parsed, err := script.Parse(text, strings.TrimPrefix(comment, "auto"))
	if err != nil {
		return err
	}
	for _, o := range parsed.Objects {
		r.store.Put(o)
	}
	if r.hasMerges() && isForStraightLine(parsed) {
		if err := r.straighten(ctx); err != nil {
			return err
		}
	}
	loaded, err := script.Load(parsed, r.planner.Commits, func(name string) (*object.Commit, error) { return r.lookUp(ctx, name) })
	if err != nil {
		return err
	}
	if last := len(loaded.Stretches) - 1; last >= 0 {
		loaded.Stretches[last].Tree = r.planner.Stretches[last].Tree // which absorb has changed
	}
	if parsed.Has(script.UpdateRef) && r.opts.UpdateRefs == FromConfig {
		r.opts.UpdateRefs = On
	}
	r.planner.Plan = loaded
	return nil
}

// isForStraightLine recognises a script that was saved under --linear: it starts by going to the new base.
func isForStraightLine(s script.Script) bool {
	return len(s.Objects) > 0 && len(s.Lines) > 0 && s.Lines[0].Verb == script.Reset && !s.Has(script.Merge)
}

const scissors = "# ------------------------ >8 ------------------------"

// trailingSpace is what git strips from each line of an edited message.
var trailingSpace = phrase.Pattern(`(?m)[ \t]+$`)

// editMessages opens each message that the plan wants edited. Only what is below
// the scissors is dropped, so a line of the message may start with #.
func (r *rewrite) editMessages(ctx context.Context) error {
	for _, g := range plan.Groups(r.planner.Stretches) {
		if !g.Edit {
			continue
		}
		if err := r.editMessage(ctx, g); err != nil {
			return err
		}
	}
	r.planner.FollowTargets()
	return nil
}

func (r *rewrite) editMessage(ctx context.Context, g *plan.Group) (err error) {
	// As in git, the file stays: a hook may yet refuse what was typed.
	dir := r.repo.GitDir
	if r.opts.DryRun {
		if dir, err = r.space.Dir("edit"); err != nil {
			return err
		}
	}
	original := strings.TrimSpace(textfile.Newlines(strings.ToValidUTF8(g.Text(), "\uFFFD")))
	help := fmt.Sprintf("\n\n%s\n# Edit the message of %s above. Lines there that start with # are kept.\n"+
		"# An empty message cancels the rewrite.\n", scissors, g.Lead.ID.Short())
	edited, err := r.edit(ctx, filepath.Join(dir, "COMMIT_EDITMSG"), original+help, r.repo.Edit)
	if err != nil && r.result.Command == CommandReword && !r.opts.Interactive {
		return failure.WithHint(err, "to do without an editor, as where there is no terminal, give the message with -m")
	}
	if err != nil {
		return err
	}
	edited, _, _ = strings.Cut("\n"+edited, "\n"+scissors)
	switch edited = strings.TrimSpace(edited); edited {
	case original:
	case "":
		return failure.Failed.Errorf("the message is empty, which cancels the rewrite")
	default:
		g.SetText(trailingSpace().ReplaceAllString(edited, "") + "\n")
	}
	return checkMessage(edited)
}

func (r *rewrite) edit(ctx context.Context, path, text string, editor func(context.Context, string) error) (string, error) {
	_ = os.Remove(path) // in a shared repository it may be another user's
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		return "", scratch.Unusable(err)
	}
	r.progress("", 0, 0)
	if err := editor(ctx, path); err != nil {
		return "", err
	}
	return textfile.Read(path, script.MaxSize)
}
