// Package chance draws numbers and samples. With a seed it draws the ones that
// Python does, so that a cron job spread by minion id keeps its minute.
// It may import value and digest.
package chance

import (
	"crypto/rand"
	"crypto/sha512"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	mathrand "math/rand/v2"
	"slices"

	"brine/internal/digest"
	"brine/internal/value"
)

// Source draws numbers. The zero Source has no seed, and is fit for secrets.
type Source struct{ seeded *twister }

// Seeded is Python's random.Random(seed). None is no seed.
func Seeded(seed value.Value) (Source, error) {
	n := new(big.Int)
	switch seed := seed.(type) {
	case nil:
		return Source{}, nil
	case value.Int:
		n.SetInt64(int64(seed))
	case value.BigInt:
		n.Set(seed.Int)
	case value.String:
		return seededByText(string(seed)), nil
	case value.Bytes:
		return seededByText(string(seed)), nil
	default:
		return Source{}, fmt.Errorf("a seed is a whole number or a text, not a %s", seed.TypeName())
	}
	return seededByDigits(n.Bytes()), nil
}

func seededByText(text string) Source {
	sum := sha512.Sum512([]byte(text))
	return seededByDigits(new(big.Int).SetBytes(append([]byte(text), sum[:]...)).Bytes())
}

// seededByDigits takes a big-endian number with no leading zeros.
func seededByDigits(digits []byte) Source {
	key := make([]uint32, max(1, (len(digits)+3)/4))
	for i, digit := range slices.Backward(digits) {
		place := len(digits) - 1 - i
		key[place/4] |= uint32(digit) << (8 * (place % 4))
	}
	return Source{newTwister(key)}
}

// system reads the kernel's random numbers.
type system struct{}

func (system) Uint64() uint64 {
	var b [8]byte
	rand.Read(b[:])
	return binary.BigEndian.Uint64(b[:])
}

func (s Source) below(n uint64) uint64 {
	if s.seeded == nil {
		return mathrand.New(system{}).Uint64N(n)
	}
	for {
		if drawn := s.seeded.bits(bits.Len64(n)); drawn < n {
			return drawn
		}
	}
}

// Index draws a number from 0 up to n, which is positive.
func (s Source) Index(n int) int { return int(s.below(uint64(n))) }

// Between draws a number from first to last, both included.
func (s Source) Between(first, last int) (int, error) {
	count := uint64(last-first) + 1
	if last < first || count == 0 {
		return 0, fmt.Errorf("cannot draw a number from %d to %d", first, last)
	}
	return first + int(s.below(count)), nil
}

// Sample draws size items, none twice. Salt seeds it with the SHA-512 of seed, unless that is None.
func Sample(items []value.Value, size int, seed value.Value) (*value.List, error) {
	if size < 0 || size > len(items) {
		return nil, errors.New("Sample larger than population or is negative")
	}
	var s Source
	if seed != nil {
		s = seededByText(digest.Algorithm(sha512.New).Hex(value.Str(seed)))
	}
	drawn := make([]value.Value, size)
	if len(items) <= poolLimit(size) {
		pool := slices.Clone(items)
		for i := range drawn {
			at, last := s.Index(len(pool)-i), len(pool)-i-1
			drawn[i], pool[at] = pool[at], pool[last]
		}
		return value.NewList(drawn...), nil
	}
	for taken := map[int]bool{}; len(taken) < size; {
		if at := s.Index(len(items)); !taken[at] {
			drawn[len(taken)] = items[at]
			taken[at] = true
		}
	}
	return value.NewList(drawn...), nil
}

// poolLimit is the population past which Python draws again after a repeat, instead of emptying a pool.
func poolLimit(size int) int {
	if size <= 5 {
		return 21
	}
	return 21 + int(math.Pow(4, math.Ceil(math.Log(float64(3*size))/math.Log(4))))
}

// MaxText is the length of the longest random text.
const MaxText = 1 << 20

// Text draws a secret of some length from the characters of alphabet.
func Text(length int, alphabet string) (string, error) {
	choices := []rune(alphabet)
	if len(choices) == 0 || length < 0 || length > MaxText {
		return "", fmt.Errorf("a random text needs characters to choose from, and a length from 0 to %d", MaxText)
	}
	text := make([]rune, length)
	for i := range text {
		text[i] = choices[Source{}.Index(len(choices))]
	}
	return string(text), nil
}

// Alphabets for Text.
const (
	Lowercase   = "abcdefghijklmnopqrstuvwxyz"
	Uppercase   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	Digits      = "0123456789"
	Punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	Whitespace  = " \t\n\r\v\f"
)
