//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/classify"
)

// branch is the state from which every run starts.
type branch struct {
	// startOn is the branch to time a tool on, if not topic.
	startOn     string
	home        string
	commits     []string // oldest first
	objectFiles map[string]bool
	// meant lists the trees that the repairs must lead to, if there are any.
	meant string
	// For a sync: the tips of the lower branches, by name, and the config without their records.
	parts  map[string]string
	config []byte
}

// editsPerFile is how many commits share a file, so moving one needs content merges.
const editsPerFile = 4

// edit is the line that one commit adds a comment to.
type edit struct {
	path string
	line int
}

// buildBranch makes commits that each edit two files, and then their repairs.
// Its objects are loose, as those of a branch that was just worked on are.
func (r *repo) buildBranch(commits int, extra extra) (b branch, err error) {
	b.home = r.home
	for _, line := range []string{"reset -q --hard main", "reflog expire --expire=now --all", "prune"} {
		if _, err := r.git(strings.Fields(line)...); err != nil {
			return b, err
		}
	}
	edits, err := r.drawEdits(2 * commits)
	if err != nil {
		return b, err
	}
	if extra != nothing {
		if err := r.importBranch(edits, nothing); err != nil {
			return b, err
		}
		b.meant, _ = r.git("log", "--format=%T", "main..topic")
		if _, err := r.git("update-ref", "refs/heads/topic", "main"); err != nil {
			return b, err
		}
		if err := os.RemoveAll(filepath.Join(r.dir, ".git", "logs")); err != nil {
			return b, err
		}
		if _, err := r.git("prune"); err != nil {
			return b, err
		}
	}
	if err := r.importBranch(edits, extra); err != nil {
		return b, err
	}
	ids, err := r.git("rev-list", "--reverse", "main..topic")
	if err != nil {
		return b, err
	}
	b.commits = strings.Fields(ids)
	if b.objectFiles, err = r.objectFiles(); err != nil {
		return b, err
	}
	return b, r.restore(b)
}

// drawEdits spreads edits over Go files of 200 to 3,000 lines, the same ones on every
// run. Generated files are left out, since a tidy does not place their hunks.
func (r *repo) drawEdits(count int) ([]edit, error) {
	list, err := r.git("ls-files", "*.go")
	paths, random := strings.Split(list, "\n"), rand.New(rand.NewPCG(1, 1))
	var files []edit // with the number of lines
	for _, i := range random.Perm(len(paths)) {
		if len(files)*editsPerFile >= count {
			break
		}
		if n := len(r.lines(paths[i])); n >= 200 && n <= 3000 && !classify.KindOf(paths[i]).StaysWhole() {
			files = append(files, edit{paths[i], n})
		}
	}
	edits := make([]edit, count)
	for i := range edits {
		file := files[i%len(files)]
		edits[i] = edit{file.path, file.line * (i/len(files) + 1) / (editsPerFile + 1)}
	}
	return edits, err
}

func (r *repo) lines(path string) []string {
	data, _ := os.ReadFile(filepath.Join(r.dir, path)) // a file that cannot be read is too short to be drawn
	return slices.Collect(strings.Lines(string(data)))
}

// importBranch puts topic on new commits. With extra commits, every fifth has a
// slip in its edits, which one of those repairs.
func (r *repo) importBranch(edits []edit, extra extra) error {
	stream, err := os.Create(filepath.Join(r.home, "import"))
	if err != nil {
		return err
	}
	defer stream.Close()
	flawed := extra != nothing
	comments := map[string]map[int]string{}
	commit := func(subject string, edits []edit, comment string) {
		fmt.Fprintf(stream, "commit refs/heads/topic\ncommitter A <a@example.com> 1700000000 +0000\ndata %d\n%s\n",
			len(subject)+1, subject)
		for _, e := range edits {
			if comments[e.path] == nil {
				comments[e.path] = map[int]string{}
			}
			comments[e.path][e.line] = comment
			lines := r.lines(e.path)
			for line, comment := range comments[e.path] {
				lines[line] = comment + lines[line]
			}
			text := strings.Join(lines, "")
			fmt.Fprintf(stream, "M 644 inline %s\ndata %d\n%s\n", e.path, len(text), text)
		}
	}
	subject := func(i int) string { return fmt.Sprintf("feat: explain step %04d", i) }
	fmt.Fprint(stream, "reset refs/heads/topic\nfrom refs/heads/main\n")
	for i := range len(edits) / 2 {
		comment := "// Step %d is explained here.\n"
		if flawed && i%5 == 0 {
			comment = "// Step %d is explianed here.\n"
		}
		commit(subject(i), edits[2*i:2*i+2], fmt.Sprintf(comment, i))
	}
	for i := 0; flawed && i < len(edits)/2; i += 5 {
		repair := "typo"
		if extra == fixups {
			repair = "fixup! " + subject(i)
		}
		commit(repair, edits[2*i:2*i+2], fmt.Sprintf("// Step %d is explained here.\n", i))
	}
	if _, err := stream.Seek(0, 0); err != nil {
		return err
	}
	cmd := r.command("-c", "fastimport.unpackLimit=1000000", "fast-import", "--quiet", "--force")
	cmd.Stdin = stream
	_, err = output(cmd)
	return err
}
