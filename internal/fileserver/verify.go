package fileserver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
)

// Verify wraps a file's content, so that reading it fails at the end unless it is that version.
func Verify(content io.ReadCloser, file File) io.ReadCloser {
	return &verifier{ReadCloser: content, file: file, sum: sha256.New()}
}

// OpenVerified is the Open of a Backend.
func OpenVerified(ctx context.Context, backend Backend, file File) (io.ReadCloser, error) {
	content, err := backend.OpenUnverified(ctx, file.Ref)
	if err != nil {
		return nil, err
	}
	return Verify(content, file), nil
}

type verifier struct {
	io.ReadCloser
	file File
	sum  hash.Hash
	size int64
}

func (v *verifier) Read(p []byte) (int, error) {
	n, err := v.ReadCloser.Read(p)
	v.sum.Write(p[:n])
	if v.size += int64(n); v.size > v.file.Size || errors.Is(err, io.EOF) && Hash(v.sum.Sum(nil)) != v.file.Hash {
		return n, changedError(v.file.Ref)
	}
	return n, err
}

func changedError(ref Ref) error {
	return fmt.Errorf("%s changed while this job was using it; run the job again", ref)
}
