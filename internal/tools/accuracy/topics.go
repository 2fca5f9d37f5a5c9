package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/history"
)

var topicMerges = flag.Int("topics", 1000, "how many of the latest merges of git/git to look at")

func init() { measurements["topics"] = measureTopics }

// measureTopics tidies the topic branches that git/git merged. Its reviewers
// wanted each of those commits as it is, so any change is wrong.
func measureTopics(ctx context.Context, s *sample, table io.Writer) error {
	const repo = "git/git"
	if !s.has(repo) {
		fmt.Fprintf(table, "There is no clone of %s, so its topic branches are left out.\n", repo)
		return nil
	}
	source := clone{dir: s.clones + "/" + repo, env: s.env}
	merges, err := source.git(ctx, "log", "--first-parent", "--merges", "--format=%P",
		"-n", strconv.Itoa(*topicMerges), "HEAD", "--")
	if err != nil {
		return err
	}
	var changed ratio
	for line := range strings.Lines(merges) {
		parents := strings.Fields(line)
		count, err := source.git(ctx, "rev-list", "--count", parents[0]+".."+parents[1])
		if err != nil {
			return err
		}
		if n, _ := strconv.Atoi(count); n < 3 || n > 20 {
			continue
		}
		c, err := s.open(ctx, branch{Repo: repo, Base: parents[0], Tip: parents[1]})
		if err != nil {
			return err
		}
		var result history.Result
		if err := c.zerg(ctx, &result, "rewrite", "--dry-run"); err != nil {
			return err
		}
		changed.count(len(result.Steps) > 0)
		for _, step := range result.Steps {
			if *verbose {
				fmt.Printf("%s: %s %.12s %s: %s\n", repo, step.Action, step.Commit, step.Subject, step.Reason)
			}
		}
	}
	fmt.Fprintf(table, "Merged topic branches of %s, of 3 to 20 commits, that a tidy changes\t%s\n", repo, changed)
	return nil
}
