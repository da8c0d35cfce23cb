package fetch

import (
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"

	"brine/internal/digest"
	"brine/internal/fileserver"
)

// SHA256 is the type of digest that Brine uses when it has the choice.
const SHA256 = "sha256"

// Digest is the hash of some content. The zero Digest is an unknown one.
type Digest struct {
	Type string `value:"hash_type"`
	Hex  string `value:"hsum"`
}

const hashNames = "md5, sha1, sha224, sha256, sha384 and sha512"

// typeOfLength gives the type of a digest with so many hexadecimal digits, or "".
func typeOfLength(digits int) string {
	switch digits {
	case 32:
		return "md5"
	case 40:
		return "sha1"
	case 56, 64, 96, 128:
		return fmt.Sprint("sha", 4*digits)
	}
	return ""
}

// bareDigest tells the type of a digest from its length, and says whether text is one.
func bareDigest(text string) (Digest, bool) {
	kind := typeOfLength(len(text))
	_, err := hex.DecodeString(text)
	return Digest{kind, strings.ToLower(text)}, kind != "" && err == nil
}

// ParseDigest reads HEX, TYPE=HEX or TYPE:HEX.
func ParseDigest(text string) (Digest, error) {
	cut := strings.IndexAny(text, "=:")
	parsed, ok := bareDigest(strings.TrimSpace(text[cut+1:]))
	if !ok {
		return Digest{}, fmt.Errorf("Source hash %s format is invalid: give HEX or TYPE=HEX, where the types are %s", Redact(text), hashNames)
	}
	if kind := strings.TrimSpace(text[:max(cut, 0)]); cut >= 0 && !strings.EqualFold(kind, parsed.Type) {
		return Digest{}, fmt.Errorf("Invalid length (%d) for hash type '%s': such a digest has the type %s", len(parsed.Hex), kind, parsed.Type)
	}
	return parsed, nil
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// Sum reads content and returns its digest of a type such as "sha256".
func Sum(kind string, content io.Reader) (Digest, error) {
	algorithm, err := digest.Named(kind)
	if err != nil {
		return Digest{}, err
	}
	sum := algorithm()
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	// The struct hides WriteTo, which would allocate a buffer for each file.
	_, err = io.CopyBuffer(sum, struct{ io.Reader }{content}, buffer[:])
	return Digest{kind, hex.EncodeToString(sum.Sum(nil))}, err
}

// known spares a daemon from reading again the files that nobody has written to.
var known fileserver.Hashes

// SumFile returns the digest of a file.
func SumFile(kind, path string) (Digest, error) {
	// Files of the kernel have no size, and change without a write.
	if info, err := os.Stat(path); err == nil && kind == SHA256 && info.Mode().IsRegular() && info.Size() > 64<<10 {
		sum, err := known.Of(path, info)
		return Digest{kind, sum.String()}, err
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a pipe must not hang the job
	if err != nil {
		return Digest{}, err
	}
	defer file.Close()
	return Sum(kind, file)
}

// MismatchError says that a source is not what its source_hash promised.
type MismatchError struct {
	URL              string
	Expected, Actual Digest
}

func (e *MismatchError) Error() string {
	return fmt.Sprintf("Specified %s checksum for %s (%s) does not match actual checksum (%s)", e.Expected.Type, e.URL, e.Expected.Hex, e.Actual.Hex)
}

// verify makes reading fail at the end of content, unless that has the expected digest or none is expected.
func verify(content io.ReadCloser, expected Digest, shown string) io.ReadCloser {
	algorithm, err := digest.Named(expected.Type)
	if err != nil {
		return content
	}
	return &verifier{content, algorithm(), expected, shown}
}

type verifier struct {
	io.ReadCloser
	sum      hash.Hash
	expected Digest
	shown    string
}

func (v *verifier) Read(p []byte) (int, error) {
	n, err := v.ReadCloser.Read(p)
	if v.sum.Write(p[:n]); errors.Is(err, io.EOF) {
		if actual := (Digest{v.expected.Type, hex.EncodeToString(v.sum.Sum(nil))}); actual != v.expected {
			return n, &MismatchError{v.shown, v.expected, actual}
		}
	}
	return n, err
}
