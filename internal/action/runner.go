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
	for _, role := range []git.Role{git.Author, git.Committer} {
		if !repo.HasIdentity(ctx, role) {
			os.Setenv("GIT_"+string(role)+"_NAME", "github-actions[bot]")
			os.Setenv("GIT_"+string(role)+"_EMAIL", "41898282+github-actions[bot]@users.noreply.github.com")
		}
	}
}

// supplyCredentials gives git the token for the workflow's own server, after a
// checkout with `persist-credentials: false`. Variables keep the token off the
// disk and off command lines.
func supplyCredentials(repo *git.Repo, token string) []string {
	server := strings.TrimSuffix(os.Getenv("GITHUB_SERVER_URL"), "/")
	key := "http." + server + "/.extraheader"
	// With two Authorization headers, GitHub refuses the request.
	if token == "" || server == "" || repo.Config.Get(key) != "" {
		return nil
	}
	return exportConfig(key, "Authorization: Basic "+base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token)))
}

// exportConfig gives a setting to every git that this process starts, and returns the variables that do so.
func exportConfig(key, value string) []string {
	n, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // unset means none
	var env []string
	for name, value := range map[string]string{
		"GIT_CONFIG_COUNT":                 strconv.Itoa(n + 1),
		fmt.Sprint("GIT_CONFIG_KEY_", n):   key,
		fmt.Sprint("GIT_CONFIG_VALUE_", n): value,
	} {
		os.Setenv(name, value)
		env = append(env, name+"="+value)
	}
	return env
}

// OwnRun returns what the addresses of this run's checks have in them, or "".
func OwnRun() string {
	if id := os.Getenv("GITHUB_RUN_ID"); id != "" {
		return "/actions/runs/" + id + "/"
	}
	return ""
}
