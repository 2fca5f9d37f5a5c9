package git

import (
	"context"
	"slices"
	"strings"
)

// WholeFiles returns those of paths whose attributes say that their lines mean
// nothing apart: they are binary, in Git LFS or generated, or have a merge driver.
func (r *Repo) WholeFiles(ctx context.Context, paths []string) (map[string]bool, error) {
	cmd := r.Command(ctx, "check-attr", "--stdin", "-z", "merge", "filter", "linguist-generated")
	attributes, err := readAttributes(cmd, paths)
	whole := map[string]bool{}
	for _, a := range attributes {
		switch {
		case a.name == "merge" && a.isSpecified() && !a.isTextMerge(),
			a.name == "filter" && a.value == "lfs",
			a.name == "linguist-generated" && a.isTrue():
			whole[a.path] = true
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
	attributes, err := readAttributes(r.Command(ctx, "check-attr", "--stdin", "-z", "merge"), paths)
	custom := map[string]bool{}
	for _, a := range attributes {
		ordinary := a.isTextMerge() || !a.isSpecified() && (driver == "" || driver == "text")
		custom[a.path] = renormalize || !ordinary
	}
	return custom, err
}

// HasMergeDrivers reports whether the config defines a program that merges files.
func (r *Repo) HasMergeDrivers() bool {
	return slices.ContainsFunc(r.Config.Subsections("merge"), r.isMergeDriver)
}

func (r *Repo) isMergeDriver(name string) bool { return r.Config.Get("merge."+name+".driver") != "" }

// MergeDrivers names the driver of each of some paths that has one.
func (r *Repo) MergeDrivers(ctx context.Context, paths []string) (map[string]string, error) {
	attributes, err := readAttributes(r.Command(ctx, "check-attr", "--stdin", "-z", "merge"), paths)
	drivers := map[string]string{}
	for _, a := range attributes {
		if !a.isSpecified() {
			a.value = r.Config.Get("merge.default")
		}
		if r.isMergeDriver(a.value) {
			drivers[a.path] = a.value
		}
	}
	return drivers, err
}

// Generated returns what .gitattributes says, if anything, about whether each
// path is linguist-generated.
func (r *Repo) Generated(ctx context.Context, paths []string) (map[string]bool, error) {
	cmd := r.withoutIndex().
		Command(ctx, "-c", "core.attributesFile=", "check-attr", "--stdin", "-z", "linguist-generated")
	attributes, err := readAttributes(cmd, paths)
	generated := map[string]bool{}
	for _, a := range attributes {
		if a.isSpecified() {
			generated[a.path] = a.isTrue()
		}
	}
	return generated, err
}

// attribute is the value that one attribute has for one path.
type attribute struct{ path, name, value string }

func (a attribute) isSpecified() bool { return a.value != "unspecified" }
func (a attribute) isTrue() bool      { return a.value == "set" || a.value == "true" }
func (a attribute) isTextMerge() bool { return a.value == "set" || a.value == "text" }

// readAttributes runs a `git check-attr --stdin -z` on paths.
func readAttributes(cmd *Cmd, paths []string) (attributes []attribute, err error) {
	out, err := cmd.Input(terminated(paths, "\x00")).Output()
	for f := strings.Split(out, "\x00"); len(f) >= 3; f = f[3:] {
		attributes = append(attributes, attribute{f[0], f[1], f[2]})
	}
	return attributes, err
}
