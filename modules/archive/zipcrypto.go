package archive

import (
	"archive/zip"
	"compress/flate"
	"errors"
	"hash"
	"hash/crc32"
	"io"
)

var errPassword = errors.New("the password is wrong, or the archive is damaged")

// openEncrypted reads a member under the zip format's traditional cipher, which is what zip -e writes.
func openEncrypted(member *zip.File, password string) (io.Reader, error) {
	if member.Method != zip.Store && member.Method != zip.Deflate {
		return nil, errors.New("only the traditional encryption of zip files is supported, not AES")
	}
	raw, err := member.OpenRaw()
	if err != nil {
		return nil, err
	}
	plain := &decrypter{Reader: raw, keys: [3]uint32{0x12345678, 0x23456789, 0x34567890}}
	for _, b := range []byte(password) {
		plain.absorb(b)
	}
	var header [12]byte
	if _, err := io.ReadFull(plain, header[:]); err != nil {
		return nil, err
	}
	check := byte(member.CRC32 >> 24)
	if member.Flags&flagDescriptor != 0 {
		check = byte(member.ModifiedTime >> 8)
	}
	if header[11] != check {
		return nil, errPassword
	}
	if member.Method == zip.Deflate {
		return checksummed{flate.NewReader(plain), crc32.NewIEEE(), member.CRC32}, nil
	}
	return checksummed{plain, crc32.NewIEEE(), member.CRC32}, nil
}

type decrypter struct {
	io.Reader
	keys [3]uint32
}

func (d *decrypter) absorb(b byte) {
	step := func(crc uint32, b byte) uint32 { return crc32.IEEETable[byte(crc)^b] ^ crc>>8 }
	d.keys[0] = step(d.keys[0], b)
	d.keys[1] = (d.keys[1]+d.keys[0]&0xff)*134775813 + 1
	d.keys[2] = step(d.keys[2], byte(d.keys[1]>>24))
}

func (d *decrypter) Read(p []byte) (int, error) {
	n, err := d.Reader.Read(p)
	for i := range p[:n] {
		key := d.keys[2] | 2
		p[i] ^= byte(key * (key ^ 1) >> 8)
		d.absorb(p[i])
	}
	return n, err
}

// checksummed fails at its end unless the content has the expected sum.
type checksummed struct {
	io.Reader
	sum      hash.Hash32
	expected uint32
}

func (c checksummed) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.sum.Write(p[:n])
	if errors.Is(err, io.EOF) && c.sum.Sum32() != c.expected {
		err = errPassword
	}
	return n, err
}
