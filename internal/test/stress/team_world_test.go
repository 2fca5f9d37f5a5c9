package stress

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

const teamRepo = "acme/app"

// world is a team, its remote and its forge.
type world struct {
	*rand.Rand // of this turn
	*oracle
	t    *testing.T
	root string
	env  []string

	people []*person
	// server stands in the bare repository, and robot in the clone in which the forge merges.
	server, robot *person
	forge         *forgetest.Server
	topics        []*topic
	// quarrels is set if people add lines to the end of one file, and so meet conflicts.
	quarrels bool

	turn, clock       int
	story             []string
	fault             *teamFault
	questions, checks int32
	// movedFirst counts the conflicts before which other stacks had moved, in an operation of their own.
	movedFirst int
	// forced counts the syncs that were to merge, and rightly said that it takes a forced push.
	forced int
}

// person is someone, and their clone.
type person struct {
	name string
	// dir is the work tree that they are in, and on the branch that it has.
	dir, on string
	// aside is their other work tree, if they have one, and asideOn its branch.
	aside, asideOn string
	// topics holds their local branches by name.
	topics map[string]*topic
}

// topic is a branch as the team thinks of it, under its name on the remote.
type topic struct {
	name   string
	parent *topic
	landed bool
	// tips are those that the remote has had, oldest first.
	tips []string
}

// lineage lists the topic and those below it, bottom first.
func (t *topic) lineage() []*topic {
	if t == nil {
		return nil
	}
	return append(t.parent.lineage(), t)
}

// topic returns that of the person's current branch, or nil on the trunk.
func (p *person) topic() *topic { return p.topics[p.on] }

// nameOf returns the person's branch for a topic, or "".
func (p *person) nameOf(t *topic) string {
	for name, other := range p.topics {
		if other == t {
			return name
		}
	}
	return ""
}

type teamFault struct{ kind, detail string }

// fail ends the sequence.
func (w *world) fail(kind, format string, args ...any) {
	w.fault = &teamFault{kind, fmt.Sprintf(format, args...)}
	panic(w.fault)
}

func (w *world) tell(format string, args ...any) {
	w.story = append(w.story, fmt.Sprintf("%2d  ", w.turn)+fmt.Sprintf(format, args...))
}

func (w *world) must(err error) {
	if err != nil {
		w.t.Fatal(err)
	}
}

func newWorld(t *testing.T, seed int) *world {
	w := &world{t: t, root: t.TempDir(), oracle: newOracle(), forge: forgetest.Start(), quarrels: seed%3 == 0}
	env, err := gittest.Env(w.root)
	w.must(err)
	w.env = append(env, "TMPDIR="+w.root, "GIT_EDITOR=true", "GITHUB_API_URL="+w.forge.URL)
	// The clock of the commits is not git's own, so only a step may expire a reflog.
	w.must(os.WriteFile(filepath.Join(w.root, ".gitconfig"), fmt.Appendf(nil,
		"[init]\ndefaultBranch = main\ntemplateDir =\n[core]\nfsync = none\n"+
			"[gc]\nreflogExpire = never\nreflogExpireUnreachable = never\n[url %q]\ninsteadOf = https://github.com/\n",
		filepath.ToSlash(w.root)+"/"), 0o600))
	w.server = &person{name: "Server", dir: filepath.Join(w.root, teamRepo+".git")}
	w.look(&person{dir: w.root}, "init", "-q", "--bare", w.server.dir)
	w.forge.AddRepo(forgetest.Repo{Name: teamRepo, GitDir: w.server.dir})
	w.robot = w.clone("Forge")
	w.write(w.robot, tableFile, blankTable())
	w.write(w.robot, listFile, "list\n")
	w.look(w.robot, "add", "-A")
	w.look(w.robot, "commit", "-qm", "Start")
	w.look(w.robot, "push", "-q", "origin", "main")
	for _, name := range []string{"Ada", "Bob", "Cy"}[:2+seed%4/3] {
		w.forge.AddAccount("token-of-"+name, forgetest.Account{Login: name})
		w.people = append(w.people, w.clone(name))
	}
	return w
}

