package targeting

import (
	"testing"

	"pgregory.net/rapid"

	"brine/internal/value"
)

// formula is an expression with its truth for web1.
type formula struct {
	text  string
	truth bool
}

var terms = []formula{
	{"web*", true}, {"L@db1", false}, {"G@cores:4", true}, {"S@192.0.2.0/24", false},
	{"I@plan:tier:gold", true}, {"J@plan:tier:tin", false}, {"N@either", true}, {"N@nested", false},
}

func drawFormula(t *rapid.T, depth int) formula {
	if depth == 0 {
		return rapid.SampledFrom(terms).Draw(t, "term")
	}
	a, b, c := drawFormula(t, depth-1), drawFormula(t, rapid.IntRange(0, depth-1).Draw(t, "depth")), drawFormula(t, 0)
	return rapid.SampledFrom([]formula{
		{"not " + a.text, !a.truth},
		{"( " + a.text + " and " + b.text + " )", a.truth && b.truth},
		{"( " + a.text + " not " + b.text + " )", a.truth && !b.truth},
		{"( " + a.text + " or " + b.text + " and " + c.text + " )", a.truth || b.truth && c.truth},
	}).Draw(t, "shape")
}

func TestCompoundIsBooleanLogic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := drawFormula(t, rapid.IntRange(0, 5).Draw(t, "depth"))
		parsed, err := Parse(Compound, f.text, options)
		if err != nil {
			t.Fatal(err)
		}
		resolved, err := Compile(parsed.Resolved())
		if err != nil {
			t.Fatal(err)
		}
		for _, target := range []*Target{parsed, resolved} {
			m, renders := web1, 0
			m.Pillar = func() (*value.Map, error) { renders++; return pillar, nil }
			if got, err := target.Match(m); got != f.truth || err != nil || renders > 1 || renders == 1 && !target.UsesPillar() {
				t.Fatalf("%s: got %v, %v after %d renders", f.text, got, err, renders)
			}
		}
	})
}
