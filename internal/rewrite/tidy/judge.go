package tidy

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/rewrite/timeline"
)

// judge has classify judge the commits as they now are. The targets of its
// verdicts become slots.
func (t *tidier) judge(ctx context.Context) error {
	var slots []int
	for slot := range t.Groups {
		if !t.Gone[slot] {
			slots = append(slots, slot)
		}
	}
	commits, err := t.describe(ctx, slots)
	if err != nil {
		return err
	}
	t.verdicts, t.noise = map[int]classify.Verdict{}, nil
	for i, v := range classify.Branch(commits, classify.Options{Noise: t.Noise, NoFollowUps: t.opts.NoFollowUps}) {
		if v.Target != classify.None {
			v.Target = slots[v.Target]
		}
		v.Owner, v.LostTo = slots[v.Owner], slots[v.LostTo]
		t.verdicts[slots[i]] = v
	}
	return nil
}

// describe reads only the lines that can bear on a verdict: those of files that
// several commits change, and the rest of a commit that comes back to such a file.
func (t *tidier) describe(ctx context.Context, slots []int) ([]classify.Commit, error) {
	changers, returns := map[string]int{}, map[int]bool{}
	own := slices.DeleteFunc(slices.Clone(slots), t.IsMerge)
	for _, slot := range own {
		for _, path := range t.Paths(slot) {
			changers[path]++
			returns[slot] = returns[slot] || changers[path] > 1
		}
	}
	byLines := func(slot int, path string) bool { return returns[slot] || changers[path] > 1 }
	if err := t.DescribeAhead(ctx, own, byLines); err != nil {
		return nil, err
	}
	return t.describeBy(slots, byLines)
}

func (t *tidier) describeBy(slots []int, byLines func(slot int, path string) bool) (_ []classify.Commit, err error) {
	commits := make([]classify.Commit, len(slots))
	for i, slot := range slots {
		c := t.Lead(slot)
		commits[i] = classify.Commit{
			ID: c.KnownAs(), Message: t.Groups[slot].Text(), Committer: c.Committer.Person(), Merge: c.IsMerge(),
		}
		if err == nil && !c.IsMerge() {
			commits[i].Changes, err = t.Describe(slot, func(path string) bool { return byLines(slot, path) })
		}
	}
	return commits, err
}

// hasVagueSubjects reports whether there is noise that its change may show to be real work.
func (t *tidier) hasVagueSubjects() bool {
	return slices.ContainsFunc(t.messy, func(slot int) bool {
		m := message.Parse(t.Lead(slot).Text())
		return !t.Gone[slot] && t.Noise.Match(m) && t.Noise.MayDescribeWork(m)
	})
}

// isNoiseSlot goes by a slot's words, which an amend! can change, and by its verdict if it has one.
func (t *tidier) isNoiseSlot(slot int) bool {
	if t.noise == nil {
		t.noise = map[int]bool{}
	}
	if _, known := t.noise[slot]; !known {
		v, judged := t.verdicts[slot]
		isWork := judged && (v.Role == classify.Real || v.Role == classify.FollowUp)
		t.noise[slot] = !t.IsMerge(slot) && !isWork && t.IsNoise(t.Groups[slot].Text())
	}
	return t.noise[slot]
}

func (t *tidier) judgedAs(slots []int, is func(classify.Verdict) bool) (found []int, err error) {
	for _, slot := range slots {
		if v, err := t.judgeOne(slot); err != nil {
			return nil, err
		} else if is(v) {
			found = append(found, slot)
		}
	}
	return found, nil
}

// judgeOne judges a slot as it now is, by just the commit before it and those that share its files.
// Only the role and the subject of its verdict mean anything.
func (t *tidier) judgeOne(slot int) (classify.Verdict, error) {
	paths, slots := t.Paths(slot), []int{t.Previous(slot), slot}
	for _, path := range paths {
		slots = append(slots, t.Touchers(path)...)
	}
	slices.Sort(slots)
	slots = slices.DeleteFunc(slices.Compact(slots), func(other int) bool {
		return other == timeline.None || other > slot
	})
	commits, err := t.describeBy(slots, func(_ int, path string) bool {
		_, shared := slices.BinarySearch(paths, path)
		return shared
	})
	if err != nil {
		return classify.Verdict{}, err
	}
	return classify.Branch(commits, classify.Options{Noise: t.Noise})[len(slots)-1], nil
}
