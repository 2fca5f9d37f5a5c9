package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/history"
)

func init() {
	measurements["tidy"] = measureTidy()
	measurements["tidy-linear"] = measureTidy("--linear")
}

// tidyScore is how the tidies of some labelled branches went.
type tidyScore struct {
	folded, keepFolded, ready, failed, unsettled ratio
	// These are of the branches whose commits, merges aside, are not ready or are.
	reported, troubled, longUnready, longReady ratio
	// These are of the follow-ups that were folded whole and have a labelled target.
	intoTarget, onlyIntoTarget, firstIsTarget ratio
}

func measureTidy(flags ...string) measurement {
	args := append([]string{"rewrite"}, flags...)
	return func(ctx context.Context, s *sample, table io.Writer) error {
		var tuned, heldOut, all tidyScore
		for _, b := range s.branches {
			if len(b.Commits) == 0 {
				continue
			}
			t, err := tidyBranch(ctx, s, b, args)
			if err != nil {
				return fmt.Errorf("%s: %w", b, err)
			}
			if all.add(t); b.heldOut() {
				heldOut.add(t)
			} else {
				tuned.add(t)
			}
			if *verbose {
				t.describe()
			}
		}
		fmt.Fprintf(table, "git zerg %s\ttuned on\theld out\tall\n", strings.Join(args, " "))
		for i, row := range all.rows() {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", row.name, tuned.rows()[i].ratio, heldOut.rows()[i].ratio, row.ratio)
		}
		return nil
	}
}

type scoreRow struct {
	name  string
	ratio ratio
}

func (s tidyScore) rows() []scoreRow {
	return []scoreRow{
		{"Follow-ups folded whole", s.folded},
		{"  into the labelled target", s.intoTarget},
		{"  and into no other commit", s.onlyIntoTarget},
		{"  baseline: always the first commit", s.firstIsTarget},
		{"keep commits folded, even in part", s.keepFolded},
		{"Branches ready for review", s.ready},
		{"Unready branches, merges aside, of which something is left", s.reported},
		{"  baseline: any of more than one commit", s.longUnready},
		{"Ready branches of which something is left", s.troubled},
		{"  baseline: any of more than one commit", s.longReady},
		{"Branches on which it fails", s.failed},
		{"Branches that a second run changes", s.unsettled},
	}
}

func (s *tidyScore) add(t *tidied) {
	ready := true
	for id, l := range t.Commits {
		switch {
		case l.Label == "keep":
			s.keepFolded.count(t.touched[id])
			ready = ready && !t.touched[id] && !l.NeedsReword
		case l.Label == "fold" && l.Kind != "merge":
			s.folded.count(t.gone(id))
			ready = ready && t.gone(id)
			if targets := t.targets[id]; t.gone(id) && l.Target != "" && len(targets) > 0 {
				s.intoTarget.count(t.reaches(id, l.Target))
				s.onlyIntoTarget.count(t.reaches(id, l.Target) && len(targets) == 1)
				s.firstIsTarget.count(l.Target == t.order[0])
			}
		}
	}
	if s.ready.count(ready && !t.hasMerges); ready {
		s.troubled.count(len(t.left) > 0)
		s.longReady.count(t.kept > 1)
	} else {
		s.reported.count(len(t.left) > 0)
		s.longUnready.count(t.kept > 1)
	}
	s.failed.count(t.err != nil)
	s.unsettled.count(t.unsettled)
}

// tidied is what a tidy did to a branch. Its ids are those of the labels.
type tidied struct {
	branch
	err                  error
	order                []string            // oldest first
	touched              map[string]bool     // folded or dropped, wholly or in part
	targets              map[string][]string // where a commit's work went
	stamps               map[string]string   // what a commit keeps through a rewrite
	remaining            []string            // the stamps of the new history
	kept                 int                 // how many of those are no merges
	left                 []history.Left
	hasMerges, unsettled bool
}

func (t *tidied) gone(id string) bool {
	return t.touched[id] && !slices.Contains(t.remaining, t.stamps[id])
}

// reaches reports whether a commit's work ended up with that of the target, which may have been folded too.
func (t *tidied) reaches(id, target string) bool {
	return slices.ContainsFunc(t.targets[id], func(to string) bool {
		return to == target || slices.Contains(t.targets[target], to)
	})
}

func tidyBranch(ctx context.Context, s *sample, b branch, args []string) (*tidied, error) {
	c, err := s.open(ctx, b)
	if err != nil {
		return nil, err
	}
	t := &tidied{branch: b, touched: map[string]bool{}, targets: map[string][]string{}, stamps: map[string]string{}}
	before, err := c.listCommits(ctx)
	if err != nil {
		return nil, err
	}
	for _, commit := range before {
		t.order, t.stamps[commit.id] = append(t.order, commit.id), commit.stamp
	}
	var first, second history.Result
	if t.err = c.zerg(ctx, &first, args...); t.err == nil && len(first.Steps) > 0 {
		t.err = c.zerg(ctx, &second, slices.Concat(args, []string{"--dry-run"})...)
	}
	t.unsettled, t.left = len(second.Steps) > 0, first.Left
	for _, step := range first.Steps {
		id := step.Commit[:labelDigits]
		t.touched[id] = t.touched[id] || step.Action == history.ActionFold || step.Action == history.ActionDrop
		if step.Action == history.ActionFold {
			t.targets[id] = append(t.targets[id], step.Target[:labelDigits])
		}
	}
	after, err := c.listCommits(ctx)
	for _, commit := range after {
		t.remaining, t.hasMerges = append(t.remaining, commit.stamp), t.hasMerges || commit.merge
		if !commit.merge {
			t.kept++
		}
	}
	return t, err
}

type listed struct {
	id, stamp string
	merge     bool
}

func (c clone) listCommits(ctx context.Context) ([]listed, error) {
	out, err := c.git(ctx, "log", "--reverse", "--topo-order", "--format=%H%x00%P%x00%at %s", "main..topic", "--")
	var commits []listed
	for line := range strings.Lines(out) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\x00")
		commits = append(commits, listed{
			id: fields[0][:labelDigits], stamp: fields[2], merge: strings.Contains(fields[1], " "),
		})
	}
	return commits, err
}

// describe prints what disagrees with the labels.
func (t *tidied) describe() {
	if t.err != nil || t.unsettled {
		fmt.Printf("%s: failed: %v; a second run changes it: %v\n", t.branch, t.err, t.unsettled)
	}
	for _, left := range t.left {
		fmt.Printf("%s: left, and labelled %v: %s: %s\n", t.branch, t.Commits[left.Commit[:labelDigits]], left.Subject,
			left.Reason)
	}
	for _, id := range t.order {
		switch l := t.Commits[id]; {
		case l.NeedsReword && !t.touched[id]:
			fmt.Printf("%s: needs a subject: %s %s\n", t.branch, id, t.stamps[id])
		case l.Label == "keep" && t.touched[id]:
			fmt.Printf("%s: keep folded: %s %s\n", t.branch, id, t.stamps[id])
		case l.Label == "fold" && l.Kind != "merge" && !t.gone(id):
			fmt.Printf("%s: follow-up stays: %s %s\n", t.branch, id, t.stamps[id])
		case l.Target != "" && len(t.targets[id]) > 0 && !t.reaches(id, l.Target):
			fmt.Printf("%s: into %v, not %s: %s %s\n", t.branch, t.targets[id], l.Target, id, t.stamps[id])
		}
	}
}
