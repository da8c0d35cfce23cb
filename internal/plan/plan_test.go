package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"brine/internal/plan"
	"brine/internal/value"
)

func printed(f plan.Fleet) string {
	var text strings.Builder
	plan.Printer{To: &text}.Plan(f)
	return text.String()
}

func TestAThousandMinionsFitAScreen(t *testing.T) {
	f := plan.Fleet{Reports: map[string]plan.Report{}}
	shared := plan.Step{Action: plan.Create, Function: "pkg.installed", ID: "vim", Name: "vim", SLS: "base"}
	for i := range 1000 {
		f.Reports[fmt.Sprintf("m%03d", i)] = plan.Report{Steps: []plan.Step{shared}}
	}
	f.Reports["m500"] = plan.Report{Steps: []plan.Step{shared, {Action: plan.Remove, Function: "user.absent", ID: "old", Name: "lena", SLS: "base"}}}
	const want = `m000, m001, m002, m003, m004, m005, m006, m007 and 992 more:
  + pkg.installed vim  (base)

m500:
  - user.absent lena  (base: old)

Plan: 1000 to create, 1 to remove, on 1000 of 1000 minions.
`
	if got := printed(f); got != want {
		t.Error(got)
	}
}

func TestAMinionCannotWriteOutsideItsSection(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("a+\n\r\x1b\x07\u202e"))).Draw(t, "text")
		step := plan.Step{
			Action: plan.Action(text), Function: text, ID: text, SLS: text, Comment: text,
			Changes: value.MapOf(text, text, "diff", text, "inner", value.MapOf(text, []string{text})),
			Effects: []plan.Effect{{Kind: "path", Name: text, Owner: text, Diff: text}},
		}
		got := printed(plan.Fleet{Reports: map[string]plan.Report{"a": {Steps: []plan.Step{step}, Warnings: []string{text}}}, Errors: map[string]string{"b": text}})
		for line := range strings.Lines(got) {
			own := line == "a:\n" || line == "b:\n" || line == "\n" || strings.HasSuffix(line, " minion.\n")
			if strings.ContainsAny(line, "\r\x1b\x07\u202e") || !own && line[0] != ' ' {
				t.Fatalf("%q", line)
			}
		}
	})
}

func TestAnswersOfAnotherShapeAreErrors(t *testing.T) {
	for _, answer := range []any{
		nil, true, "text", []int{1}, value.MapOf("format", 1), value.MapOf("format", 2, "steps", nil),
		value.MapOf("format", 1, "steps", "text"), value.MapOf("format", 1, "steps", []any{value.MapOf("changes", 1)}),
		value.MapOf("format", 1, "steps", nil, "evidence", value.MapOf("a", []int{1})),
	} {
		if _, err := plan.Read(value.Of(answer)); err == nil {
			t.Errorf("%s was taken for a plan", value.Repr(value.Of(answer)))
		}
	}
}
