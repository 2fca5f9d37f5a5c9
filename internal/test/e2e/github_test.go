package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
)

func init() { scriptCommands["github"] = github }

// scriptRepo is the repository that `github start` hosts.
const scriptRepo = "acme/app"

// hubs holds each running script's server.
var hubs sync.Map

// hub is one script's server: a stand-in, or a proxy in front of a real forge.
type hub struct {
	*forgetest.Server
	ts   *testscript.TestScript
	site site
	name string // of the repository that receives the pull requests
}

// site is what people see and do on a forge's web site.
type site interface {
	reviewSite
	Pulls(repo string) []forgetest.Pull
	PutPull(repo string, p forgetest.Pull)
	Squash(repo string, number int, deleteBranch bool) error
}

// newHub makes a server the script's own, until the script ends.
func newHub(ts *testscript.TestScript, server *forgetest.Server, site site, name string) hub {
	h := hub{server, ts, site, name}
	hubs.Store(ts, h)
	ts.Defer(func() {
		hubs.Delete(ts)
		h.Close()
	})
	return h
}

// github COMMAND ARG... drives a stand-in for GitHub:
//
//	start [REPO-FLAG...]       host acme/app as the current repository's origin, push main, and
//	                           set GITHUB_API_URL and GH_TOKEN
//	repo NAME [REPO-FLAG...]   host another repository, or describe one anew
//	account TOKEN LOGIN [-app] [-read-only] [-outsider] [-fine-grained] [-member] [-oauth]
//	pulls                      print one line for each pull request of acme/app
//	title N | body N           print that text of a pull request
//	edit N [-title T] [-body FILE] [-replace OLD=>NEW] [-crlf] [-base B] [-close] [-merge ID] [-reviewed LOGIN]
//	       [-mergeable dirty|behind]
//	merge N [-delete]          squash a pull request into its base; -delete then retargets its children and deletes its branch
//	link N...                  link pull requests as one of GitHub's own stacks
//	comments N | commands N    print its comments, or the quick actions that ran
//	open COUNT                 open pull requests from other branches
//	fault METHOD PATH-SUFFIX [-times N] [-applied] [-break hang|drop|cut] [-status N] [-header K:V] [-body TEXT]
//	heal                       end all faults
//	requests                   print the requests made since the last time; GraphQL that only reads is a QUERY
//	tokens                     print the tokens that those carried
//
// [hub.reviewCommands] has more. https://github.com/OWNER/NAME.git leads to the bare $WORK/hub/OWNER/NAME.git.
func github(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "start" {
		startHub(ts, args[1:])
		return
	}
	stored, ok := hubs.Load(ts)
	if !ok {
		ts.Fatalf("run `github start` first")
	}
	h := stored.(hub)
	command, ok := map[string]func([]string){
		"repo": h.repo, "account": h.account, "pulls": h.pulls, "edit": h.edit, "open": h.open, "fault": h.fault,
		"requests": h.requests, "tokens": h.tokens, "merge": h.merge, "link": h.link,
		"comments": func(args []string) { h.printLines(h.pull(args[0]).Comments) },
		"commands": func(args []string) { h.printLines(h.pull(args[0]).Commands) },
		"title":    func(args []string) { h.printf("%s\n", h.pull(args[0]).Title) },
		"body":     func(args []string) { h.printf("%s\n", h.pull(args[0]).Body) },
		"heal":     func([]string) { h.ClearFaults() },
	}[args[0]]
	if !ok {
		command, ok = h.reviewCommands()[args[0]]
	}
	if !ok {
		ts.Fatalf("unknown command: github %s", args[0])
	}
	h.printf("") // so that `! stdout` never sees an earlier command's output
	command(args[1:])
}

func startHub(ts *testscript.TestScript, args []string) {
	server := forgetest.Start()
	h := newHub(ts, server, server, scriptRepo)
	ts.Setenv("GITHUB_API_URL", h.URL)
	ts.Setenv("GH_TOKEN", forgetest.Token)
	h.git("config", "--global", "url."+ts.Getenv("WORK")+"/hub/.insteadOf", "https://github.com/")
	h.repo(append([]string{scriptRepo}, args...))
	h.git("remote", "add", "origin", "https://github.com/"+scriptRepo+".git")
	h.git("push", "-q", "origin", "main")
}

func (h hub) repo(args []string) {
	r := forgetest.Repo{Name: args[0], GitDir: filepath.Join(h.ts.Getenv("WORK"), "hub", args[0]+".git")}
	flags := flag.NewFlagSet("repo", flag.ContinueOnError)
	for name, list := range map[string]*[]string{"labels": &r.Labels, "people": &r.Collaborators, "teams": &r.Teams, "was": &r.FormerNames} {
		flags.Func(name, "", func(value string) error { *list = strings.Split(value, ","); return nil })
	}
	flags.StringVar(&r.DefaultBranch, "default", "", "")
	flags.StringVar(&r.Template, "template", "", "")
	flags.StringVar(&r.Parent, "fork-of", "", "")
	flags.BoolVar(&r.NoDrafts, "no-drafts", false, "")
	flags.BoolVar(&r.NoActionsPulls, "no-actions-pulls", false, "")
	flags.BoolVar(&r.NoNewLabels, "no-new-labels", false, "")
	h.ts.Check(flags.Parse(args[1:]))
	h.git("init", "-q", "--bare", "-b", "main", r.GitDir)
	h.AddRepo(r)
}

