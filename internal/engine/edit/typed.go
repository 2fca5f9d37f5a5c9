package edit

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
)

// typedList is a todo list as the user left it in the editor, and the one that it started as.
type typedList struct {
	text     string
	proposed script.Script
	// helpers are the commits that the list names, and that are only in memory so far.
	helpers []object.ID
}

// keptHeading starts the first line of a kept list. The commits whose drop lines were proposed follow it.
const keptHeading = "# Kept from -i. A drop line removes the commit's change, except for these:"

// keepIfRefused saves the list after an error, so that the typing is not lost. A conflict keeps it by itself.
func (l *typedList) keepIfRefused(t *txn.Txn, flags []string, cause error) error {
	if _, conflicts := errors.AsType[*merge.Unsettled](cause); l == nil || cause == nil || conflicts {
		return cause
	}
	f, err := t.Space.KeptFile("todo")
	if err != nil {
		return cause
	}
	heading := keptHeading
	for _, line := range l.proposed.Lines {
		if line.Verb == script.Drop {
			heading += " " + line.Commit
		}
	}
	_, err = f.WriteString(heading + "\n" + l.text)
	if cmp.Or(err, f.Close(), t.Store.Write(l.helpers)) != nil {
		return cause
	}
	apply := advice.Zerg("rewrite", "apply").With(flags...).With(f.Name())
	return failure.Wrap(cause).Next("your list is kept; mend it, then run", apply)
}

// loadApplied loads the script of an apply. A list that was kept means what it meant in the editor.
func loadApplied(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, text string) error {
	rest, wasKept := strings.CutPrefix(text, keptHeading)
	if !wasKept || len(r.Planner.Commits) == 0 {
		return loadScript(ctx, t, s, r, text)
	}
	var proposed script.Script
	names, _, _ := strings.Cut(rest, "\n")
	for name := range strings.FieldsSeq(names) {
		proposed.Lines = append(proposed.Lines, script.Line{Verb: script.Drop, Commit: name})
	}
	todo, err := todoOf(ctx, t, s, r, text, proposed)
	if err != nil {
		return err
	}
	return loadTodo(ctx, t, s, r, todo)
}
