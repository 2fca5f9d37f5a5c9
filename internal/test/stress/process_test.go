//go:build unix

package stress

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// outcome is how a command ended.
type outcome struct {
	status int
	output string
}

// killed is the status of a process that a signal ended.
const killed = -1

// checkpoint is a place at which the command waits for the test: before each
// git that it starts, in each hook, and while git checks a file out.
type checkpoint struct {
	index int
	name  string
	pid   int
}

func (k *take) fixture(name string) string {
	path, err := filepath.Abs(filepath.Join("testdata", name))
	k.check(err)
	return path
}

// command prepares the scene's command, run by a wrapper if there is one.
func (k *take) command(wrapper ...string) *exec.Cmd {
	args := append(wrapper, "git-zerg")
	if !k.scene.topLevel {
		args = append(args, "rewrite")
	}
	args = append(args, k.scene.args...)
	return k.Command(args[0], args[1:]...)
}

// run runs the scene's command with more variables.
func (k *take) run(env ...string) outcome {
	cmd := k.command()
	cmd.Env = append(cmd.Environ(), env...)
	return k.follow(cmd, nil, nil)
}

// step runs the scene's command, and calls at while it waits at each checkpoint.
func (k *take) step(at func(checkpoint)) outcome {
	git, err := exec.LookPath("git")
	k.check(err)
	cmd := k.command()
	cmd.Env = append(cmd.Environ(),
		"STRESS="+k.fixture(""), "REAL_GIT="+git, "PATH="+k.fixture("bin")+":"+os.Getenv("PATH"), "GIT_CONFIG_COUNT=2",
		"GIT_CONFIG_KEY_0=core.hooksPath", "GIT_CONFIG_VALUE_0="+k.fixture("hooks"),
		"GIT_CONFIG_KEY_1=filter.checkpoint.smudge", "GIT_CONFIG_VALUE_1=smudge")
	return k.follow(cmd, nil, at)
}

// follow runs cmd in a process group of its own until it and all that it started
// have ended. They all inherit the pipe on which checkpoints report, so the end
// of that pipe is the end of the last one. Until then cmd is not reaped, so its
// pid cannot be recycled.
func (k *take) follow(cmd *exec.Cmd, started func(pid int), at func(checkpoint)) outcome {
	k.t.Helper()
	reports, report, err := os.Pipe()
	k.check(err)
	defer reports.Close()
	wait, resume, err := os.Pipe()
	k.check(err)
	defer resume.Close()

	var output strings.Builder
	if cmd.Stderr = &output; cmd.Stdout == nil {
		cmd.Stdout = &output
	}
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{report, wait}, &syscall.SysProcAttr{Setpgid: true}
	k.check(cmd.Start())
	report.Close()
	wait.Close()
	if started != nil {
		started(cmd.Process.Pid)
	}
	k.check(reports.SetReadDeadline(time.Now().Add(2 * time.Minute)))
	lines := bufio.NewScanner(reports)
	for i := 0; lines.Scan(); i++ {
		at(checkpoint{i, lines.Text(), cmd.Process.Pid})
		_, _ = resume.WriteString("\n") // nobody may be left to read it
	}
	if lines.Err() != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		k.t.Errorf("the command or a child of it hangs: %v", lines.Err())
	}
	_ = cmd.Wait()
	return outcome{cmd.ProcessState.ExitCode(), output.String()}
}
