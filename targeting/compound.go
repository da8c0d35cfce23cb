package targeting

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"brine/internal/source"
)

// Limits of an expression, with its node groups expanded.
const (
	maxDepth = 100
	maxTerms = 20_000
)

var errTooDeep = fmt.Errorf("the target is nested more than %d deep", maxDepth)

type word struct {
	text   string
	offset int // in the sentence, in bytes
}

// A sentence is a compound expression, as words and as the text that errors show.
type sentence struct {
	text  string
	words []word
}

func splitWords(text string) sentence {
	s := sentence{text: strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, text)}
	offset := 0
	for text := range strings.SplitSeq(s.text, " ") {
		if text != "" {
			s.words = append(s.words, word{text, offset})
		}
		offset += len(text) + 1
	}
	return s
}

func joinWords(words []string) sentence {
	s := sentence{text: strings.Join(words, " ")}
	offset := 0
	for _, text := range words {
		s.words = append(s.words, word{text, offset})
		offset += len(text) + 1
	}
	return s
}

// parser reads: or = and {"or" and}; and = operand {["and"] operand}, where
// only "not" may follow without "and"; operand = "not" operand | "(" or ")" | term.
type parser struct {
	*resolver
	sentence
	next int
}

func (r *resolver) compound(s sentence) (node, error) {
	p := &parser{resolver: r, sentence: s}
	root, err := p.or()
	switch {
	case err != nil || p.atEnd():
		return root, err
	case p.at(")"):
		return node{}, p.fault(errors.New("this ')' has no '('"))
	}
	return node{}, p.missingOperator()
}

func (p *parser) atEnd() bool         { return p.next == len(p.words) }
func (p *parser) at(text string) bool { return !p.atEnd() && p.words[p.next].text == text }

func (p *parser) take(text string) bool {
	found := p.at(text)
	if found {
		p.next++
	}
	return found
}

// fault places err at the next word.
func (p *parser) fault(err error) error {
	if _, placed := errors.AsType[*source.Error](err); placed {
		return err
	}
	offset := len(p.text)
	if !p.atEnd() {
		offset = p.words[p.next].offset
	}
	place := "bad target"
	if len(p.groups) > 0 {
		place = "bad node group '" + p.groups[len(p.groups)-1] + "'"
	}
	return &source.Error{Err: fmt.Errorf("%s: %w", place, err), Snippet: p.text, Column: utf8.RuneCountInString(p.text[:offset]) + 1}
}

func (p *parser) missingOperator() error {
	return p.fault(fmt.Errorf("expected 'and' or 'or' before '%s' (write ? for a space in a value)", p.words[p.next].text))
}

func (p *parser) or() (node, error) {
	return p.chain(Or, p.and, func() bool { return p.take(Or) })
}

func (p *parser) and() (node, error) {
	return p.chain(And, p.operand, func() bool { return p.take(And) || p.at(Not) })
}

func (p *parser) chain(kind string, operand func() (node, error), more func() bool) (node, error) {
	var operands []node
	for len(operands) == 0 || more() {
		next, err := operand()
		if err != nil {
			return node{}, err
		}
		operands = append(operands, next)
	}
	if len(operands) == 1 {
		return operands[0], nil
	}
	return join(kind, operands...), nil
}

func (p *parser) operand() (node, error) {
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > maxDepth:
		return node{}, p.fault(errTooDeep)
	case p.atEnd():
		return node{}, p.fault(errors.New("expected a term, but the expression ends"))
	case p.at(And), p.at(Or), p.at(")"):
		return node{}, p.fault(fmt.Errorf("expected a term before '%s'", p.words[p.next].text))
	case p.take(Not):
		inner, err := p.operand()
		return join(Not, inner), err
	case p.at("("):
		return p.parenthesized()
	}
	term, err := p.word(p.words[p.next].text)
	if err != nil {
		return node{}, p.fault(err)
	}
	p.next++
	return term, nil
}

func (p *parser) parenthesized() (node, error) {
	opening := p.next
	p.next++
	inner, err := p.or()
	switch {
	case err != nil || p.take(")"):
		return inner, err
	case !p.atEnd():
		return node{}, p.missingOperator()
	}
	p.next = opening
	return node{}, p.fault(errors.New("this '(' is not closed; put spaces around parentheses"))
}

func (p *parser) word(text string) (node, error) {
	kind, delimiter, pattern := splitTerm(text)
	// Taken for a glob, "(a" would match nothing, and "not (a or b)" far too much.
	if kind == Glob && (strings.HasPrefix(text, "(") || strings.HasSuffix(text, ")")) {
		return node{}, errors.New("put spaces around parentheses")
	}
	return p.term(kind, pattern, delimiter)
}

// splitTerm reads a term such as "G@os:Debian", or "G|@os|Debian" with a delimiter of its own.
func splitTerm(text string) (kind, delimiter, pattern string) {
	if text == "" {
		return Glob, "", text
	}
	kind, delimited := kindOfLetter(text[0])
	_, size := utf8.DecodeRuneInString(text[1:])
	if pattern, found := strings.CutPrefix(text[1+size:], "@"); delimited && found && pattern != "" {
		return kind, text[1 : 1+size], pattern
	}
	if pattern, found := strings.CutPrefix(text[1:], "@"); kind != Glob && found && pattern != "" {
		return kind, "", pattern
	}
	return Glob, "", text
}

func kindOfLetter(letter byte) (kind string, delimited bool) {
	switch letter {
	case 'G':
		return Grain, true
	case 'P':
		return GrainPCRE, true
	case 'I':
		return Pillar, true
	case 'J':
		return PillarPCRE, true
	case 'L':
		return List, false
	case 'N':
		return Nodegroup, false
	case 'S':
		return IPCIDR, false
	case 'E':
		return PCRE, false
	case 'R':
		return Range, false
	}
	return Glob, false
}
