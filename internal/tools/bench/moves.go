//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// measureMoves times the commands that work inside a stack of ten branches.
func (r *repo) measureMoves(filter *regexp.Regexp, runs int, table io.Writer) (err error) {
	const commits, branches = 50, 10
	var b branch
	for _, job := range []struct {
		work
		on string
	}{
		{work{name: "up", tools: []tool{
			plain("git-zerg", "", "zerg up"),
			plain("git switch", "", "switch -q topic"),
		}}, "part-009"},
		{work{name: "onto, 10 branches", tools: []tool{
			plain("git-zerg", "", "zerg onto --no-fetch ahead"),
			plain("git rebase", "", "rebase -q --update-refs --onto ahead main topic; switch -q part-001"),
		}}, "part-001"},
		{work{name: "stack edit, 10 branches", tools: []tool{
			{"git-zerg", "", reverseByList},
			{"git rebase", "", reverseByRebase},
		}}, "topic"},
	} {
		tools := slices.DeleteFunc(job.tools, func(t tool) bool { return !filter.MatchString(job.name + "/" + t.name) })
		if len(tools) == 0 {
			continue
		}
		fmt.Fprintln(os.Stderr, job.name)
		if b.parts == nil {
			if b, err = r.buildStack(commits, branches); err != nil {
				return err
			}
			defer func() { err = cmp.Or(err, r.removeStack(b)) }()
		}
		b.startOn = job.on
		if err := r.restore(b); err != nil {
			return err
		}
		results, err := r.compare(tools, b, runs)
		b.startOn = ""
		if err := cmp.Or(err, r.restore(b)); err != nil {
			return fmt.Errorf("%s: %w", job.name, err)
		}
		report(table, job.name, commits, tools, results)
	}
	return nil
}

// topFirst names the branches of the stack in the opposite order.
func topFirst(b branch) []string {
	names := append(slices.Sorted(maps.Keys(b.parts)), "topic")
	slices.Reverse(names)
	return names
}

func reverseByList(b branch) ([][]string, []string) {
	list := filepath.Join(b.home, "list")
	_ = os.WriteFile(list, []byte("pick "+strings.Join(topFirst(b), "\npick ")+"\n"), 0o600) // or the tool fails
	return [][]string{{"zerg", "stack", "edit", list}}, nil
}

// reverseByRebase does it in one rebase, on a detached HEAD, since the current branch is no longer the top.
func reverseByRebase(b branch) ([][]string, []string) {
	var list strings.Builder
	names := topFirst(b)
	size := len(b.commits) / len(names)
	for i, name := range names {
		end := len(b.commits) - i*size
		picks := strings.Join(b.commits[end-size:end], " x\npick ")
		fmt.Fprintf(&list, "pick %s x\nupdate-ref refs/heads/%s\n", picks, name)
	}
	todo := filepath.Join(b.home, "todo")
	_ = os.WriteFile(todo, []byte(list.String()), 0o600) // or the tool fails
	tip := b.commits[len(b.commits)-1]
	commands := [][]string{{"rebase", "-q", "-i", "--update-refs", "main", tip}, {"switch", "-q", "topic"}}
	return commands, []string{"GIT_SEQUENCE_EDITOR=cp " + phrase.Quote(todo)}
}
