// Package sound judges a tree that nobody wrote. A tidy, --linear and a sync all make such trees,
// and each lies between two that somebody did write:
//
//	Before ──early──▶ Made ──late──▶ After
//
// Made is sound if the early changes do not need the late ones. A fault that a written version
// has too is the author's, and never counts. That also forgives most of what the rules misread.
package sound

import (
	"cmp"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// File is a file that is not the same in all three trees.
type File struct {
	Path                string
	Before, Made, After object.Entry
	// Others are more versions that somebody wrote.
	Others []object.Entry
}

// Flaw is why a tree is not sound.
type Flaw struct {
	Path string
	// Reason completes a sentence that starts with the path and "would".
	Reason string
	// Needs is the file whose late change is missing, if that is known.
	Needs string
	// Sure is set unless the flaw is only a doubt, which the user's own word overrules.
	Sure bool
}

func (f *Flaw) String() string { return f.Path + " would " + f.Reason }

// Source reads the versions of files.
type Source interface {
	// Text reports false for an entry that is absent, or is no text.
	Text(object.Entry) (linediff.Text, bool, error)
	Prefetch([]object.ID) error
}

// Checker remembers what it has read, since the trees of one branch share most of their files.
type Checker struct {
	source     Source
	digests    map[object.ID]linediff.Digest
	readings   map[version]*reading
	changes    map[[2]version]*change
	references map[[2]version][]reference
	lines      map[object.ID]lineCounts
	pieces     pieces
}

// version goes by contents. A fold that is tried again makes the same texts as before, under new ids.
type version struct {
	language *language
	contents linediff.Digest
}

// pieces holds what has been made of functions and of lines, most of which the versions of a file share.
type pieces struct {
	goParts    map[linediff.Digest]*goPart
	statements map[statementKey]*statement
}

// NewChecker returns a checker that reads from source.
func NewChecker(source Source) *Checker {
	return &Checker{
		source:     source,
		digests:    map[object.ID]linediff.Digest{},
		readings:   map[version]*reading{},
		changes:    map[[2]version]*change{},
		references: map[[2]version][]reference{},
		lines:      map[object.ID]lineCounts{},
		pieces:     pieces{map[linediff.Digest]*goPart{}, map[statementKey]*statement{}},
	}
}

// Check returns a flaw of the made tree, a sure one if it has any, or nil.
func (c *Checker) Check(files []File) (*Flaw, error) {
	for _, f := range files {
		if flaw, err := c.checkFile(f); flaw != nil || err != nil {
			return flaw, err
		}
	}
	doubt, err := c.checkNames(files)
	if err != nil || doubt != nil && doubt.Sure {
		return doubt, err
	}
	flaw, err := c.checkPaths(files)
	if err != nil || flaw != nil && flaw.Sure {
		return flaw, err
	}
	return cmp.Or(doubt, flaw), nil
}

// checkFile looks for a fault that the made version has and no written one does.
func (c *Checker) checkFile(f File) (*Flaw, error) {
	written := append([]object.Entry{f.Before, f.After}, f.Others...)
	if slices.Contains(written, f.Made) {
		return nil, nil
	}
	made, err := c.read(f.Path, f.Made)
	if err != nil {
		return nil, err
	}
	faults := slices.Collect(maps.Keys(made.faults))
	for i := 0; i < len(written) && len(faults) > 0; i++ {
		other, err := c.read(f.Path, written[i])
		if err != nil {
			return nil, err
		}
		faults = slices.DeleteFunc(faults, func(x fault) bool { return other.faults[x] })
	}
	if len(faults) == 0 {
		return nil, nil
	}
	worst := slices.MinFunc(faults, func(a, b fault) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name))
	})
	return &Flaw{Path: f.Path, Reason: worst.String(), Sure: true}, nil
}

func (c *Checker) read(path string, entry object.Entry) (*reading, error) {
	key, err := c.versionOf(path, entry)
	if err != nil {
		return nil, err
	}
	if c.readings[key] == nil {
		text, _, err := c.source.Text(entry)
		if err != nil {
			return nil, err
		}
		c.readings[key] = key.language.read(text, c.pieces)
	}
	return c.readings[key], nil
}

func (c *Checker) versionOf(path string, entry object.Entry) (version, error) {
	digest, known := c.digests[entry.ID]
	if !known {
		text, _, err := c.source.Text(entry)
		if err != nil {
			return version{}, err
		}
		digest = text.Digest()
		c.digests[entry.ID] = digest
	}
	return version{languageOf(path), digest}, nil
}

var number = phrase.Pattern(`\b[1-9][0-9]*\b`)

// Inert reports whether an edit changes nothing but numbers, or the words of comments, strings or prose,
// paths aside. It is sound wherever it goes, and nothing has to be read to know that.
func Inert(path string, removed, added linediff.Text) bool {
	l := languageOf(path)
	if l.parse != nil && !l.hasNames {
		return false
	}
	shape := func(text linediff.Text) (lines []string) {
		for _, line := range text {
			if l.prose && !isFence(line.Text) {
				continue
			}
			if code, open := l.maskLine(line.Text); open || l.prose || l.isImport(code) {
				lines = append(lines, line.Text)
			} else if !isBlank(code) {
				lines = append(lines, number().ReplaceAllString(code, "0"))
			}
		}
		return lines
	}
	return slices.Equal(shape(removed), shape(added)) && slices.Equal(l.references(removed), l.references(added))
}
