package tidy

import (
	"path"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/rewrite/draft"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// foldNoise sends each part of a noise commit to the real commit that it belongs to.
func (t *tidier) foldNoise(slot int) error { return t.placeNoise(slot, true) }

// foldNoiseBack is foldNoise for the parts that belong to earlier commits.
func (t *tidier) foldNoiseBack(slot int) error { return t.placeNoise(slot, false) }

func (t *tidier) placeNoise(slot int, ahead bool) (err error) {
	if !t.isNoiseSlot(slot) || t.isStuck(attempt{slot: slot}) {
		return nil
	}
	if t.real == nil {
		for slot := range t.Groups {
			t.real = append(t.real, !t.Gone[slot] && !t.IsMerge(slot) && !t.isNoiseSlot(slot))
		}
	}
	if !ahead && !slices.Contains(t.real[:slot], true) {
		return nil
	}
	j := draft.Judge{Draft: t.Draft, Takes: func(slot int) bool { return t.real[slot] && !t.Gone[slot] }}
	unfinished, putOff, moves := message.Unfinished(t.Lead(slot).Subject()), false, t.Moves
	t.left[slot], err = t.shareOut(slot, j.Takes, func(p *timeline.Part) (draft.Verdict, error) {
		v, err := t.byLines(j, p, unfinished)
		if err == nil && !v.Final() {
			v = t.byPlace(j, p, unfinished)
			v.ByPlace = true
		}
		if v.To > slot && !ahead {
			v, putOff = notYet(), true
		}
		return v, err
	})
	if t.Moves == moves && !putOff {
		t.stuck[attempt{slot: slot}] = t.Revision(slot)
	}
	return err
}

// notYet is the verdict on a part that a later pass will place, or give the real reason for.
func notYet() draft.Verdict { return draft.Stays("not yet") }

// foldAmongNoise is the last resort: noise that works on the lines of earlier
// noise, which has to stay, joins it.
func (t *tidier) foldAmongNoise(slot int) error {
	try, moves := attempt{slot, true}, t.Moves
	if !t.isNoiseSlot(slot) || t.isStuck(try) {
		return nil
	}
	j := draft.Judge{Draft: t.Draft, Takes: t.isNoiseSlot}
	_, err := t.shareOut(slot, j.Takes, j.ByOwner) // foldNoise has the better reasons for what stays
	if t.Moves == moves {
		t.stuck[try] = t.Revision(slot)
	}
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
	v := j.ByFile(p)
	onlyFolder := !v.Final()
	if onlyFolder {
		if t.folders == nil {
			t.folders = j.Folders()
		}
		v = t.folders.ByFolder(p)
	}
	if v.To == timeline.None {
		return v
	}
	target := t.Lead(v.To).Label()
	editsOldFile := p.Changes[0].Old.Exists()
	switch {
	case !t.Advisory && t.touchedBeyondMerge(p, onlyFolder):
		return notYet()
	case !unfinished && editsOldFile && v.To > p.Slot:
		return draft.Stays("it changes only the base's lines, before "+target+" begins", v.To)
	case !unfinished && editsOldFile && onlyFolder && !t.Shared[p.Slot]:
		return draft.Stays("it changes only the base's lines, and only the folder links it to "+target, v.To)
	case onlyFolder && message.Topical(t.Lead(p.Slot).Subject()) && !j.ShareWords(p.Slot, v.To):
		return draft.Stays("only the folder links it to " + target + ", and it names other work")
	}
	return v
}

// touchedBeyondMerge reports whether a commit of another stretch changes a part's
// file or, if asked, anything in its folder.
func (t *tidier) touchedBeyondMerge(p *timeline.Part, orFolder bool) bool {
	near := func(file string) bool {
		return file == p.Path() || orFolder && strings.HasPrefix(file, path.Dir(p.Path())+"/")
	}
	for slot := 0; len(t.Stretches) > 1 && slot < len(t.Groups); slot++ {
		if t.Stretch(slot) != t.Stretch(p.Slot) && !t.IsMerge(slot) && slices.ContainsFunc(t.Paths(slot), near) {
			return true
		}
	}
	return false
}
