package doctor

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
)

const stopSigning = "or stop signing with: git config commit.gpgSign false"

// checkSigning finds the program and the key. It signs nothing, because that
// could prompt for a passphrase or wait for a touch.
func (e *exam) checkSigning(ctx context.Context) Check {
	on, err := e.repo.Config.Bool("commit.gpgSign", false)
	if err != nil {
		return fromError(Failed, err)
	}
	if !on {
		return found(OK, "off (commit.gpgSign)")
	}
	format, program, err := e.repo.SigningProgram()
	if err != nil {
		return fromError(Failed, err)
	}
	if _, err := exec.LookPath(program); err != nil {
		return found(Failed, "the signing program %s was not found", program).fix("install it or set gpg."+string(format)+".program", stopSigning)
	}
	key := e.repo.Config.Get("user.signingKey")
	if format == git.SSH {
		return e.checkSSHKey(key)
	}
	committer, _ := e.repo.Committer(ctx) // the identity check has reported any error
	key = cmp.Or(key, committer.Person())
	if !e.repo.HasSecretKey(ctx, program, key) {
		return found(Failed, "%s lists no secret key for %s", program, key).fix("name one with: git config user.signingKey ID", stopSigning)
	}
	return found(OK, "%s, with the key of %s", format, key)
}

func (e *exam) checkSSHKey(key string) Check {
	const nameKey = "name your key with: git config user.signingKey PATH"
	switch {
	case key == "" && e.repo.Config.Get("gpg.ssh.defaultKeyCommand") == "":
		return found(Failed, "user.signingKey is not set").fix(nameKey, stopSigning)
	case key == "", strings.HasPrefix(key, "key::"), strings.HasPrefix(key, "ssh-"):
		return found(OK, "ssh, with a key from the agent (not tried)")
	}
	path := e.repo.ConfiguredPath(key)
	f, err := os.Open(path)
	if err == nil {
		defer f.Close()
		_, err = f.Read(make([]byte, 1))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return found(Failed, "the key %s does not exist", path).fix(nameKey, stopSigning)
	case err != nil:
		return found(Unreadable, "the key %s cannot be read: %v", path, err).fix(nameKey, stopSigning)
	}
	return found(OK, "ssh, with %s", path)
}
