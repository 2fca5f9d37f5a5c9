// Package txn owns all that an operation does to the repository: the lock, the new objects,
// stopping at a conflict, and one transaction for refs, records and files.
//
// An [Engine] only plans. It reads through a [Txn], puts new objects in its store, and
// returns a [Plan], which [Run] carries out. Until then nothing has moved.
package txn

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/script"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// Engine plans a request. An error that wraps a [*merge.Unsettled] stops the operation at
// that conflict; see [Explained]. It goes on by a new run, whose merger knows the answer.
type Engine func(ctx context.Context, t *Txn, req request.Request) (Plan, error)

// Plan is what an engine wants done, and what it says of that.
type Plan struct {
	Change  Change
	Account report.Account
	// Conflict, if set, wraps a [*merge.Unsettled] that Change leaves out. The operation stops there afterwards.
	Conflict error
}

// Txn is what an operation holds from start to end.
type Txn struct {
	Repo *git.Repo
	// Refs were read with the lock held, and Tip is the current branch's. A fetch renews both.
	Refs   git.Refs
	Tip    object.ID
	Space  *scratch.Space
	Store  *odb.Store
	Merger *merge.Merger
	// Lister is running if [request.ReadsRange]. If not, the store's own git is.
	Lister *git.Lister

	Command report.Command
	// Options are stored at a conflict as they are then, so an engine may settle one for the next run.
	Options request.Options
	DryRun  bool
	// Resumed is set if the operation has stopped before.
	Resumed    bool
	Checkpoint Checkpoint
	// Edits are the user's answers to each [EditStop] so far.
	Edits []stored.Edit
	// CatchUp is the command that later moves a branch which has to stay for now.
	CatchUp advice.Command

	User      *User
	Locks     *Locks
	Committer *Committer

	refUpdate *git.Transaction // nil until it is begun
	tags      func() (map[object.ID][]string, error)
	// lockFirst are the branches that an earlier try could not lock late, and that this one locks in order.
	lockFirst []string
}

// Checkpoint is what is kept if the operation stops. An engine fills it in as it learns.
type Checkpoint struct {
	// Request is what runs next time. It starts as what was asked. An engine replaces
	// it with one that names commits by their ids, or with a [request.Planned].
	Request request.Request
	// Base is for the result that tells of the conflict.
	Base string
	// Branches are those that may move, besides the current one. A pause holds them.
	Branches []string
	// Seen holds the remote tips that the answers depend on. A resumed run finds them here, and in Refs.
	Seen map[git.Name]object.ID
}

// Caller says where an operation runs, and whom it tells. None of it is stored.
type Caller struct {
	Dir     string
	Feature string
	Wait    time.Duration
	DryRun  bool
	// Resolve puts a conflict in the work tree at once.
	Resolve bool

	Output   io.Writer
	Notify   func(advice.Notice)
	Progress func(doing string, done, total int)
	Editor   Editor
	Prompt   Prompt
}

// Editor lets the user change a file. repo has the environment that passes the lock on.
type Editor func(ctx context.Context, repo *git.Repo, kind TextKind, path string) error

// TextKind is what a file to be edited holds.
type TextKind int

// The kinds, for which git has an editor each.
const (
	MessageText TextKind = iota
	TodoText
)

// Prompt is where git asks its questions, and reads the answers.
type Prompt struct {
	In  io.Reader
	Out io.Writer
}

// WorkTrees gives access to the work trees of the repository.
func (t *Txn) WorkTrees() WorkTrees { return WorkTrees{t.Repo, t.Store, t.again()} }

// Pauses reports whether a conflict would go into the work tree at once.
func (t *Txn) Pauses() bool { return t.User.caller.Resolve }

// EditText returns what the user makes of a text in an editor.
func (t *Txn) EditText(ctx context.Context, kind TextKind, path, text string) (string, error) {
	if edited, known := t.User.edits.replay(text); known {
		return edited, nil
	}
	_ = os.Remove(path) // in a shared repository it may be another user's
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		return "", scratch.Unusable(err)
	}
	t.User.LendTerminal()
	if err := t.User.caller.Editor(ctx, t.Repo, kind, path); err != nil {
		return "", err
	}
	edited, err := textfile.Read(path, script.MaxSize)
	t.User.edits.add(text, edited)
	return edited, err
}
