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
