package secret

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"brine/internal/pack"
	"brine/internal/value"
)

// Mask stands in for a secret.
const Mask = "**********"

// MinLength is the length of the shortest value that is masked. Shorter ones
// occur in ordinary words, where their masks would give them away.
const MinLength = 5

// Masker hides a set of secrets. A nil one hides nothing. Goroutines may share it.
type Masker struct {
	texts    []string
	replacer *strings.Replacer
}

// NewMasker returns a masker for secrets, each of their lines, and the forms that templates usually give them.
func NewMasker(secrets ...[]string) *Masker {
	var texts []string
	for _, secret := range slices.Concat(secrets...) {
		if len(secret) >= MinLength {
			texts = append(texts, forms(secret)...)
		}
	}
	texts = slices.DeleteFunc(texts, func(text string) bool { return len(text) < MinLength })
	if len(texts) == 0 {
		return nil
	}
	// The longest go first, so that one secret inside another leaves nothing behind.
	slices.SortFunc(texts, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var pairs []string
	texts = slices.Compact(texts)
	for _, text := range texts {
		pairs = append(pairs, text, Mask)
	}
	return &Masker{texts, strings.NewReplacer(pairs...)}
}

func forms(secret string) []string {
	quoted, printed := strconv.Quote(secret), value.Repr(value.String(secret))
	quoted, printed = quoted[1:len(quoted)-1], printed[1:len(printed)-1]
	texts := []string{
		strings.TrimSpace(secret), quoted, ascii(quoted), printed,
		strings.ReplaceAll(secret, "'", "''"), strings.ReplaceAll(secret, "'", `'"'"'`),
		url.QueryEscape(secret), url.PathEscape(secret), base64.StdEncoding.EncodeToString([]byte(secret)),
	}
	for line := range strings.Lines(secret) {
		texts = append(texts, strings.TrimSpace(line))
	}
	return texts
}

// ascii spells other characters as JSON does.
func ascii(text string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < 0x80 {
			b.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// Text masks the secrets in a text. In a diff it also hides the lines that they replace.
func (m *Masker) Text(text string) string {
	if m == nil {
		return text
	}
	masked := m.replacer.Replace(text)
	if masked != text && strings.Contains(masked, "@@ -") {
		return hideReplacedLines(masked)
	}
	return masked
}

// Value returns v with its secrets masked, and keys kept distinct. It does not change v.
func (m *Masker) Value(v value.Value) value.Value {
	if m == nil {
		return v
	}
	var walk value.Walk
	return m.value(&walk, v)
}

// Packed is Value for a packed value. One that does not unpack is masked whole.
func (m *Masker) Packed(packed pack.Value) (masked pack.Value) {
	if m == nil || m.surelyAbsent(packed) {
		return packed
	}
	masked = pack.Of(value.String(Mask))
	var err error
	defer value.Catch(&err)
	if v, err := packed.Unpack(); err == nil {
		masked = pack.Of(m.Value(v))
	}
	return masked
}

// surelyAbsent saves unpacking where a few searches settle it. A number is not packed as its digits.
func (m *Masker) surelyAbsent(packed pack.Value) bool {
	return len(m.texts) <= 100 && !slices.ContainsFunc(m.texts, func(text string) bool {
		return strings.Trim(text, "-0123456789") == "" || bytes.Contains(packed, []byte(text))
	})
}

func (m *Masker) value(walk *value.Walk, v value.Value) value.Value {
	switch v := v.(type) {
	case value.String:
		return value.String(m.Text(string(v)))
	case value.Bytes:
		return value.Bytes(m.Text(string(v)))
	case value.Int, value.BigInt:
		if m.Text(value.Str(v)) == Mask {
			return value.String(Mask)
		}
	case *value.List, value.Tuple:
		items := slices.Clone(value.Listed(v))
		walk.Enter(len(items))
		defer walk.Leave()
		for i, item := range items {
			items[i] = m.value(walk, item)
		}
		return value.NewList(items...)
	case *value.Map:
		return m.pairs(walk, v)
	}
	return v
}

func (m *Masker) pairs(walk *value.Walk, pairs *value.Map) *value.Map {
	walk.Enter(pairs.Len())
	defer walk.Leave()
	masked := value.NewMap(pairs.Len())
	for key, v := range pairs.All() {
		if isResultField(key) {
			masked.SetKey(key, m.value(walk, v))
			continue
		}
		if text := m.Text(value.Str(key)); text != value.Str(key) {
			if key = value.String(text); masked.Has(text) || pairs.Has(text) {
				key = value.String(strings.Replace(text, Mask, fmt.Sprintf("%s(%d)", Mask, masked.Len()+1), 1))
			}
		}
		masked.SetKey(key, m.value(walk, v))
	}
	return masked
}

// isResultField keeps a state's result readable even if a secret is a word such as "change".
func isResultField(key value.Value) bool {
	switch name, _ := key.(value.String); name {
	case "result", "comment", "changes", "duration", "start_time", "warnings", "__run_num__", "__sls__":
		return true
	}
	return false
}
