package action

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
)

// supplyIdentity names a committer, which a runner lacks.
func supplyIdentity(ctx context.Context, repo *git.Repo) {
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		if _, err := repo.Output(ctx, "-c", "user.useConfigOnly=true", "var", "GIT_"+role+"_IDENT"); err != nil {
			os.Setenv("GIT_"+role+"_NAME", "github-actions[bot]")
			os.Setenv("GIT_"+role+"_EMAIL", "41898282+github-actions[bot]@users.noreply.github.com")
		}
	}
}

// supplyCredentials gives git the token for the workflow's own server, after a
// checkout with `persist-credentials: false`. It sets the variables that do so,
// which keep the token off the disk and off command lines, and returns them.
func supplyCredentials(repo *git.Repo, token string) []string {
	server := strings.TrimSuffix(os.Getenv("GITHUB_SERVER_URL"), "/")
	key := "http." + server + "/.extraheader"
	// With two Authorization headers, GitHub refuses the request.
	if token == "" || server == "" || repo.Config.Get(key) != "" {
		return nil
	}
	n, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // unset means none
	var env []string
	for name, value := range map[string]string{
		"GIT_CONFIG_COUNT":                 strconv.Itoa(n + 1),
		fmt.Sprint("GIT_CONFIG_KEY_", n):   key,
		fmt.Sprint("GIT_CONFIG_VALUE_", n): "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token)),
	} {
		os.Setenv(name, value)
		env = append(env, name+"="+value)
	}
	return env
}
