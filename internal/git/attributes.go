package git

import (
	"context"
	"strings"
)

// WholeFiles returns those of paths whose attributes say that their lines mean
// nothing apart: they are binary, in Git LFS or generated, or have a merge driver.
func (r *Repo) WholeFiles(ctx context.Context, paths []string) (map[string]bool, error) {
	out, err := r.Command(ctx, "check-attr", "--stdin", "-z", "merge", "filter", "linguist-generated").Input(strings.Join(paths, "\x00")).Output()
	whole := map[string]bool{}
	for f := strings.Split(out, "\x00"); len(f) >= 3; f = f[3:] {
		switch path, attribute, value := f[0], f[1], f[2]; {
		case attribute == "merge" && value != "unspecified" && value != "set" && value != "text",
			attribute == "filter" && value == "lfs",
			attribute == "linguist-generated" && (value == "set" || value == "true"):
			whole[path] = true
		}
	}
	return whole, err
}

// CustomMerges returns those of paths that config or attributes take away from
// git's ordinary text merge.
func (r *Repo) CustomMerges(ctx context.Context, paths []string) (map[string]bool, error) {
	renormalize, err := r.Config.Bool("merge.renormalize", false)
	if err != nil {
		return nil, err
	}
	driver := r.Config.Get("merge.default")
	out, err := r.Command(ctx, "check-attr", "--stdin", "-z", "merge").Input(strings.Join(paths, "\x00")).Output()
	custom := map[string]bool{}
	for f := strings.Split(out, "\x00"); len(f) >= 3; f = f[3:] {
		ordinary := f[2] == "set" || f[2] == "text" || f[2] == "unspecified" && (driver == "" || driver == "text")
		custom[f[0]] = renormalize || !ordinary
	}
	return custom, err
}

// Generated returns what .gitattributes says, if anything, about whether each
// path is linguist-generated.
func (r *Repo) Generated(ctx context.Context, paths []string) (map[string]bool, error) {
	out, err := r.withoutIndex().Command(ctx, "-c", "core.attributesFile=", "check-attr", "-z", "--stdin", "linguist-generated").
		Input(strings.Join(paths, "\x00")).Output()
	generated := map[string]bool{}
	for f := strings.Split(out, "\x00"); len(f) >= 3; f = f[3:] {
		if value := f[2]; value != "unspecified" {
			generated[f[0]] = value == "set" || value == "true"
		}
	}
	return generated, err
}
