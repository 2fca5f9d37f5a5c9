package e2e

import (
	"flag"
	"fmt"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
)

// reviewSite is what colleagues, CI and admins do on a forge's web site.
type reviewSite interface {
	AddCheck(repo string, number int, c forgetest.Check)
	AddReview(repo string, number int, r forgetest.Review)
	AddThread(repo string, number int, t forgetest.Thread)
	Threads(repo string, number int) []forgetest.Thread
	AddIssue(repo, title string) int
	Protect(repo string, rules forgetest.Protection)
	SetMerging(repo string, m forgetest.Merging)
}

// reviewCommands are more commands of `github`, `gitlab` and `forge`. A text may have Go's escapes, such as \n.
// What is marked * is only for the stand-ins.
//
//	check N NAME passed|failed|pending [-summary TEXT] [-outside] [-log TEXT]* [-group NAME]*
//	      [-app]* [-may-fail]* [-count N]
//	                             report a check on the present head; -count numbers that many
//	review N approve|changes|comment [TEXT]     as bob
//	thread N PATH LINE TEXT [-old] [-resolved]* [-unsent] [-count N]
//	                             bob comments on a line of the present head; an unsent thread is alice's
//	threads N                    print each comment as PATH:LINE open|resolved AUTHOR: TEXT
//	issue TITLE                  open an issue, and print its number
//	protect BRANCH [-checks A,B] [-approvals N] [-up-to-date] [-resolved]* [-ruleset]* [-methods A,B]* [-queue]*
//	merging [-methods DEFAULT,OTHER] [-delete]* [-older]* [-oldest]* [-slow N]*
//	queue run|drop*              merge what is queued, or throw it out
func (h hub) reviewCommands() map[string]func([]string) {
	return map[string]func([]string){
		"check": h.check, "thread": h.thread, "threads": h.threads, "protect": h.protect, "merging": h.merging,
		"review": func(args []string) {
			comment := forgetest.Comment{Author: "bob", Body: h.text(strings.Join(args[2:], " "))}
			h.site.AddReview(
				h.name,
				h.number(args[0]),
				forgetest.Review{Comment: comment, Verdict: forgetest.Verdict(args[1])},
			)
		},
		"issue": func(args []string) { h.printf("%d\n", h.site.AddIssue(h.name, h.text(args[0]))) },
		"queue": func(args []string) { h.ts.Check(h.RunQueue(h.name, args[0] == "drop")) },
	}
}

func (h hub) number(arg string) int {
	n, err := strconv.Atoi(arg)
	h.ts.Check(err)
	return n
}

func (h hub) text(arg string) string {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(arg, `"`, `\"`) + `"`)
	h.ts.Check(err)
	return text
}

func listFlag(flags *flag.FlagSet, name string, list *[]string) {
	flags.Func(name, "", func(value string) error { *list = strings.Split(value, ","); return nil })
}

func (h hub) check(args []string) {
	c := forgetest.Check{Name: h.text(args[1]), Outcome: forgetest.Outcome(args[2])}
	flags := flag.NewFlagSet("check", flag.ContinueOnError)
	flags.StringVar(&c.Summary, "summary", "", "")
	flags.StringVar(&c.Log, "log", "", "")
	flags.StringVar(&c.Group, "group", "", "")
	flags.BoolVar(&c.Outside, "outside", false, "")
	flags.BoolVar(&c.App, "app", false, "")
	flags.BoolVar(&c.MayFail, "may-fail", false, "")
	count := flags.Int("count", 1, "")
	h.ts.Check(flags.Parse(args[3:]))
	c.Summary, c.Log = h.text(c.Summary), h.text(c.Log)
	for i := range *count {
		each := c
		if *count > 1 {
			each.Name = fmt.Sprint(c.Name, i+1)
		}
		h.site.AddCheck(h.name, h.number(args[0]), each)
	}
}

func (h hub) thread(args []string) {
	t := forgetest.Thread{Path: args[1], Line: h.number(args[2])}
	flags := flag.NewFlagSet("thread", flag.ContinueOnError)
	flags.BoolVar(&t.OldSide, "old", false, "")
	flags.BoolVar(&t.Resolved, "resolved", false, "")
	flags.BoolVar(&t.Unsent, "unsent", false, "")
	count := flags.Int("count", 1, "")
	h.ts.Check(flags.Parse(args[4:]))
	t.Comments = []forgetest.Comment{{Author: "bob", Body: h.text(args[3])}}
	if t.Unsent {
		t.Comments[0].Author = "alice"
	}
	for range *count {
		h.site.AddThread(h.name, h.number(args[0]), t)
	}
}

func (h hub) threads(args []string) {
	for _, t := range h.site.Threads(h.name, h.number(args[0])) {
		state := "open"
		if t.Resolved {
			state = "resolved"
		}
		for _, c := range t.Comments {
			h.printf("%s:%d %s %s: %s\n", t.Path, t.Line, state, c.Author, c.Body)
		}
	}
}

func (h hub) protect(args []string) {
	rules := forgetest.Protection{Branch: args[0]}
	flags := flag.NewFlagSet("protect", flag.ContinueOnError)
	listFlag(flags, "checks", &rules.Checks)
	listFlag(flags, "methods", &rules.Methods)
	flags.IntVar(&rules.Approvals, "approvals", 0, "")
	flags.BoolVar(&rules.UpToDate, "up-to-date", false, "")
	flags.BoolVar(&rules.Resolved, "resolved", false, "")
	flags.BoolVar(&rules.Ruleset, "ruleset", false, "")
	flags.BoolVar(&rules.Queue, "queue", false, "")
	h.ts.Check(flags.Parse(args[1:]))
	h.site.Protect(h.name, rules)
}

func (h hub) merging(args []string) {
	var m forgetest.Merging
	flags := flag.NewFlagSet("merging", flag.ContinueOnError)
	listFlag(flags, "methods", &m.Methods)
	flags.BoolVar(&m.DeleteBranch, "delete", false, "")
	flags.BoolVar(&m.Older, "older", false, "")
	flags.BoolVar(&m.Oldest, "oldest", false, "")
	flags.IntVar(&m.Slow, "slow", 0, "")
	h.ts.Check(flags.Parse(args))
	h.site.SetMerging(h.name, m)
}
