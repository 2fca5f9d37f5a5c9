// Package describe gathers what a pull request's text is made from: the commits, the
// templates, the code owners and the specs. Package compose writes the text.
package describe

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/sanitize"
)

// The codes of the notices about a text.
const (
	codeText       advice.Code = "textAdjusted"
	codeTooLarge   advice.Code = "tooLarge"
	codeCodeOwners advice.Code = "codeOwnersSkipped"
	codeNoTemplate advice.Code = "templateNotUsed"
)

// Given is the user's own title and body. An empty title and a nil body are composed.
type Given struct {
	Title string
	Body  *string
}

// Description is a branch's text, and what it was made from.
type Description struct {
	Input  compose.Input
	Text   compose.Text
	Owners []string
	// Notices are for the caller to give, once the text is final.
	Notices []advice.Notice
}

// Describer holds what all texts of a run have in common.
type Describer struct {
	Repo     *git.Repo
	Refs     git.Refs
	Route    *route.Route
	Commands feedback.Commands
	Given    Given
	// Feature names the folder of specs.
	Feature string
	// Template is the user's choice, and TemplatePath is where it is if it names a file.
	Template, TemplatePath string
	Summary                *string
	TitleMode              sanitize.TitleMode
	Shared                 *SharedTemplate
}

// Describe composes the text for an offer's commits.
func (d Describer) Describe(ctx context.Context, o offer.Offer) (Description, error) {
	// Each of these is a git process or two, and they run side by side.
	awaitDocuments := git.Go(func() (documents, error) { return d.readDocuments(ctx, o) })
	changed, changeErr := readChange(ctx, d.Repo, o.Range)
	docs, docsErr := awaitDocuments()
	noise, noiseErr := message.NewNoise(d.Repo.Config.Settings("noisePattern"))
	size, sizeErr := d.sizeNotices(o, changed.files)
	followUps, followUpsErr := d.Repo.Config.BoolSetting("followUps", true)
	if err := cmp.Or(changeErr, docsErr, noiseErr, followUpsErr, sizeErr); err != nil {
		return Description{}, err
	}

	input := compose.Input{
		Commits: changed.commits, Files: changed.files, Branch: o.Branch, Dialect: d.Route.Dialect,
		Judging: classify.Options{Noise: noise, NoFollowUps: !followUps}, Summary: d.Summary,
		Issue: stack.IssueOf(d.Repo.Config, o.Branch), Head: o.Head, Base: o.Base, CoAuthors: changed.authors,
		OntoSideLine: !o.IntoParent && o.Base != d.Repo.Config.DefaultBase(d.Refs),
		Specs:        docs.specs, RepoTemplate: docs.template, GoTemplate: docs.goTemplate,
		TemplateChosen: d.Template != "" && !isGoTemplate(d.Template),
		Title:          d.Given.Title, Body: d.Given.Body, TitleMode: d.TitleMode,
	}
	text, err := compose.New(input)
	notices := slices.Concat(NoticesOf(text), docs.notices, size)
	return Description{input, text, docs.owners.OwnersOfAll(changed.paths), notices}, err
}

// NoticesOf says what had to be changed for a text to be sent.
func NoticesOf(text compose.Text) (notices []advice.Notice) {
	for _, note := range text.Notes {
		notices = append(notices, codeText.Noticef("%s", note))
	}
	return notices
}

func (d Describer) sizeNotices(o offer.Offer, files []compose.File) ([]advice.Notice, error) {
	limit, err := stack.SizeLimit(d.Repo.Config)
	size := compose.Size(files)
	if err != nil || limit == 0 || size <= limit {
		return nil, err
	}
	notice := codeTooLarge.Noticef(
		"%d changed lines are more than %d (zerg.sizeWarning); smaller %ss get better reviews",
		size, limit, d.Route.Dialect.Noun)
	if len(o.Range.IDs) > 1 { // a stack is cut between commits
		notice = notice.Next("to cut the branch into a stack",
			d.Commands.On(o.Branch, advice.Zerg("stack", "split"))...)
	}
	return []advice.Notice{notice}, nil
}
