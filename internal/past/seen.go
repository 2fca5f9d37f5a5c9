package past

import (
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Sighting is a commit at which a remote's branch has stood. No undo takes one back.
type Sighting struct {
	Tip object.ID `json:"tip"`
	// Pushed is set if this clone put it there.
	Pushed bool `json:"pushed,omitempty"`
}

// Seen returns where a remote-tracking branch, given by its full name, has been, newest first.
func Seen(repo *git.Repo, ref string) []Sighting { return readLines[Sighting](fileOf(repo, ref)) }

// See records the sightings of a remote-tracking branch, oldest first, that are news.
func See(repo *git.Repo, ref string, sightings ...Sighting) error {
	var last Sighting
	onlyNewest := func(newest, _ []Sighting) []Sighting { return newest }
	if seen := Seen(repo, ref); len(seen) > 0 {
		last = seen[0]
	}
	for _, s := range sightings {
		if s.Tip == "" || s.Tip == last.Tip && (last.Pushed || !s.Pushed) {
			continue
		}
		last = s
		if err := appendLine(fileOf(repo, ref), s, onlyNewest); err != nil {
			return err
		}
	}
	return nil
}
