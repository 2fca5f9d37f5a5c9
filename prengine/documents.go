package prengine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/pr/codeowners"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/pr/repofiles"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// documents are the files that shape the text, besides the commits.
type documents struct {
	template, goTemplate string
	owners               codeowners.File
	specs                []compose.Link
	advice               []string
}

// readDocuments takes templates and CODEOWNERS from the base, as GitHub does,
// and from the branch only where the base has none.
func (s *session) readDocuments(ctx context.Context, o offer, given givenText) (d documents, err error) {
	reader, err := s.repo.NewReader(ctx)
	if err != nil {
		return d, err
	}
	defer reader.Close()
	theirs, err := repofiles.At(s.repo, reader, cmp.Or(s.serverCopy(o.refs, o.base.Branch), o.base.Tips[0]))
	if err != nil {
		return d, err
	}
	ours, err := repofiles.At(s.repo, reader, o.tip)
	if err != nil {
		return d, err
	}
	if d.specs, err = s.readSpecs(ours, o.remote.Name); err != nil {
		return d, err
	}
	d.readOwners(theirs, ours)
	if given.body == nil {
		err = s.readTemplates(&d, theirs, ours)
	}
	return d, err
}

// readOwners never fails: owners are only shown.
func (d *documents) readOwners(commits ...*repofiles.Snapshot) {
	for _, files := range commits {
		file, err := files.CodeOwners()
		if file == nil {
			continue
		}
		var text string
		if err == nil {
			text, err = files.Read(*file, repofiles.MaxCodeOwners)
		}
		if err != nil {
			d.advice = append(d.advice, fmt.Sprintf("code owners are not shown: %v", err))
		}
		if d.owners = codeowners.Parse(text); len(d.owners.Skipped) > 0 {
			d.advice = append(d.advice, skippedAdvice(file.Path, d.owners.Skipped))
		}
		return
	}
}

func skippedAdvice(file string, lines []int) string {
	advice := fmt.Sprintf("%s: line %d is invalid, and GitHub skips it", file, lines[0])
	if len(lines) > 1 {
		advice += fmt.Sprintf(" and %d more", len(lines)-1)
	}
	return advice
}

// readSpecs links the feature's committed specs, and only names the others.
func (s *session) readSpecs(files *repofiles.Snapshot, remoteBranch string) (links []compose.Link, err error) {
	committed, err := files.Specs(s.feature)
	for _, f := range committed {
		links = append(links, compose.Link{Name: f.Path, URL: s.route.FileURL(remoteBranch, f.Path)})
	}
	dir := ".gsd/specs/" + s.feature
	entries, _ := os.ReadDir(filepath.Join(s.repo.WorkTree, dir)) // it is usually absent
	for _, entry := range entries {
		name := dir + "/" + entry.Name()
		if entry.Type().IsRegular() && path.Ext(name) == ".md" && !slices.ContainsFunc(links, func(l compose.Link) bool { return l.Name == name }) {
			links = append(links, compose.Link{Name: name})
		}
	}
	return links, err
}

func (s *session) readTemplates(d *documents, commits ...*repofiles.Snapshot) (err error) {
	choice, file := s.opts.Template, s.path(s.opts.Template)
	goFile := s.repo.ConfiguredPath(s.repo.Config.Setting("bodyTemplate"))
	if isGoTemplate(choice) {
		choice, goFile = "", file
	}
	if goFile != "" {
		if d.goTemplate, err = textfile.Read(goFile, textfile.MaxSize); err != nil {
			return failure.Usage.Errorf("cannot read the Go template: %w", err).Hint("check --template and zerg.bodyTemplate")
		}
	}
	if choice == "" {
		choice = s.repo.Config.Setting("template")
		file = s.repo.ConfiguredPath(choice)
	}
	if choice == "none" {
		return nil
	}
	var found repofiles.Templates
	for _, files := range commits {
		templates, err := files.Templates()
		if err != nil {
			return err
		}
		if picked := templates.Pick(choice); picked != nil {
			if d.template, err = files.Read(*picked, textfile.MaxSize); err != nil {
				return failure.Usage.Errorf("cannot read the pull request template: %w", err).Hint("mend that file, or pass --template none")
			}
			return nil
		}
		if len(found.All()) == 0 {
			found = templates
		}
	}
	return d.readTemplateFile(choice, file, found)
}

// readTemplateFile is the last resort when no committed template fits the choice.
func (d *documents) readTemplateFile(choice, file string, found repofiles.Templates) (err error) {
	var names []string
	for _, f := range found.All() {
		names = append(names, path.Base(f.Path))
	}
	offered := cmp.Or(strings.Join(names, ", "), "none")
	if choice == "" {
		if len(names) > 0 {
			d.advice = append(d.advice, "no pull request template was used; pick one with --template: "+offered)
		}
		return nil
	}
	if d.template, err = textfile.Read(file, textfile.MaxSize); errors.Is(err, fs.ErrNotExist) {
		return failure.Usage.Errorf("%q is neither a pull request template nor a file", choice).Hint("the repository's templates: %s", offered)
	} else if err != nil {
		return failure.Usage.Errorf("cannot read the template: %w", err).Hint("give --template a text file")
	}
	return nil
}

func isGoTemplate(name string) bool {
	return strings.HasSuffix(name, ".tmpl") || strings.HasSuffix(name, ".gotmpl")
}
