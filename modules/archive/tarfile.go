package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"

	"brine/modules/file"
)

// maxWindow bounds the memory that a compressed stream may ask for. It is the zstd program's own limit.
const maxWindow = 128 << 20

func eachInTar(content io.Reader, visit func(entry) error) error {
	plain, err := decompressed(bufio.NewReaderSize(content, 64<<10))
	if err != nil {
		return damagedTar(err)
	}
	members := tar.NewReader(plain)
	for {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			// The checksum of the compression comes last. Some programs pad the file after it.
			if _, err = io.Copy(io.Discard, plain); err == nil || errors.Is(err, gzip.ErrHeader) {
				return nil
			}
		}
		if err != nil {
			return damagedTar(err)
		}
		if header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		if err := visit(tarEntry(header, members)); err != nil {
			return err
		}
	}
}

func damagedTar(err error) error {
	return fmt.Errorf("not a whole tar file, plain or compressed with gzip, bzip2, xz, lzma or zstd: %w", err)
}

// decompressed tells the compression by the first bytes.
func decompressed(content *bufio.Reader) (io.Reader, error) {
	start, _ := content.Peek(10) // what is shorter is no archive, as the tar reader will say
	switch starts := func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) }; {
	case starts("\x1f\x8b"):
		return gzip.NewReader(content)
	case starts("BZh") && bytes.HasSuffix(start, []byte("1AY&SY")):
		return bzip2.NewReader(content), nil
	case starts("\xfd7zXZ\x00"):
		return xz.NewReader(content)
	case starts("\x5d\x00\x00") && !starts("\x5d\x00\x00\x00\x00"):
		return lzma.ReaderConfig{DictCap: maxWindow}.NewReader(content)
	case starts("\x28\xb5\x2f\xfd"), starts("\x50\x2a\x4d\x18"):
		// With one decoder it starts no goroutine, and needs no Close.
		return zstd.NewReader(content, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	}
	return content, nil
}

func tarEntry(header *tar.Header, content io.Reader) entry {
	e := entry{
		Member: Member{Name: trimSlash(header.Name)}, target: header.Linkname, mode: new(header.FileInfo().Mode() & file.ModeBits),
		user: header.Uname, group: header.Gname, uid: header.Uid, gid: header.Gid, modified: header.ModTime,
		open: func() (io.Reader, error) { return content, nil },
	}
	switch header.Typeflag {
	case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
		e.Kind = File
	case tar.TypeDir:
		e.Kind = Folder
	case tar.TypeSymlink:
		e.Kind = Symlink
	case tar.TypeLink:
		e.Kind = Hardlink
	default:
		e.Kind = Special
	}
	return e
}

func trimSlash(name string) string {
	if trimmed := strings.TrimRight(name, "/"); trimmed != "" {
		return trimmed
	}
	return name
}
