package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/codeowners"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/pr/repofiles"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// inCommits looks where `git zerg pr` does: in the base, and then in the branch.
func (f *findings) inCommits(ctx context.Context, look func(*repofiles.Snapshot) Check) Check {
	reader, err := f.repo.NewReader(ctx)
	if err != nil {
		return fromError(Unreadable, err)
	}
	defer reader.Close()
	var commits []object.ID
	if tips := f.base.Tips; len(tips) > 0 {
		commits = append(commits, tips[len(tips)-1]) // remote copies come after the local branch
	}
	if head, _ := f.repo.ResolveCommit(ctx, "HEAD"); head != "" {
		commits = append(commits, head)
	}
	check := found(Skipped, "needs a commit")
	for _, id := range commits {
		files, err := repofiles.At(f.repo, reader, id, f.dialect)
		if err != nil {
			return damaged(err)
		}
		if check = look(files); check.Status != Absent {
			break
		}
	}
	return check
}

func damaged(err error) Check {
	return fromError(Unreadable, err).fix("look for damage with", advice.Git("fsck"))
}

func (f *findings) checkTemplate(ctx context.Context) Check {
	if f.repo.Config.Setting("bodyTemplate") != "" {
		source, check := f.readTemplateFile("bodyTemplate")
		if check.Status != OK {
			return check
		}
		// The error is not shown, since it quotes the file.
		sample := []classify.Commit{{Message: "feat: one\n\nWhy."}, {Message: "fix: another"}}
		if _, err := compose.New(compose.Input{Dialect: f.dialect, Commits: sample, GoTemplate: source}); err != nil {
			return found(Warning, "%s fails on a sample branch", check.Detail).
				fix("see why with", advice.Zerg("pr", "--dry-run"))
		}
	}
	choice := f.repo.Config.Setting("template")
	if choice == "none" {
		return found(OK, "turned off by zerg.template")
	}
	check := f.inCommits(ctx, func(files *repofiles.Snapshot) Check { return f.checkCommittedTemplate(files, choice) })
	if check.Status == Absent && choice != "" {
		_, check = f.readTemplateFile("template")
	}
	return check
}

func (f *findings) checkCommittedTemplate(files *repofiles.Snapshot, choice string) Check {
	templates, err := files.Templates()
	if err != nil {
		return damaged(err)
	}
	picked := templates.Pick(choice)
	if picked == nil && choice == "" && len(templates.Choices) > 0 {
		return found(Warning, "there are %d, and none is the default", len(templates.Choices)).
			fix("pick one with --template NAME, or for good with",
				advice.Git("config", "zerg.template").Needing("NAME"))
	}
	if picked == nil {
		return found(Absent, "the built-in layout is used").
			fix("for your own, commit " + repofiles.UsualTemplate(f.dialect))
	}
	if _, err := files.Read(*picked, textfile.MaxSize); err != nil {
		return fromError(Unreadable, err).fix("mend that file and commit it")
	}
	return found(OK, "%s", picked.Path)
}

func (f *findings) readTemplateFile(setting string) (string, Check) {
	path := f.repo.ConfiguredPath(f.repo.Config.Setting(setting))
	fix := fmt.Sprintf("make zerg.%s name a text file, or unset it", setting)
	text, err := textfile.Read(path, textfile.MaxSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", found(Failed, "%s does not exist", path).fix(fix)
	case err != nil:
		return "", fromError(Unreadable, err).fix(fix)
	}
	return text, found(OK, "%s", path)
}

func (f *findings) checkCodeOwners(ctx context.Context) Check {
	return f.inCommits(ctx, func(files *repofiles.Snapshot) Check {
		file, err := files.CodeOwners()
		if err != nil {
			return damaged(err)
		}
		if file == nil {
			return found(Absent, "no reviewers are suggested").
				fix("to name some, commit " + f.dialect.CodeOwnersPaths[0])
		}
		text, err := files.Read(*file, repofiles.MaxCodeOwners)
		if err != nil {
			return fromError(Unreadable, err).fix("mend that file and commit it")
		}
		if skipped := codeowners.Parse(text, f.dialect.CodeOwnersSyntax).Skipped; len(skipped) > 0 {
			const shown = 10
			lines := strings.Trim(fmt.Sprint(skipped[:min(len(skipped), shown)]), "[]")
			return found(Warning, "%s: %s ignores invalid lines, such as: %s",
				file.Path, f.dialect.Name, strings.ReplaceAll(lines, " ", ", ")).
				fix("write each line as a pattern followed by @user, @org/team or an address")
		}
		return found(OK, "%s", file.Path)
	})
}
