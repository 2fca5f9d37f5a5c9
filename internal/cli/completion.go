package cli

import (
	"embed"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/cli/show"
)

// Cobra's own scripts do not serve `git zerg <TAB>`, and they eval the line
// that is being typed. These ask cobra's __complete command all the same.
//
//go:embed completions
var completionScripts embed.FS

func completionCommand(p *show.Printer) *cobra.Command {
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print the completion script for bash, zsh or fish",
		Long: `Print the script that completes "git zerg" and "git-zerg" in bash, zsh or fish:
commands, flags, branches and the commits of the range. The scripts come with
"make install" and with the archives, so this is for a binary on its own.`,
		Example: `  eval "$(git zerg completion bash)"    # in ~/.bashrc
  eval "$(git zerg completion zsh)"     # in ~/.zshrc, after compinit
  git zerg completion fish > ~/.config/fish/conf.d/git-zerg.fish`,
		ValidArgs: []string{"bash", "zsh", "fish"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			script, err := CompletionScript(args[0])
			if err != nil {
				return err
			}
			out := struct {
				Script string `json:"script"`
			}{script}
			return show.Plain(p, out, strings.TrimSuffix(script, "\n"))
		},
	}
}

// CompletionScript returns the completion script for "bash", "zsh" or "fish".
func CompletionScript(shell string) (string, error) {
	script, err := completionScripts.ReadFile("completions/git-zerg." + shell)
	return string(script), err
}