func (w *world) close() {
	w.forge.Close()
	w.must(os.RemoveAll(w.root)) // a long run would otherwise keep all that a shrinking has tried
}

func (w *world) clone(name string) *person {
	dir := filepath.Join(w.root, fmt.Sprint(name, w.turn))
	p := &person{name: name, dir: dir, on: "main", topics: map[string]*topic{}}
	w.look(&person{dir: w.root}, "clone", "-q", "https://github.com/"+teamRepo+".git", p.dir)
	return p
}

func (w *world) read(p *person, path string) string {
	data, err := os.ReadFile(filepath.Join(p.dir, path))
	w.must(err)
	return string(data)
}

func (w *world) write(p *person, path, text string) {
	w.must(os.WriteFile(filepath.Join(p.dir, path), []byte(text), 0o600))
}

// run runs a program as a person, at a time that the seed alone decides.
func (w *world) run(p *person, program string, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.dir, &out, &errs
	cmd.Env = append(slices.Clone(w.env), "GH_TOKEN=token-of-"+p.name)
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		cmd.Env = append(cmd.Env, role+"_NAME="+p.name, role+"_EMAIL="+p.name+"@example.com",
			fmt.Sprintf("%s_DATE=%d +0000", role, 1_700_000_000+60*w.clock))
	}
	if err := cmd.Run(); cmd.ProcessState == nil {
		w.must(err)
	}
	return strings.TrimSpace(out.String()), errs.String(), cmd.ProcessState.ExitCode()
}

// look runs a git command that is no part of the story, and returns its output.
func (w *world) look(p *person, args ...string) string {
	out, _, _ := w.run(p, "git", args...)
	return out
}

// try runs a git command of the story, and reports whether it succeeded.
func (w *world) try(p *person, args ...string) bool {
	w.clock++
	_, _, status := w.run(p, "git", args...)
	w.tell("%s on %s: git %s   (%d)", p.name, p.on, strings.Join(args, " "), status)
	return status == 0
}

// git is try for a command that has to succeed.
func (w *world) git(p *person, args ...string) {
	if !w.try(p, args...) {
		w.fail("model", "git %s failed", strings.Join(args, " "))
	}
}

// mergeByHand runs a merge, a rebase or a revert through its conflicts, or gives it up.
func (w *world) mergeByHand(p *person, verb string, args ...string) bool {
	for ok := w.try(p, append([]string{verb}, args...)...); !ok; ok = w.try(p, verb, "--continue") {
		if !w.resolveList(p) {
			w.try(p, verb, "--abort")
			w.look(p, "reset", "-q", "--hard")
			return false
		}
		if slices.Contains(args, "--squash") {
			break
		}
	}
	return true
}

// answer is the JSON of a command, as far as the model reads it. It shares no type with the product.
type answer struct {
	status   int
	Outcome  string
	Branches []branchAnswer
	Conflict struct{ Paths []string }
	Error    struct{ Code, Message string }
	Next     []struct{ Argv []string }
}

type branchAnswer struct{ Name, Parent, State string }

func (w *world) zergOnce(p *person, args ...string) (a answer) {
	w.clock++
	out, errs, status := w.run(p, "git-zerg", append(slices.Clone(args), "--json")...)
	if a.status = status; json.Unmarshal([]byte(out), &a) != nil {
		w.fail("crash", "git zerg %s: %s%s", strings.Join(args, " "), out, errs)
	}
	w.tell("%s on %s: git zerg %s   (%d %s %v %s)", p.name, p.on, strings.Join(args, " "),
		status, a.Outcome, a.Branches, a.Error.Message)
	return a
}

