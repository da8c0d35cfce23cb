package layout

import (
	"slices"
	"strings"
	"unicode"

	"brine/internal/jinja/python"
)

// Wrapper breaks lines as Python's textwrap does. Its Width is at least 1.
type Wrapper struct {
	Width                  int
	BreakLong, BreakHyphen bool
}

// Wrap breaks one paragraph.
func (w Wrapper) Wrap(paragraph string) []string { return w.lines(w.chunks([]rune(paragraph))) }

// Wrap is textwrap.wrap with its defaults, which turn line ends and tabs into spaces.
func Wrap(text string, width int) []string {
	return Wrapper{width, true, true}.Wrap(strings.Map(func(r rune) rune {
		if r >= '\t' && r <= '\r' {
			return ' '
		}
		return r
	}, text))
}

func isGap(r rune) bool { return r == ' ' || r == '\t' }

func isBlank(chunk []rune) bool {
	return !slices.ContainsFunc(chunk, func(r rune) bool { return !python.IsSpace(r) })
}

// chunks cuts text wherever a line may end.
func (w Wrapper) chunks(text []rune) [][]rune {
	var chunks [][]rune
	start, dashEnd := 0, 0
	for i := 1; i <= len(text); i++ {
		cut := i == len(text) || isGap(text[i]) != isGap(text[i-1])
		if !cut && w.BreakHyphen {
			dash := dashAt(text, i)
			if cut = dash > 0 || i == dashEnd || followsHyphen(text, i); dash > 0 {
				dashEnd = i + dash
			}
		}
		if cut {
			chunks, start = append(chunks, text[start:i]), i
		}
	}
	return chunks
}

// followsHyphen says whether text[i] follows a hyphen with two letters on each side.
func followsHyphen(text []rune, i int) bool {
	at := func(i int) rune {
		if i < 0 || i >= len(text) {
			return 0
		}
		return text[i]
	}
	letter := func(i int) bool { return python.IsWord(at(i)) && !unicode.IsDigit(at(i)) }
	twoLetters := func(i, step int) bool {
		return letter(i) && (letter(i+step) || at(i+step) == '-' && letter(i+2*step))
	}
	return at(i-1) == '-' && twoLetters(i-2, -1) && twoLetters(i, 1)
}

// dashAt returns the length of a run of hyphens that stands for a dash between words, or 0.
func dashAt(text []rune, i int) int {
	if !python.IsWord(text[i-1]) && !strings.ContainsRune(`!"'&.,?`, text[i-1]) {
		return 0
	}
	if n := slices.IndexFunc(text[i:], func(r rune) bool { return r != '-' }); n >= 2 && python.IsWord(text[i+n]) {
		return n
	}
	return 0
}

func (w Wrapper) lines(chunks [][]rune) []string {
	var lines []string
	for len(chunks) > 0 {
		if lines != nil && isBlank(chunks[0]) {
			chunks = chunks[1:]
		}
		var line, lastChunk []rune
		for len(chunks) > 0 && len(line)+len(chunks[0]) <= w.Width {
			line, lastChunk, chunks = append(line, chunks[0]...), chunks[0], chunks[1:]
		}
		switch tooLong := len(chunks) > 0 && len(chunks[0]) > w.Width; {
		case tooLong && w.BreakLong:
			lastChunk = w.head(chunks[0], w.Width-len(line))
			line, chunks[0] = append(line, lastChunk...), chunks[0][len(lastChunk):]
		case tooLong && line == nil:
			line, lastChunk, chunks = chunks[0], chunks[0], chunks[1:]
		}
		if isBlank(lastChunk) {
			line = line[:len(line)-len(lastChunk)]
		}
		if len(line) > 0 {
			lines = append(lines, string(line))
		}
	}
	return lines
}

// head returns what fits of a word that is too long for any line.
func (w Wrapper) head(word []rune, room int) []rune {
	head := string(word[:room])
	if i := strings.LastIndexByte(head, '-'); w.BreakHyphen && i > 0 && strings.Trim(head[:i], "-") != "" {
		return word[:python.Width(head[:i+1])]
	}
	return word[:room]
}
