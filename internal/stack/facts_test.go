package stack

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// scene describes a repository. Commits are letters: the user wrote those in lower case, and
// someone else the capitals. The digits are main's, and 1 is its tip.
type scene struct {
	// commits lists "ID:PARENT[,PARENT]", parents first.
	commits string
	// refs lists "NAME=ID", where origin/NAME and upstream/NAME are remote-tracking branches.
	refs string
	// logs has, for each ref, entries of "ID MESSAGE", oldest first.
	logs map[string][]string
	// config lists "KEY=VALUE".
	config []string
	query  Query
	server Server
}

func id(letter string) object.ID { return object.ID(strings.Repeat(fmt.Sprintf("%02x", letter), 20)) }

func letter(commit object.ID) string {
	var b []byte
	_, _ = fmt.Sscanf(string(commit[:min(2, len(commit))]), "%x", &b) // no id gives no letter
	return string(b)
}

func fullName(name string) string {
	if strings.HasPrefix(name, "origin/") || strings.HasPrefix(name, "upstream/") {
		return git.RemotePrefix + name
	}
	return git.BranchPrefix + name
}

func (s scene) build(t *testing.T) (*Snapshot, error) {
	t.Helper()
	for _, name := range []string{"GIT_AUTHOR_EMAIL", "ZERG_BASE", "ZERG_TRUNKS", "ZERG_REPO", "GH_REPO"} {
		t.Setenv(name, "")
	}
	entries := append([]string{"user.email=you@example.com", "remote.origin.url=https://example.com/you/app"}, s.config...)
	for i := range entries {
		entries[i] = strings.Replace(entries[i], "=", "\n", 1)
	}
	f := Facts{
		Query: s.query, Server: s.server, Config: git.ParseConfig(strings.Join(entries, "\x00")),
		Refs: git.Refs{}, Graph: git.NewGraph(), Reflogs: map[string][]git.ReflogEntry{},
	}
	for commit := range strings.FieldsSeq(s.commits) {
		name, list, _ := strings.Cut(commit, ":")
		var parents []object.ID
		for parent := range strings.SplitSeq(list, ",") {
			parents = append(parents, id(parent))
		}
		author := "you@example.com"
		if name != strings.ToLower(name) {
			author = "other@example.com"
		}
		f.Graph.Add(id(name), author, parents...)
	}
	for ref := range strings.FieldsSeq("main=1 origin/main=1 " + s.refs) {
		name, tip, _ := strings.Cut(ref, "=")
		upstream := ""
		if remote, branch := f.Config.Upstream(name); remote != "" {
			upstream = trackingRef(remote, branch)
		}
		f.Refs[fullName(name)] = git.Ref{ID: id(tip), Upstream: upstream}
	}
	for name, log := range s.logs {
		for _, line := range log {
			tip, message, _ := strings.Cut(line, " ")
			entry := git.ReflogEntry{ID: id(tip), Tree: id(tip), Message: message}
			f.Reflogs[fullName(name)] = append([]git.ReflogEntry{entry}, f.Reflogs[fullName(name)]...)
		}
	}
	f.Usual = f.Config.BranchBase(f.Refs, f.defaultName())
	if s.query.Onto != "" {
		f.Onto = f.Config.BranchBase(f.Refs, s.query.Onto)
	}
	if s.query.Base != "" {
		f.Base = f.Config.BranchBase(f.Refs, s.query.Base)
	}
	return Build(f)
}

func (s scene) snapshot(t *testing.T) *Snapshot {
	t.Helper()
	snapshot, err := s.build(t)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func letters(commits []object.ID) (text string) {
	for _, commit := range commits {
		text += letter(commit)
	}
	return text
}

// draw writes each branch as NAME<PARENT:COMMITS. One that cannot move ends in @ and its head.
func draw(s *Snapshot) string {
	var parts []string
	for _, b := range s.Branches {
		part := b.Name + "<" + b.ParentName() + ":" + letters(b.Commits)
		if !b.Movable() {
			part += "@" + letter(b.Head())
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}
