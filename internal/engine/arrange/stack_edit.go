package arrange

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/audit"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Stack plans a new order of the stack's branches, in which some may be folded or dropped.
// A branch keeps its name and its commits, so each pull request keeps its subject.
func Stack(ctx context.Context, t *txn.Txn, req request.EditStack) (txn.Plan, error) {
	t.Options = t.Options.WithoutPlanOptions()
	t.AskForCommitter(ctx)
	snapshot, err := readStack(ctx, t)
	if err != nil {
		return txn.Plan{}, err
	}
	r, err := readRow(ctx, t, snapshot)
	if err != nil {
		return txn.Plan{}, err
	}
	lines, err := readList(ctx, t, r, req)
	if err != nil || r.isAsItIs(lines) {
		return txn.Plan{Account: report.Account{Base: r.base}}, err
	}
	if err := r.expectMerges(ctx, t); err != nil {
		return txn.Plan{}, err
	}
	p := r.plan(t, snapshot, lines)
	for _, entry := range p.Entries {
		t.Checkpoint.Branches = append(t.Checkpoint.Branches, entry.Name)
	}
	out, err := restack.Execute(ctx, t, p)
	if err != nil {
		return txn.Plan{}, err
	}
	out.Change.Summary, out.Change.Reason = summarize(lines), reflog.Reason("stack edit")
	out.Branches = slices.DeleteFunc(out.Branches, func(b report.BranchResult) bool { return b.Name == r.base })
	account := restack.Account(t.Repo.Branch, out.Branches)
	out.Change.Config = append(out.Change.Config, retirePulls(t, snapshot, lines)...)
	account.Base, account.Next = r.base, afterEditing(t, snapshot, out.Branches)
	return txn.Plan{Change: out.Change, Account: account}, nil
}

func (r row) isAsItIs(lines []listLine) bool {
	return len(lines) == 0 || slices.EqualFunc(lines, r.branches, func(l listLine, b *stack.Branch) bool {
		return l == listLine{pickBranch, b.Name}
	})
}

// expectMerges tells the merger which files several branches change, so that it asks git about them only once.
func (r row) expectMerges(ctx context.Context, t *txn.Txn) error {
	var all []object.Change
	first, shared := map[string]string{}, map[string]bool{}
	for _, b := range r.branches {
		changes, err := t.Store.Changes(r.parts[b.Name].Commits)
		if err != nil {
			return err
		}
		for _, c := range slices.Concat(changes...) {
			first[c.Path] = cmp.Or(first[c.Path], b.Name)
			all, shared[c.Path] = append(all, c), first[c.Path] != b.Name
		}
	}
	return t.Merger.Expect(ctx, slices.DeleteFunc(all, func(c object.Change) bool { return !shared[c.Path] }))
}

// readList returns the lines of the request, or those that the user writes. A conflict does not ask for them again.
func readList(ctx context.Context, t *txn.Txn, r row, req request.EditStack) ([]listLine, error) {
	if !req.InEditor {
		return parseList(req.List, stack.Names(r.branches), r.landed)
	}
	var list strings.Builder
	for _, b := range r.branches {
		fmt.Fprintf(&list, "pick %s  # %s\n", b.Name, phrase.Count(len(b.Commits), "commit"))
	}
	dir, err := t.Space.Dir("edit")
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(&list, listHelp, r.base)
	text, err := t.EditText(ctx, txn.TodoText, filepath.Join(dir, "stack.txt"), list.String())
	if err != nil {
		return nil, failure.WithHint(err,
			"to do without an editor, give the list in a file, or on standard input with -")
	}
	t.Checkpoint.Request = request.EditStack{List: text}
	lines, err := parseList(text, stack.Names(r.branches), r.landed)
	if err == nil {
		return lines, nil
	}
	if f, keepErr := t.Space.KeptFile("todo"); keepErr == nil {
		if _, keepErr = f.WriteString(text); cmp.Or(keepErr, f.Close()) == nil {
			err = failure.Wrap(err).Next("your list is kept; mend it, then run", advice.Zerg("stack", "edit", f.Name()))
		}
	}
	return nil, err
}

