package gitlab

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	mdtext "github.com/yuin/goldmark/text"
	gl "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/sanitize"
)

var (
	_ forge.Resolver     = (*adapter)(nil)
	_ forge.ReplyEscaper = (*adapter)(nil)
)

func (a *adapter) Threads(ctx context.Context, p *forge.Pull) ([]forge.Thread, error) {
	discussions, err := a.discussions(ctx, a.lastSeen(p).ProjectID, int64(p.Number))
	return threadsIn(discussions, p.Tip), err
}

func (a *adapter) discussions(ctx context.Context, project, request int64) ([]*gl.Discussion, error) {
	return forge.AllPages(func(number int) ([]*gl.Discussion, int, error) {
		opts := &gl.ListMergeRequestDiscussionsOptions{ListOptions: page(number)}
		found, resp, err := a.api.Discussions.ListMergeRequestDiscussions(project, request, opts, gl.WithContext(ctx))
		return found, nextPage(resp, number), err
	})
}

func threadsIn(discussions []*gl.Discussion, tip string) (threads []forge.Thread) {
	for _, d := range discussions {
		// A plain comment cannot be resolved, and is no thread.
		notes := slices.DeleteFunc(slices.Clone(d.Notes), func(n *gl.Note) bool { return n == nil || n.System })
		if len(notes) > 0 && notes[0].Resolvable {
			threads = append(threads, threadOf(d.ID, notes, tip))
		}
	}
	return threads
}

func threadOf(id string, notes []*gl.Note, tip string) forge.Thread {
	t := forge.Thread{
		ID:       id,
		Resolved: !slices.ContainsFunc(notes, func(n *gl.Note) bool { return n.Resolvable && !n.Resolved }),
	}
	for _, n := range notes {
		t.Comments = append(t.Comments, forge.Comment{Author: n.Author.Username, Body: n.Body})
	}
	if at := notes[0].Position; at != nil {
		t.Path, t.Line = cmp.Or(at.NewPath, at.OldPath), int(cmp.Or(at.NewLine, at.OldLine))
		t.Commit, t.OldSide, t.Outdated = at.HeadSHA, at.NewLine == 0 && at.OldLine != 0, at.HeadSHA != tip
	}
	return t
}

// InertReply implements [forge.ReplyEscaper]: a line such as /merge in a reply would be run.
func (*adapter) InertReply(text sanitize.Body) (sanitize.Body, error) {
	// GitLab drops carriage returns before it looks for commands.
	markdown := strings.ReplaceAll(text.String(), "\r", "")
	inCode := fencedLines(markdown)
	var out strings.Builder
	at := 0
	for line := range strings.Lines(markdown) {
		if line[0] == '/' && !inCode[at] {
			out.WriteByte('\\')
		}
		out.WriteString(line)
		at += len(line)
	}
	return sanitize.NewBody(out.String())
}

// fencedLines returns the offsets of the lines in top-level code fences, where GitLab runs nothing.
func fencedLines(markdown string) map[int]bool {
	offsets := map[int]bool{}
	document := goldmark.DefaultParser().Parse(mdtext.NewReader([]byte(markdown)))
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		for i := 0; block.Kind() == ast.KindFencedCodeBlock && i < block.Lines().Len(); i++ {
			offsets[block.Lines().At(i).Start] = true
		}
	}
	return offsets
}

func (a *adapter) Reply(ctx context.Context, p *forge.Pull, thread forge.Thread, text sanitize.Body) error {
	in := &gl.AddMergeRequestDiscussionNoteOptions{Body: new(text.String())}
	_, _, err := a.api.Discussions.AddMergeRequestDiscussionNote(
		a.lastSeen(p).ProjectID,
		int64(p.Number),
		thread.ID,
		in,
		gl.WithContext(ctx),
	)
	return err
}

func (a *adapter) Resolve(ctx context.Context, p *forge.Pull, thread forge.Thread) error {
	in := &gl.ResolveMergeRequestDiscussionOptions{Resolved: new(true)}
	_, _, err := a.api.Discussions.ResolveMergeRequestDiscussion(
		a.lastSeen(p).ProjectID,
		int64(p.Number),
		thread.ID,
		in,
		gl.WithContext(ctx),
	)
	return err
}
