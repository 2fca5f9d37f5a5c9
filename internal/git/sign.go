package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Signer signs a commit's contents and returns the value of its signature header.
type Signer func(payload []byte) (string, error)

// SignatureFormat is a value of gpg.format.
type SignatureFormat string

// The formats.
const (
	OpenPGP SignatureFormat = "openpgp"
	X509    SignatureFormat = "x509"
	SSH     SignatureFormat = "ssh"
)

// NewSigner runs the program and key that git would sign with. It does not go
// through `git commit-tree -S`, which cannot carry extra headers over. key may be
// empty, and dir is a private directory.
func (r *Repo) NewSigner(ctx context.Context, key string, committer object.Ident, dir string) (Signer, error) {
	key = cmp.Or(key, r.Config.Get("user.signingKey"))
	format, program, err := r.SigningProgram()
	if err != nil {
		return nil, err
	}
	if format == SSH {
		return r.sshSigner(ctx, program, key, dir)
	}
	return r.gpgSigner(ctx, program, cmp.Or(key, committer.Person())), nil
}

// HasSigningKey reports whether `git commit -S` has a key to sign with.
func (r *Repo) HasSigningKey(ctx context.Context) bool {
	format, program, err := r.SigningProgram()
	switch {
	case err != nil:
		return false
	case r.Config.Get("user.signingKey") != "":
		return true
	case format == SSH:
		return r.Config.Get("gpg.ssh.defaultKeyCommand") != ""
	case program == "gpg" && !hasKeyring():
		return false
	}
	committer, err := r.Committer(ctx) // git then goes by the name
	return err == nil && r.HasSecretKey(ctx, program, committer.Person())
}

// hasKeyring reports whether gpg may have keys. To ask gpg itself would make its folder for someone who has none.
func hasKeyring() bool {
	_, err := os.Stat(cmp.Or(os.Getenv("GNUPGHOME"), filepath.Join(os.Getenv("HOME"), ".gnupg")))
	return err == nil || runtime.GOOS == "windows" // where the folder has other places
}

// SigningProgram returns gpg.format and the program that signs in that format.
func (r *Repo) SigningProgram() (format SignatureFormat, program string, err error) {
	format = cmp.Or(SignatureFormat(r.Config.Get("gpg.format")), OpenPGP)
	program = expandHome(r.Config.Get("gpg." + string(format) + ".program"))
	switch format {
	case OpenPGP:
		return format, cmp.Or(program, expandHome(r.Config.Get("gpg.program")), "gpg"), nil
	case X509:
		return format, cmp.Or(program, "gpgsm"), nil
	case SSH:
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
		Next("go without signatures with --no-gpg-sign, or check your signing set-up with", advice.Zerg("doctor"))
}

// HasSecretKey reports whether gpg or gpgsm, as program, lists a secret key of this name.
func (r *Repo) HasSecretKey(ctx context.Context, program, key string) bool {
	return r.Program(ctx, program, "--batch", "--list-secret-keys", "--", key).Run() == nil
}
