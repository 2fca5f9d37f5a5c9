package history

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// warnOfTags names the tags on commits that are replaced. As in git, a tag never moves.
func (r *rewrite) warnOfTags() {
	if r.tags == nil || r.opts.ToBranch != "" {
		return
	}
	tags, _ := r.tags() // a broken tag is no reason to refuse
	var names []string
	for id := range r.planner.Replaced() {
		names = append(names, tags[id]...)
	}
	if len(names) > 0 {
		slices.Sort(names)
		r.warnf("these tags stay on the old commits: %s", phrase.Some(names))
	}
}
