package fetch

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"brine/modules"
)

// Expected returns the digest that source_hash gives for a source, if any.
func (r Request) Expected(h *modules.Host, location string) (Digest, error) {
	if r.SourceHash == "" || r.SkipVerify {
		return Digest{}, nil
	}
	if !strings.Contains(r.SourceHash, "/") {
		return ParseDigest(r.SourceHash)
	}
	list := Request{Args: Args{Source: Sources{{URL: r.SourceHash}}, VerifySSL: r.VerifySSL}, Fresh: true, Local: r.Local}
	file, err := list.Resolve(h)
	if errors.Is(err, fs.ErrNotExist) {
		return Digest{}, fmt.Errorf("Source hash file %s not found", Redact(r.SourceHash))
	}
	if err != nil {
		return Digest{}, err
	}
	text, err := file.Text()
	if err != nil {
		return Digest{}, err
	}
	location, _, _ = strings.Cut(location, "?")
	digest, found := findDigest(text, r.SourceHashName, path.Base(r.Target), path.Base(location))
	if !found {
		return Digest{}, fmt.Errorf("Source hash file %s holds no digest; the types are %s", file.URL, hashNames)
	}
	return digest, nil
}

// findDigest returns the digest that a file of digests lists for the first of names that it has, or else its first one.
func findDigest(text string, names ...string) (best Digest, found bool) {
	bestRank := len(names) + 1
	for line := range strings.Lines(text) {
		digest, ok := digestIn(line)
		if !ok {
			continue
		}
		rank := slices.IndexFunc(names, func(name string) bool { return name != "" && lists(strings.TrimSpace(line), name) })
		if rank < 0 {
			rank = len(names)
		}
		if rank < bestRank {
			best, bestRank, found = digest, rank, true
		}
	}
	return best, found
}

func digestIn(line string) (Digest, bool) {
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if digest, ok := bareDigest(word); ok {
			return digest, true
		}
	}
	return Digest{}, false
}

// lists knows "HEX  NAME", "HEX *NAME", "HEX  FOLDER/NAME", "NAME HEX" and "TYPE (NAME) = HEX".
func lists(line, name string) bool {
	if before, ok := strings.CutSuffix(line, name); ok && before != "" {
		return strings.ContainsAny(before[len(before)-1:], " \t/\\*")
	}
	return strings.HasPrefix(line, name+" ") || strings.HasPrefix(line, name+"\t") || strings.Contains(line, "("+name+")")
}
