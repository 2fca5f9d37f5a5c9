package tidy

import (
	"path"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/rewrite/draft"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// foldNoise sends each part of a noise commit to the real commit that it belongs to.
func (t *tidier) foldNoise(slot int) (err error) {
	if !t.isNoiseSlot(slot) {
		return nil
	}
	j := draft.Judge{Draft: t.Draft, Takes: func(slot int) bool { return !t.Gone[slot] && !t.IsMerge(slot) && !t.isNoiseSlot(slot) }}
	unfinished := message.Unfinished(t.commit(slot).Subject())
	t.left[slot], err = t.shareOut(slot, func(p *timeline.Part) (draft.Verdict, error) {
		if v, err := t.byLines(j, p, unfinished); err != nil || v.Final() {
			return v, err
		}
		return t.byPlace(j, p, unfinished), nil
	})
	return err
}

// foldAmongNoise is the last resort: noise that works on the lines of earlier
// noise, which has to stay, joins it.
func (t *tidier) foldAmongNoise(slot int) error {
	if !t.isNoiseSlot(slot) {
		return nil
	}
	j := draft.Judge{Draft: t.Draft, Takes: t.isNoiseSlot}
	_, err := t.shareOut(slot, j.ByOwner) // foldNoise has the better reasons for what stays
	return err
}

// evidence is one way to find where a part belongs.
type evidence func(*timeline.Part) (draft.Verdict, error)

// byLines asks the evidence of a part's lines, strongest first. A repair belongs
// first to the lines that it repairs, and unfinished work to the commit that finishes it.
func (t *tidier) byLines(j draft.Judge, p *timeline.Part, unfinished bool) (draft.Verdict, error) {
	neighbours := func(dirs ...timeline.Direction) evidence {
		return func(p *timeline.Part) (draft.Verdict, error) { return j.ByNeighbours(p, dirs...) }
	}
	order := []evidence{j.ByOwner, j.ByEmptyCommit, neighbours(timeline.Back), j.ByLaterOwner}
	if unfinished {
		order = []evidence{j.ByLaterOwner, j.ByOwner, j.ByEmptyCommit, neighbours(timeline.Back, timeline.Ahead)}
	}
	for _, ask := range order {
		if v, err := ask(p); err != nil || v.Final() {
			return v, err
		}
	}
	return draft.Stays(""), nil
}

// byPlace asks the weaker evidence of a part's file and folder.
func (t *tidier) byPlace(j draft.Judge, p *timeline.Part, unfinished bool) draft.Verdict {
	v, touchers, onlyFolder := j.ByFile(p), t.Touchers(p.Path()), false
	if !v.Final() {
		if t.folders == nil {
			t.folders = j.Folders()
		}
		v, touchers, onlyFolder = t.folders.ByFolder(p), append(touchers, t.folders[path.Dir(p.Path())]...), true
	}
	if v.To == timeline.None {
		return v
	}
	target := t.commit(v.To).Label()
	editsOldFile := p.Changes[0].Old.Exists()
	switch {
	case !t.Advisory && slices.ContainsFunc(touchers, func(slot int) bool { return !t.IsMerge(slot) && t.Stretch(slot) != t.Stretch(p.Slot) }):
		return draft.Stays("not yet")
	case !unfinished && editsOldFile && v.To > p.Slot:
		return draft.Stays("it changes only the base's lines, before "+target+" begins", v.To)
	case !unfinished && editsOldFile && onlyFolder && !t.Shared[p.Slot]:
		return draft.Stays("it changes only the base's lines, and only the folder links it to "+target, v.To)
	case onlyFolder && message.Topical(t.commit(p.Slot).Subject()) && !j.ShareWords(p.Slot, v.To):
		return draft.Stays("only the folder links it to " + target + ", and it names other work")
	}
	return v
}
