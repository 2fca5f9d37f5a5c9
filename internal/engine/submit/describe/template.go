package describe

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/pr/repofiles"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// readTemplates looks where forges do: on the default branch, and then among the
// owner's shared files. Failing that, it takes a template that only the other
// commits have.
func (d Describer) readTemplates(
	ctx context.Context, docs *documents, trunk *repofiles.Snapshot, others ...*repofiles.Snapshot,
) (err error) {
	choice, file := d.Template, d.TemplatePath
	goFile := d.Repo.ConfiguredPath(d.Repo.Config.Setting("bodyTemplate"))
	if isGoTemplate(choice) {
		choice, goFile = "", file
	}
	if goFile != "" {
		if docs.goTemplate, err = textfile.Read(goFile, textfile.MaxSize); err != nil {
			return failure.Usage.Errorf("cannot read the Go template: %w", err).
				Hint("check --template and zerg.bodyTemplate")
		}
	}
	if choice == "" {
		choice = d.Repo.Config.Setting("template")
		file = d.Repo.ConfiguredPath(choice)
	}
	if choice == "none" {
		return nil
	}
	if choice == "" && d.Route.Dialect.SharedTemplateFirst {
		if docs.template = d.Shared.text(ctx); docs.template != "" {
			return nil
		}
	}
	var found repofiles.Templates
	for i, files := range append([]*repofiles.Snapshot{trunk}, others...) {
		templates, err := files.Templates()
		if err != nil {
			return err
		}
		if picked := templates.Pick(choice); picked != nil {
			if docs.template, err = files.Read(*picked, textfile.MaxSize); err != nil {
				return failure.Usage.Errorf("cannot read the pull request template: %w", err).
					Hint("mend that file, or pass --template none")
			}
			return nil
		}
		if len(found.All()) == 0 {
			found = templates
		}
		if i == 0 && choice == "" && len(found.All()) == 0 {
			if docs.template = d.Shared.text(ctx); docs.template != "" {
				return nil
			}
		}
	}
	return docs.readTemplateFile(choice, file, found)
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
			d.notices = append(d.notices,
				codeNoTemplate.Noticef("no pull request template was used; pick one with --template: %s", offered))
		}
		return nil
	}
	if d.template, err = textfile.Read(file, textfile.MaxSize); errors.Is(err, fs.ErrNotExist) {
		return failure.Usage.Errorf("%q is neither a pull request template nor a file", choice).
			Hint("the repository's templates: %s", offered)
	} else if err != nil {
		return failure.Usage.Errorf("cannot read the template: %w", err).Hint("give --template a text file")
	}
	return nil
}

func isGoTemplate(name string) bool {
	return strings.HasSuffix(name, ".tmpl") || strings.HasSuffix(name, ".gotmpl")
}
