//go:build unix

// Command bench times git-zerg against its peers on a copy of Go's own source
// tree. docs/performance.md gives the method.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
)

func main() {
	binary := flag.String("binary", "bin/git-zerg", "the git-zerg to measure")
	runs := flag.Int("runs", 5, "how often each command is timed")
	sizes := flag.String("commits", "50,500", "the sizes of branch to try")
	only := flag.String("only", "", "time only the work and tools whose `work/tool` matches this pattern")
	keep := flag.String("dir", "", "build the repository in this directory and keep it, or reuse it")
	flag.Parse()
	if err := run(*binary, *keep, *sizes, *only, *runs); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(binary, dir, sizes, only string, runs int) error {
	filter, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if dir == "" {
		if dir, err = os.MkdirTemp("", "zerg-bench"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	r, err := openRepo(dir, binary)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "work\tcommits\ttool\tmedian\tpeak memory\tagainst git-zerg")
	for size := range strings.SplitSeq(sizes, ",") {
		commits, err := strconv.Atoi(size)
		if err != nil {
			return err
		}
		for _, w := range works() {
			w.tools = slices.DeleteFunc(w.tools, func(t tool) bool {
				return !filter.MatchString(w.name+"/"+t.name) || !r.has(t)
			})
			if len(w.tools) == 0 {
				continue
			}
			fmt.Fprintf(os.Stderr, "%s, %d commits\n", w.name, commits)
			b, err := r.buildBranch(commits, w.extra)
			if err != nil {
				return err
			}
			results, err := r.compare(w.tools, b, runs)
			if err != nil {
				return fmt.Errorf("%s: %w", w.name, err)
			}
			report(table, w.name, commits, w.tools, results)
		}
	}
	if err := r.measureSync(filter, runs, table); err != nil {
		return err
	}
	if err := r.measureMoves(filter, runs, table); err != nil {
		return err
	}
	if err := r.measureMany(filter, table); err != nil {
		return err
	}
	return r.measureNoise(filter, runs, table)
}

func report(table io.Writer, work string, commits int, tools []tool, results []timings) {
	for i, got := range results {
		if got.failed {
			fmt.Fprintf(table, "%s\t%d\t%s\tfails\t\t\n", work, commits, tools[i].name)
			continue
		}
		fmt.Fprintf(table, "%s\t%d\t%s\t%.1f ms\t%d MB\t%.2f×\n", work, commits, tools[i].name,
			got.median().Seconds()*1000, got.peakKB>>10, got.median().Seconds()/results[0].median().Seconds())
	}
}

type timings struct {
	times  []time.Duration
	peakKB int64
	failed bool
}

func (t timings) median() time.Duration { return slices.Sorted(slices.Values(t.times))[len(t.times)/2] }

// compare runs the tools in turn, over and over, so that they share any drift.
// The first round only warms the caches.
func (r *repo) compare(tools []tool, b branch, runs int) ([]timings, error) {
	results, want := make([]timings, len(tools)), b.meant
	for round := range runs + 1 {
		for i, t := range tools {
			if results[i].failed {
				continue
			}
			took, peakKB, err := r.time(t.commands(b))
			switch {
			case err != nil && i > 0: // a peer may not manage the size
				fmt.Fprintf(os.Stderr, "%s fails: %.200v\n", t.name, err)
				results[i].failed, err = true, nil
			case err == nil:
				want, err = r.checkTrees(t, want)
			}
			if err := cmp.Or(err, r.restore(b)); err != nil {
				return nil, err
			}
			if round > 0 {
				results[i].times, results[i].peakKB = append(results[i].times, took), max(results[i].peakKB, peakKB)
			}
		}
	}
	return results, nil
}

// checkTrees returns the branch's trees, which must be those of want if that is known.
func (r *repo) checkTrees(t tool, want string) (string, error) {
	trees, err := r.git("log", "--format=%T", "main..topic")
	if err == nil && want != "" && trees != want {
		err = fmt.Errorf("%s ends on other trees than it should", t.name)
	}
	if changed, _ := r.git("status", "--porcelain"); changed != "" {
		err = fmt.Errorf("%s leaves the work tree behind", t.name)
	}
	return trees, err
}
