//go:build release && unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

func TestInstallFromAClone(t *testing.T) {
	clone, stage := cloneOfWorkTree(t), filepath.Join(t.TempDir(), "with space")
	clone.Git("tag", "v1.2.3")
	where := []string{"DESTDIR=" + stage, "PREFIX=/opt/zerg"}
	sh(t, clone, "make", append(where, "install")...)
	if err := os.RemoveAll(clone.Dir); err != nil {
		t.Fatal(err)
	}
	useInstallation(t, stage+"/opt/zerg", "v1.2.3")

	source := gittest.At(t, top)
	sh(t, source, "make", append(where, "uninstall")...)
	if left := sh(t, source, "find", stage, "-type", "f"); left != "" {
		t.Errorf("uninstall left:\n%s", left)
	}
}

func TestArchives(t *testing.T) {
	gittest.Need(t, "sha256sum")
	gittest.Need(t, "unzip")
	clone := cloneOfWorkTree(t)
	version := "dev-" + clone.Git("rev-parse", "--short", "HEAD")
	native := unpackDist(t, clone, version, runtime.GOOS, runtime.GOARCH)

	// To compile all for Windows takes minutes, and TestTypesOnOtherSystems checks the code. Here it is the archive.
	if err := os.WriteFile(filepath.Join(clone.Dir, "cmd/git-zerg/main.go"), []byte("package main\n\nfunc main() {}\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	unpackDist(t, clone, version+"-dirty", "windows", "amd64")

	if err := os.RemoveAll(clone.Dir); err != nil {
		t.Fatal(err)
	}
	useInstallation(t, native, version)
}

// unpackDist makes and checks the archive for one target, and returns the folder that it holds.
func unpackDist(t *testing.T, clone *gittest.Repo, version, goos, goarch string) string {
	t.Helper()
	out := gittest.At(t, t.TempDir())
	sh(t, clone, "make", "dist", "DIST="+out.Dir, "TARGETS="+goos+"/"+goarch)
	wantIn(t, sh(t, out, "sha256sum", "-c", "SHA256SUMS"), ": OK")
	folder := "git-zerg_" + version + "_" + goos + "_" + goarch
	binary := folder + "/bin/git-zerg"
	if goos == "windows" {
		sh(t, out, "unzip", "-q", folder+".zip")
		binary += ".exe"
	} else {
		sh(t, out, "tar", "-xzf", folder+".tar.gz")
	}
	built := sh(t, out, "go", "version", "-m", binary)
	for _, want := range []string{"GOOS=" + goos, "GOARCH=" + goarch, "CGO_ENABLED=0"} {
		wantIn(t, built, want)
	}
	return filepath.Join(out.Dir, folder)
}

func TestVersionOfEachKindOfBuild(t *testing.T) {
	clone := cloneOfWorkTree(t)
	want := func(version string, build ...string) {
		t.Helper()
		sh(t, clone, build[0], build[1:]...)
		if got := sh(t, clone, "bin/git-zerg", "--version"); got != "git zerg version "+version {
			t.Errorf("%v: %s, want %s", build, got, version)
		}
	}
	clone.Git("tag", "v1.2.3")
	want("v1.2.3", "go", "build", "-trimpath", "-buildvcs=true", "-o", "bin/", "./cmd/git-zerg")
	want("dev", "go", "build", "-trimpath", "-buildvcs=false", "-o", "bin/", "./cmd/git-zerg")
	clone.Write("docs/install.md", "edited")
	want("v1.2.3-dirty", "make", "build")
	if err := os.RemoveAll(filepath.Join(clone.Dir, ".git")); err != nil {
		t.Fatal(err)
	}
	want("dev", "make", "build")
}

func TestActionBuildsItsOwnBinary(t *testing.T) {
	action, job := cloneOfWorkTree(t), gittest.New(t)
	job.Commit("start")
	job.Git("switch", "-qc", "topic")
	job.Commit("feat: add a greeting", "hello.txt", "hello\n")

	// A PATH of these alone, whatever git-zerg the developer has installed.
	tools := t.TempDir()
	link := func(name string) {
		if err := os.Symlink(gittest.Need(t, name), filepath.Join(tools, name)); err != nil {
			t.Fatal(err)
		}
	}
	link("git")
	job.Env = append(action.Env, "PATH="+tools, "GITHUB_ACTION_PATH="+action.Dir, "RUNNER_TEMP="+t.TempDir(), "GOOS=plan9", "ZERG_INPUT_COMMAND=check")
	start := action.Dir + "/internal/action/start.sh"
	out, _ := job.Command("bash", start).CombinedOutput()
	wantIn(t, string(out), "actions/setup-go")

	// As on a hosted runner: a Go that is too old on PATH, and one that fits in the tool cache.
	cache := gittest.At(t, t.TempDir())
	cache.Write("go/1.99.0/x64/bin/README", "")
	fitting := filepath.Join(cache.Dir, "go/1.99.0/x64/bin/go")
	if err := os.Symlink(gittest.Need(t, "go"), fitting); err != nil {
		t.Fatal(err)
	}
	cache.Script(filepath.Join(tools, "go"), `echo "go.mod requires a newer Go" >&2; exit 1`)
	job.Env = append(job.Env, "RUNNER_TOOL_CACHE="+cache.Dir)
	wantIn(t, sh(t, job, "bash", start), "Nothing to tidy")

	// The next run builds nothing, unless the source has changed.
	if err := os.Remove(fitting); err != nil {
		t.Fatal(err)
	}
	wantIn(t, sh(t, job, "bash", start), "Nothing to tidy")

	// The setup action names that binary's folder for the cache, and puts it on PATH.
	job.Env = append(job.Env, "GITHUB_ACTION_PATH="+action.Dir+"/.github/actions/setup", "GITHUB_OUTPUT="+cache.Dir+"/output", "GITHUB_PATH="+cache.Dir+"/path")
	sh(t, job, "bash", start, "locate", "../../..")
	sh(t, job, "bash", start, "install", "../../..")
	folder := sh(t, cache, "cat", "path")
	wantIn(t, sh(t, cache, "cat", "output"), "\npath="+folder)
	wantIn(t, sh(t, job, folder+"/git-zerg", "version"), "git zerg version")

	action.Write("templates/new.tmpl", "changed\n")
	out, _ = job.Command("bash", start, "install", "../../..").CombinedOutput()
	wantIn(t, string(out), "requires a newer Go")
}

// useInstallation does the main job with nothing but what is below prefix.
func useInstallation(t *testing.T, prefix, version string) {
	server := forgetest.Start()
	defer server.Close()
	origin, r := gittest.New(t, "--bare"), gittest.New(t)
	server.AddRepo(forgetest.Repo{Name: "acme/app", GitDir: origin.Dir})
	r.Env = append(r.Env, "PATH="+prefix+"/bin:"+os.Getenv("PATH"), "GITHUB_API_URL="+server.URL, "GH_TOKEN="+forgetest.Token)
	r.Git("remote", "add", "origin", server.URL+"/acme/app.git")
	r.Commit("start")
	r.Git("push", "-q", "origin", "main")
	r.Git("switch", "-qc", "topic")
	r.Commit("feat: add a greeting", "hello.txt", "helo\n")
	r.Commit("fixup! feat: add a greeting", "hello.txt", "hello\n")

	wantIn(t, r.Git("zerg", "version"), "git zerg version "+version)
	r.Git("zerg", "rewrite")
	r.Git("zerg", "pr")
	if pulls := server.Pulls("acme/app"); len(pulls) != 1 || origin.Git("log", "--format=%s", "main..topic") != "feat: add a greeting" {
		t.Errorf("pull requests %+v, from:\n%s", pulls, origin.Git("log", "topic"))
	}

	for _, script := range []string{"bash-completion/completions/git-zerg", "zsh/site-functions/_git-zerg", "fish/vendor_conf.d/git-zerg.fish"} {
		wantIn(t, sh(t, r, "cat", prefix+"/share/"+script), "__complete")
	}
	gittest.Need(t, "man")
	wantIn(t, r.Git("zerg", "--help"), "GIT-ZERG(1)")
	wantIn(t, sh(t, r, "man", "git-zerg-rewrite-squash"), "--marked")
}

// cloneOfWorkTree returns a clone of the project as it is now, committed or not.
func cloneOfWorkTree(t *testing.T) *gittest.Repo {
	source, err := filepath.Abs(top)
	if err != nil {
		t.Fatal(err)
	}
	snapshot, clone := gittest.New(t), gittest.At(t, t.TempDir())
	snapshot.Git("--work-tree="+source, "add", "-A")
	snapshot.Git("commit", "-qm", "snapshot")
	clone.Git("clone", "-q", "file://"+snapshot.Dir, ".")

	// The go command keeps its caches, so it compiles little and fetches nothing.
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	paths := strings.Split(string(caches), "\n")
	clone.Env = append(clone.Env, "GOCACHE="+paths[0], "GOMODCACHE="+paths[1], "GOFLAGS="+os.Getenv("GOFLAGS"), "GOPROXY=off", "CGO_ENABLED=0")
	return clone
}

func sh(t *testing.T, r *gittest.Repo, name string, args ...string) string {
	t.Helper()
	out, err := r.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func wantIn(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("no %q in:\n%s", want, text)
	}
}
