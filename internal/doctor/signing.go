package doctor

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git"
)

func stopSigning() advice.Hint {
	return advice.Next("or stop signing with", advice.Git("config", "commit.gpgSign", "false"))
}

// checkSigning finds the program and the key. It signs nothing, because that
// could prompt for a passphrase or wait for a touch.
func (f *findings) checkSigning(ctx context.Context) Check {
	on, err := f.repo.Config.Bool("commit.gpgSign", false)
	if err != nil {
		return fromError(Failed, err)
	}
	if !on {
		return found(OK, "off (commit.gpgSign)")
	}
	format, program, err := f.repo.SigningProgram()
	if err != nil {
		return fromError(Failed, err)
	}
	if _, err := exec.LookPath(program); err != nil {
		return found(Failed, "the signing program %s was not found", program).
			fix("install it or set gpg." + string(format) + ".program").with(stopSigning())
	}
	key := f.repo.Config.Get("user.signingKey")
	if format == git.SSH {
		return f.checkSSHKey(key)
	}
	committer, _ := f.repo.Committer(ctx) // the identity check has reported any error
	key = cmp.Or(key, committer.Person())
	if !f.repo.HasSecretKey(ctx, program, key) {
		return found(Failed, "%s lists no secret key for %s", program, key).
			fix("name one with", advice.Git("config", "user.signingKey").Needing("ID")).with(stopSigning())
	}
	return found(OK, "%s, with the key of %s", format, key)
}

func (f *findings) checkSSHKey(key string) Check {
	nameKey := advice.Next("name your key with", advice.Git("config", "user.signingKey").Needing("PATH"))
	switch {
	case key == "" && f.repo.Config.Get("gpg.ssh.defaultKeyCommand") == "":
		return found(Failed, "user.signingKey is not set").with(nameKey, stopSigning())
	case key == "", strings.HasPrefix(key, "key::"), strings.HasPrefix(key, "ssh-"):
		return found(OK, "ssh, with a key from the agent (not tried)")
	}
	path := f.repo.ConfiguredPath(key)
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		_, err = file.Read(make([]byte, 1))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return found(Failed, "the key %s does not exist", path).with(nameKey, stopSigning())
	case err != nil:
		return found(Unreadable, "the key %s cannot be read: %v", path, err).with(nameKey, stopSigning())
	}
	return found(OK, "ssh, with %s", path)
}
