package iptables

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"brine/internal/argv"
	"brine/internal/value"
)

// Rule turns keywords into the words of a rule. The kernel tells rules apart
// by the order of their matches, so that is Salt's, and its rules are recognised.
func Rule(keywords *value.Map) ([]string, error) {
	r := rule{left: keywords.Clone()}
	r.take("if", "-i")
	r.take("of", "-o")
	if r.left.At("match") != value.String("policy") { // which has a proto of its own
		r.take("proto", "-p")
	}
	r.take("protocol", "-p")
	r.takeMatches()
	r.takeWithMatch("connstate", "state", "--state")
	r.take("dport", "--dport")
	r.take("sport", "--sport")
	r.takeWithMatch("dports", "multiport", "--dports")
	r.takeWithMatch("sports", "multiport", "--sports")
	r.takeWithMatch("comment", "comment", "--comment")
	if value.Truth(r.left.At("set")) { // without a value it belongs to the match recent
		r.take("set", "--match-set")
	}
	// The options of a target must follow it, and those of a match may.
	for _, key := range []string{"j", "jump", "target"} {
		r.take(key, "--jump")
	}
	for _, key := range r.left.Names() {
		r.take(key, "--"[:min(len(key), 2)]+key)
	}
	if len(r.words) == 0 {
		return nil, errors.New("the rule is empty; give it at least a jump")
	}
	return r.words, errors.Join(r.faults...)
}

type rule struct {
	left    *value.Map
	words   []string
	matches []string
	faults  []error
}

func (r *rule) take(key, option string) {
	if v, given := r.left.Get(key); given {
		r.left.Delete(key)
		r.add(key, option, v)
	}
}

func (r *rule) takeWithMatch(key, match, option string) {
	if r.left.Has(key) && !slices.Contains(r.matches, match) {
		r.words, r.matches = append(r.words, "-m", match), append(r.matches, match)
	}
	r.take(key, option)
}

func (r *rule) takeMatches() {
	for match := range strings.SplitSeq(strings.Join(value.Strs(value.Listed(r.left.At("match"))), ","), ",") {
		// A match may bring its options along.
		if words := r.split("match", match); len(words) > 0 {
			r.words, r.matches = append(append(r.words, "-m"), words...), append(r.matches, words[0])
			if slices.Contains([]string{"recent", "pknock", "quota2"}, words[0]) {
				r.take("name_", "--name")
			}
		}
	}
	for _, set := range value.Listed(r.left.At("match-set")) {
		r.words = append(r.words, "-m", "set")
		r.add("match-set", "--match-set", set)
	}
	r.left.Delete("match")
	r.left.Delete("match-set")
}

func (r *rule) add(key, option string, v value.Value) {
	items := value.Strs(value.Listed(v))
	if key == "comment" || strings.HasSuffix(key, "log-prefix") {
		r.words = append(r.words, option, unquoted(strings.Join(items, ",")))
		return
	}
	negated := false
	for i, item := range items {
		for _, mark := range []string{"!", "not "} {
			if rest, marked := strings.CutPrefix(item, mark); marked {
				items[i], negated = strings.TrimSpace(rest), true
			}
		}
	}
	if negated {
		r.words = append(r.words, "!")
	}
	operands := r.split(key, strings.Join(items, ","))
	r.note(key, argv.CheckOperands(operands...))
	r.words = append(append(r.words, option), operands...)
}

// split reads a value of several words, such as "SYN,RST SYN".
func (r *rule) split(key, text string) []string {
	words, err := shellquote.Split(text)
	r.note(key, err)
	return words
}

func (r *rule) note(key string, err error) {
	if err != nil {
		r.faults = append(r.faults, fmt.Errorf("%s: %w", key, err))
	}
}

// unquoted drops the quotes that trees put around a text for Salt's command line.
func unquoted(text string) string {
	if len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	return text
}
