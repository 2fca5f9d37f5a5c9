package compose

import (
	"path"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
)

// A footprint is how a commit relates to those before it in the branch.
type footprint struct {
	// The lines that it changes, and those that all earlier commits did. If it changes code, only code counts.
	size, before int

	overlaps   bool // it changes a file that an earlier commit has changed
	revisits   bool // and no other, apart from tests that come with its code
	inNewFiles bool // and earlier commits have created those files
	reworks    bool // most of the lines that it removes are the branch's own
	onlyOwn    bool // all of them are
	editsBase  bool // it removes lines, and none is the branch's own
	afterCode  bool // an earlier commit has changed code
}

// A trail is what the commits so far have written.
type trail struct {
	lines          map[string]map[string]bool // by path
	created        map[string]bool
	size, codeSize int
}

func newTrail() *trail {
	return &trail{lines: map[string]map[string]bool{}, created: map[string]bool{}}
}

// add returns the footprint of the next commit.
func (t *trail) add(c classify.Commit, files []File) footprint {
	size, codeSize, hasCode := Size(files), 0, hasKind(files, classify.Code)
	p := footprint{size: size, before: t.size, afterCode: t.codeSize > 0}
	known, created := true, true
	for _, f := range files {
		kind := f.kind()
		if kind == classify.Code {
			codeSize += f.lines()
		}
		p.overlaps = p.overlaps || t.lines[f.Path] != nil
		if !kind.MadeByTool() && (!hasCode || kind != classify.Test) {
			known, created = known && t.lines[f.Path] != nil, created && t.created[f.Path]
		}
	}
	if hasCode {
		p.size, p.before = codeSize, t.codeSize
	}
	removed, own := 0, 0
	for _, change := range c.Changes {
		if t.lines[change.Path] == nil {
			t.lines[change.Path], t.created[change.Path] = map[string]bool{}, change.Old == ""
		}
		r, o := replaceLines(t.lines[change.Path], change.Hunks)
		removed, own = removed+r, own+o
	}
	p.revisits, p.inNewFiles = p.overlaps && known, p.overlaps && created
	p.reworks, p.editsBase = own > 0 && 2*own >= removed, own == 0 && removed > 0
	p.onlyOwn = own > 0 && own == removed
	t.size, t.codeSize = t.size+size, t.codeSize+codeSize
	return p
}

// replaceLines counts the lines that hunks remove, and those of them that are among
// the written ones. Then it records the added lines.
func replaceLines(written map[string]bool, hunks []classify.Hunk) (removed, own int) {
	const shortest = 4 // a shorter line, such as "}", could be anyone's
	for _, h := range hunks {
		for _, line := range h.Removed {
			if line = strings.TrimSpace(line); len(line) >= shortest {
				if removed++; written[line] {
					own++
				}
			}
		}
	}
	for _, h := range hunks {
		for _, line := range h.Added {
			written[strings.TrimSpace(line)] = true
		}
	}
	return removed, own
}

// shipping returns a test for whether any of a change's files differs in the end.
// Only names are compared, because a later commit may have moved a file.
func shipping(final []File, commits []classify.Commit) func(*change) bool {
	names := map[string]bool{}
	for _, f := range final {
		names[path.Base(f.Path)] = true
	}
	for _, c := range commits {
		adds := slices.ContainsFunc(c.Changes, func(change classify.Change) bool { return change.Old == "" })
		for _, change := range c.Changes {
			if adds && change.New == "" { // It may have been renamed.
				names[path.Base(change.Path)] = true
			}
		}
	}
	return func(c *change) bool {
		return len(c.files) == 0 || slices.ContainsFunc(c.files, func(f File) bool { return names[path.Base(f.Path)] })
	}
}
