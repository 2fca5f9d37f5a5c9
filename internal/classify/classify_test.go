package classify

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

func TestFiles(t *testing.T) {
	for file, want := range map[string]struct {
		kind Kind
		area Area
	}{
		"src/main/java/pay/Tax.java":     {Code, Area{"src/main/java/pay/", "pay"}},
		"src/test/java/pay/TaxTest.java": {Test, Area{"src/test/", "test"}},
		"src/contest.ts":                 {Code, Area{Dir: "src/"}},
		"README.md":                      {Docs, Area{}},
		"web/package-lock.json":          {Lock, Area{"web/", "web"}},
		"internal/api/v1.pb.go":          {Generated, Area{"internal/api/", "api"}},
		".github/workflows/tests.yml":    {CI, Area{".github/", "github"}},
		"go.mod":                         {Build, Area{}},
	} {
		if kind, area := KindOf(file), AreaOf(file); kind != want.kind || area != want.area {
			t.Errorf("%s: kind %d in %+v, want %+v", file, kind, area, want)
		}
	}
}

// history makes commits from "message | file=lines | ...", in which each word is a
// line and "-" deletes the file. The first is the base. A merge's subject is "Merge".
func history(specs ...string) (commits []Commit) {
	files := map[string]string{}
	for _, spec := range specs {
		fields := strings.Split(spec, " | ")
		c := Commit{ID: object.ID(fmt.Sprintf("%040d", len(commits))), Message: fields[0], Merge: fields[0] == "Merge"}
		c.Message, c.Committer, _ = strings.Cut(c.Message, " by ")
		before := maps.Clone(files)
		for _, field := range fields[1:] {
			path, words, _ := strings.Cut(field, "=")
			if files[path] = strings.ReplaceAll(words, " ", "\n") + "\n"; words == "-" {
				files[path] = ""
			}
			c.Changes = append(c.Changes, change(path, before[path], files[path]))
		}
		commits = append(commits, c)
	}
	return commits[1:]
}

func change(path, before, after string) Change {
	c := Change{Path: path, Old: object.ID(before), New: object.ID(after)}
	a, _ := linediff.Split([]byte(before))
	b, _ := linediff.Split([]byte(after))
	lines := func(text linediff.Text) []string { return slices.Collect(strings.Lines(string(text.Bytes()))) }
	for _, h := range linediff.Diff(a, b) {
		c.Hunks = append(c.Hunks, Hunk{h.Old.Start, lines(a.Slice(h.Old)), lines(b.Slice(h.New))})
	}
	return c
}

func TestBranch(t *testing.T) {
	const (
		base   = "base | f=1 2 3 4 5 6"
		first  = "Add x and y | f=1 x y 2 3 4 5 6"
		reason = "\n\nThe old way was simple, but far too slow on large inputs. This one needs no second pass."
		web    = " by GitHub <noreply@github.com>"
	)
	roles := map[Role]string{Real: "real", Merge: "merge", Marked: "marked", Noise: "noise", FollowUp: "follows", Empty: "empty", Cancelled: "cancelled"}
	for _, test := range []struct {
		want  string // the verdicts after the first commit, with their targets
		specs []string
	}{
		{"follows0", []string{"Use z | f=1 x z 2 3 4 5 6"}},
		{"real", []string{"Use z | f=1 x y 2 3 4 z 6"}},
		{"real", []string{"Use z" + reason + " | f=1 x z 2 3 4 5 6"}},
		{"follows0", []string{"Use z\n\nThat is what the rest of the code calls it. | f=1 x z 2 3 4 5 6"}},
		{"follows0", []string{"fix: use z" + reason + " | f=1 x z 2 3 4 5 6"}},
		{"real", []string{"f: fix y" + reason + "\n\nSigned-off-by: A <a@b> | f=1 x z 2 3 4 5 6"}},
		{"real", []string{"Add more | f=1 x a b c d e f 2 3 4 5 6"}},
		{"minor", []string{"Mention z | f=1 x y z 2 3 4 5 6"}},
		{"follows0", []string{"Mention z" + web + " | f=1 x y z 2 3 4 5 6"}},
		{"real", []string{"Use z (#12)" + web + " | f=1 x z 2 3 4 5 6"}},
		{"real", []string{"Release v1.2 | f=1 x z 2 3 4 5 6"}},
		{"follows0", []string{"Update f | f=1 x y 2 3 4 z 6"}},
		{"real", []string{"Update g | g=1"}},
		{"minor minor", []string{"Note x for the next release | .changeset/x.md=x", "Pin the versions | go.sum=x"}},
		{"minor minor real", []string{"Update docs | a.md=x", "Fix an import in a test | a_test.go=x", "Cover x and y | b_test.go=x"}},
		{"real follows1 follows1", []string{"Add g | g=a b", "Use c | g=a c", "Use d | g=a d"}},
		{"merge follows0", []string{"Merge | f=0 0 1 x y 2 3 4 5 6", "Use z | f=0 0 1 x z 2 3 4 5 6"}},
		{"minor real follows0", []string{"Move f | f=- | g=1 x y 2 3 4 5 6", "Use z | g=1 x y 2 3 4 z 6", "Use w | g=1 x w 2 3 4 z 6"}},

		{"noise0", []string{"Fix the whitespace check | f=1 x z 2 3 4 5 6"}},
		{"real", []string{"Fix the whitespace check | f=1 x y 2 3 4 z 6"}},
		{"noise real", []string{"wip | g=half", "Write g | g=whole"}},
		{"empty empty real real", []string{"Initial plan", "Re-trigger the CI run", "Release 1.2", "Plan\n\nRelease-As: next"}},

		{"cancelled3 real cancelled1", []string{"Log | f=1 x y 2 3 4 5 log 6", "Add 0 | f=0 1 x y 2 3 4 5 log 6", "Hush | f=0 1 x y 2 3 4 5 6"}},
		{"real cancelled3 cancelled2", []string{"Add g | g=1", `Revert "Add g" | g=-`, `Reapply | g=1`}},
		{"cancelled3 cancelled3 cancelled1", []string{"Add g | g=1", "fixup! Add g | g=2", `Revert "Add g" | g=-`}},
		{"cancelled4 cancelled3 cancelled2 cancelled1", []string{"Add g | g=1", "fixup! Add g | g=2", `Revert "fixup! Add g" | g=1`, `Revert "Add g" | g=-`}},
		{"merge marked1 marked0 marked", []string{"Merge", "fixup! Merge | g=1", "squash! Add x | g=2", "fixup! Gone | g=3"}},
	} {
		var got []string
		for _, v := range Branch(history(append([]string{base, first}, test.specs...)...), Options{})[1:] {
			role := roles[v.Role]
			if v.Minor {
				role = "minor"
			}
			got = append(got, strings.TrimSuffix(fmt.Sprint(role, v.Target), "-1"))
		}
		if got := strings.Join(got, " "); got != test.want {
			t.Errorf("%q:\n got %s\nwant %s", test.specs, got, test.want)
		}
	}
}

