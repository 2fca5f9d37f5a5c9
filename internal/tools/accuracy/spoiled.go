package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
)

var (
	windowCount = flag.Int("windows", 100, "how many windows to spoil of each kind")
	seed        = flag.Uint64("seed", 1, "which windows and lines are drawn")
	tidyFlags   = flag.String("flags", "", "more `flags` for the tidy of a window, such as --no-follow-ups")
	onlyKind    = flag.String("kind", "", "try only this kind of window")
)

// measureSpoiled puts flaws into the history of any repositories, so that the
// right tidy is known, and counts how often a tidy finds it.
func measureSpoiled(ctx context.Context, paths []string, table io.Writer) error {
	if *onlyKind != "" {
		kinds = slices.DeleteFunc(kinds, func(k kind) bool { return k.name != *onlyKind })
	}
	fmt.Fprintln(table, "repository\tkind\twindows\tright\tleft\twrong")
	var spoiled, clean tally
	for _, path := range paths {
		tallies, err := measure(ctx, path, *binary, *windowCount, rand.New(rand.NewPCG(*seed, 0)), *verbose)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		for i, t := range tallies {
			fmt.Fprintf(table, "%s\t%s\t%s\n", path, kinds[i].name, t)
			if kinds[i].flaws == 0 {
				clean.add(t)
			} else {
				spoiled.add(t)
			}
		}
	}
	fmt.Fprintf(table, "all\tspoiled\t%s\nall\tunspoiled\t%s\n", spoiled, clean)
	return nil
}

type outcome int

const (
	right outcome = iota // the original trees came back
	left                 // some of the repair stayed at the end, and none went astray
	wrong
)

type tally [wrong + 1]int

func (t *tally) add(other tally) {
	for i, n := range other {
		t[i] += n
	}
}

func (t tally) total() int { return t[right] + t[left] + t[wrong] }

func (t tally) String() string {
	text := fmt.Sprint(t.total())
	for _, n := range t {
		text += fmt.Sprintf("\t%d (%.1f%%)", n, 100*float64(n)/float64(max(t.total(), 1)))
	}
	return text
}

func measure(ctx context.Context, path, binary string, count int, random *rand.Rand, verbose bool) ([]tally, error) {
	lab, err := openLab(ctx, path, binary)
	if err != nil {
		return nil, err
	}
	defer lab.close()
	windows, err := lab.windows(ctx)
	if err != nil {
		return nil, err
	}
	tallies := make([]tally, len(kinds))
	for k, kind := range kinds {
		for _, i := range random.Perm(len(windows)) {
			flaws, ok := lab.drawFlaws(windows[i], kind, random)
			if !ok {
				continue
			}
			got, report, err := lab.try(ctx, windows[i], kind, flaws)
			if err != nil {
				return nil, err
			}
			if verbose && got != right {
				heading := [...]string{left: "LEFT", wrong: "WRONG"}[got]
				fmt.Printf("%s after %s, %s: %v\n%s\n", heading, windows[i][0].ID, kind.name, flaws, report)
			}
			if tallies[k][got]++; tallies[k].total() == count {
				break
			}
		}
	}
	return tallies, nil
}
