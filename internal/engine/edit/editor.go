package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

const planHelp = `
# This is the plan, oldest commit first. Move lines to reorder, or change a verb:
#   pick      keep the commit             reword  keep it, and edit its message
#   squash    fold it, with its words     fixup   fold it, with only its trailers
#   fixup -C  fold it, take its message   drop    remove it, and its change
#   edit      stop, to change it          break   stop at the commit above
#   exec CMD  check the commit above
# Only drop, edit and break may change the final tree. An empty list cancels the rewrite.
`

// editPlan lets the user change the plan, if they asked to. It returns what they typed, if anything.
func editPlan(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range) (*typedList, error) {
	if !t.Options.Interactive || len(r.Planner.Commits) == 0 {
		return nil, nil
	}
	proposed := script.Compile(t.Store, r.Planner.Plan, script.Editable)
	helpers := proposed.Commits()
	abbreviate(proposed.Lines, r.Planner.Plan)
	dir, err := t.Space.Dir("edit")
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "git-rebase-todo") // editors know a todo list by this name
	edited, err := t.EditText(ctx, txn.TodoText, path, proposed.Todo()+planHelp+leftComments(r.Planner.Left))
	if err != nil {
		return nil, err
	}
	parsed, err := script.Parse(edited, "")
	switch {
	case err == nil && parsed.SameAs(proposed):
		return nil, nil
	case err == nil && len(parsed.Lines) == 0: // which leaves the later steps nothing to do
		r.Planner.Plan, r.Line, r.Reasons = plan.New(r.Original), nil, ranges.Reasons{}
		t.Options = t.Options.WithoutPlanOptions()
		return nil, nil
	}
	todo, err := todoOf(ctx, t, s, r, edited, proposed)
	if err == nil {
		err = loadTodo(ctx, t, s, r, todo)
	}
	if _, conflicts := errors.AsType[*merge.Unsettled](err); conflicts && !t.DryRun {
		return nil, cmp.Or(t.Store.Write(helpers), err) // the list is stored, and names them
	} else if conflicts {
		return nil, err
	}
	typed := &typedList{edited, proposed, helpers}
	return typed, typed.keepIfRefused(t, r.Flags, err)
}

func abbreviate(lines []script.Line, p *plan.Plan) {
	for i, line := range lines {
		if id := object.ID(line.Commit); p.Commit(id) != nil && p.Abbreviated(id.Short()) != nil {
			lines[i].Commit = id.Short()
		}
	}
}

func leftComments(all []plan.Left) (text string) {
	for _, left := range all {
		if left.Commit != nil {
			comment := script.Line{Verb: script.Comment, Rest: "Left " + left.Commit.Label() + ": " + left.Reason}
			text += script.Script{Lines: []script.Line{comment}}.Todo()
		}
	}
	return text
}

const scissors = "# ------------------------ >8 ------------------------"

// trailingSpace is what git strips from each line of an edited message.
var trailingSpace = phrase.Pattern(`(?m)[ \t]+$`)

// editMessages opens each message that the plan wants edited. Only what is below
// the scissors is dropped, so a line of the message may start with #.
func editMessages(ctx context.Context, t *txn.Txn, p *planner.Planner) error {
	for _, g := range plan.Groups(p.Stretches) {
		if !g.Edit {
			continue
		}
		if err := editMessage(ctx, t, g); err != nil {
			return err
		}
	}
	p.FollowTargets()
	return nil
}

func editMessage(ctx context.Context, t *txn.Txn, g *plan.Group) (err error) {
	// As in git, the file stays: a hook may yet refuse what was typed.
	dir := t.Repo.GitDir
	if t.DryRun {
		if dir, err = t.Space.Dir("edit"); err != nil {
			return err
		}
	}
	original := strings.TrimSpace(textfile.Newlines(strings.ToValidUTF8(g.Text(), "\uFFFD")))
	help := fmt.Sprintf("\n\n%s\n# Edit the message of %s above. Lines there that start with # are kept.\n"+
		"# An empty message cancels the rewrite.\n", scissors, g.Lead.ID.Short())
	edited, err := t.EditText(ctx, txn.MessageText, filepath.Join(dir, "COMMIT_EDITMSG"), original+help)
	if err != nil && t.Command == report.CommandReword && !t.Options.Interactive {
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
	return ranges.CheckMessage(edited)
}
