package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/skill"
)

func skillCommand(p *show.Printer) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "skill",
		Short:   "Print the page that teaches a coding agent git zerg",
		Long:    "Print one page, in the Agent Skills format, that teaches the way from a change to its landing.",
		Example: "  git zerg skill\n  git zerg skill install",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			out := struct {
				Skill string `json:"skill"`
			}{skill.Page()}
			return show.Plain(p, out, strings.Split(strings.TrimSuffix(out.Skill, "\n"), "\n")...)
		},
	}
	cmd.AddCommand(skillInstallCommand(p))
	return cmd
}

func skillInstallCommand(p *show.Printer) *cobra.Command {
	return &cobra.Command{
		Use:   "install [DIR]",
		Short: "Put the skill where agents look for it",
		Long: `Write DIR/git-zerg/SKILL.md. Without DIR, that is ~/.agents/skills and, if you have
a ~/.claude, also ~/.claude/skills. Run it again after an upgrade.`,
		Example: `  git zerg skill install                   for all your projects
  git zerg skill install .agents/skills    for this one, to commit`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, folders []string) (err error) {
			if len(folders) == 0 {
				if folders, err = skill.UsualFolders(); err != nil {
					return err
				}
			}
			var out struct {
				Installed []skill.Installed `json:"installed"`
			}
			var lines []string
			for _, folder := range folders {
				done, err := skill.Install(folder)
				if err != nil {
					return err
				}
				out.Installed, lines = append(out.Installed, done), append(lines, "wrote "+done.Path)
				if done.Replaced != "" {
					lines = append(lines, "  what stood there is now "+done.Replaced)
				}
			}
			return show.Plain(p, out, lines...)
		},
	}
}
