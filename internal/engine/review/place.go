package review

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// Place is where a thread belongs today.
type Place struct {
	// Path is from the top of the repository. It is empty for a thread about the whole change.
	Path string `json:"path"`
	// Line is counted in the work tree's file if the branch is checked out here, and otherwise in its
	// tip's. It is nil for a thread about a whole file, and if the file is gone.
	Line *int `json:"line"`
	// Commit is the branch's commit that last changed the line, or that removed it.
	// It is nil for a line that the branch does not change.
	Commit *string `json:"commit"`
	// Subject is that commit's, and Text is the line.
	Subject string `json:"subject,omitempty"`
	Text    string `json:"text,omitempty"`
	// Outdated means that the line has changed since the comment. Line is then what stands in its place.
	Outdated bool `json:"outdated"`
}

// A finder follows lines from the commits that were reviewed to one branch as it is today.
type finder struct {
	view
	branch *stack.Branch
	// here holds the reviewed commits that this clone has.
	here   git.CommitSet
	blames map[string]map[int]object.ID
}

// newFinder fetches the reviewed commits that this clone lacks. A server may no longer have them.
func newFinder(ctx context.Context, v view, b *stack.Branch, threads []forge.Thread) (f finder, err error) {
	var reviewed []object.ID
	for _, t := range threads {
		if id, _ := object.ParseID(t.Commit); id != "" && !slices.Contains(reviewed, id) {
			reviewed = append(reviewed, id)
		}
	}
	f = finder{view: v, branch: b, blames: map[string]map[int]object.ID{}}
	if f.here, err = v.Repo.Existing(ctx, reviewed); err != nil {
		return f, err
	}
	for _, id := range reviewed {
		if !f.here[id] && v.Route.BaseRemote != "" && v.Repo.Download(ctx, v.Route.BaseRemote, string(id)) == nil {
			f.here[id] = true
		}
	}
	return f, nil
}

func (f finder) place(ctx context.Context, t forge.Thread) (Place, error) {
	p := Place{Path: cut(t.Path, maxURL)}
	if t.Path == "" {
		return p, nil
	}
	then, reviewed, err := f.reviewedFile(ctx, t)
	if err != nil {
		return p, err
	}
	path, err := f.pathToday(ctx, reviewed, t.Path)
	if err != nil {
		return p, err
	}
	now, exists, err := f.file(f.branch.Tip, path)
	if err != nil {
		return p, err
	}
	if exists {
		p.Path = path
	}
	if t.Line > 0 && t.Line <= len(then) {
		t.LineText = bare(then[t.Line-1])
	}
	line, same := locate(t, then, now)
	// A removed line is as it was reviewed for as long as it stays away.
	p.Outdated = t.Line > 0 && same == t.OldSide || t.Line == 0 && !exists
	owner, err := f.owner(ctx, t, path, line, same)
	if err != nil {
		return p, err
	}
	if owner != nil {
		p.Commit, p.Subject = new(string(owner.ID)), owner.Subject()
	}
	edited, there := f.workTreeFile(path)
	if exists && !there && f.branch.Name == f.Repo.Branch {
		moved, err := f.uncommittedPath(ctx, path, now)
		if err != nil || moved == "" {
			p.Outdated = p.Outdated || !t.OldSide
			return p, err
		}
		p.Path = moved
		edited, _ = f.workTreeFile(moved)
	}
	if line.at > 0 && len(edited) > 0 {
		var kept bool
		line, kept = follow(now, edited, line.at)
		now, p.Outdated = edited, p.Outdated || !kept && !t.OldSide
	}
	if line.at > 0 {
		p.Line, p.Text = &line.at, cut(bare(now[line.at-1]), maxLogLine)
	}
	return p, nil
}

// reviewedFile returns the text that a thread's line is counted in and its commit, if this clone has them.
func (f finder) reviewedFile(ctx context.Context, t forge.Thread) (text linediff.Text, commit object.ID, err error) {
	if commit = object.ID(t.Commit); !f.here[commit] {
		return nil, "", nil
	}
	if t.OldSide {
		bases := []object.ID{f.branch.ParentHead()}
		if parent := f.branch.Parent; parent != nil {
			bases = slices.Concat(bases, parent.FormerTips)
		}
		if commit, err = f.Repo.MergeBase(ctx, commit, bases); err != nil || commit == "" {
			return nil, "", err
		}
	}
	text, _, err = f.file(commit, t.Path)
	// The server's quote wins over our guess at what it compared with.
	if t.OldSide && t.LineText != "" &&
		(t.Line > len(text) || bare(text[t.Line-1]) != strings.TrimRight(t.LineText, "\r")) {
		text = nil
	}
	return text, commit, err
}

// pathToday follows a file that was renamed after the review.
func (f finder) pathToday(ctx context.Context, reviewed object.ID, path string) (string, error) {
	if _, exists, err := f.file(f.branch.Tip, path); exists || err != nil || reviewed == "" {
		return path, err
	}
	files, err := f.Repo.Numstat(ctx, reviewed, f.branch.Tip)
	if i := slices.IndexFunc(files, func(s git.FileStat) bool { return s.OldPath == path }); i >= 0 {
		return files[i].Path, nil
	}
	return path, err
}

