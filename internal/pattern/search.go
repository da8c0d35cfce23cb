package pattern

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

const windowSize = 16 << 10

// search runs an expression over a text. The engine wants four bytes for each
// character, so an expression that cannot match a line feed is given a window
// of whole lines at a time. One character on either side keeps anchors right.
type search struct {
	re       *Regexp
	text     string
	yield    func(*Found) bool
	limit    time.Duration
	deadline time.Time
	stopped  bool

	chars  []rune // the window, with the characters beside it
	index  int    // of a character in chars
	offset int    // of that character in text
}

func (re *Regexp) scan(text string, m mode, yield func(*Found) bool) error {
	s := search{re: re, text: text, yield: yield, limit: TimeLimit}
	if len(text) > LongText {
		s.limit = LongTimeLimit
	}
	s.deadline = time.Now().Add(s.limit)
	for start := 0; !s.stopped && start <= len(text); {
		end := s.windowEnd(start)
		if strings.Contains(text[start:min(end, len(text))], re.required) {
			if err := s.window(start, end, m); err != nil {
				// The engine's message would quote the text, which may be a secret.
				return fmt.Errorf("the regular expression '%.200s' needs more than %s or too much memory; avoid a repeat within a repeat, such as (a+)+", re.expr, s.limit)
			}
		}
		start, s.stopped = end, s.stopped || m != anywhere
	}
	return nil
}

// windowEnd is the first offset at which a match belongs to the next window.
func (s *search) windowEnd(start int) int {
	if least := start + windowSize; least < len(s.text) && !s.re.spansLines {
		if i := strings.IndexByte(s.text[least:], '\n'); i >= 0 {
			return least + i + 1
		}
	}
	return len(s.text) + 1
}

func (s *search) window(start, end int, m mode) error {
	s.index, s.offset = 0, max(start-1, 0)
	visible := s.text[s.offset:min(end+1, len(s.text))]
	s.chars = appendChars(slices.Grow(s.chars[:0], len(visible)), visible)
	for from, goOn := start-s.offset, true; goOn; {
		engine, err := s.re.engine(m, s.limit)
		if err != nil {
			return err
		}
		goOn = false
		err = engine.FindRunesMatches(s.chars, from, func(view regexp2.MatchView) bool {
			found := s.found(view)
			if found.Start() >= end {
				return false
			}
			if s.stopped = !s.yield(found); s.stopped {
				return false
			}
			// After an empty match Python tries for a longer one at the same place, where the engine would step on.
			index, length, _ := view.GroupRange(0)
			next := anywhere
			if length == 0 {
				next = advancing
			}
			goOn = m != anywhere || next != anywhere || time.Now().After(s.deadline)
			from, m = index+length, next
			return !goOn
		})
		if err != nil {
			return err
		}
		if !s.stopped && time.Now().After(s.deadline) {
			return regexp2.ErrMatchTimeout
		}
	}
	return nil
}

func (s *search) found(view regexp2.MatchView) *Found {
	found := &Found{re: s.re, text: s.text, spans: make([]int, 0, 2*len(s.re.names))}
	for group := range s.re.names {
		if index, length, ok := view.GroupRange(group); ok {
			found.spans = append(found.spans, s.seek(index), s.seek(index+length))
		} else {
			found.spans = append(found.spans, -1, -1)
		}
	}
	return found
}

// seek returns the offset of a character, counting from the one sought before.
func (s *search) seek(index int) int {
	for ; s.index < index; s.index++ {
		s.offset += max(utf8.RuneLen(s.chars[s.index]), 1)
	}
	for ; s.index > index; s.index-- {
		s.offset -= max(utf8.RuneLen(s.chars[s.index-1]), 1)
	}
	return s.offset
}
