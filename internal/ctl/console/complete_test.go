package console

import (
	"slices"
	"testing"

	"brine/internal/render"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/moduletest"
	"brine/modules/test"
)

func TestComplete(t *testing.T) {
	host := moduletest.NewHost(t, moduletest.Setup{
		Grains:    value.MapOf("os", "Debian", "os_family", "Debian", "evil\x1b[2J", 1, "evil'] ~ salt['x", 1),
		Pillar:    value.MapOf("web-site", value.MapOf("workers", 8)),
		Functions: [][]*modules.Func{test.Functions()},
	})
	c := completer{func(expression string) (string, error) {
		return host.Renderer().Text("jinja", render.Template{Text: source.Text{Content: "{{ " + expression + " }}"}})
	}}
	for typed, want := range map[string]string{
		"1 + gr":                "1 + grains",
		"pillar | dicts":        "pillar | dictsort",
		"grains|regex_rep":      "grains|regex_replace",
		"pillar | uniq":         "pillar | unique",
		"1 is not divis":        "1 is not divisibleby",
		"grains.os_":            "grains.os_family",
		"grains['o":             "grains['os",
		"grains['ev":            "grains['ev",
		"pillar.w":              "pillar.w",
		`pillar["w`:             `pillar["web-site"]`,
		"pillar['web-site'].w":  "pillar['web-site'].workers",
		"pillar.nothing.w":      "pillar.nothing.w",
		"salt['test.pi":         "salt['test.ping']",
		"x if salt.test.collat": "x if salt.test.collatz",
	} {
		if got, _ := c.complete(typed); got != want {
			t.Errorf("%q became %q, want %q", typed, got, want)
		}
	}
	if _, choices := c.complete("grains."); !slices.Equal(choices, []string{"os", "os_family"}) {
		t.Errorf("the choices are %q", choices)
	}
}
