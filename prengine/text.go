package prengine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// description is a branch's text, and what it was made from.
type description struct {
	input  compose.Input
	text   compose.Text
	owners []string
	// advice holds warnings, for the caller to give.
	advice []string
}

// describe composes the text for an offer's commits.
func (s *session) describe(ctx context.Context, o offer, given givenText) (description, error) {
	// Each of these is a git process or two, and they run side by side.
	awaitDocuments := git.Go(func() (documents, error) { return s.readDocuments(ctx, o, given) })
	changed, changeErr := s.readChange(ctx, o.rng)
	docs, docsErr := awaitDocuments()
	noise, noiseErr := message.NewNoise(s.repo.Config.Settings("noisePattern"))
	size, sizeErr := s.sizeAdvice(o, changed.files)
	followUps, followUpsErr := s.repo.Config.BoolSetting("followUps", true)
	if err := cmp.Or(changeErr, docsErr, noiseErr, followUpsErr, sizeErr); err != nil {
		return description{}, err
	}

	input := compose.Input{
		Commits: changed.commits, Files: changed.files, Branch: o.branch, Dialect: s.route.Dialect,
		Judging: classify.Options{Noise: noise, NoFollowUps: !followUps}, Summary: s.opts.Summary,
		Specs: docs.specs, RepoTemplate: docs.template, GoTemplate: docs.goTemplate,
		TemplateChosen: s.opts.Template != "" && !isGoTemplate(s.opts.Template),
		Title:          given.title, Body: given.body, TitleMode: s.opts.TitleEscape,
	}
	text, err := compose.New(input)
	return description{input, text, docs.owners.OwnersOfAll(changed.paths), slices.Concat(text.Notes, docs.advice, size)}, err
}

func (s *session) sizeAdvice(o offer, files []compose.File) ([]string, error) {
	limit, err := stack.SizeLimit(s.repo.Config)
	if err != nil {
		return nil, err
	}
	size := compose.Size(files)
	if limit == 0 || size <= limit {
		return nil, nil
	}
	advice := fmt.Sprintf("%d changed lines are more than %d (zerg.sizeWarning); smaller %ss get better reviews", size, limit, s.noun())
	if len(o.rng.IDs) > 1 { // a stack is cut between commits
		advice += ", so cut the branch into a stack: " + s.onBranch(o.branch, "git zerg stack split")
	}
	return []string{advice}, nil
}
