package report

// ConflictError is the error of an operation that has stopped at a conflict.
type ConflictError struct {
	// Result has the outcome [Stopped], [Paused] or [Previewed], and the Conflict.
	Result *Result
	err    error
}

// NewConflictError joins a result to the error that has the message and the hints.
func NewConflictError(result *Result, err error) *ConflictError { return &ConflictError{result, err} }

func (e *ConflictError) Error() string { return e.err.Error() }

// Unwrap returns the error with the message and the hints.
func (e *ConflictError) Unwrap() error { return e.err }

// Conflict is what the user has to resolve.
type Conflict struct {
	// Branch is the one that was being moved, which in a stack need not be the current one.
	Branch string `json:"branch"`
	// Paths start at the top of the work tree.
	Paths []string `json:"paths"`
	// The names are those in the markers. The commits are those of each side that change the paths.
	OursName   string   `json:"oursName"`
	Ours       []Commit `json:"ours"`
	TheirsName string   `json:"theirsName"`
	Theirs     []Commit `json:"theirs"`
	// Files says how each path conflicts. During a pause it has those that are still to be resolved.
	Files []ConflictFile `json:"files"`
}

// ConflictFile is a path that did not merge.
type ConflictFile struct {
	Path   string       `json:"path"`
	Kind   ConflictKind `json:"kind"`
	Reason string       `json:"reason"`
	// Markers is set if the file has markers, and editing them resolves it.
	Markers bool `json:"markers"`
	// Hunks are the places that they enclose. MoreHunks counts those that are left out, to keep the result small.
	Hunks     []ConflictHunk `json:"hunks,omitempty"`
	MoreHunks int            `json:"moreHunks,omitempty"`
	// Edited is set during a pause if all its markers have been removed. Going on stages it.
	Edited bool `json:"edited,omitempty"`
	// TakeOurs and TakeTheirs are commands that take the whole file from one side. They are set during a pause.
	TakeOurs   string `json:"takeOurs,omitempty"`
	TakeTheirs string `json:"takeTheirs,omitempty"`
}

// ConflictHunk is one place in a file, as the base and each side have it.
type ConflictHunk struct {
	// Line is that of its first marker, counted from 1.
	Line   int    `json:"line"`
	Base   string `json:"base"`
	Ours   string `json:"ours"`
	Theirs string `json:"theirs"`
	// Truncated is set if one of the texts is cut short.
	Truncated bool `json:"truncated,omitempty"`
}

// ConflictKind is the way in which a file conflicts.
type ConflictKind string

// The kinds.
const (
	ConflictContent ConflictKind = "content" // both sides changed its text
	ConflictBinary  ConflictKind = "binary"  // both changed or added it, and it is no text
	ConflictAdded   ConflictKind = "added"   // both added it
	ConflictDeleted ConflictKind = "deleted" // one deleted it, and the other changed or renamed it
	ConflictRenamed ConflictKind = "renamed" // they disagree on its name
	ConflictType    ConflictKind = "type"    // a link, a submodule, a mode, or a file against a folder
)
