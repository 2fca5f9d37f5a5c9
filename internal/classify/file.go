package classify

import (
	"path"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Kind is what a file is for, as far as its path tells.
type Kind int

// The kinds of file.
const (
	Code Kind = iota
	Test
	Docs
	Build     // says how to build the project, or what it depends on
	CI        // configures continuous integration
	Lock      // pins the versions of dependencies
	Generated // written by a tool
	Vendored  // copied from another project
)

// MadeByTool reports whether people neither write nor review the file's lines.
func (k Kind) MadeByTool() bool { return k.StaysWhole() || k == Vendored }

// StaysWhole reports whether a tool writes all of the file at once, so that part of a change means nothing.
func (k Kind) StaysWhole() bool { return k == Lock || k == Generated }

var (
	lockNames = []string{"go.sum", "go.work.sum", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml",
		"packages.lock.json", "package.resolved", ".terraform.lock.hcl"}
	lockEndings      = []string{".lock", ".lockb", ".lockfile"}
	generatedEndings = []string{".min.js", ".min.css", ".js.map", ".css.map", ".snap",
		".pb.go", ".pb.gw.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2.pyi", "_pb2_grpc.py",
		"_gen.go", ".gen.go", "_generated.go", ".g.dart", ".freezed.dart", ".g.cs", ".designer.cs"}
	generatedDirs = []string{"generated", "__generated__", "__snapshots__"}
	vendorDirs    = []string{"vendor", "node_modules"}
	ciNames       = []string{".gitlab-ci.yml", ".travis.yml", "jenkinsfile"}
	ciDirs        = []string{".ci", ".circleci", ".buildkite"}
	testDirs      = []string{"test", "tests", "testdata", "__tests__", "spec", "e2e", "fixtures"}
	buildNames    = []string{"makefile", "dockerfile", "go.mod", "package.json", "cargo.toml", "pyproject.toml",
		"setup.py", "requirements.txt", "gemfile", "pom.xml", "build.gradle", "cmakelists.txt"}
	docDirs  = []string{"doc", "docs", "examples"}
	docStems = []string{"readme", "changelog", "license"}
	// containerDirs hold the parts of a project, and so do not name one.
	containerDirs = []string{"src", "source", "internal", "pkg", "lib", "libs", "cmd", "app", "apps",
		"packages", "crates", "modules", "services", "main", "java"}
)

// KindOf returns the kind of the file at a path, which has slashes and starts at
// the top of the repository.
func KindOf(file string) Kind {
	lower := strings.ToLower(file)
	name := path.Base(lower)
	stem := strings.TrimSuffix(name, path.Ext(name))
	switch {
	case slices.Contains(lockNames, name), phrase.EndsInAny(name, lockEndings...):
		return Lock
	case phrase.EndsInAny(name, generatedEndings...),
		strings.HasPrefix(name, "zz_generated"), strings.Contains(name, ".generated."),
		isUnder(lower, generatedDirs):
		return Generated
	case isUnder(lower, vendorDirs):
		return Vendored
	case strings.HasPrefix(lower, ".github/workflows/"), isUnder(lower, ciDirs), slices.Contains(ciNames, name):
		return CI
	case isUnder(lower, testDirs), strings.HasPrefix(name, "test_"), stem == "conftest", stem == "tests",
		phrase.EndsInAny(stem, "_test", "_tests", ".test", "_spec", ".spec"),
		phrase.EndsInAny(strings.TrimSuffix(file, path.Ext(file)), "Test", "Tests"):
		return Test
	case slices.Contains(buildNames, name):
		return Build
	case isUnder(lower, docDirs), phrase.EndsInAny(name, ".md", ".rst", ".adoc"), slices.Contains(docStems, stem):
		return Docs
	}
	return Code
}

var generatedMark = phrase.Pattern(`(?i)^\W+(?:@generated\b|code generated .*do not edit|` +
	`(?:this (?:file|code) (?:is|was|has been) )?(?:auto-?generated|automatically generated)(?: by| from| with|\W*$))`)

// SaysGenerated reports whether a line, near the top of a file, is a comment which says that a tool wrote it.
func SaysGenerated(line string) bool { return generatedMark().MatchString(line) }

// StartsLFSPointer reports whether a line is the first of a Git LFS pointer.
func StartsLFSPointer(line string) bool { return strings.HasPrefix(line, "version https://git-lfs.") }

func isUnder(file string, names []string) bool {
	for dir := range strings.SplitSeq(path.Dir(file), "/") {
		if slices.Contains(names, dir) {
			return true
		}
	}
	return false
}

// Area is a part of a project.
//
//	File                        Dir                 Name
//	src/main/java/pay/Tax.java  src/main/java/pay/  pay
//	src/index.ts                src/
//	README.md
type Area struct {
	Dir  string // with a final slash; empty at the top level
	Name string // empty if no folder is more than a container, such as src
}

// AreaOf returns the first folder of a path that is more than a container.
func AreaOf(file string) Area {
	end := 0
	for {
		dir, _, isDir := strings.Cut(file[end:], "/")
		if !isDir {
			return Area{Dir: file[:end]}
		}
		if end += len(dir) + 1; !slices.Contains(containerDirs, dir) {
			return Area{Dir: file[:end], Name: strings.TrimPrefix(dir, ".")}
		}
	}
}
