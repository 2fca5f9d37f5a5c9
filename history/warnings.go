package history

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

func (s *session) warnIfSigned(rewritten []commits.Rewritten) error {
	signs, err := s.isOn(s.opts.Sign, "commit.gpgSign")
	signed := git.CommitSet{}
	for _, pair := range rewritten {
		if old, err := s.store.Commit(pair.Old); err == nil && old.Signed {
			signed[pair.Old] = true
		}
	}
	if !signs && len(signed) > 0 {
		s.warnf("this makes %s unsigned that had a signature; to sign the new ones, pass -S or set commit.gpgSign", phrase.Count(len(signed), "commit"))
	}
	return err
}

// askForTags starts the git whose answer warnOfTags needs.
func (s *session) askForTags(ctx context.Context) {
	if s.tags == nil && s.opts.ToBranch == "" {
		s.tags = git.Go(func() (map[object.ID][]string, error) { return s.repo.Tags(ctx) })
	}
}

// warnOfTags names the tags on commits that are replaced. As in git, a tag never moves.
func (s *session) warnOfTags(replaced git.CommitSet) {
	if s.tags == nil {
		return
	}
	tags, _ := s.tags() // a broken tag is no reason to refuse
	var names []string
	for id := range replaced {
		names = append(names, tags[id]...)
	}
	if len(names) > 0 {
		slices.Sort(names)
		s.warnf("these tags stay on the old commits: %s", phrase.Some(names))
	}
}

func (r *rewrite) warnIfPushed() error {
	if r.unpushed == nil {
		return nil
	}
	unpushed, err := r.unpushed()
	pushed := 0
	for id := range r.replaced() {
		if !unpushed[id] {
			pushed++
		}
	}
	if err == nil && pushed > 0 {
		r.warnf("this rewrites %s already pushed; the next push must be forced, which `git zerg pr` does with a lease", phrase.Count(pushed, "commit"))
	}
	return err
}
