package describe

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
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
	notices              []advice.Notice
}

// readDocuments takes CODEOWNERS from the base, as forges do, and from the branch
// only where the base has none.
func (d Describer) readDocuments(ctx context.Context, o offer.Offer) (docs documents, err error) {
	reader, err := d.Repo.NewReader(ctx)
	if err != nil {
		return docs, err
	}
	defer reader.Close()
	baseTip, trunk := cmp.Or(d.Route.BaseTip(d.Refs, o.Base), o.Range.Base.Tips[0]), d.Repo.Config.DefaultBase(d.Refs)
	trunkTip := cmp.Or(d.Route.BaseTip(d.Refs, trunk), d.Refs[git.BranchPrefix+trunk].ID, baseTip)
	files := map[object.ID]*repofiles.Snapshot{}
	for _, tip := range []object.ID{trunkTip, baseTip, o.Tip} {
		if files[tip] == nil {
			if files[tip], err = repofiles.At(d.Repo, reader, tip, d.Route.Dialect); err != nil {
				return docs, err
			}
		}
	}
	if docs.specs, err = d.readSpecs(files[o.Tip], o.Head); err != nil {
		return docs, err
	}
	docs.readOwners(d.Route.Dialect, files[baseTip], files[o.Tip])
	if d.Given.Body == nil {
		err = d.readTemplates(ctx, &docs, files[trunkTip], files[baseTip], files[o.Tip])
	}
	return docs, err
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
			d.notices = append(d.notices, codeCodeOwners.Noticef("code owners are not shown: %v", err))
		}
		if d.owners = codeowners.Parse(text, dialect.CodeOwnersSyntax); len(d.owners.Skipped) > 0 {
			d.notices = append(d.notices, skippedLines(dialect.Name, file.Path, d.owners.Skipped))
		}
		return
	}
}

func skippedLines(forgeName, file string, lines []int) advice.Notice {
	notice := codeCodeOwners.Noticef("%s: line %d is invalid, and %s skips it", file, lines[0], forgeName)
	if len(lines) > 1 {
		notice.Message += fmt.Sprintf(" and %d more", len(lines)-1)
	}
	return notice
}

// readSpecs links the feature's committed specs, and only names the others.
func (d Describer) readSpecs(files *repofiles.Snapshot, remoteBranch string) (links []compose.Link, err error) {
	committed, err := files.Specs(d.Feature)
	for _, f := range committed {
		links = append(links, compose.Link{Name: f.Path, URL: d.Route.FileURL(remoteBranch, f.Path)})
	}
	dir := ".gsd/specs/" + d.Feature
	entries, _ := os.ReadDir(filepath.Join(d.Repo.WorkTree, dir)) // it is usually absent
	for _, entry := range entries {
		name := dir + "/" + entry.Name()
		linked := slices.ContainsFunc(links, func(l compose.Link) bool { return l.Name == name })
		if entry.Type().IsRegular() && path.Ext(name) == ".md" && !linked {
			links = append(links, compose.Link{Name: name})
		}
	}
	return links, err
}
