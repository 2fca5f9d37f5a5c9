//go:build unix

package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var fzfClone = flag.String("fzf", "", "a `clone` of junegunn/fzf, for the tidy of a real history that is mostly noise")

// noisyBranch is a branch on which most commits must be folded.
type noisyBranch struct {
	name    string
	commits int
	// write gives main's commit and then the branch's, through add.
	write func(r *repo, commits int, add func(subject, files string)) error
}

// measureNoise times tidies whose cost must grow no faster than their branch.
func (r *repo) measureNoise(filter *regexp.Regexp, runs int, table io.Writer) error {
	branches := []noisyBranch{{"long file", 50, longFile}, {"one file", 200, oneFile}, {"one file", 2000, oneFile}}
	if *fzfClone != "" {
		branches = append(branches, noisyBranch{"fzf", 300, realHistory})
	}
	for _, b := range branches {
		name := "noise, " + b.name
		if !filter.MatchString(name + "/git-zerg") {
			continue
		}
		own := &repo{home: r.home, dir: filepath.Join(r.home, fmt.Sprint(b.name, b.commits)), env: r.env}
		got, err := own.timeNoise(b, runs)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintf(table, "%s\t%d\tgit-zerg\t%.1f ms\t%d MB\t\n",
			name, b.commits, got.median().Seconds()*1000, got.peakKB>>10)
	}
	return nil
}

func (r *repo) timeNoise(b noisyBranch, runs int) (got timings, err error) {
	for range runs {
		if err := r.createNoise(b); err != nil {
			return got, err
		}
		took, peakKB, err := r.time([][]string{{"zerg", "rewrite", "-q"}}, nil)
		if err != nil {
			return got, err
		}
		got.times, got.peakKB = append(got.times, took), max(got.peakKB, peakKB)
	}
	return got, nil
}

func (r *repo) createNoise(b noisyBranch) error {
	if err := cmp.Or(os.RemoveAll(r.dir), os.Mkdir(r.dir, 0o777)); err != nil {
		return err
	}
	if _, err := r.git("init", "-q", "-b", "topic"); err != nil {
		return err
	}
	// In a file, since a child's peak memory starts from ours.
	stream, err := os.Create(filepath.Join(r.dir, ".git", "stream"))
	if err != nil {
		return err
	}
	defer stream.Close()
	n := 0
	err = b.write(r, b.commits, func(subject, files string) {
		ref, from := "topic", ""
		if n++; n == 1 {
			ref = "main"
		} else if n == 2 {
			from = "from refs/heads/main\n"
		}
		fmt.Fprintf(stream, "commit refs/heads/%s\ncommitter A <a@example.com> %d +0000\ndata %d\n%s\n%s%s\n",
			ref, 1700000000+n, len(subject), subject, from, files)
	})
	if _, seekErr := stream.Seek(0, io.SeekStart); err != nil || seekErr != nil {
		return cmp.Or(err, seekErr)
	}
	cmd := r.command("fast-import", "--quiet")
	cmd.Stdin = stream
	_, err = output(cmd)
	return err
}

// mostlyWIP renames four commits in five.
func mostlyWIP(i int, subject string) string {
	if i%5 == 0 {
		return subject
	}
	return "wip"
}

func inlineFile(lines []string) string {
	data := strings.Join(lines, "")
	return fmt.Sprintf("M 644 inline file\ndata %d\n%s", len(data), data)
}

// longFile has 20,000 lines, of which each commit changes ten.
func longFile(_ *repo, commits int, add func(subject, files string)) error {
	random, lines := rand.New(rand.NewPCG(1, 0)), make([]string, 20_000)
	for i := range lines {
		lines[i] = fmt.Sprintf("value_%d = compute(%d)\n", i, random.Uint32())
	}
	add("start", inlineFile(lines))
	for i := range commits {
		for range 10 {
			at := random.IntN(len(lines))
			lines[at] = fmt.Sprintf("value_%d = compute(%d)\n", at, random.Uint32())
		}
		add(mostlyWIP(i, fmt.Sprint("Add step ", i)), inlineFile(lines))
	}
	return nil
}

// oneFile is made by a real commit, and each commit after it adds a line.
func oneFile(_ *repo, commits int, add func(subject, files string)) error {
	add("start", "")
	var lines []string
	for i := range commits + 1 {
		subject := "wip"
		if lines = append(lines, fmt.Sprintf("line %d\n", i)); i == 0 {
			subject = "Add the file"
		}
		add(subject, inlineFile(lines))
	}
	return nil
}

// realHistory has the trees of the latest commits of the user's clone.
func realHistory(r *repo, commits int, add func(subject, files string)) error {
	clone, err := filepath.Abs(*fzfClone)
	if err != nil {
		return err
	}
	objects, err := r.git("-C", clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
	if err != nil {
		return err
	}
	log, err := r.git("-C", clone, "log", "--first-parent", "--reverse", "--format=%T %s", fmt.Sprint("-", commits+1))
	if err != nil {
		return err
	}
	for i, line := range slices.Collect(strings.Lines(log)) {
		tree, subject, _ := strings.Cut(line, " ")
		add(mostlyWIP(i-1, subject), `M 040000 `+tree+` ""`)
	}
	return os.WriteFile(filepath.Join(r.dir, ".git", "objects", "info", "alternates"), []byte(objects+"\n"), 0o666)
}
