package timeline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// Describe returns what a slot now does, as classify reads it. Only the files that
// byLines picks are compared by lines, and deleted ones that those may come from.
func (t *Timeline) Describe(slot int, byLines func(file string) bool) ([]classify.Change, error) {
	var described []classify.Change
	changes := t.changes(slot)
	mayRename := slices.ContainsFunc(changes, func(c object.Change) bool { return !c.Old.Exists() && byLines(c.Path) })
	deletes := slices.ContainsFunc(changes, func(c object.Change) bool { return !c.New.Exists() })
	for _, c := range changes {
		change := classify.Change{Path: c.Path, Old: c.Old.ID, New: c.New.ID}
		if deletes && c.Old.Exists() != c.New.Exists() { // only real ids show that a file was just renamed
			change.Old, change.New = t.save(c.Old).ID, t.save(c.New).ID
		}
		if (byLines(c.Path) || mayRename && !c.New.Exists()) && !classify.KindOf(c.Path).MadeByTool() {
			var err error
			if change.Hunks, err = t.describeHunks(c); err != nil {
				return nil, err
			}
		}
		described = append(described, change)
	}
	return described, nil
}

// DescribeAhead compares in batches what Describe would read one by one for these
// slots. It goes file by file, so that each version is read only once.
func (t *Timeline) DescribeAhead(ctx context.Context, slots []int, byLines func(slot int, file string) bool) error {
	const batch = 128
	var edits []object.Change
	for _, slot := range slots {
		for _, c := range t.changes(slot) {
			known := t.diffs[[2]object.ID{c.Old.ID, c.New.ID}]
			if c.Old.IsFile() && c.New.IsFile() && (known == nil || known.described == nil) &&
				byLines(slot, c.Path) && !classify.KindOf(c.Path).MadeByTool() {
				edits = append(edits, c)
			}
		}
	}
	slices.SortStableFunc(edits, func(a, b object.Change) int { return strings.Compare(a.Path, b.Path) })
	defer func() { t.atHand = nil }()
	for chunk := range slices.Chunk(edits, batch) {
		var ids []object.ID
		for _, c := range chunk {
			ids = append(ids, c.Old.ID, c.New.ID)
		}
		var err error
		t.atHand, err = t.store.TextsOnce(slices.DeleteFunc(ids, isUnsaved))
		for i := 0; err == nil && i < len(chunk); i++ {
			_, err = t.describeHunks(chunk[i])
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (t *Timeline) describeHunks(c object.Change) ([]classify.Hunk, error) {
	diff, err := t.diff(c.Old, c.New)
	if err != nil {
		return nil, err
	}
	if diff != nil && diff.described != nil {
		return diff.described, nil
	}
	before, _, err := t.text(c.Old)
	if err != nil {
		return nil, err
	}
	after, _, err := t.text(c.New)
	if err != nil || diff == nil && (c.Old.Exists() == c.New.Exists() || len(before)+len(after) == 0) {
		return nil, err
	}
	if diff == nil {
		return []classify.Hunk{{Removed: lineTexts(before), Added: lineTexts(after)}}, nil
	}
	for _, h := range diff.hunks {
		diff.described = append(diff.described, classify.Hunk{
			Start: h.Old.Start, Removed: lineTexts(before.Slice(h.Old)), Added: lineTexts(after.Slice(h.New)),
		})
	}
	return diff.described, nil
}

// lineTexts copies the lines, which would otherwise keep their whole file in memory.
func lineTexts(text linediff.Text) []string {
	return slices.AppendSeq(make([]string, 0, len(text)), strings.Lines(string(text.Bytes())))
}
