package prengine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/codeowners"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/pr/repofiles"
)

// documents are the files that shape the text, besides the commits.
type documents struct {
	template, goTemplate string
	owners               codeowners.File
	specs                []compose.Link
	advice               []string
}

// readDocuments takes CODEOWNERS from the base, as forges do, and from the branch
// only where the base has none.
func (s *session) readDocuments(ctx context.Context, o offer, given givenText) (d documents, err error) {
	reader, err := s.repo.NewReader(ctx)
	if err != nil {
		return d, err
	}
	defer reader.Close()
	baseTip, trunk := cmp.Or(s.serverCopy(o.refs, o.base.Branch), o.base.Tips[0]), s.repo.DefaultBase(o.refs)
	trunkTip := cmp.Or(s.serverCopy(o.refs, trunk), o.refs[git.BranchPrefix+trunk].ID, baseTip)
	files := map[object.ID]*repofiles.Snapshot{}
	for _, tip := range []object.ID{trunkTip, baseTip, o.tip} {
		if files[tip] == nil {
			if files[tip], err = repofiles.At(s.repo, reader, tip, s.route.Dialect); err != nil {
				return d, err
			}
		}
	}
	if d.specs, err = s.readSpecs(files[o.tip], o.remote.Name); err != nil {
		return d, err
	}
	d.readOwners(s.route.Dialect, files[baseTip], files[o.tip])
	if given.body == nil {
		err = s.readTemplates(ctx, &d, files[trunkTip], files[baseTip], files[o.tip])
	}
	return d, err
}

// readOwners never fails: owners are only shown.
func (d *documents) readOwners(dialect forge.Dialect, commits ...*repofiles.Snapshot) {
	for _, files := range commits {
		file, err := files.CodeOwners()
		if file == nil {
			continue
		}
		var text string
		if err == nil {
			text, err = files.Read(*file, repofiles.MaxCodeOwners)
		}
		if err != nil {
			d.advice = append(d.advice, fmt.Sprintf("code owners are not shown: %v", err))
		}
		if d.owners = codeowners.Parse(text, dialect.CodeOwnersSyntax); len(d.owners.Skipped) > 0 {
			d.advice = append(d.advice, skippedAdvice(dialect.Name, file.Path, d.owners.Skipped))
		}
		return
	}
}

func skippedAdvice(forgeName, file string, lines []int) string {
	advice := fmt.Sprintf("%s: line %d is invalid, and %s skips it", file, lines[0], forgeName)
	if len(lines) > 1 {
		advice += fmt.Sprintf(" and %d more", len(lines)-1)
	}
	return advice
}

// readSpecs links the feature's committed specs, and only names the others.
func (s *session) readSpecs(files *repofiles.Snapshot, remoteBranch string) (links []compose.Link, err error) {
	committed, err := files.Specs(s.feature)
	for _, f := range committed {
		links = append(links, compose.Link{Name: f.Path, URL: s.route.FileURL(remoteBranch, f.Path)})
	}
	dir := ".gsd/specs/" + s.feature
	entries, _ := os.ReadDir(filepath.Join(s.repo.WorkTree, dir)) // it is usually absent
	for _, entry := range entries {
		name := dir + "/" + entry.Name()
		if entry.Type().IsRegular() && path.Ext(name) == ".md" && !slices.ContainsFunc(links, func(l compose.Link) bool { return l.Name == name }) {
			links = append(links, compose.Link{Name: name})
		}
	}
	return links, err
}
