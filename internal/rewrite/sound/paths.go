package sound

import (
	"path"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// reference is a word that may be the path of another file, of any language.
type reference struct {
	word string
	// required is set if the build fails without that file, as after #include and //go:embed.
	required bool
}

// checkPaths looks for a file that the early lines name and only the late changes add, or
// that the early changes delete while only the late lines stop naming it.
func (c *Checker) checkPaths(files []File) (doubt *Flaw, err error) {
	var coming, gone []string
	for _, f := range files {
		switch {
		case f.Made.Exists():
		case f.After.Exists():
			coming = append(coming, f.Path)
		case f.Before.Exists():
			gone = append(gone, f.Path)
		}
	}
	if len(files) > maxLateFiles {
		gone = nil
	}
	for _, f := range files {
		for _, lack := range []struct {
			files   []string
			written object.Entry
			when    string
		}{{coming, f.Before, " before it is there"}, {gone, f.After, " after it is gone"}} {
			if len(lack.files) == 0 || !f.Made.Exists() || f.Made == lack.written || languageOf(f.Path).prose {
				continue
			}
			refs, err := c.newReferences(f.Path, lack.written, f.Made)
			if err != nil {
				return nil, err
			}
			for _, ref := range refs {
				i := slices.IndexFunc(lack.files, ref.mayMean)
				if i < 0 {
					continue
				}
				flaw := &Flaw{Path: f.Path, Reason: "name " + lack.files[i] + lack.when, Needs: f.Path}
				if slices.Contains(coming, lack.files[i]) {
					flaw.Needs = lack.files[i]
				}
				if flaw.Sure = ref.required && path.Join(path.Dir(f.Path), ref.word) == lack.files[i]; flaw.Sure {
					return flaw, nil
				}
				doubt = flaw
			}
		}
	}
	return doubt, nil
}

// newReferences lists those in the lines that a made version has in place of a written one's.
func (c *Checker) newReferences(file string, written, made object.Entry) ([]reference, error) {
	from, err := c.versionOf(file, written)
	if err != nil {
		return nil, err
	}
	to, err := c.versionOf(file, made)
	key := [2]version{from, to}
	if refs, known := c.references[key]; known || err != nil {
		return refs, err
	}
	before, _, err := c.source.Text(written)
	if err != nil {
		return nil, err
	}
	after, _, err := c.source.Text(made)
	var refs []reference
	had := map[reference]bool{}
	for _, h := range linediff.Diff(before, after) {
		refs = append(refs, to.language.references(after.Slice(h.New))...)
		for _, ref := range to.language.references(before.Slice(h.Old)) {
			had[ref] = true
		}
	}
	c.references[key] = slices.DeleteFunc(refs, func(ref reference) bool { return had[ref] })
	return c.references[key], err
}

// references lists the words of some lines that end in an extension, and all that Go embeds.
func (l *language) references(text linediff.Text) (refs []reference) {
	for _, line := range text {
		bare := strings.TrimSpace(line.Text)
		if patterns, embeds := strings.CutPrefix(bare, "//go:embed "); embeds {
			for pattern := range strings.FieldsSeq(patterns) {
				refs = append(refs, reference{strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:"), true})
			}
			continue
		}
		if l.prose || !strings.Contains(bare, ".") {
			continue
		}
		if code, _ := l.maskLine(bare); isBlank(code) {
			continue
		}
		for word := range strings.FieldsFuncSeq(bare, endsPath) {
			if extension := path.Ext(word); extension != "" && isName(extension[1:]) {
				refs = append(refs, reference{word, strings.HasPrefix(bare, "#include")})
			}
		}
	}
	return refs
}

func endsPath(r rune) bool {
	return r < 0x80 && !startsName(byte(r)) && (r < '0' || r > '9') && !strings.ContainsRune("./-+", r)
}

// mayMean reports whether a file's path ends as the word does, or one of its folders' if all in it are required.
// Where the word counts from is seldom written in the same file.
func (r reference) mayMean(file string) bool {
	word := strings.TrimPrefix(path.Clean("/"+r.word), "/")
	if !r.required {
		return strings.HasSuffix("/"+file, "/"+word) || strings.HasSuffix(word, "/"+file)
	}
	steps, n := strings.Split(file, "/"), strings.Count(word, "/")+1
	for i := 0; i+n <= len(steps); i++ {
		if matches, _ := path.Match(word, path.Join(steps[i:i+n]...)); matches {
			return true
		}
	}
	return false
}
