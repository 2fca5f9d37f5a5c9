package compose

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// File is a changed file. A binary one has no lines.
type File struct {
	Path           string // the new one, with slashes
	Added, Deleted int
	// Generated is for what only the repository knows, such as the attribute
	// linguist-generated. The usual names are recognised without it.
	Generated bool
}

// Size returns the number of changed lines that someone has to review: those
// outside generated, vendored and lock files.
func Size(files []File) int {
	return lines(slices.DeleteFunc(slices.Clone(files), File.isGenerated))
}

// ParseSizeWarning reads the value of zerg.sizeWarning: the largest [Size] that
// gets no warning, or 0 for any.
func ParseSizeWarning(value string) (int, error) {
	const usual = "400"
	limit, err := strconv.Atoi(cmp.Or(value, usual))
	if err != nil || limit < 0 {
		return 0, failure.Usage.Errorf("zerg.sizeWarning (or ZERG_SIZE_WARNING) is %q, which is not a number of lines", value).
			Hint("correct it with `git config zerg.sizeWarning %s`; 0 turns the warning off", usual)
	}
	return limit, nil
}

func lines(files []File) int {
	sum := 0
	for _, f := range files {
		sum += f.lines()
	}
	return sum
}

func (f File) lines() int { return f.Added + f.Deleted }

func bySize(a, b File) int { return cmp.Compare(a.lines(), b.lines()) }

var (
	lockNames = []string{"go.sum", "go.work.sum", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml",
		"packages.lock.json", "Package.resolved", ".terraform.lock.hcl"}
	generatedEndings = []string{".lock", ".lockb", ".lockfile", ".min.js", ".min.css", ".js.map", ".css.map", ".snap",
		".pb.go", ".pb.gw.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2.pyi", "_pb2_grpc.py", "_gen.go", ".gen.go", "_generated.go",
		".g.dart", ".freezed.dart", ".g.cs", ".designer.cs", ".Designer.cs"}
	generatedDirs = []string{"vendor", "node_modules", "generated", "__generated__", "__snapshots__"}
	testDirs      = []string{"test", "tests", "testdata", "__tests__", "spec", "e2e", "fixtures"}
	docDirs       = []string{"doc", "docs", "examples"}
	// groupDirs hold a project's parts, and so do not name one.
	groupDirs = []string{"src", "lib", "internal", "pkg", "cmd", "packages", "crates", "apps", "libs", "modules", "services"}
)

func (f File) isGenerated() bool {
	name := path.Base(f.Path)
	return f.Generated || slices.Contains(lockNames, name) || strings.HasPrefix(name, "zz_generated") ||
		strings.Contains(name, ".generated.") || endsInAny(name, generatedEndings...) || f.isUnder(generatedDirs)
}

func (f File) isTest() bool {
	name := path.Base(f.Path)
	stem := strings.TrimSuffix(name, path.Ext(name))
	if strings.HasPrefix(f.Path, ".github/workflows/") { // tests.yml runs tests, and is none
		return false
	}
	return f.isUnder(testDirs) || strings.HasPrefix(name, "test_") || stem == "conftest" || stem == "tests" ||
		endsInAny(stem, "_test", "_tests", ".test", "_spec", ".spec", "Test", "Tests")
}

func (f File) isCode() bool {
	return !strings.HasPrefix(f.Path, ".") && !endsInAny(f.Path, ".md", ".rst", ".txt", ".adoc") &&
		!f.isUnder(docDirs) && !f.isTest() && !f.isGenerated()
}

func (f File) isUnder(names []string) bool {
	dirs, _ := path.Split(f.Path)
	for dir := range strings.SplitSeq(dirs, "/") {
		if slices.Contains(names, dir) {
			return true
		}
	}
	return false
}

func endsInAny(s string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(s, ending) })
}

// areaOf returns the folder that names a file's part of the project, with its
// slash, or the file itself at the top level.
func areaOf(file string) string {
	end := 0
	for {
		dir, _, isDir := strings.Cut(file[end:], "/")
		if !isDir {
			return cmp.Or(file[:end], file)
		}
		if end += len(dir) + 1; !slices.Contains(groupDirs, dir) {
			return file[:end]
		}
	}
}