func TestSeries(t *testing.T) {
	const (
		step     = "Write the part called %[1]d | %[1]d=1"
		terse    = "Add %[1]d | %[1]d=1"
		noise    = "wip | %d=1"
		sentence = "Use %[1]d in its place | f=1 x %[1]d"
		short    = "Use %[1]d | f=1 x %[1]d"
		review   = "Address the review of f | f=1 x %d"
		web      = "Fix the name, now %[1]d by GitHub <noreply@github.com> | f=1 x %[1]d"
	)
	for name, test := range map[string]struct {
		commits   []string // after the first
		followUps int
	}{
		"a sentence among steps":       {[]string{step, step, step, step, sentence}, 0},
		"two of six":                   {[]string{step, step, step, sentence, sentence}, 0},
		"from the web editor":          {[]string{step, step, step, step, web}, 0},
		"beside noise":                 {[]string{step, step, step, sentence, sentence, noise}, 0},
		"a short subject among steps":  {[]string{step, step, step, step, short}, 1},
		"an answer to a review":        {[]string{step, step, step, step, review}, 1},
		"a short branch":               {[]string{step, step, step, sentence}, 1},
		"half of the branch":           {[]string{step, step, sentence, sentence, sentence}, 3},
		"steps that are not described": {[]string{step, terse, terse, step, sentence}, 1},
	} {
		specs := []string{"base | f=1", "Add x and y | f=1 x y"}
		for _, format := range test.commits {
			specs = append(specs, fmt.Sprintf(format, len(specs)))
		}
		verdicts := Branch(history(specs...), Options{})
		if got := len(slices.DeleteFunc(verdicts, func(v Verdict) bool { return v.Role != FollowUp })); got != test.followUps {
			t.Errorf("%s: %d follow-ups, want %d", name, got, test.followUps)
		}
	}
}

func TestNoFollowUps(t *testing.T) {
	commits := history("base", "Add f | f=1", "Use 2 | f=2", "Use 1 | f=1", "Initial plan")
	for i, v := range Branch(commits, Options{NoFollowUps: true}) {
		if v != (Verdict{Target: None}) {
			t.Errorf("%s: %+v", commits[i].Message, v)
		}
	}
}

func TestSaysGenerated(t *testing.T) {
	for line, want := range map[string]bool{
		"// Code generated by stringer; DO NOT EDIT.\n": true,
		"# This file is autogenerated by pip-compile\n": true,
		" * @generated\n":                                  true,
		"/* Auto-generated. */\n":                          true,
		"// Autogenerated ids are checked here.\n":         false,
		"// Package gen writes files that say @generated.": false,
	} {
		if SaysGenerated(line) != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}