// zerg runs a command to its end, through its questions and conflicts. It checks what holds for every command:
// one that fails moves no branch, none leaves a change behind or loses one, and none touches the other work tree.
func (w *world) zerg(p *person, args ...string) answer {
	tips, checkUncommitted := w.tips(p), func() {}
	if w.clock%4 == 0 {
		checkUncommitted = w.leaveUncommitted(p)
	}
	a := w.zergOnce(p, args...)
	for range 4 {
		if a.Error.Code != "unclear" || args[0] != "sync" || !maps.Equal(tips, w.tips(p)) {
			break
		}
		w.questions++
		args = w.decide(p, args, a)
		a = w.zergOnce(p, args...)
	}
	if a.status == 3 && slices.Equal(a.Conflict.Paths, []string{listFile}) {
		w.checkStopped(p, args, a, tips)
		a = w.throughConflicts(p, args, a)
	} else if a.status != 0 && a.status != 3 && args[0] != "land" && !maps.Equal(tips, w.tips(p)) {
		// A land is several operations, and may stop between two.
		w.fail("moved by a failure", "%s", a.Error.Message)
	}
	checkUncommitted()
	state := strings.Split(w.look(p, "status", "--porcelain", "--branch"), "\n")
	p.on, _, _ = strings.Cut(strings.TrimPrefix(state[0], "## "), "...")
	if len(state) > 1 || strings.Contains(p.on, " ") {
		w.fail("left a mess", "%q", state)
	}
	if p.aside != "" {
		moved := w.tips(p)[p.asideOn] != tips[p.asideOn] && !slices.Contains(args, "--work-trees") && args[0] != "undo"
		if changes := w.look(&person{dir: p.aside}, "status", "--porcelain"); moved || changes != "" {
			w.fail("touched another work tree", "%s %s", p.asideOn, changes)
		}
	}
	return a
}

// checkStopped lets a command move branches before a conflict only for the sake of another stack.
func (w *world) checkStopped(p *person, args []string, a answer, tips map[string]string) {
	if maps.Equal(tips, w.tips(p)) {
		return
	}
	w.movedFirst++
	for _, b := range a.Branches {
		if slices.Contains(args, "--all") && b.State != "followed" && w.tips(p)[b.Name] != tips[b.Name] {
			return
		}
	}
	w.fail("moved by a conflict", "%v, then %v", tips, w.tips(p))
}

func (w *world) throughConflicts(p *person, args []string, stopped answer) answer {
	a := w.zergOnce(p, "resolve")
	for n := 0; a.Outcome == "paused"; n++ {
		if n == 20 {
			w.fail("endless conflict", "git zerg %s", strings.Join(args, " "))
		}
		if !w.resolveList(p) {
			w.zergOnce(p, "abort")
			return a
		}
		a = w.zergOnce(p, "continue")
	}
	if a.status != 0 {
		w.zergOnce(p, "abort")
	}
	// What was pruned before the stop is in no later answer.
	for _, b := range stopped.Branches {
		if !slices.ContainsFunc(a.Branches, func(later branchAnswer) bool { return later.Name == b.Name }) {
			a.Branches = append(a.Branches, b)
		}
	}
	return a
}

// tips returns a clone's branches.
func (w *world) tips(p *person) map[string]string {
	tips := map[string]string{}
	listing := w.look(p, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads")
	for line := range strings.Lines(listing) {
		name, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		tips[name] = id
	}
	return tips
}

// switchTo changes the branch or, if the other work tree has it, goes there.
func (w *world) switchTo(p *person, name string) {
	switch name {
	case p.on:
	case p.asideOn:
		w.tell("%s goes to the work tree of %s", p.name, name)
		p.dir, p.aside, p.on, p.asideOn = p.aside, p.dir, p.asideOn, p.on
	default:
		w.git(p, "switch", "-q", name)
		p.on = name
	}
}

// recent picks one of some things, the later ones more often. ok is false if there is none.
func recent[T any](w *world, things []T) (thing T, ok bool) {
	if len(things) == 0 {
		return thing, false
	}
	return things[max(w.IntN(len(things)), w.IntN(len(things)))], true
}

func (w *world) chance(percent int) bool { return w.IntN(100) < percent }
