package pep508

import (
	"regexp"
	"strings"
	"sync"
)

var markerToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|'[^']*'|[\w.]+|[<>=!~]+|\S`) })

// maxMarkerTokens bounds the depth of a marker too.
const maxMarkerTokens = 1000

// Applies says whether the marker holds for an interpreter's variables, when an extra, or "", is wanted.
// A marker that makes no sense holds, which leaves the requirement to pip.
func (r Requirement) Applies(variables map[string]string, extra string) bool {
	if r.Marker == "" {
		return true
	}
	m := marker{tokens: markerToken().FindAllString(r.Marker, maxMarkerTokens), variables: variables, extra: extra}
	return m.either() || m.invalid || len(m.tokens) > 0
}

type marker struct {
	tokens    []string
	variables map[string]string
	extra     string
	invalid   bool
}

func (m *marker) skip(token string) bool {
	found := len(m.tokens) > 0 && m.tokens[0] == token
	if found {
		m.next()
	}
	return found
}

func (m *marker) next() string {
	if len(m.tokens) == 0 {
		m.invalid = true
		return ""
	}
	token := m.tokens[0]
	m.tokens = m.tokens[1:]
	return token
}

func (m *marker) either() bool {
	holds := m.both()
	for m.skip("or") {
		holds = m.both() || holds
	}
	return holds
}

func (m *marker) both() bool {
	holds := m.comparison()
	for m.skip("and") {
		holds = m.comparison() && holds
	}
	return holds
}

func (m *marker) comparison() bool {
	if m.skip("(") {
		holds := m.either()
		m.invalid = !m.skip(")") || m.invalid
		return holds
	}
	leftToken, negated := m.next(), m.skip("not")
	operator, rightToken := m.next(), m.next()
	left, right := m.operand(leftToken), m.operand(rightToken)
	if leftToken == "extra" || rightToken == "extra" {
		left, right = Normal(left), Normal(right)
	}
	if operator == "in" {
		return strings.Contains(right, left) != negated
	}
	return Clause{operator, right}.Allows(left)
}

func (m *marker) operand(token string) string {
	if token == "extra" {
		return m.extra
	}
	if len(token) >= 2 && strings.ContainsAny(token[:1], `"'`) {
		return token[1 : len(token)-1]
	}
	text, known := m.variables[token]
	m.invalid = m.invalid || !known
	return text
}
