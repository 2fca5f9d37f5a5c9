//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
)

// benchUser is the author whom the isolated HOME stands for, so that the branches are the user's.
const benchUser = "Author <author@example.com>"

// measureMany gives the CPU time of commands in a small repository with very many branches.
// Each branch starts from a commit of its own on main, is pushed, and half of them have landed.
func (r *repo) measureMany(filter *regexp.Regexp, table io.Writer) error {
	steps := []struct{ work, setUp, command string }{
		{"sync of all, with --prune", "", "zerg sync --all --prune"},
		{"undo of that", "", "zerg undo"},
		{"sync of one, as all record a deleted parent", "\tzerg-parent = gone\n", "zerg sync"},
	}
	cpu := map[string]float64{}
	for _, branches := range []int{200, 2000} {
		if !filter.MatchString(fmt.Sprint("many branches/git-zerg/", branches)) {
			continue
		}
		fmt.Fprintf(os.Stderr, "many branches, %d\n", branches)
		many := &repo{dir: filepath.Join(r.home, fmt.Sprint("many-", branches)), env: r.env}
		if err := many.createMany(branches); err != nil {
			return err
		}
		for _, step := range steps {
			if err := many.configure(branches, step.setUp); err != nil {
				return err
			}
			cmd := many.command(strings.Fields(step.command)...)
			if _, err := output(cmd); err != nil {
				return err
			}
			seconds := (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
			peakKB := peakKBOf(cmd.ProcessState.SysUsage().(*syscall.Rusage))
			growth := ""
			if fewer := cpu[step.work]; fewer > 0 {
				growth = fmt.Sprintf("%.1f× that of 200", seconds/fewer)
			}
			cpu[step.work] = seconds
			fmt.Fprintf(table, "%s\t%d branches\tgit-zerg\t%.2f s of CPU\t%d MB\t%s\n",
				step.work, branches, seconds, peakKB>>10, growth)
		}
	}
	return nil
}

func (r *repo) createMany(branches int) error {
	origin := r.dir + ".git"
	for _, dir := range []string{r.dir, origin} {
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
	}
	server := &repo{dir: origin, env: r.env}
	if _, err := server.git("init", "-q", "--bare", "-b", "main"); err != nil {
		return err
	}
	cmd := server.command("fast-import", "--quiet")
	cmd.Stdin = strings.NewReader(manyBranches(branches))
	if _, err := output(cmd); err != nil {
		return err
	}
	setUp := []string{
		"clone -q " + origin + " .",
		"fetch -q origin refs/heads/topic-*:refs/heads/topic-*",
		"switch -q topic-1",
	}
	for _, line := range setUp {
		if _, err := r.git(strings.Fields(line)...); err != nil {
			return err
		}
	}
	return r.configure(branches, "\tremote = origin\n\tmerge = refs/heads/NAME\n")
}

// configure adds some lines, in which NAME stands for the branch, to each branch's config.
func (r *repo) configure(branches int, lines string) error {
	if lines == "" {
		return nil
	}
	path := filepath.Join(r.dir, ".git", "config")
	config, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for i := range branches {
		name := fmt.Sprint("topic-", i)
		config = fmt.Appendf(config, "[branch %q]\n%s", name, strings.ReplaceAll(lines, "NAME", name))
	}
	return os.WriteFile(path, config, 0o666)
}

// manyBranches returns the history for git fast-import. Every second commit of main squashes a branch.
func manyBranches(count int) string {
	var stream strings.Builder
	commit := func(ref, from, mark string, n int, path, text string) {
		fmt.Fprintf(&stream, "commit refs/heads/%s\n%scommitter %s %d +0000\ndata 12\nchange %04d\n%s",
			ref, mark, benchUser, 1700000000+n, n, from)
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", path, len(text), text)
	}
	file := func(kind string, n int) string { return fmt.Sprintf("%s/%d/%d.txt", kind, n%40, n) }
	for i := range count + 1 {
		if mark := fmt.Sprintf("mark :%d\n", i+1); i%2 == 1 {
			commit("main", "", mark, i, file("work", i-1), fmt.Sprintf("one %d\ntwo\n", i-1))
		} else {
			commit("main", "", mark, i, file("base", i), fmt.Sprintf("base %d\n", i))
		}
	}
	for i := range count {
		name := fmt.Sprint("topic-", i)
		commit(name, fmt.Sprintf("from :%d\n", i+1), "", i, file("work", i), fmt.Sprintf("one %d\n", i))
		commit(name, "", "", i+1, file("work", i), fmt.Sprintf("one %d\ntwo\n", i))
	}
	return stream.String()
}
