// Package repofiles finds the committed files that shape a pull request: its
// templates, CODEOWNERS and a feature's specs. It reads commits, as forges
// do, so a sparse or dirty work tree changes nothing.
package repofiles

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// MaxCodeOwners is the size from which a CODEOWNERS file is not read, as on GitHub.
const MaxCodeOwners = 3_000_000

// File is a file in a commit.
type File struct {
	Path string
	id   object.ID
}

// Snapshot is the files of one commit.
type Snapshot struct {
	dialect forge.Dialect
	reader  *git.Reader
	format  object.Format
	dirs    map[string][]object.Change // by path, which is empty or ends in a slash
}

// At opens the files of a commit. The dialect says where to look.
func At(repo *git.Repo, reader *git.Reader, commit object.ID, dialect forge.Dialect) (*Snapshot, error) {
	objects, err := reader.Read([]object.ID{commit})
	if err != nil {
		return nil, err
	}
	parsed, err := object.ParseCommit(commit, objects[0].Data)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{dialect: dialect, reader: reader, format: repo.Format, dirs: map[string][]object.Change{}}
	s.dirs[""], err = s.readTree(parsed.Tree)
	return s, err
}

// Templates are a repository's pull request templates.
type Templates struct {
	// Default is the one that the forge applies by itself, or nil.
	Default *File
	// Choices are those in a folder of templates.
	Choices []File
}

// Templates finds the pull request templates.
func (s *Snapshot) Templates() (Templates, error) {
	found, err := s.inTemplateFolder()
	if err != nil {
		return found, err
	}
	for _, place := range s.dialect.TemplatePlaces {
		entries, err := s.list(place)
		if err != nil {
			return found, err
		}
		for _, e := range entries {
			switch name := strings.ReplaceAll(strings.ToLower(e.Path), "-", "_"); {
			case name == "pull_request_template/" && found.Choices == nil:
				if found.Choices, err = s.textFiles(place + e.Path); err != nil {
					return found, err
				}
			case found.Default == nil && e.New.IsFile() && isText(name) && stem(name) == "pull_request_template":
				found.Default = &File{place + e.Path, e.New.ID}
			}
		}
	}
	return found, nil
}

// UsualTemplate returns a path at which the forge finds a default template.
func UsualTemplate(d forge.Dialect) string {
	if d.TemplateFolder != "" {
		return d.TemplateFolder + "Default.md"
	}
	return d.TemplatePlaces[0] + "pull_request_template.md"
}

// inTemplateFolder reads the folder of a forge that names all its templates.
func (s *Snapshot) inTemplateFolder() (found Templates, err error) {
	if s.dialect.TemplateFolder == "" {
		return found, nil
	}
	files, err := s.textFiles(s.dialect.TemplateFolder)
	for _, f := range files {
		if found.Default == nil && strings.EqualFold(path.Base(f.Path), "default.md") {
			found.Default = &f
		} else {
			found.Choices = append(found.Choices, f)
		}
	}
	return found, err
}

// All lists the default template, if any, and then the choices.
func (t Templates) All() []File {
	if t.Default == nil {
		return t.Choices
	}
	return append([]File{*t.Default}, t.Choices...)
}

// named returns the template with this path or name, or nil. Case and the
// extension do not matter.
func (t Templates) named(name string) *File {
	for _, f := range t.All() {
		base := path.Base(f.Path)
		isName := func(s string) bool { return strings.EqualFold(s, name) }
		if slices.ContainsFunc([]string{f.Path, base, stem(base)}, isName) {
			return &f
		}
	}
	return nil
}

// Pick returns the named template or, with no name, the default or only one.
func (t Templates) Pick(name string) *File {
	switch {
	case name != "":
		return t.named(name)
	case t.Default == nil && len(t.Choices) == 1:
		return &t.Choices[0]
	}
	return t.Default
}

// CodeOwners returns the CODEOWNERS file that counts, or nil.
func (s *Snapshot) CodeOwners() (*File, error) {
	for _, file := range s.dialect.CodeOwnersPaths {
		if e, err := s.find(path.Split(file)); err != nil || e.IsFile() {
			return &File{file, e.ID}, err
		}
	}
	return nil, nil
}

// Specs returns the documents in .gsd/specs/<feature>/.
func (s *Snapshot) Specs(feature string) ([]File, error) {
	files, err := s.textFiles(".gsd/specs/" + feature + "/")
	return slices.DeleteFunc(files, func(f File) bool { return path.Ext(f.Path) == "" }), err
}

// Read returns a file's text, which may be up to limit bytes.
func (s *Snapshot) Read(f File, limit int) (string, error) {
	objects, err := s.reader.Read([]object.ID{f.id})
	if err != nil {
		return "", err
	}
	data := objects[0].Data
	if data == nil || len(data) > limit {
		return "", fmt.Errorf("%s: %w: the limit is %d bytes", f.Path, textfile.ErrTooLarge, limit)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", f.Path, err)
	}
	return text, nil
}

func (s *Snapshot) textFiles(dir string) ([]File, error) {
	entries, err := s.list(dir)
	var files []File
	for _, e := range entries {
		if e.New.IsFile() && isText(e.Path) {
			files = append(files, File{dir + e.Path, e.New.ID})
		}
	}
	return files, err
}

// list returns a directory's entries, or none if it does not exist.
func (s *Snapshot) list(dir string) ([]object.Change, error) {
	if entries, known := s.dirs[dir]; known {
		return entries, nil
	}
	parent, name := path.Split(strings.TrimSuffix(dir, "/"))
	e, err := s.find(parent, name+"/")
	if err != nil || !e.IsDir() {
		return nil, err
	}
	entries, err := s.readTree(e.ID)
	if err == nil {
		s.dirs[dir] = entries
	}
	return entries, err
}

func (s *Snapshot) find(dir, name string) (object.Entry, error) {
	entries, err := s.list(dir)
	if i := slices.IndexFunc(entries, func(e object.Change) bool { return e.Path == name }); i >= 0 {
		return entries[i].New, nil
	}
	return object.Entry{}, err
}

func (s *Snapshot) readTree(id object.ID) ([]object.Change, error) {
	objects, err := s.reader.Read([]object.ID{id})
	if err != nil {
		return nil, err
	}
	tree, err := s.format.ParseTree(objects[0].Data)
	return object.Tree{}.Diff(tree), err
}

func isText(name string) bool {
	return slices.Contains([]string{".md", ".txt", ""}, strings.ToLower(path.Ext(name)))
}

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
