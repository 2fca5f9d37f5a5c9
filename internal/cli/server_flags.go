package cli

import "github.com/spf13/cobra"

// registerServerFlags gives a command the flags that say which repository on which server is meant.
func registerServerFlags(cmd *cobra.Command, repo, apiURL, forge *string) {
	flags := cmd.Flags()
	flags.StringVarP(repo, "repo", "R", "", "the `[host/]owner/repo` that receives the pull request")
	flags.StringVar(forge, "forge", "", "the `kind` of server: github, gitea or gitlab (default: from the remote)")
	flags.StringVar(apiURL, "api-url", "", "the `url` of the REST API (default: from the remote)")
}
