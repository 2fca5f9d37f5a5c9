package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/action"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/engine/submit"
	"github.com/git-zerg/git-zerg/internal/engine/submit/send"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
	"github.com/git-zerg/git-zerg/sanitize"
)

// ownDraft is the value of a bare --save or --from-draft.
const ownDraft = "<own>"

// prFlags are the flags of `git zerg pr`. Most go straight into the options.
type prFlags struct {
	submit.Options
	body, bodyFile, summary, save, titleEscape string
	draft, ready, edit, web, tidy, dryRun      bool
}

func prCommand(run *runner) *cobra.Command {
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
  git zerg pr --stack              one for each branch of the stack
  git zerg pr --stack --upto api   leave the branches above api alone
  git zerg pr --summary 'Why...'   give the reason, and compose the rest
  git zerg pr -d -r bob,acme/core  open a draft, and ask for reviews
  git zerg pr --save=pr.md         write the text to a file, to edit it
  git zerg pr --from-draft=pr.md   send that file`,
		Args: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return nil
			case slices.Contains([]string{"create", "new", "edit", "update"}, args[0]):
				return fmt.Errorf("leave out %q: %s both creates and updates", args[0], advice.Zerg("pr"))
			}
			return fmt.Errorf("unexpected argument %q; a branch goes after --head, "+
				"and a draft's file after = as in --save=FILE", args[0])
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := completePROptions(run.out, cmd, &f); err != nil {
				return err
			}
			ctx := cmd.Context()
			if !f.dryRun {
				run.finishInterrupted(ctx)
			}
			publishes := !f.dryRun && f.save == "" && f.Head == ""
			checkout, err := action.Prepare(ctx, action.Plan{Base: f.Base, Preview: f.dryRun, Publish: publishes})
			if err != nil {
				return err
			}
			defer leaveCheckout(ctx, run.out, checkout)
			return runPR(ctx, run, f, checkout)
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
	cmd.Print(strings.ReplaceAll(cmd.UsageString(), shown, fmt.Sprintf("%-*s", len(shown), "[=file]")))
	return nil
}

func (f *prFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.Base, "base", "B", "", "the `branch` to merge into (default: the repository's default)")
	flags.StringVarP(&f.Head, "head", "H", "", "the `[owner:]branch` to offer (default: the current one)")
	flags.StringVarP(&f.Repo, "repo", "R", "", "the `[host/]owner/repo` that receives the pull request")
	flags.BoolVar(&f.Stack, "stack", false, "do so for every branch of the stack, each into its parent")
	flags.StringVar(&f.Upto, "upto", "", "as --stack, but only for this `branch` and those below it")
	flags.StringVarP(&f.Title, "title", "t", "", "use this `text` as the title")
	flags.StringVar(&f.summary, "summary", "", "give the reason for the change in this `text`; it stays on later runs")
	flags.StringVarP(&f.body, "body", "b", "", "use this `text` as the body")
	flags.StringVarP(&f.bodyFile, "body-file", "F", "", "read the body from a `file`, or - for standard input")
	flags.StringVarP(&f.Template, "template", "T", "", "the `name` of a pull request template, a file, or none")
	flags.BoolVarP(&f.draft, "draft", "d", false, "make the pull request a draft; in a stack, only the new ones")
	flags.BoolVar(&f.ready, "ready", false, "mark the pull request ready for review")
	flags.StringSliceVarP(&f.Reviewers, "reviewer", "r", nil, "ask these `logins`, or org/team names, for a review")
	flags.BoolVar(&f.Rerequest, "rerequest", false, "ask those who have given a review for another")
	flags.BoolVar(&f.Comment, "comment", false, "explain a forced push to the reviewers, in one comment")
	flags.StringSliceVarP(&f.Labels, "label", "l", nil, "add the labels with these `names`")
	flags.BoolVar(&f.NoAutoLabels, "no-auto-labels", false, "do not add the labels that the commits suggest")
	flags.StringSliceVarP(&f.Assignees, "assignee", "a", nil, "assign these `logins`; @me is you")
	flags.BoolVarP(&f.edit, "edit", "e", false, "edit the title and body first")
	flags.BoolVarP(&f.web, "web", "w", false, "open the pull request in a browser afterwards")
	flags.BoolVar(&f.tidy, "tidy", false, "tidy the branch first, as git zerg rewrite does")
	flags.BoolVar(&f.NoPush, "no-push", false, "use the remote branch as it is")
	flags.BoolVar(&f.NoForce, "no-force", false, "stop rather than force a push, as zerg.sync=merge does")
	flags.BoolVar(&f.AllowIgnored, "allow-ignored", false, "push ignored files that only earlier commits have")
	flags.BoolVar(&f.Overwrite, "overwrite", false, "discard what people changed in the title and body")
	flags.StringVar(&f.save, "save", "", "only write the text, to the branch's own draft or to a `file`")
	flags.StringVar(&f.DraftFile, "from-draft", "", "send the branch's own draft, or the one in a `file`")
	flags.StringVar(&f.titleEscape, "title-escape", "", "escape the title in this `mode`: readable (default) or html")
	flags.StringVar(&f.Forge, "forge", "", "the `kind` of server: github, gitea or gitlab (default: from the remote)")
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
	{"summary", "body"}, {"summary", "body-file"}, {"summary", "from-draft"}, {"comment", "no-push"},
	{"stack", "title"}, {"stack", "summary"}, {"stack", "body"}, {"stack", "body-file"},
	{"stack", "edit"}, {"stack", "save"}, {"stack", "from-draft"}, {"stack", "tidy"},
}

// completePROptions checks the flags and fills in the options that they imply.
func completePROptions(p *show.Printer, cmd *cobra.Command, f *prFlags) error {
	flags := cmd.Flags()
	given := func(name string) bool {
		flag := flags.Lookup(name)
		if name == "stack" && f.Upto != "" {
			return true
		}
		return flag.Changed && (flag.Value.Type() != "bool" || flag.Value.String() == "true")
	}
	for _, pair := range prConflicts {
		if given(pair[0]) && given(pair[1]) {
			return usageError(cmd, fmt.Errorf("--%s and --%s cannot be used together", pair[0], pair[1]))
		}
	}
	f.Title = strings.TrimSpace(f.Title)
	if err := refuseEmpty(cmd, "base", "head", "upto", "repo", "title", "body-file", "template", "save", "from-draft",
		"api-url", "forge"); err != nil {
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
		f.State = send.StateDraft
	} else if f.ready {
		f.State = send.StateReady
	}
	if f.edit {
		f.Editor = func(ctx context.Context, repo *git.Repo, path string) error { return repo.Edit(ctx, path) }
	}
	f.TitleEscape = sanitize.TitleMode(f.titleEscape)
	if given("summary") {
		f.Summary = &f.summary
	}
	if given("body") || given("body-file") {
		f.Body = &f.body
	}
	if given("body-file") {
		var err error
		if f.body, err = readText(cmd.Context(), p.In, f.bodyFile, textfile.MaxSize); err != nil {
			return failure.Usage.Errorf("cannot read the body: %w", err).
				Hint("give --body-file a text file, or - for standard input")
		}
	}
	return nil
}
