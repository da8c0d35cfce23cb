package yaml

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// writer lays out lines. The library's own folds and quotes differently from
// libyaml, and a managed file must not change when a team moves over.
type writer struct {
	strings.Builder
	style      Style
	margin     int // the current indentation; -1 at the top
	column     int
	afterSpace bool // what comes next needs no space before it
	inMargin   bool // the line holds only spaces and bullets so far
	openEnded  bool // the last thing written keeps its empty lines, so "..." must end it
}

func (w *writer) put(text string) {
	w.WriteString(text)
	w.column += utf8.RuneCountInString(text)
}

// attach writes text with no space before it.
func (w *writer) attach(text string) {
	if text != "" {
		w.put(text)
		w.afterSpace, w.inMargin = false, false
	}
}

// indicator writes text, set off by a space.
func (w *writer) indicator(text string) {
	if !w.afterSpace {
		w.put(" ")
	}
	w.attach(text)
}

// bullet starts an entry of a block, whose first child may go on in the same line.
func (w *writer) bullet(mark string) {
	w.newLine()
	w.indicator(mark)
	w.inMargin = true
}

func (w *writer) lineBreak(r rune) {
	if r == '\n' {
		w.WriteString(w.style.LineBreak)
	} else {
		w.WriteRune(r)
	}
	w.column, w.inMargin = 0, true
}

// newLine moves to the margin, on the next line unless this one is still free.
func (w *writer) newLine() {
	margin := max(w.margin, 0)
	if !w.inMargin || w.column > margin || w.column == margin && !w.afterSpace {
		w.lineBreak('\n')
	}
	for ; w.column < margin; w.column++ {
		w.WriteByte(' ')
	}
	w.afterSpace, w.inMargin = true, true
}

// startsFold says whether text[i] is the first space of a run, past the width and not at either end.
func (w *writer) startsFold(text string, i int) bool {
	return w.column > w.style.Width && text[i] == ' ' && i > 0 && i < len(text)-1 && text[i-1] != ' '
}

// folding writes the inside of a plain or single-quoted scalar.
func (w *writer) folding(text string, mayFold bool) {
	afterBreak := false
	for i, r := range text {
		switch {
		case isBreak(r):
			if r == '\n' && !afterBreak {
				w.lineBreak(r)
			}
			w.lineBreak(r)
		case mayFold && w.startsFold(text, i) && text[i+1] != ' ':
			w.newLine()
		default:
			if afterBreak {
				w.newLine()
			}
			w.letter(r)
		}
		afterBreak = isBreak(r)
	}
	if afterBreak {
		w.newLine()
	}
}

func (w *writer) letter(r rune) {
	w.WriteRune(r)
	w.column++
	w.afterSpace, w.inMargin = false, false
}

func (w *writer) doubleQuoted(text string, mayFold bool) {
	w.indicator(`"`)
	for i, r := range text {
		switch {
		case r == '"' || r == '\\' || isBreak(r) || w.needsEscape(r):
			w.attach(escape(r))
		case mayFold && w.startsFold(text, i):
			w.newLine()
			if text[i+1] == ' ' {
				w.attach(`\`)
			}
		default:
			w.letter(r)
		}
	}
	w.attach(`"`)
}

func escape(r rune) string {
	const named, names = "\x00\a\b\t\n\v\f\r\x1b\"\\", `0abtnvfre"\`
	if i := strings.IndexRune(named, r); i >= 0 {
		return `\` + names[i:i+1]
	}
	switch {
	case r == '\u0085':
		return `\N`
	case r == '\u00A0':
		return `\_`
	case r == '\u2028':
		return `\L`
	case r == '\u2029':
		return `\P`
	case r <= 0xFF:
		return fmt.Sprintf(`\x%02X`, r)
	case r <= 0xFFFF:
		return fmt.Sprintf(`\u%04X`, r)
	}
	return fmt.Sprintf(`\U%08X`, r)
}

// block writes a literal (|) or folded (>) scalar.
func (w *writer) block(text string, kind byte) {
	w.indicator(string(kind))
	w.blockHints(text)
	w.lineBreak('\n')
	w.afterSpace = true
	afterBreak, indented := true, true
	for i, r := range text {
		if isBreak(r) {
			if kind == '>' && r == '\n' && !afterBreak && !indented && startsWithWord(text[i:]) {
				w.lineBreak(r)
			}
			w.lineBreak(r)
			afterBreak = true
			continue
		}
		if afterBreak {
			w.newLine()
			indented = r == ' '
		}
		if kind == '>' && !afterBreak && r == ' ' && w.column > w.style.Width && text[i+1] != ' ' {
			w.newLine()
		} else {
			w.letter(r)
		}
		afterBreak = false
	}
	w.afterSpace = true
}

func startsWithWord(lines string) bool {
	lines = strings.TrimLeftFunc(lines, isBreak)
	return lines != "" && lines[0] != ' '
}

// blockHints states the indentation where it cannot be seen, and what happens to the last line ends.
func (w *writer) blockHints(text string) {
	if first, _ := utf8.DecodeRuneInString(text); first == ' ' || isBreak(first) {
		w.attach(strconv.Itoa(w.style.Indent))
	}
	body := strings.TrimRightFunc(text, isBreak)
	breaks := utf8.RuneCountInString(text[len(body):])
	w.openEnded = breaks > 1 || body == ""
	if w.openEnded {
		w.attach("+")
	} else if breaks == 0 {
		w.attach("-")
	}
}
