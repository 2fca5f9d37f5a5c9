package lock

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
)

const (
	maxFeatureBytes     = 200 // leaves room for a suffix in a 255-byte file name
	maxFeatureFileBytes = 4 << 10
	nameRule            = "a feature name is one folder name, such as user-auth"
)

// ResolveFeature returns the first of scope.Feature, $ZERG_FEATURE, the name
// in .gsd/.current-feature, that of the newest .zerg/state/*.json and the encoded
// name of the branch. It fails with [ErrUsage] if that name is invalid or there is
// none. warn may be nil.
func ResolveFeature(scope Scope, warn func(string)) (string, error) {
	return ResolveFeatureWith(scope, Options{Warn: warn})
}

// ResolveFeatureWith is [ResolveFeature] with the callbacks of opts.
func ResolveFeatureWith(scope Scope, opts Options) (string, error) {
	if scope.Feature != "" {
		if err := ValidateFeature(scope.Feature); err != nil {
			return "", err
		}
		return scope.Feature, nil
	}
	if name := strings.TrimSpace(os.Getenv("ZERG_FEATURE")); name != "" {
		if problem := nameProblem(name); problem != "" {
			return "", failure.Usage.Errorf("invalid feature name %q in ZERG_FEATURE: %s", name, problem).
				Hint("%s; correct ZERG_FEATURE or pass --feature NAME", nameRule)
		}
		return name, nil
	}
	if name, err := currentFeature(scope.WorkTree, opts.tell); name != "" || err != nil {
		return name, err
	}
	if scope.Branch == "" {
		return "", failure.Usage.Errorf("HEAD is detached, so there is no branch to name the feature after").
			Next("pass --feature NAME, or switch to a branch with", advice.Git("switch").Needing("BRANCH"))
	}
	return encodeBranch(scope.Branch), nil
}

// ValidateFeature fails with [ErrUsage] unless name is a single folder name:
// not empty, at most 200 bytes, and free of "/", "\", ".." and control characters.
func ValidateFeature(name string) error {
	if problem := nameProblem(name); problem != "" {
		return failure.Usage.Errorf("invalid feature name %q: %s", name, problem).Hint(nameRule)
	}
	return nil
}

// nameProblem says what is wrong with name without repeating it, or returns "".
func nameProblem(name string) string {
	switch {
	case strings.TrimSpace(name) == "":
		return "it is empty"
	case strings.ContainsAny(name, `/\`):
		return "it contains a slash or a backslash"
	case strings.Contains(name, ".."):
		return `it contains ".."`
	case len(name) > maxFeatureBytes:
		return fmt.Sprintf("it is longer than %d bytes", maxFeatureBytes)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, isControl):
		return "it contains a control character or is not UTF-8"
	case name == "." || !filepath.IsLocal(name):
		return "the system reserves it"
	}
	return ""
}

func isControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// encodeBranch turns a branch name into a valid feature name, such that no two
// branches get the same one. It percent-encodes what a folder name cannot hold
// on some system, and ends a long name with "~" and a digest.
func encodeBranch(branch string) string {
	var b strings.Builder
	for rest := branch; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		char := rest[:size]
		rest = rest[size:]
		badDot := r == '.' && (rest == "" || rest[0] == '.')
		unseen := r == utf8.RuneError || isControl(r) || unicode.IsSpace(r)
		if badDot || unseen || strings.ContainsRune(`%~/\:*?"<>|`, r) {
			for _, c := range []byte(char) {
				fmt.Fprintf(&b, "%%%02X", c)
			}
		} else {
			b.WriteString(char)
		}
	}
	name := b.String()
	if len(name) <= maxFeatureBytes {
		return name
	}
	sum := sha256.Sum256([]byte(branch))
	digest := fmt.Sprintf("~%x", sum[:16])
	return strings.ToValidUTF8(name[:maxFeatureBytes-len(digest)], "") + digest
}
