package report

// Changes is what a branch does. Encoded as JSON, it is what `git zerg changes --json` prints.
type Changes struct {
	// Tip is what a plan for these changes names. If there is uncommitted work among them, it
	// stands for that too, and is not the id of a stored commit.
	Tip    string `json:"tip"`
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// Commits come oldest first, as their authors wrote them. A merge is among them only if it has
	// edits of its own.
	Commits []ChangeCommit `json:"commits"`
	// Merges counts the other merges, which a plan dissolves.
	Merges int `json:"merges,omitempty"`
	// References are the issues and links that the messages name, and that a plan's messages should keep.
	References []string `json:"references,omitempty"`
	// Hunks are those of the whole committed change, and then those of the uncommitted work.
	Hunks []Hunk `json:"hunks"`
}

// ChangeCommit is one of the branch's commits.
type ChangeCommit struct {
	ID      string   `json:"id"`
	Message string   `json:"message"`
	Author  string   `json:"author"`
	Paths   []string `json:"paths"`
	// Merge is set for a merge. Its paths are those of its own edits.
	Merge bool `json:"merge,omitempty"`
	// Dissolved is set if the commit has no change of its own once the merges are dissolved. A plan need not name it.
	Dissolved bool `json:"dissolved,omitempty"`
	// Into is then the commit that takes its lines, its message and its author's credit, if any does.
	Into string `json:"into,omitempty"`
	// Cancelled is set if the whole change has nothing of the commit: it is empty, or it and others cancel out.
	Cancelled bool `json:"cancelled,omitempty"`
	// CancelledPaths are the files for which that holds, if it does not for all.
	CancelledPaths []string `json:"cancelledPaths,omitempty"`
}

// Hunk is a run of changed lines, or a change to a file as a whole, such as a rename.
type Hunk struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	// Diff has a number before each changed line.
	Diff string `json:"diff"`
	// Commits are the ids of those that made it.
	Commits     []string `json:"commits"`
	Uncommitted bool     `json:"uncommitted,omitempty"`
	// Generated is set for lines of a lock file, or of generated or vendored code.
	Generated bool `json:"generated,omitempty"`
}