// plan says where each branch ends. heirs gives each branch of the row the one that takes its place.
func (r row) plan(t *txn.Txn, snapshot *stack.Snapshot, lines []listLine) restack.Plan {
	p := restack.Plan{Snapshot: snapshot}
	var deleted []restack.Entry
	heirs, used, parent := map[string]string{}, map[string]bool{}, r.base
	for _, line := range lines {
		part, b := r.parts[line.branch], snapshot.Branch(line.branch)
		switch line.verb {
		case dropBranch:
			deleted = append(deleted, restack.Entry{Name: b.Name, End: restack.Delete{Reason: "dropped"}})
			continue
		case foldBranch:
			deleted = append(deleted, restack.Entry{Name: b.Name, End: restack.Delete{Reason: "folded into " + parent}})
			part = folded(t, part, b)
		case pickBranch:
			p.Entries = append(p.Entries, restack.Entry{Name: b.Name, Parent: parent, End: r.start(parent)})
			parent = b.Name
		}
		heirs[b.Name], used[b.Name] = parent, true
		entry := &p.Entries[len(p.Entries)-1]
		end := entry.End.(restack.Assemble)
		end.Parts, end.Tree = append(end.Parts, part), r.knownTree(used)
		if entry.End = end; end.Tree != "" {
			entry.Input.Edits = append(entry.Input.Edits, r.overtaking(b, used)...)
		}
	}
	below := r.base
	for _, b := range r.branches {
		heirs[b.Name] = cmp.Or(heirs[b.Name], below)
		below = heirs[b.Name]
		p.Entries = append(p.Entries, r.sideBranches(b, below)...)
	}
	if heir := heirs[t.Repo.Branch]; heir != t.Repo.Branch {
		if p.SwitchTo = heir; heir == r.base {
			p.SwitchTo = cmp.Or(firstName(p.Entries), r.base)
		}
	}
	if p.SwitchTo == r.base && (t.Refs[git.BranchPrefix+r.base].ID == "" || slices.Contains(r.landed, r.base)) {
		p.SwitchTo = snapshot.Subject.Trunk.Name
	}
	if trunk := snapshot.Subject.Trunk; p.SwitchTo == trunk.Name && t.Refs[git.BranchPrefix+trunk.Name].ID == "" {
		p.Entries = append(p.Entries, restack.Entry{Name: trunk.Name, End: restack.At{Commit: trunk.Tip}})
	}
	p.Entries = append(p.Entries, deleted...)
	return p
}

func firstName(entries []restack.Entry) string {
	if len(entries) == 0 {
		return ""
	}
	return entries[0].Name
}

// start returns an empty branch on a parent. The bottom stays on the commit that it had: catching up is for a sync.
func (r row) start(parent string) restack.Assemble {
	if parent == r.base {
		return restack.Assemble{On: r.fork}
	}
	return restack.Assemble{}
}

// knownTree returns the tree that some branches add up to, if they are the lowest of the row in
// any order. So a conflict between two that change places is met once, and the code above stays as it is.
func (r row) knownTree(used map[string]bool) (tree object.ID) {
	for _, b := range r.branches[:len(used)] {
		if !used[b.Name] {
			return ""
		}
		tree = cmp.Or(r.parts[b.Name].After, tree)
	}
	return tree
}

// overtaking returns the changes of the used branches that stood above b, and now go below it.
// What they took back of b's work stays taken back, since the known tree lacks it.
func (r row) overtaking(b *stack.Branch, used map[string]bool) (edits []audit.Edit) {
	for _, above := range r.branches[slices.Index(r.branches, b)+1:] {
		if part := r.parts[above.Name]; used[above.Name] && len(part.Commits) > 0 {
			edits = append(edits, audit.Edit{From: part.Before, To: part.After})
		}
	}
	return edits
}

// sideBranches carries along what stands on a branch of the row, and is not itself in it.
func (r row) sideBranches(b *stack.Branch, heir string) (entries []restack.Entry) {
	for _, child := range b.Children {
		if slices.Contains(r.branches, child) {
			continue
		}
		for _, side := range child.MovableAbove() {
			entry := restack.Entry{Name: side.Name, End: restack.CatchUp{}}
			if side == child {
				entry.Parent = heir
			}
			entries = append(entries, entry)
		}
	}
	return entries
}

// folded returns the part of a branch that goes into another. If it was pushed, its commits
// get new ids: a forge shows a pull request as merged as soon as its base has its head.
func folded(t *txn.Txn, part restack.Part, b *stack.Branch) restack.Part {
	part.Reason, part.Commits = "from "+b.Name, slices.Clone(part.Commits)
	for i, c := range part.Commits {
		if b.Remote.Tip != "" || b.Record.PullRequest > 0 {
			again := *c
			again.Restates, part.Commits[i] = c.ID, &again
			t.Committer.DifferFrom(c.Committer)
		}
	}
	return part
}

func summarize(lines []listLine) string {
	count := map[verb]int{}
	for _, line := range lines {
		count[line.verb]++
	}
	if count[pickBranch] == len(lines) {
		return "reordered " + phrase.Count(len(lines), "branch")
	}
	return fmt.Sprintf("%s to %d", phrase.Count(len(lines), "branch"), count[pickBranch])
}