func (h hub) account(args []string) {
	a := forgetest.Account{Login: args[1]}
	flags := flag.NewFlagSet("account", flag.ContinueOnError)
	flags.BoolVar(&a.App, "app", false, "")
	flags.BoolVar(&a.ReadOnly, "read-only", false, "")
	flags.BoolVar(&a.Outsider, "outsider", false, "")
	flags.BoolVar(&a.FineGrained, "fine-grained", false, "")
	flags.BoolVar(&a.OAuth, "oauth", false, "")
	flags.BoolVar(&a.Member, "member", false, "")
	h.ts.Check(flags.Parse(args[2:]))
	h.AddAccount(args[0], a)
}

func (h hub) pulls([]string) {
	for _, p := range h.site.Pulls(h.name) {
		state := "open"
		switch {
		case p.MergedTip != "":
			state = "merged"
		case p.Closed:
			state = "closed"
		case p.Draft:
			state = "draft"
		}
		linked := ""
		if p.Stack != 0 {
			linked = fmt.Sprint(" stack=", p.Stack)
		}
		h.printf("#%d %s %s:%s into %s labels=%v reviewers=%v teams=%v assignees=%v%s\n",
			p.Number, state, p.HeadRepo, p.Head, p.Base, p.Labels, p.Reviewers, p.Teams, p.Assignees, linked)
	}
}

func (h hub) pull(number string) forgetest.Pull {
	pulls := h.site.Pulls(h.name)
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 || n > len(pulls) {
		h.ts.Fatalf("there is no pull request %s", number)
	}
	return pulls[n-1]
}

func (h hub) edit(args []string) {
	p := h.pull(args[0])
	flags := flag.NewFlagSet("edit", flag.ContinueOnError)
	flags.StringVar(&p.Title, "title", p.Title, "")
	flags.StringVar(&p.Base, "base", p.Base, "")
	flags.StringVar(&p.Mergeable, "mergeable", p.Mergeable, "")
	flags.BoolVar(&p.Closed, "close", p.Closed, "")
	flags.Func("merge", "", func(id string) error { p.Closed, p.MergedTip = true, id; return nil })
	flags.Func("body", "", func(file string) error { p.Body = h.ts.ReadFile(file); return nil })
	flags.Func("reviewed", "", func(login string) error { p.Reviewers, p.ReviewedBy = nil, []string{login}; return nil })
	flags.BoolFunc("crlf", "", func(string) error { p.Body = strings.ReplaceAll(p.Body, "\n", "\r\n"); return nil })
	flags.Func("replace", "", func(value string) error {
		old, replacement, _ := strings.Cut(strings.ReplaceAll(value, `\n`, "\n"), "=>")
		if !strings.Contains(p.Body, old) {
			return fmt.Errorf("the body lacks %q", old)
		}
		p.Body = strings.Replace(p.Body, old, replacement, 1)
		return nil
	})
	h.ts.Check(flags.Parse(args[1:]))
	h.site.PutPull(h.name, p)
}

func (h hub) merge(args []string) {
	h.ts.Check(h.site.Squash(h.name, h.pull(args[0]).Number, slices.Contains(args, "-delete")))
}

func (h hub) link(args []string) {
	var numbers []int
	for _, arg := range args {
		numbers = append(numbers, h.pull(arg).Number)
	}
	h.ts.Check(h.Link(h.name, numbers))
}

func (h hub) printLines(lines []string) {
	for _, line := range lines {
		h.printf("%s\n", line)
	}
}

func (h hub) open(args []string) {
	n, err := strconv.Atoi(args[0])
	h.ts.Check(err)
	for i := range n {
		h.site.PutPull(h.name, forgetest.Pull{Title: "other work", Base: "main", Head: fmt.Sprint("other-", i)})
	}
}

func (h hub) fault(args []string) {
	f := forgetest.Fault{Method: args[0], PathSuffix: args[1], Header: http.Header{}}
	flags := flag.NewFlagSet("fault", flag.ContinueOnError)
	flags.IntVar(&f.Times, "times", 0, "")
	flags.IntVar(&f.Status, "status", 0, "")
	flags.BoolVar(&f.Applied, "applied", false, "")
	flags.StringVar(&f.Body, "body", "", "")
	flags.StringVar((*string)(&f.Break), "break", "", "")
	flags.Func("header", "", func(field string) error {
		name, value, _ := strings.Cut(field, ":")
		f.Header.Add(name, value)
		return nil
	})
	h.ts.Check(flags.Parse(args[2:]))
	h.Inject(f)
}

func (h hub) requests([]string) {
	for _, r := range h.TakeRequests() {
		if r.IsQuery() {
			r.Method = "QUERY"
		}
		h.printf("%s %s\n", r.Method, r.URI)
	}
}

func (h hub) tokens([]string) {
	for _, r := range h.TakeRequests() {
		h.printLines(slices.Concat(r.Header.Values("Authorization"), r.Header.Values("Private-Token")))
	}
}

func (h hub) git(args ...string) { h.ts.Check(h.ts.Exec("git", args...)) }

func (h hub) printf(format string, args ...any) { fmt.Fprintf(h.ts.Stdout(), format, args...) }
