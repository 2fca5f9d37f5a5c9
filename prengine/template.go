package prengine

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/repofiles"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// readTemplates looks where forges do: on the default branch, and then among the
// owner's shared files. Failing that, it takes a template that only the other
// commits have.
func (s *session) readTemplates(ctx context.Context, d *documents, trunk *repofiles.Snapshot, others ...*repofiles.Snapshot) (err error) {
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
	if choice == "" && s.route.Dialect.SharedTemplateFirst {
		if d.template = s.sharedTemplate(ctx); d.template != "" {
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
			if d.template, err = files.Read(*picked, textfile.MaxSize); err != nil {
				return failure.Usage.Errorf("cannot read the pull request template: %w", err).Hint("mend that file, or pass --template none")
			}
			return nil
		}
		if len(found.All()) == 0 {
			found = templates
		}
		if i == 0 && choice == "" && len(found.All()) == 0 {
			if d.template = s.sharedTemplate(ctx); d.template != "" {
				return nil
			}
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

// A server may keep a default template that no clone contains, as in the owner's
// .github repository. It is fetched for each new pull request, and the copy serves
// updates and runs that cannot ask the server.

// templateSource is where a run can fetch the shared template.
type templateSource struct {
	srv *server // nil if the server cannot be asked
	// fresh means that a pull request is to be created, so a copy will not do.
	fresh   bool
	fetched bool
}

// sharedTemplate returns the server's default template, or "".
func (s *session) sharedTemplate(ctx context.Context) string {
	repo := s.route.Repo
	path := filepath.Join(s.repo.CommonDir, "zerg", "shared-templates", url.QueryEscape(strings.ToLower(repo.Host+"/"+repo.Name.Owner()))+".md")
	text, err := textfile.Read(path, textfile.MaxSize)
	source := &s.templates
	if source.srv == nil || source.fetched || err == nil && !source.fresh {
		return text
	}
	source.fetched = true
	fetched, err := source.srv.SharedTemplate(ctx, source.srv.repo)
	if err == nil {
		fetched, err = textfile.Decode([]byte(fetched))
	}
	if err != nil {
		s.warnAbout(ctx, err)
		return text
	}
	if git.MakeSharedDir(filepath.Dir(path)) == nil {
		_ = textfile.Write(path, fetched, 0o666) // without a copy, the next run asks again
	}
	return fetched
}
