//go:build unix

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// work is one job, and the tools that can do it. git-zerg comes first.
type work struct {
	name  string
	extra extra
	tools []tool
}

// extra is what follows a branch's real commits: one repair for every five.
type extra int

const (
	nothing extra = iota
	fixups
	noise
)

type tool struct {
	name string
	// needs is a git subcommand that not every machine has.
	needs string
	// commands returns the arguments of the git commands to time, and more environment.
	commands func(branch) (commands [][]string, env []string)
}

func plain(name, needs, line string, env ...string) tool {
	return tool{name, needs, func(b branch) ([][]string, []string) {
		var commands [][]string
		ends := strings.NewReplacer("OLDEST", b.commits[0], "TIP", b.commits[len(b.commits)-1])
		for command := range strings.SplitSeq(ends.Replace(line), ";") {
			commands = append(commands, strings.Fields(command))
		}
		return commands, env
	}}
}

// reversing gives a tool the todo list that turns the branch round.
func reversing(name, needs, line string) tool {
	return tool{name, needs, func(b branch) ([][]string, []string) {
		todo := filepath.Join(b.home, "todo")
		picks := "pick " + strings.Join(newestFirst(b), " x\npick ") + " x\n"
		_ = os.WriteFile(todo, []byte(picks), 0o600) // or the tool fails
		return [][]string{strings.Fields(line)}, []string{"GIT_SEQUENCE_EDITOR=cp " + phrase.Quote(todo)}
	}}
}

// shaping turns the branch round by a plan, so that the work is that of the reorder.
func shaping(name string) tool {
	return tool{name, "", func(b branch) ([][]string, []string) {
		ids, plan := newestFirst(b), filepath.Join(b.home, "plan.json")
		text := `{"tip": "` + ids[0] + `", "commits": [{"from": ["` + strings.Join(ids, `"]}, {"from": ["`) + `"]}]}`
		_ = os.WriteFile(plan, []byte(text), 0o600) // or the tool fails
		return [][]string{{"zerg", "shape", plan}}, nil
	}}
}

func newestFirst(b branch) []string {
	ids := slices.Clone(b.commits)
	slices.Reverse(ids)
	return ids
}

func works() []work {
	return []work{
		{"autosquash", fixups, []tool{
			plain("git-zerg", "", "zerg rewrite squash --marked"),
			plain("git rebase", "", "rebase -q -i --autosquash main", "GIT_SEQUENCE_EDITOR=:"),
			plain("git-revise", "revise", "revise --autosquash main"),
		}},
		{"tidy", noise, []tool{plain("git-zerg", "", "zerg rewrite")}},
		{"reorder", nothing, []tool{
			{"git-zerg", "", func(b branch) ([][]string, []string) {
				return [][]string{append([]string{"zerg", "rewrite", "reorder"}, newestFirst(b)...)}, nil
			}},
			reversing("git rebase", "", "rebase -q -i main"),
			reversing("git-revise", "revise", "revise -i main"),
		}},
		{"shape", nothing, []tool{shaping("git-zerg")}},
		{"reword", nothing, []tool{
			plain("git-zerg", "", "zerg rewrite reword OLDEST -m reworded"),
			plain("git history", "history", "history reword OLDEST", "GIT_EDITOR=echo reworded >"),
			plain("git-revise", "revise", "revise -m reworded OLDEST"),
		}},
		{"compose", nothing, []tool{
			plain("git-zerg", "", "zerg pr --dry-run"),
			plain("git log, diff", "", "log --numstat main..topic; diff --numstat main topic"),
		}},
	}
}
