package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/git-zerg/git-zerg/history"
)

func init() { measurements["linear"] = measureLinear }

// measureLinear dissolves the merges of every branch that has some.
func measureLinear(ctx context.Context, s *sample, table io.Writer) error {
	var straight, resolved, extra ratio
	for _, b := range s.branches {
		c, err := s.open(ctx, b)
		if err != nil {
			return err
		}
		if merges, err := c.git(ctx, "rev-list", "--merges", "main..topic"); err != nil || merges == "" {
			continue
		}
		var result history.Result
		flaw := ""
		if err := c.zerg(ctx, &result, "rewrite", "squash", "--marked", "--linear"); err != nil {
			flaw = err.Error()
		} else if flaw, err = c.flawOfStraight(ctx, b); err != nil {
			return fmt.Errorf("%s: %w", b, err)
		}
		if straight.count(flaw == ""); flaw != "" && *verbose {
			fmt.Printf("%s: %.300s\n", b, flaw)
		}
		var gotLines, gotCommit bool
		for _, step := range result.Steps {
			gotLines = gotLines || step.Action == history.ActionResolve
			gotCommit = gotCommit ||
				step.Action == history.ActionResolve && strings.Contains(step.Reason, "no other commit")
		}
		resolved.count(gotLines)
		if extra.count(gotCommit); gotCommit && *verbose {
			fmt.Printf("%s: a merge's edits became a commit\n", b)
		}
	}
	fmt.Fprintf(table, "Branches with merges that --linear makes straight\t%s\n", straight)
	fmt.Fprintf(table, "  in which a commit got resolved lines\t%s\n"+
		"  in which a merge's own edits became a commit\t%s\n", resolved, extra)
	return nil
}

// flawOfStraight says what is wrong with a branch that was made linear, or nothing.
func (c clone) flawOfStraight(ctx context.Context, b branch) (string, error) {
	const markers = "-G^(<{7}|>{7}) [0-9a-f]{40}"
	for flaw, args := range map[string][]string{
		"a merge is left":                 {"rev-list", "--merges", "main..topic"},
		"the final tree differs":          {"diff", "--name-only", b.Tip, "topic"},
		"a commit holds conflict markers": {"log", "--format=%h", markers, "main..topic"},
	} {
		if out, err := c.git(ctx, args...); out != "" || err != nil {
			return flaw, err
		}
	}
	return "", nil
}
