package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
	"github.com/git-zerg/git-zerg/prengine"
	"github.com/git-zerg/git-zerg/sanitize"
)

// ownDraft is the value of a bare --save or --from-draft.
const ownDraft = "<own>"

// prFlags are the flags of `git zerg pr`. Most go straight into the options.
type prFlags struct {
	prengine.Options
	body, bodyFile, save, titleEscape string
	draft, ready, web, tidy, dryRun   bool
}

func (a *app) prCommand() *cobra.Command {
	var f prFlags
	cmd := &cobra.Command{
		Use:   "pr",
		Short: "Push the branch, then create or update its pull request",
		Long: `Push the branch, then create its pull request or update the open one. The title
and body come from the commits and the repository's template.

It is safe to run after every change. What people wrote in the pull request
stays, and a rewritten branch is force-pushed only over commits that it once had.
If sending fails, the text is kept as a draft.`,
		Example: `  git zerg pr --dry-run            show what would be sent
  git zerg pr                      push, and create or update
  git zerg pr --tidy               fold fixups and noise first
  git zerg pr -d -r bob,acme/core  open a draft, and ask for reviews
  git zerg pr --save=pr.md         write the text to a file, to edit it
  git zerg pr --from-draft=pr.md   send that file`,
		Args: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return nil
			case slices.Contains([]string{"create", "new", "edit", "update"}, args[0]):
				return fmt.Errorf("leave out %q: git zerg pr both creates and updates", args[0])
			}
			return fmt.Errorf("unexpected argument %q; a branch goes after --head, and a draft's file after = as in --save=FILE", args[0])
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := a.completePROptions(cmd, &f); err != nil {
				return err
			}
			ctx := cmd.Context()
			checkout, err := action.Prepare(ctx, action.Plan{Base: f.Base, Preview: f.dryRun, Publish: !f.dryRun && f.save == "" && f.Head == ""})
			if err != nil {
				return err
			}
			defer a.leave(ctx, checkout)
			f.FetchBase = checkout.FetchBase
			return a.runPR(ctx, f, checkout)
		},
	}
	f.register(cmd)
	cmd.SetUsageFunc(prUsage)
	return cmd
}

// prUsage shows an optional file as it has to be typed, with its equals sign.
func prUsage(cmd *cobra.Command) error {
	cmd.SetUsageFunc(nil)
	defer cmd.SetUsageFunc(prUsage)
	const shown = ` file[="` + ownDraft + `"]`
	cmd.Print(strings.ReplaceAll(cmd.UsageString(), shown, pad("[=file]", len(shown))))
	return nil
}

func (f *prFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.Base, "base", "B", "", "the `branch` to merge into (default: the repository's default)")
	flags.StringVarP(&f.Head, "head", "H", "", "the `[owner:]branch` to offer (default: the current one)")
	flags.StringVarP(&f.Repo, "repo", "R", "", "the `[host/]owner/repo` that receives the pull request")
	flags.StringVarP(&f.Title, "title", "t", "", "use this `text` as the title")
	flags.StringVarP(&f.body, "body", "b", "", "use this `text` as the body")
	flags.StringVarP(&f.bodyFile, "body-file", "F", "", "read the body from a `file`, or - for standard input")
	flags.StringVarP(&f.Template, "template", "T", "", "the `name` of a pull request template, a file, or none")
	flags.BoolVarP(&f.draft, "draft", "d", false, "make the pull request a draft")
	flags.BoolVar(&f.ready, "ready", false, "mark the pull request ready for review")
	flags.StringSliceVarP(&f.Reviewers, "reviewer", "r", nil, "ask these `logins`, or org/team names, for a review")
	flags.StringSliceVarP(&f.Labels, "label", "l", nil, "add the labels with these `names`")
	flags.StringSliceVarP(&f.Assignees, "assignee", "a", nil, "assign these `logins`; @me is you")
	flags.BoolVarP(&f.Edit, "edit", "e", false, "edit the title and body first")
	flags.BoolVarP(&f.web, "web", "w", false, "open the pull request in a browser afterwards")
	flags.BoolVar(&f.tidy, "tidy", false, "tidy the branch first, as git zerg rewrite does")
	flags.BoolVar(&f.NoPush, "no-push", false, "use the remote branch as it is")
	flags.BoolVar(&f.Overwrite, "overwrite", false, "discard what people changed in the title and body")
	flags.StringVar(&f.save, "save", "", "only write the text, to the branch's own draft or to a `file`")
	flags.StringVar(&f.DraftFile, "from-draft", "", "send the branch's own draft, or the one in a `file`")
	flags.StringVar(&f.titleEscape, "title-escape", "", "escape the title in this `mode`: readable (default) or html")
	flags.StringVar(&f.APIURL, "api-url", "", "the `url` of the REST API (default: from the remote)")
	flags.BoolVarP(&f.dryRun, "dry-run", "n", false, "show the pull request; push and send nothing")
	flags.Lookup("save").NoOptDefVal = ownDraft
	flags.Lookup("from-draft").NoOptDefVal = ownDraft
}

