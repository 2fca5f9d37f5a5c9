// Command accuracy measures how often git-zerg is right: on real pull request
// branches, and on histories that it spoils. docs/performance.md gives the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"text/tabwriter"
)

var (
	binary = flag.String("binary", "bin/git-zerg", "the git-zerg to measure")
	clones = flag.String("clones", "",
		"a `folder` with mirror clones, as OWNER/NAME, of the labelled repositories and git/git")
	labels  = flag.String("labels", "testdata/accuracy/real-branches.json", "the `file` that lists the real branches")
	only    = flag.String("only", "", "take only this `measurement` of the real branches")
	verbose = flag.Bool("v", false, "describe each case that is not right")
)

// measurement writes a table about real branches, with tabs between its cells.
type measurement func(ctx context.Context, s *sample, table io.Writer) error

// measurements are by name. Each adds itself, from its own file.
var measurements = map[string]measurement{}

func main() {
	flag.Parse()
	if flag.NArg() == 0 && *clones == "" || *only != "" && measurements[*only] == nil {
		fmt.Fprintf(os.Stderr,
			"usage: make accuracy ARGS='-clones FOLDER [-only NAME]'    real branches; NAME is one of %v\n"+
				"       make accuracy REPO=path                             spoiled histories\n",
			slices.Sorted(maps.Keys(measurements)))
		os.Exit(2)
	}
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	if *clones != "" {
		if err := measureReal(ctx, table); err != nil {
			return err
		}
	}
	if flag.NArg() == 0 {
		return nil
	}
	return measureSpoiled(ctx, flag.Args(), table)
}

func measureReal(ctx context.Context, table *tabwriter.Writer) error {
	s, err := readSample(*labels, *clones)
	if err != nil {
		return err
	}
	defer s.close()
	for _, name := range slices.Sorted(maps.Keys(measurements)) {
		if *only != "" && *only != name {
			continue
		}
		if err := measurements[name](ctx, s, table); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintln(table)
		table.Flush()
	}
	return nil
}

// ratio counts how many of some cases have a property.
type ratio struct{ yes, all int }

func (r *ratio) count(yes bool) {
	if r.all++; yes {
		r.yes++
	}
}

func (r ratio) String() string {
	return fmt.Sprintf("%d of %d (%.1f%%)", r.yes, r.all, 100*float64(r.yes)/float64(max(r.all, 1)))
}
