package stack

import (
	"encoding/json"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

const retiredKey = "zerg-retired"

// Retired is a branch that `stack edit` has deleted, and whose pull request is still to be closed.
// It is on record with a branch that stays: if it was folded, the one that has its commits.
type Retired struct {
	Branch      string `json:"branch"`
	PullRequest int    `json:"pullRequest"`
	// Tip is the last of its commits that the user had. A pull request with another head has more to it.
	Tip    object.ID `json:"tip"`
	Folded bool      `json:"folded,omitempty"`
}

// RetiredWith returns those that are on record with a branch.
func RetiredWith(config git.Config, branch string) (retired []Retired) {
	if json.Unmarshal([]byte(config.Get(key(branch, retiredKey))), &retired) != nil {
		return nil // a damaged record closes nothing
	}
	return retired
}

// RetiredChange returns what makes these the ones on record with a branch.
func RetiredChange(config git.Config, branch string, retired []Retired) git.ConfigChange {
	change := git.ConfigChange{Key: key(branch, retiredKey)}
	if change.Old = config.Get(change.Key); len(retired) > 0 {
		value, _ := json.Marshal(retired) // strings and numbers always encode
		change.New = string(value)
	}
	return change
}
