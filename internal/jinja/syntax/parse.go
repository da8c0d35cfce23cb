package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"brine/internal/value"
)

// Limits of one template.
const (
	MaxSource  = 32 << 20  // bytes
	MaxTokens  = 4_000_000 // names, operators, literals and runs of text
	MaxNesting = 200       // brackets and blocks inside each other
)

// Error is a fault in a template's syntax.
type Error struct {
	Message      string
	Line, Column int
	at           Pos
}

func (e *Error) Error() string { return "Jinja syntax error: " + e.Message }

// fail abandons the parse.
func fail(at Pos, format string, args ...any) {
	panic(&Error{Message: fmt.Sprintf(format, args...), at: at})
}

// Column counts the characters of src's line up to p, from 1.
func (p Pos) Column(src string) int {
	before := src[:p.Offset]
	return utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
}

// Parse reads a template. Its error is an *Error.
func Parse(src string, options Options) (t *Template, err error) {
	if len(src) > MaxSource {
		return nil, &Error{Message: fmt.Sprintf("the template is longer than %d MiB", MaxSource>>20)}
	}
	p := parser{lexer: newLexer(src, options.withDefaults()), template: &Template{}, blockNames: map[string]bool{}}
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case *Error:
			caught.Line, caught.Column = int(caught.at.Line), caught.at.Column(p.src)
			t, err = nil, caught
		default:
			panic(caught)
		}
	}()
	p.advance()
	p.template.Source = p.src
	p.template.Body, _ = p.statements(token{})
	return p.template, nil
}

type parser struct {
	lexer
	token      token
	ahead      []token // holds the token that peek has read
	tokens     int
	depth      int
	template   *Template
	blockNames map[string]bool
	enclosure
}

// enclosure is what surrounds the place being parsed.
type enclosure struct {
	guarded bool // by an if
	nested  bool // in anything but an if
	inLoop  bool
	macros  []*Macro
}

// advance returns the current token and moves on.
func (p *parser) advance() token {
	current := p.token
	if p.tokens++; p.tokens > MaxTokens {
		fail(current.Pos, "the template has more than %d tokens", MaxTokens)
	}
	p.token, p.ahead = p.peek(), p.ahead[:0]
	return current
}

func (p *parser) peek() token {
	if len(p.ahead) == 0 {
		p.ahead = append(p.ahead, p.scan())
	}
	return p.ahead[0]
}

// is says whether t is the given word or operator.
func (t token) is(word string) bool { return t.text == word && (t.kind == name || t.kind == operator) }

func (p *parser) skip(word string) bool {
	found := p.token.is(word)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(word string) {
	if !p.skip(word) {
		p.failExpected("'" + word + "'")
	}
}

func (p *parser) expectKind(k kind, description string) token {
	if p.token.kind != k {
		p.failExpected(description)
	}
	return p.advance()
}

func (p *parser) name() string { return p.expectKind(name, "a name").text }

func (p *parser) endTag() { p.expectKind(tagEnd, "the end of the tag") }

func (p *parser) failExpected(wanted string) {
	found := "the end of the tag"
	if _, isString := p.token.value.(value.String); isString {
		found = "a string"
	} else if p.token.text != "" {
		found = "'" + p.token.text + "'"
	}
	fail(p.token.Pos, "expected %s, but found %s", wanted, found)
}

func (p *parser) descend() {
	if p.depth++; p.depth > MaxNesting {
		fail(p.token.Pos, "brackets or blocks are nested more than %d deep", MaxNesting)
	}
}

func (p *parser) ascend() { p.depth-- }

// commaList parses items up to and including closer. A last comma is allowed.
func (p *parser) commaList(closer string, item func()) {
	for !p.skip(closer) {
		item()
		if !p.token.is(closer) && !p.skip(",") {
			p.failExpected("',' or '" + closer + "'")
		}
	}
}
