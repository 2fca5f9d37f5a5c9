package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/object"
)

// Committer returns the user's identity and the time, as a new commit has them.
func (r *Repo) Committer(ctx context.Context) (object.Ident, error) {
	if who, ok := r.plainCommitter(); ok {
		return who, nil
	}
	out, err := r.Output(ctx, "var", "GIT_COMMITTER_IDENT")
	if e, ok := errors.AsType[*Error](err); ok {
		cause := e.Stderr[strings.LastIndexByte(e.Stderr, '\n')+1:]
		return "", failure.Failed.Errorf("git cannot name a committer: %s", strings.TrimPrefix(cause, "fatal: ")).
			Hint("set one with `git config user.name NAME` and `git config user.email ADDRESS`")
	}
	return object.Ident(out), err
}

// plainCommitter saves a process where git would have nothing to guess, parse or clean up.
func (r *Repo) plainCommitter() (object.Ident, bool) {
	var fields [2]string
	for i, name := range []string{"name", "email"} {
		value, set := os.LookupEnv("GIT_COMMITTER_" + strings.ToUpper(name))
		if !set {
			value = cmp.Or(r.Config.Get("committer."+name), r.Config.Get("user."+name))
		}
		crud := func(c rune) bool { return c <= ' ' || strings.ContainsRune(`.,:;"'\`, c) }
		if fields[i] = value; value == "" || value != strings.TrimFunc(value, crud) || strings.ContainsAny(value, "<>\n") {
			return "", false
		}
	}
	now := time.Now()
	who := fmt.Sprintf("%s <%s> %d %s", fields[0], fields[1], now.Unix(), now.Format("-0700"))
	// Go knows fewer forms of TZ than the C library does.
	return object.Ident(who), os.Getenv("GIT_COMMITTER_DATE") == "" && !strings.ContainsAny(os.Getenv("TZ"), "0123456789")
}

// Signer signs a commit's contents and returns the value of its signature header.
type Signer func(payload []byte) (string, error)

// NewSigner runs the program and key that git would sign with. It does not go
// through `git commit-tree -S`, which cannot carry extra headers over. key may be
// empty, and dir is a private directory.
func (r *Repo) NewSigner(ctx context.Context, key string, committer object.Ident, dir string) (Signer, error) {
	key = cmp.Or(key, r.Config.Get("user.signingKey"))
	format, program, err := r.SigningProgram()
	if err != nil {
		return nil, err
	}
	if format == "ssh" {
		return r.sshSigner(ctx, program, key, dir)
	}
	return r.gpgSigner(ctx, program, cmp.Or(key, committer.Person())), nil
}

// SigningProgram returns gpg.format and the program that signs in that format.
func (r *Repo) SigningProgram() (format, program string, err error) {
	format = cmp.Or(r.Config.Get("gpg.format"), "openpgp")
	program = expandHome(r.Config.Get("gpg." + format + ".program"))
	switch format {
	case "openpgp":
		return format, cmp.Or(program, expandHome(r.Config.Get("gpg.program")), "gpg"), nil
	case "x509":
		return format, cmp.Or(program, "gpgsm"), nil
	case "ssh":
		return format, cmp.Or(program, "ssh-keygen"), nil
	}
	return "", "", failure.Usage.Errorf("gpg.format is %q", format).Hint("set it to openpgp, x509 or ssh")
}

func (r *Repo) gpgSigner(ctx context.Context, program, key string) Signer {
	return func(payload []byte) (string, error) {
		cmd := r.Program(ctx, program, "--status-fd=2", "-bsau", key).Input(string(payload))
		signature, err := cmd.Output()
		if err == nil && !strings.Contains(cmd.stderr.String(), "[GNUPG:] SIG_CREATED ") {
			signature = ""
		}
		return checkSignature(signature, err)
	}
}

func (r *Repo) sshSigner(ctx context.Context, program, key, dir string) (Signer, error) {
	if command := r.Config.Get("gpg.ssh.defaultKeyCommand"); key == "" && command != "" {
		keys, err := r.shell(ctx, command).Output()
		if err != nil {
			return nil, cannotSign(err)
		}
		key, _, _ = strings.Cut(keys, "\n")
	}
	if key == "" {
		return nil, cannotSign(errors.New("user.signingKey is not set"))
	}
	args := []string{"-Y", "sign", "-n", "git", "-f", expandHome(key)}
	if literal, ok := strings.CutPrefix(key, "key::"); ok || strings.HasPrefix(key, "ssh-") {
		args = append(args[:len(args)-1], filepath.Join(dir, "key.pub"), "-U") // the agent has the private half
		if err := os.WriteFile(filepath.Join(dir, "key.pub"), []byte(literal), 0o600); err != nil {
			return nil, cannotSign(err)
		}
	}
	file := filepath.Join(dir, "commit")
	return func(payload []byte) (string, error) {
		_ = os.Remove(file + ".sig") // or ssh-keygen asks whether to overwrite it
		if err := os.WriteFile(file, payload, 0o600); err != nil {
			return "", cannotSign(err)
		}
		if err := r.Program(ctx, program, append(args, file)...).Run(); err != nil {
			return "", cannotSign(err)
		}
		signature, err := os.ReadFile(file + ".sig")
		return checkSignature(string(signature), err)
	}, nil
}

func checkSignature(signature string, err error) (string, error) {
	signature = strings.TrimSpace(strings.ReplaceAll(signature, "\r", ""))
	if err == nil && signature == "" {
		err = errors.New("the signing program gave no signature")
	}
	if err != nil {
		return "", cannotSign(err)
	}
	return signature, nil
}

func cannotSign(err error) error {
	return failure.Failed.Errorf("cannot sign the new commits: %w", err).
		Hint("check your signing set-up with `git zerg doctor`, or go without signatures with --no-gpg-sign")
}

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	return path
}
