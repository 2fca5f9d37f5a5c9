package commits

import (
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// New writes a commit that stands for no earlier one, such as a merge. The committer is its author.
func (w Writer) New(message string, tree object.ID, parents ...object.ID) (*object.Commit, error) {
	w.SignAgain = nil // there was no signature to replace
	return w.commit(&plan.Group{Lead: &object.Commit{Author: w.Committer, Message: message}}, tree, parents)
}