// prConflicts lists the flags that cannot be given together.
var prConflicts = [][2]string{
	{"draft", "ready"}, {"body", "body-file"}, {"tidy", "no-push"},
	{"template", "body"}, {"template", "body-file"}, {"template", "from-draft"},
	{"from-draft", "body"}, {"from-draft", "body-file"},
	{"dry-run", "save"}, {"dry-run", "edit"}, {"dry-run", "web"}, {"save", "web"},
}

// completePROptions checks the flags and fills in the options that they imply.
func (a *app) completePROptions(cmd *cobra.Command, f *prFlags) error {
	flags := cmd.Flags()
	given := func(name string) bool {
		flag := flags.Lookup(name)
		return flag.Changed && (flag.Value.Type() != "bool" || flag.Value.String() == "true")
	}
	for _, pair := range prConflicts {
		if given(pair[0]) && given(pair[1]) {
			return usageError(cmd, fmt.Errorf("--%s and --%s cannot be used together", pair[0], pair[1]))
		}
	}
	f.Title = strings.TrimSpace(f.Title)
	if err := refuseEmpty(cmd, "base", "head", "repo", "title", "body-file", "template", "save", "from-draft", "api-url"); err != nil {
		return err
	}
	if f.save == "-" || f.DraftFile == "-" {
		return failure.Usage.Errorf("a draft is a file, and cannot be standard input or output").
			Hint("name a file, or use --dry-run to print the text and --body-file - to pipe one in")
	}
	if f.FromDraft = given("from-draft"); f.DraftFile == ownDraft {
		f.DraftFile = ""
	}
	if f.draft {
		f.State = prengine.StateDraft
	} else if f.ready {
		f.State = prengine.StateReady
	}
	f.TitleEscape = sanitize.TitleMode(f.titleEscape)
	if given("body") || given("body-file") {
		f.Body = &f.body
	}
	if given("body-file") {
		var err error
		if f.body, err = a.readText(cmd.Context(), f.bodyFile, textfile.MaxSize); err != nil {
			return failure.Usage.Errorf("cannot read the body: %w", err).Hint("give --body-file a text file, or - for standard input")
		}
	}
	return nil
}

func (a *app) runPR(ctx context.Context, f prFlags, checkout *action.Checkout) error {
	report := prJSON{Warnings: []string{}}
	opts := f.Options
	opts.Feature, opts.Wait = a.feature, a.wait
	opts.Progress = func(step string, _, _ int) {
		if step != "" {
			step += "... " // git may go on to ask for a password on the same line
		}
		a.progress(step)
	}
	opts.Note = func(text string) { a.note("%s", text) }
	opts.Warn = func(text string) {
		report.Warnings = append(report.Warnings, text)
		a.warn(text)
	}
	if f.tidy && f.dryRun {
		a.note("this is the branch before tidying; git zerg rewrite --dry-run shows what --tidy would do")
	} else if f.tidy {
		opts.Tidy = func(ctx context.Context, base string) error { return a.tidyFirst(ctx, base, opts.Warn) }
	}

	var r prengine.Result
	var err error
	switch {
	case f.dryRun:
		r, err = prengine.Preview(ctx, opts)
	case f.save == ownDraft:
		r, err = prengine.Save(ctx, opts, "")
	case f.save != "":
		r, err = prengine.Save(ctx, opts, f.save)
	default:
		r, err = submit(ctx, opts, checkout)
	}
	if r.Tip == "" {
		return err
	}
	if printErr := result(a.printer, report.with(r), func() []line { return a.prLines(r) }); err == nil {
		err = printErr
	}
	if f.web && err == nil {
		a.browse(r.URL)
	}
	return err
}

// tidyFirst is the rewrite of --tidy. The pull request is the result, so this
// gets only a note.
func (a *app) tidyFirst(ctx context.Context, base string, warn func(string)) error {
	res, err := a.runHistory(history.Options{Base: base, WillPush: true}, func(opts history.Options) (*history.Result, error) {
		opts.Warn = warn
		return history.Tidy(ctx, opts)
	})
	if err != nil {
		return err
	}
	if res.Outcome == history.Rewritten {
		a.note("tidied %s into %d; git zerg rewrite undo takes that back", phrase.Count(len(res.Before), "commit"), len(res.After))
	}
	if len(res.Left) > 0 {
		a.note("left %s untidied; git zerg rewrite --dry-run says why", phrase.Count(len(res.Left), "commit"))
	}
	return nil
}
