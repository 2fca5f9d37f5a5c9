package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/pr/markdown"
	"github.com/git-zerg/git-zerg/prengine"
)

func init() { measurements["titles"] = measureTitles }

var moreTitles = flag.String("more-titles", "testdata/accuracy/held-out-titles.json",
	"a `file` of further branches whose titles are scored, or \"\" for none")

// titlesTunedOn lists the repositories whose titles were read while the rule was chosen.
var titlesTunedOn = []string{
	"charmbracelet/bubbletea", "encode/starlette", "fastify/fastify", "github/spec-kit",
	"google/gson", "modelcontextprotocol/typescript-sdk", "sharkdp/bat", "sinatra/sinatra",
}

func titleHeldOut(b branch) bool { return !slices.Contains(titlesTunedOn, b.Repo) }

// titleScores sums, over some branches, how close each way to get a title comes to the real one.
type titleScores struct {
	branches          int
	better, worse     int // than the first subject
	ours, first, best float64
}

// measureTitles compares our title with the one that each merged branch landed
// under. The baseline is the first commit's subject, and the ceiling for picking a
// subject is the best one.
func measureTitles(ctx context.Context, s *sample, table io.Writer) error {
	branches, err := mergedBranches(s)
	if err != nil {
		return err
	}
	var all, tuned, heldOut titleScores
	for _, b := range branches {
		one, err := scoreTitle(ctx, s, b)
		if err != nil {
			return fmt.Errorf("%s: %w", b, err)
		}
		if all.add(one); titleHeldOut(b) {
			heldOut.add(one)
		} else {
			tuned.add(one)
		}
	}
	fmt.Fprintln(table, "Word overlap with the real title (F1)\tOurs\tFirst subject\t"+
		"Best subject\tOurs is better\tOurs is worse")
	all.print(table, "all")
	tuned.print(table, "tuned on")
	heldOut.print(table, "held out")
	return nil
}

// mergedBranches returns those of the sample and of -more-titles that have a real title, each once.
func mergedBranches(s *sample) ([]branch, error) {
	var more []branch
	if *moreTitles != "" {
		data, err := os.ReadFile(*moreTitles)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(data, &more); err != nil {
			return nil, fmt.Errorf("read %s: %w", *moreTitles, err)
		}
	}
	var merged []branch
	seen := map[string]bool{}
	for _, b := range slices.Concat(s.branches, more) {
		if b.Landed != "" && s.has(b.Repo) && !seen[b.String()] {
			seen[b.String()], merged = true, append(merged, b)
		}
	}
	return merged, nil
}

func scoreTitle(ctx context.Context, s *sample, b branch) (score titleScores, err error) {
	c, err := s.open(ctx, b)
	if err != nil {
		return score, err
	}
	landing, err := c.git(ctx, "log", "-1", "--format=%B", b.Landed)
	if err != nil {
		return score, err
	}
	log, err := c.git(ctx, "log", "--reverse", "--topo-order", "--no-merges", "--format=%s", "main..topic")
	if err != nil {
		return score, err
	}
	var result prengine.Result
	if err := c.zerg(ctx, &result, "pr", "--dry-run", "--base", "main"); err != nil {
		return score, err
	}
	landed, subjects := realTitle(landing), strings.Split(log, "\n")
	score = titleScores{branches: 1, ours: overlap(result.Title, landed), first: overlap(subjects[0], landed)}
	for _, subject := range subjects {
		score.best = max(score.best, overlap(subject, landed))
	}
	if score.ours > score.first {
		score.better = 1
	} else if score.ours < score.first {
		score.worse = 1
	}
	if *verbose && !titleHeldOut(b) && score.ours != score.first {
		fmt.Printf("%s: %+.2f\n  real:  %s\n  ours:  %s\n  first: %s\n",
			b, score.ours-score.first, landed, result.Title, subjects[0])
	}
	return score, nil
}

// realTitle reads a pull request's title from the message of the commit that merged it.
func realTitle(landing string) string {
	subject, body, _ := strings.Cut(landing, "\n")
	if strings.HasPrefix(subject, "Merge pull request") {
		subject, _, _ = strings.Cut(strings.TrimSpace(body), "\n")
	}
	return regexp.MustCompile(` \(#\d+\)$`).ReplaceAllString(subject, "")
}

// overlap is the F1 of two titles' sets of words, in lower case.
func overlap(a, b string) float64 {
	words := func(text string) []string {
		return slices.Compact(slices.Sorted(slices.Values(markdown.Words(strings.ToLower(text)))))
	}
	left, right, shared := words(a), words(b), 0
	for _, word := range left {
		if slices.Contains(right, word) {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(left)+len(right), 1))
}

func (t *titleScores) add(other titleScores) {
	t.branches, t.better, t.worse = t.branches+other.branches, t.better+other.better, t.worse+other.worse
	t.ours, t.first, t.best = t.ours+other.ours, t.first+other.first, t.best+other.best
}

func (t titleScores) print(table io.Writer, name string) {
	if n := float64(t.branches); n > 0 {
		fmt.Fprintf(table, "  %d merged branches, %s\t%.3f\t%.3f\t%.3f\t%d\t%d\n",
			t.branches, name, t.ours/n, t.first/n, t.best/n, t.better, t.worse)
	}
}
