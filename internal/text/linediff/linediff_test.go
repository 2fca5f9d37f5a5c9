package linediff_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// writer makes text in which lines and whole blocks repeat, so that two diffs
// can disagree about where an edit is.
type writer struct {
	*rand.Rand
	common, uniqueOneIn int
}

func newWriter(seed int) writer {
	r := rand.New(rand.NewPCG(uint64(seed), 0))
	return writer{r, 1 + r.IntN(5), 1 + r.IntN(8)}
}

func (w writer) lines(n int) []string {
	lines := make([]string, n)
	for i := range lines {
		if lines[i] = fmt.Sprintln("common", w.IntN(w.common)); w.IntN(w.uniqueOneIn) == 0 {
			lines[i] = fmt.Sprintln("unique", w.Uint32())
		}
	}
	return lines
}

func (w writer) span(lines []string, longest int) (start, end int) {
	start = w.IntN(len(lines) + 1)
	return start, min(start+w.IntN(longest+1), len(lines))
}

// edit replaces, copies and moves runs of lines.
func (w writer) edit(lines []string, times int) []string {
	for lines = slices.Clone(lines); times > 0; times-- {
		added := w.lines(w.IntN(4))
		if start, end := w.span(lines, 12); w.IntN(3) == 0 {
			if added = slices.Clone(lines[start:end]); w.IntN(2) == 0 {
				lines = slices.Delete(lines, start, end)
			}
		}
		start, end := w.span(lines, 3)
		lines = slices.Replace(lines, start, end, added...)
	}
	return lines
}

func (w writer) text(lines []string) linediff.Text {
	data := strings.Join(lines, "")
	if w.IntN(16) == 0 {
		data = strings.TrimSuffix(data, "\n")
	}
	text, _ := linediff.Split([]byte(data))
	return text
}

func TestApplyingADiffGivesTheNewText(t *testing.T) {
	for seed := range gittest.Scale(600) {
		w, size, edits := newWriter(seed), 40, seed%6
		if seed%50 == 0 {
			size, edits = 3000, 400 // more than one search for a shortest diff takes on
		}
		lines := w.lines(w.IntN(size))
		a, b := w.text(lines), w.text(w.edit(lines, edits))
		var forth, back []linediff.Edit
		for i, h := range linediff.Diff(a, b) {
			if h.Old.Len()+h.New.Len() == 0 || i > 0 && h.Old.Start <= forth[i-1].At.End {
				t.Fatalf("seed %d: hunk %v is empty, or not apart from the one before", seed, h)
			}
			forth = append(forth, linediff.Edit{At: h.Old, Lines: b.Slice(h.New)})
			back = append(back, linediff.Edit{At: h.New, Lines: a.Slice(h.Old)})
		}
		if !slices.Equal(a.Apply(forth).Bytes(), b.Bytes()) || !slices.Equal(b.Apply(back).Bytes(), a.Bytes()) {
			t.Fatalf("seed %d: the diff does not lead from\n%s\nto\n%s\nand back", seed, a.Bytes(), b.Bytes())
		}
	}
}

func TestEqualTextsAreKnownHoweverTheyAreCut(t *testing.T) {
	for seed := range 600 {
		w := newWriter(seed)
		cut := func(text linediff.Text) (runs linediff.Runs) {
			for len(text) > 0 || w.IntN(2) == 0 {
				n := w.IntN(len(text) + 1)
				runs, text = append(runs, text[:n]), text[n:]
			}
			return runs
		}
		lines := w.lines(w.IntN(8))
		other := slices.Clone(lines)
		w.Shuffle(len(other)*(seed%2), reflect.Swapper(other))
		a, b := w.text(lines), w.text(w.edit(other, seed%3/2))
		same := slices.Equal(a.Bytes(), b.Bytes())
		if cut(a).Equal(cut(b)) != same || (a.Digest() == b.Digest()) != same {
			t.Fatalf("seed %d: Equal or Digest is wrong about\n%s\nand\n%s", seed, a.Bytes(), b.Bytes())
		}
	}
}

// Each case is a file of one merge, which git does as a rebase would.
func TestMergeGivesGitsTextOrNone(t *testing.T) {
	const cases = 3000
	for round := range gittest.Scale(1) {
		sides := map[string]*strings.Builder{"base": {}, "ours": {}, "theirs": {}, "merged": {}}
		merged := 0
		for seed := round * cases; seed < (round+1)*cases; seed++ {
			w := newWriter(seed)
			lines := w.lines(w.IntN(60))
			base, ours, theirs := w.text(lines), w.text(w.edit(lines, 1+w.IntN(3))), w.text(w.edit(lines, 1+w.IntN(3)))
			text, ok := linediff.Merge(base, ours, theirs)
			if !ok {
				continue
			}
			merged++
			for side, text := range map[string]linediff.Text{"base": base, "ours": ours, "theirs": theirs, "merged": text} {
				fmt.Fprintf(sides[side], "M 100644 inline seed-%d\ndata %d\n%s\n", seed, len(text.Bytes()), text.Bytes())
			}
		}
		if merged < cases/20 || merged > cases*19/20 {
			t.Errorf("%d of %d cases merged, which tests little", merged, cases)
		}
		const commit = "commit refs/heads/%s\ncommitter A <a@example.com> 1 +0000\ndata 0\n"
		stream := fmt.Sprintf(commit+"%s", "base", sides["base"])
		for _, side := range []string{"ours", "theirs", "merged"} {
			stream += fmt.Sprintf(commit+"from refs/heads/base\n%s", side, sides[side])
		}
		repo := gittest.New(t)
		repo.GitInput(stream, "fast-import", "--quiet")
		out, err := repo.Command("git", "merge-tree", "--write-tree", "ours", "theirs").Output()
		tree, _, _ := strings.Cut(string(out), "\n")
		if diff := repo.Git("diff", "merged", tree); diff != "" || err != nil {
			t.Errorf("git merges otherwise (%v):\n%.3000s", err, diff)
		}
	}
}
