// Package keyring reads and writes files of public OpenPGP keys, so that signing
// keys need neither apt-key nor gpg. It imports no other package of Brine.
package keyring

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

// Key is a primary key with all that belongs to it.
type Key struct {
	Public       *packet.PublicKey
	UserID       string   // the first one
	Fingerprints []string // its own, then those of its subkeys
	packets      []byte
}

// Ring is the keys of one file.
type Ring []Key

const blockType = "PGP PUBLIC KEY BLOCK"

// The tags of packets, from RFC 9580.
const (
	secretKeyTag = 5
	publicKeyTag = 6
	trustTag     = 12
	userIDTag    = 13
	subkeyTag    = 14
)

// Parse reads binary keys, or any number of armored blocks.
func Parse(content string) (Ring, error) {
	const opening = "-----BEGIN " + blockType + "-----"
	blocks := strings.Split(content, opening)
	if len(blocks) == 1 {
		return parsePackets(strings.NewReader(content))
	}
	var ring Ring
	for _, text := range blocks[1:] {
		block, err := armor.Decode(strings.NewReader(opening + text))
		if err != nil {
			return nil, err
		}
		keys, err := parsePackets(block.Body)
		if err != nil {
			return nil, err
		}
		ring = append(ring, keys...)
	}
	return ring, nil
}

func parsePackets(content io.Reader) (ring Ring, err error) {
	for packets := packet.NewOpaqueReader(content); err == nil; {
		var p *packet.OpaquePacket
		if p, err = packets.Next(); errors.Is(err, io.EOF) {
			return ring, nil
		}
		switch {
		case err != nil, p.Tag == trustTag:
		case p.Tag == secretKeyTag:
			err = errors.New("it holds a secret key")
		case p.Tag == publicKeyTag:
			ring = append(ring, Key{})
			fallthrough
		case len(ring) > 0:
			err = ring[len(ring)-1].add(p)
		}
	}
	return nil, err
}

func (k *Key) add(p *packet.OpaquePacket) error {
	switch p.Tag {
	case publicKeyTag, subkeyTag:
		parsed, err := p.Parse()
		if public, ok := parsed.(*packet.PublicKey); ok {
			k.Public, k.Fingerprints = cmp.Or(k.Public, public), append(k.Fingerprints, fmt.Sprintf("%X", public.Fingerprint))
		} else if p.Tag == publicKeyTag {
			return cmp.Or(err, errors.New("a key is of an unknown kind"))
		}
	case userIDTag:
		k.UserID = cmp.Or(k.UserID, string(p.Contents))
	}
	packets := bytes.NewBuffer(k.packets)
	err := p.Serialize(packets)
	k.packets = packets.Bytes()
	return err
}

// ParseIDs reads fingerprints and ids of keys, which are the ends of fingerprints.
func ParseIDs(texts []string) ([]string, error) {
	ids := make([]string, len(texts))
	for i, text := range texts {
		ids[i] = strings.TrimPrefix(strings.ToUpper(strings.ReplaceAll(text, " ", "")), "0X")
		// YAML reads an unquoted 0x1234ABCD as a number, whose digits are then of no id's length.
		if number, err := strconv.ParseUint(text, 10, 64); err == nil && len(text) > 8 && len(text) != 16 {
			ids[i] = fmt.Sprintf("%08X", number)
		}
		if len(ids[i]) < 8 || strings.Trim(ids[i], "0123456789ABCDEF") != "" {
			return nil, fmt.Errorf("'%s' is not the id of a key: write at least 8 hexadecimal digits, in quotes", text)
		}
	}
	return ids, nil
}

// Has says whether the key or one of its subkeys has this id.
func (k Key) Has(id string) bool {
	return slices.ContainsFunc(k.Fingerprints, func(fingerprint string) bool { return strings.HasSuffix(fingerprint, id) })
}

// Has says whether a key has this id.
func (r Ring) Has(id string) bool { return len(r.Without(id)) < len(r) }

// Without returns the keys that have none of these ids.
func (r Ring) Without(ids ...string) Ring {
	return slices.DeleteFunc(slices.Clone(r), func(k Key) bool { return slices.ContainsFunc(ids, k.Has) })
}

// Covers says whether r has every key and subkey of other.
func (r Ring) Covers(other Ring) bool {
	for _, k := range other {
		if slices.ContainsFunc(k.Fingerprints, func(fingerprint string) bool { return !r.Has(fingerprint) }) {
			return false
		}
	}
	return true
}

// With returns r with the keys of other, which replace their older copies.
func (r Ring) With(other Ring) Ring {
	for _, k := range other {
		r = append(r.Without(k.Fingerprints[0]), k)
	}
	return r
}

// Content returns what a file of this name must hold: apt reads only .asc files as armored.
func (r Ring) Content(name string) string {
	var content bytes.Buffer
	for _, k := range r {
		content.Write(k.packets)
	}
	if !strings.HasSuffix(name, ".asc") {
		return content.String()
	}
	var text strings.Builder
	armored, _ := armor.Encode(&text, blockType, nil) // memory takes every write
	_, _ = content.WriteTo(armored)
	armored.Close()
	return text.String() + "\n"
}
