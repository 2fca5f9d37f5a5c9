//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The base of a sync is this many commits ahead, each in a file of its own, of which a few are the branch's too.
const incoming, sharedFiles = 200, 10

// measureSync times catching up with a base that has moved, for one branch and for a stack.
func (r *repo) measureSync(filter *regexp.Regexp, runs int, table io.Writer) error {
	for _, size := range []struct{ commits, branches int }{{50, 1}, {500, 1}, {50, 10}, {500, 100}} {
		name, rebase, replay := "sync", "rebase -q ahead", "replay --onto ahead main..topic"
		if size.branches > 1 {
			name = fmt.Sprintf("sync of %d branches", size.branches)
			rebase, replay = "rebase -q --update-refs ahead", "replay --contained --onto ahead main..topic"
		}
		tools := slices.DeleteFunc([]tool{
			plain("git-zerg", "", "zerg sync --no-fetch --base ahead"),
			plain("git replay, read-tree", "replay", replay+"; read-tree -mu TIP topic"),
			plain("git rebase", "", rebase),
		}, func(t tool) bool {
			return !filter.MatchString(fmt.Sprint(name, "/", t.name, "/", size.commits)) || !r.has(t)
		})
		if len(tools) == 0 {
			continue
		}
		fmt.Fprintf(os.Stderr, "%s, %d commits\n", name, size.commits)
		b, err := r.buildStack(size.commits, size.branches)
		if err != nil {
			return err
		}
		results, err := r.compare(tools, b, runs)
		if err := cmp.Or(err, r.removeStack(b)); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		report(table, name, size.commits, tools, results)
	}
	return nil
}

// buildStack makes the usual branch, cuts it into parts, and puts the branch ahead on newer commits than main's.
func (r *repo) buildStack(commits, branches int) (branch, error) {
	b, err := r.buildBranch(commits, nothing)
	if err != nil {
		return b, err
	}
	b.parts = map[string]string{}
	for i := 1; i < branches; i++ {
		b.parts[fmt.Sprintf("part-%03d", i)] = b.commits[i*commits/branches-1]
	}
	ours, err := r.git("diff", "--name-only", "main", "topic")
	if err != nil {
		return b, err
	}
	all, err := r.git("ls-files", "*.go")
	if err != nil {
		return b, err
	}
	files, others := strings.Fields(ours)[:sharedFiles], strings.Fields(all)
	for i := 0; len(files) < incoming; i += len(others) / (2 * incoming) {
		if !strings.Contains(ours, others[i]) {
			files = append(files, others[i])
		}
	}
	var stream strings.Builder
	stream.WriteString("reset refs/heads/ahead\nfrom refs/heads/main\n")
	for i, path := range files {
		text, err := r.git("show", "main:"+path)
		if err != nil {
			return b, err
		}
		text = fmt.Sprintf("// Change %d of the base.\n%s\n", i, text)
		fmt.Fprintf(&stream, "commit refs/heads/ahead\ncommitter B <b@example.com> 1700000000 +0000\n"+
			"data 12\nchange %04d\n", i)
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", path, len(text), text)
	}
	// They arrive as a pack, as they would with a fetch.
	cmd := r.command("fast-import", "--quiet", "--force")
	cmd.Stdin = strings.NewReader(stream.String())
	if _, err := output(cmd); err != nil {
		return b, err
	}
	if b.config, err = os.ReadFile(filepath.Join(r.dir, ".git", "config")); err == nil {
		b.objectFiles, err = r.objectFiles()
	}
	return b, cmp.Or(err, r.restore(b))
}

// restoreStack puts the lower branches back, and removes what a sync recorded of them.
func (r *repo) restoreStack(b branch) error {
	if b.config == nil {
		return nil
	}
	var updates strings.Builder
	for name, tip := range b.parts {
		fmt.Fprintf(&updates, "update refs/heads/%s %s\n", name, tip)
	}
	cmd := r.command("update-ref", "--stdin")
	cmd.Stdin = strings.NewReader(updates.String())
	_, err := output(cmd)
	return cmp.Or(err, os.WriteFile(filepath.Join(r.dir, ".git", "config"), b.config, 0o666))
}

func (r *repo) removeStack(b branch) error {
	args := []string{"branch", "-qD", "ahead"}
	for name := range b.parts {
		args = append(args, name)
	}
	_, err := r.git(args...)
	return err
}
