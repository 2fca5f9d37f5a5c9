package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Limits on what a Reader holds in memory.
const (
	// MaxBlob is the size above which a blob's contents are left to git.
	MaxBlob = 8 << 20
	// maxCommit allows a message of 1 MiB, and headers.
	maxCommit = 1<<20 + 64<<10
)

// ErrMissing is wrapped by the error for an object that the repository lacks.
var ErrMissing = errors.New("missing object")

// Reader reads objects through one running `git cat-file`. It serves one
// goroutine at a time.
type Reader struct {
	cmd *Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

// NewReader starts a reader, which the caller closes.
func (r *Repo) NewReader(ctx context.Context) (*Reader, error) {
	cmd := r.Command(ctx, "cat-file", "--batch-command", "--buffer")
	in, out, err := cmd.startWithPipes()
	if err != nil {
		return nil, err
	}
	return &Reader{cmd, in, bufio.NewReaderSize(out, 64<<10)}, nil
}

// Read returns the objects in one round trip. A blob above MaxBlob has nil Data.
func (r *Reader) Read(ids []object.ID) ([]object.Raw, error) {
	var request strings.Builder
	for _, id := range ids {
		request.WriteString("contents " + string(id) + "\n")
	}
	// git answers only after the flush, so it cannot block on us while we write.
	if _, err := io.WriteString(r.in, request.String()+"flush\n"); err != nil {
		return nil, r.broken(err)
	}
	objects := make([]object.Raw, len(ids))
	var refusal error
	for i, id := range ids {
		var err error
		objects[i], err = r.readOne(id)
		if _, refused := errors.AsType[*failure.Error](err); err != nil && !refused {
			return nil, r.broken(err)
		}
		refusal = cmp.Or(refusal, err) // read on, to stay in step with git
	}
	return objects, refusal
}

func (r *Reader) readOne(id object.ID) (o object.Raw, err error) {
	header, err := r.out.ReadString('\n')
	if err != nil {
		return o, err
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return o, failure.Failed.Errorf("%w %s", ErrMissing, id).
			Next("to get it from the remote", advice.Git("fetch")).
			Next("to check the repository", advice.Git("fsck"))
	}
	if o.Type, err = plumbing.ParseObjectType(fields[1]); err != nil {
		return o, err
	}
	size, err := strconv.Atoi(fields[2])
	if err != nil {
		return o, err
	}
	longMessage := o.Type == plumbing.CommitObject && size > maxCommit
	if longMessage || o.Type == plumbing.BlobObject && size > MaxBlob {
		if _, err = r.out.Discard(size + 1); err == nil && longMessage {
			err = failure.Usage.Errorf("the message of commit %s is above the limit of 1 MiB", id.Short()).
				Next("name a later base with --base REF, or shorten it with",
					advice.Git("switch", "--detach", id.Short()),
					advice.Git("commit", "--amend", "--only", "--allow-empty", "-m").Needing(advice.Message),
					advice.Git("switch", "-"),
					advice.Git("rebase", "--rebase-merges", "--onto", "@{-1}", id.Short()))
		}
		return o, err
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(r.out, data)
	o.Data = data[:size]
	return o, err
}

func (r *Reader) broken(err error) error {
	return fmt.Errorf("read objects: %w", cmp.Or(r.Close(), err))
}

// Close ends the reader.
func (r *Reader) Close() error {
	_ = r.in.Close()
	_, _ = io.Copy(io.Discard, r.out)
	return r.cmd.Wait()
}

// Commits reads and parses commits, for a caller that needs no other objects.
func (r *Repo) Commits(ctx context.Context, ids []object.ID) ([]*object.Commit, error) {
	reader, err := r.NewReader(ctx)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	objects, err := reader.Read(ids)
	commits := make([]*object.Commit, len(ids))
	for i := 0; err == nil && i < len(ids); i++ {
		commits[i], err = object.ParseCommit(ids[i], objects[i].Data)
	}
	return commits, err
}
