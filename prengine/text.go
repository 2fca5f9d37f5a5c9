package prengine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
)

// composeOn composes the text for the commits that the named base lacks. The
// job is left as it was if that fails.
func (j *job) composeOn(ctx context.Context, baseName string) error {
	base, err := j.resolveBase(ctx, baseName)
	if err != nil {
		return err
	}
	rng, err := j.repo.RangeOf(ctx, j.branch, j.tip, base)
	if err != nil {
		return err
	}
	if len(rng.IDs) == 0 {
		return failure.Failed.Errorf("%s has no commits that %s lacks, so %w", j.branch, base.Name, compose.ErrNoCommits).
			Hint("commit your work first, or name another base with --base BRANCH")
	}

	// Each of these is a git process or two, and they run side by side.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	awaitChange := git.Go(func() (change, error) { return j.readChange(ctx, rng) })
	awaitDocuments := git.Go(func() (documents, error) { return j.readDocuments(ctx, base) })
	unpushed := j.unpushedBase(ctx, rng)
	changed, changeErr := awaitChange()
	docs, docsErr := awaitDocuments()
	noise, noiseErr := message.NewNoise(j.repo.Config.Settings("noisePattern"))
	size, sizeErr := j.sizeAdvice(changed.files)
	followUps, followUpsErr := j.repo.Config.BoolSetting("followUps", true)
	if err := cmp.Or(changeErr, docsErr, noiseErr, followUpsErr, sizeErr); err != nil {
		return err
	}

	input := compose.Input{
		Commits: changed.commits, Files: changed.files, Branch: j.branch, Judging: classify.Options{Noise: noise, NoFollowUps: !followUps}, Dialect: j.route.Dialect,
		Specs: docs.specs, RepoTemplate: docs.template, GoTemplate: docs.goTemplate,
		TemplateChosen: j.opts.Template != "" && !isGoTemplate(j.opts.Template),
		Title:          j.opts.Title, Body: j.opts.Body, TitleMode: j.opts.TitleEscape,
	}
	text, err := compose.New(input)
	if err != nil {
		return err
	}
	j.base, j.input, j.advice = base, input, slices.Concat(text.Notes, docs.advice, unpushed, size)
	j.setText(text)
	j.describe(rng, changed, docs)
	return nil
}

func (j *job) setText(text compose.Text) {
	j.text, j.result.Title, j.result.Body = text, text.Title.String(), text.Body.String()
}

// describe fills in what the result can say without the server.
func (j *job) describe(rng *git.Range, changed change, docs documents) {
	r := &j.result
	r.Repo, r.HeadRepo = cmp.Or(r.Repo, j.route.Repo.Name.String()), cmp.Or(r.HeadRepo, j.route.HeadRepo.String())
	r.Base, r.Head, r.Tip = cmp.Or(j.base.Branch, j.base.Name), cmp.Or(r.Head, j.remoteBranch(j.base.Branch)), string(j.tip)
	r.Draft, r.Labels, r.Reviewers, r.Assignees = j.opts.State.startsAsDraft(), j.opts.Labels, j.opts.Reviewers, j.opts.Assignees
	r.Commits, r.Files, r.Added, r.Deleted = len(rng.IDs), len(changed.files), 0, 0
	for _, f := range changed.files {
		r.Added, r.Deleted = r.Added+f.Added, r.Deleted+f.Deleted
	}
	r.CodeOwners = docs.owners.OwnersOfAll(changed.paths)
}

func (j *job) sizeAdvice(files []compose.File) ([]string, error) {
	limit, err := compose.ParseSizeWarning(j.repo.Config.Setting("sizeWarning"))
	if err != nil {
		return nil, err
	}
	if size := compose.Size(files); limit > 0 && size > limit {
		return []string{fmt.Sprintf("%d changed lines are more than %d (zerg.sizeWarning); smaller pull requests get better reviews", size, limit)}, nil
	}
	return nil, nil
}

// unpushedBase warns of commits that the text leaves out because the local base
// has them, but that the pull request will show because the server's does not.
func (j *job) unpushedBase(ctx context.Context, rng *git.Range) []string {
	theirs := j.serverCopy(rng.Base)
	if theirs == "" || len(rng.Base.Tips) == 1 {
		return nil
	}
	if pushed, err := j.repo.Contains(ctx, []object.ID{theirs}, rng.Fork); pushed || err != nil {
		return nil
	}
	return []string{fmt.Sprintf("the branch starts from commits of %[2]s that %[1]s/%[2]s lacks; the pull request will show them too (--base %[1]s/%[2]s describes them)",
		j.route.BaseRemote, rng.Base.Branch)}
}