// file returns a commit's file. A binary one has no lines.
func (f finder) file(id object.ID, path string) (text linediff.Text, exists bool, err error) {
	commit, err := f.txn.Store.Commit(id)
	if err != nil {
		return nil, false, err
	}
	entry, err := f.txn.Store.Find(commit.Tree, path)
	if err != nil || !entry.IsFile() {
		return nil, false, err
	}
	text, _, err = f.txn.Store.Text(entry)
	return splitLines(text.Bytes()), true, err
}

// splitLines gives every line the same ending, as a checkout may change those.
func splitLines(data []byte) linediff.Text {
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	if len(data) > 0 && data[len(data)-1] != '\n' {
		data = append(data, '\n')
	}
	text, _ := linediff.Split(data)
	return text
}

func bare(line linediff.Line) string { return strings.TrimSuffix(line.Text, "\n") }

// position is a line's number, or 0. With gap, the line is gone and nothing took its place: at is the one after.
type position struct {
	at  int
	gap bool
}

// locate finds a thread's line in today's text, and reports whether it is unchanged.
// Without the text that was reviewed, it goes by the server's quote, and last by the number alone.
func locate(t forge.Thread, then, now linediff.Text) (_ position, same bool) {
	switch {
	case t.Line == 0 || len(now) == 0:
		return position{gap: true}, false
	case t.Line <= len(then):
		return follow(then, now, t.Line)
	}
	if at := onlyLine(now, strings.TrimRight(t.LineText, "\r")); at > 0 {
		return position{at: at}, true
	}
	return position{at: min(t.Line, len(now)), gap: true}, false
}

// follow maps a line of one text to another that is not empty, and reports whether it is unchanged.
func follow(from, to linediff.Text, line int) (_ position, same bool) {
	i, shift := line-1, 0
	for _, h := range linediff.Diff(from, to) {
		if i < h.Old.Start {
			break
		}
		if shift = h.New.End - h.Old.End; i >= h.Old.End {
			continue
		}
		if moved := onlyLine(to, bare(from[i])); moved > 0 && onlyLine(from, bare(from[i])) > 0 {
			return position{at: moved}, true
		}
		if h.New.Len() == 0 {
			return position{at: min(h.New.Start+1, len(to)), gap: true}, false
		}
		return position{at: h.New.Start + mostAlike(bare(from[i]), to.Slice(h.New), i-h.Old.Start) + 1}, false
	}
	return position{at: line + shift}, true
}

// onlyLine returns the number of the one line that has some text, or 0.
func onlyLine(text linediff.Text, want string) int {
	is := func(line linediff.Line) bool { return bare(line) == want }
	i := slices.IndexFunc(text, is)
	if i < 0 || strings.TrimSpace(want) == "" || slices.ContainsFunc(text[i+1:], is) {
		return 0
	}
	return i + 1
}

// mostAlike picks the replacement that shares the longest start and end with a line. Among equals, it is the usual one.
func mostAlike(line string, replacements linediff.Text, usual int) int {
	shared := func(i int) int {
		a, b := strings.TrimSpace(line), strings.TrimSpace(replacements[i].Text)
		start, end := 0, 0
		for start < min(len(a), len(b)) && a[start] == b[start] {
			start++
		}
		for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
			end++
		}
		return start + end
	}
	best := min(usual, len(replacements)-1)
	for i := range replacements {
		if shared(i) > shared(best) {
			best = i
		}
	}
	return best
}

// owner returns the branch's commit that a fix belongs in, or nil.
func (f finder) owner(
	ctx context.Context,
	t forge.Thread,
	path string,
	line position,
	same bool,
) (*object.Commit, error) {
	if line.gap || t.OldSide && !same {
		return f.remover(t, path)
	}
	if f.blames[path] == nil {
		blame, err := f.Repo.Blame(ctx, f.branch.Tip, f.Snapshot.Below(f.branch), path)
		if err != nil {
			return nil, err
		}
		f.blames[path] = blame
	}
	if id := f.blames[path][line.at]; slices.Contains(f.branch.Own(), id) {
		return f.txn.Store.Commit(id)
	}
	return nil, nil
}

// remover returns the branch's last commit that took a thread's line out or, for a whole file, that changed it.
func (f finder) remover(t forge.Thread, path string) (*object.Commit, error) {
	commits, err := f.txn.Store.Commits(f.branch.Own())
	if err != nil {
		return nil, err
	}
	count := func(text linediff.Text) int {
		return len(slices.DeleteFunc(text, func(line linediff.Line) bool { return bare(line) != t.LineText }))
	}
	for _, c := range slices.Backward(commits) {
		if len(c.Parents) != 1 {
			continue
		}
		before, _, err := f.file(c.Parents[0], path)
		if err != nil {
			return nil, err
		}
		after, _, err := f.file(c.ID, path)
		if err != nil || t.Line == 0 && !before.Equal(after) || t.Line > 0 && count(before) > count(after) {
			return c, err
		}
	}
	return nil, nil
}
