package txn

import (
	"io"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
)

// User is the way to whoever started the operation. It keeps the notices for the result.
type User struct {
	caller  Caller
	notices []advice.Notice
	edits   edits
}

// NewUser returns the user of a caller.
func NewUser(caller Caller) *User {
	if caller.Output == nil {
		caller.Output = io.Discard
	}
	return &User{caller: caller}
}

// Notify tells the user at once, and again in the result.
func (u *User) Notify(notices ...advice.Notice) {
	for _, n := range notices {
		u.notices = append(u.notices, n)
		if u.caller.Notify != nil {
			u.caller.Notify(n)
		}
	}
}

// Notices lists what the user has been told.
func (u *User) Notices() []advice.Notice { return slices.Clone(u.notices) }

// Progress says what is being done. total is 0 if there is no count.
func (u *User) Progress(doing string, done, total int) {
	if u.caller.Progress != nil {
		u.caller.Progress(doing, done, total)
	}
}

// LendTerminal clears the progress line, for an editor, a hook or a signer that may ask a question.
func (u *User) LendTerminal() { u.Progress("", 0, 0) }

// Output receives what hooks and exec lines print. It is never nil.
func (u *User) Output() io.Writer { return u.caller.Output }

// Prompt is for `git add -p`.
func (u *User) Prompt() Prompt { return u.caller.Prompt }

// edits are what the user has written in an editor, so that an operation that starts anew does not ask again.
type edits struct {
	all []edit
	// used counts those that this try has had.
	used int
}

type edit struct{ from, to string }

func (e *edits) add(from, to string) {
	e.all = append(e.all[:e.used], edit{from, to})
	e.used++
}

// replay returns what an earlier try got at this point, if that was for the same text.
func (e *edits) replay(from string) (string, bool) {
	if e.used == len(e.all) || e.all[e.used].from != from {
		return "", false
	}
	e.used++
	return e.all[e.used-1].to, true
}
