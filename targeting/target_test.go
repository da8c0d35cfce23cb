package targeting

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

func load(text string) *value.Map {
	v, err := yaml.Load(source.Text{Content: text})
	if err != nil {
		panic(err)
	}
	return v.(*value.Map)
}

var (
	grains = load(`{os: Red Hat, cores: 4, spare: true, roles: [web, {db: main}], cards: {lan0: '52:54:00'}, empty: {},
ports: {80: http}, fqdn: web1.example, ipv4: [127.0.0.1, 10.1.2.3], ipv6: ['fe80::1']}`)
	pillar = load(`{plan: {tier: gold}}`)
	web1   = Minion{"web1", func() *value.Map { return grains }, func() (*value.Map, error) { return pillar, nil }}

	options = Options{
		Nodegroups: load(`{either: web1 or db1, ids: [db1, web1], words: ['G@os:Red Hat', and, web*], regex: ['db\d', 'web\d'],
nested: not N@either, ring: N@round, round: x or N@ring, broken: a b or, number: 5, none: []}`),
		Range: func(expression string) ([]string, error) { return strings.Split(expression, "+"), nil },
	}
)

func mustParse(t testing.TB, kind, expression string) *Target {
	t.Helper()
	target, err := Parse(kind, expression, options)
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		kind    string
		yes, no []string
	}{
		{Glob, []string{"*", "web[0-2]", "web1"}, []string{"WEB1", "web"}},
		{PCRE, []string{"web", `(?!db)\w+1$`}, []string{"eb1", "WEB"}},
		{List, []string{"db1,web1", "db1, web1,"}, []string{"web*", ""}},
		{Grain, []string{"os:red hat", "os:R*", "cores:4", "spare:true", "roles:web", "roles:db", "roles:db:main", "roles:0:web",
			"cards:lan0:52:54:00", "cards:lan0", "cards:*", "cards:*:52:*", "*:red hat", "ports:80:http"},
			[]string{"OS:red hat", "os:Red", "missing:*", "empty:*", "cards:lan?"}},
		{GrainPCRE, []string{"os:RED", "os:(?:red|blue) ", `os:\S+ hat`}, []string{"os:hat"}},
		{GrainExact, []string{"os:red hat"}, []string{"os:R*"}},
		{Pillar, []string{"plan:tier:go*"}, []string{"os:*"}},
		{PillarPCRE, []string{"plan:tier:g.ld"}, []string{"plan:tier:old"}},
		{PillarExact, []string{"plan:tier:gold"}, []string{"plan:tier:go*"}},
		{IPCIDR, []string{"10.1.2.3", "10.0.0.0/8", "10.1.0.0/255.255.0.0", "fe80::/10"}, []string{"10.1.2.4", "::1"}},
		{Nodegroup, []string{"either", "ids", "words", "regex"}, []string{"nested", "none"}},
		{Range, []string{"db1+web1"}, []string{"web1.example"}},
		{Compound, []string{"web1 or db1 and db2", "web* not G@cores:2", "not not web1", "G|@cards|lan0|52:54:00", "G@os:red?hat",
			"web1\tand\nS@10.0.0.0/8", "R@web1.example", "R@web1", "J@plan:tier:g and L@web1 and E@w and P@os:r"},
			[]string{"( web1 or db1 ) and db2", "not N@either", "N@either and db2", "X@web1", "not ( db1 or I@plan:tier:gold )"}},
	} {
		for _, expression := range slices.Concat(c.yes, c.no) {
			got, err := mustParse(t, c.kind, expression).Match(web1)
			if err != nil || got != slices.Contains(c.yes, expression) {
				t.Errorf("%s %q: got %v, %v", c.kind, expression, got, err)
			}
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range [][3]string{
		{"grian", "a:b", "did you mean grain?"},
		{Grain, "os", "needs a key and a value"},
		{GrainPCRE, "os:(", "("},
		{Grain, strings.Repeat("a:", 64), "at most 64 parts"},
		{IPCIDR, "10.0.0.1/8", "did you mean 10.0.0.0/8?"},
		{IPCIDR, "ten", "neither an IP address nor a subnet"},
		{Nodegroup, "eithr", "did you mean either?"},
		{Nodegroup, "ring", "ring -> round -> ring"},
		{Nodegroup, "number", "must be an expression or a list"},
		{Compound, "N@broken", "bad node group 'broken': expected 'and' or 'or' before 'b'"},
		{Compound, "", "the expression ends"},
		{Compound, "ü and or b", "\n    ü and or b\n          ^"},
		{Compound, "a and ( b", "not closed; put spaces around parentheses\n    a and ( b\n          ^"},
		{Compound, "a )", "has no '('"},
		{Compound, "not (a or b)", "put spaces around parentheses"},
		{Compound, strings.Repeat("( ", 5000), "nested more than 100 deep"},
	} {
		if _, err := Parse(c[0], c[1], options); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %.40q: got %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

func TestNodegroupsThatDoubleAreRefused(t *testing.T) {
	groups := value.MapOf("g0", "a*")
	for i := range 40 {
		groups.Set(fmt.Sprint("g", i+1), value.String(fmt.Sprintf("N@g%d or N@g%d", i, i)))
	}
	if _, err := Parse(Nodegroup, "g40", Options{Nodegroups: groups}); err == nil || !strings.Contains(err.Error(), "more than 20000 terms") {
		t.Error(err)
	}
}

func TestBrokenPillarIsAnErrorOnlyWhereItDecides(t *testing.T) {
	broken := errors.New("broken")
	m := web1
	m.Pillar = func() (*value.Map, error) { return nil, broken }
	for expression, want := range map[string]error{
		"I@a:b and db*": nil, "I@a:b or G@cores:4": nil, "I@a:b and web*": broken, "not I@a:b": broken,
	} {
		if matched, err := mustParse(t, Compound, expression).Match(m); !errors.Is(err, want) || matched && err != nil {
			t.Errorf("%s: got %v, %v", expression, matched, err)
		}
	}
}

func TestDescriptions(t *testing.T) {
	for expression, want := range map[string]string{
		"L@b,a,b": "[b a] true false false", "N@ids": "[db1 web1] true false false", "web1": "[web1] true false false",
		"web*": "[] false false false", "not S@::1": "[] false true false", "a or I@a:b": "[] false false true",
	} {
		target := mustParse(t, Compound, expression)
		ids, listed := target.IDs()
		if got := fmt.Sprint(ids, listed, target.UsesGrains(), target.UsesPillar()); got != want {
			t.Errorf("%s: got %s, want %s", expression, got, want)
		}
	}
}

func TestCompileRefusesWhatParseNeverGives(t *testing.T) {
	for _, expr := range []Expr{{}, {Kind: Not}, {Kind: And}, {Kind: Nodegroup}, {Kind: Grain, Pattern: "a:b"}} {
		if _, err := Compile(expr); err == nil {
			t.Errorf("%+v compiles", expr)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a* and not ( G@os:R* or N@words )", "P|@a|(b", "S@10.0.0.0/8 or I@*:*:x", "R@a+b not L@x,y"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		for _, kind := range kinds {
			target, err := Parse(kind, expression, options)
			if err != nil {
				_ = err.Error()
				continue
			}
			again, err := Compile(target.Resolved())
			if err != nil || !reflect.DeepEqual(again.Resolved(), target.Resolved()) {
				t.Fatalf("%s %q does not survive being resolved: %v", kind, expression, err)
			}
			_, _ = again.Match(web1)
		}
	})
}

func BenchmarkMatch9000(b *testing.B) {
	for _, expression := range []string{"web*", `E@web\d`, "web* and G@cards:lan0:52* and not S@10.9.0.0/16 and I@plan:tier:gold"} {
		target := mustParse(b, Compound, expression)
		b.Run(expression, func(b *testing.B) {
			for b.Loop() {
				for range 9000 {
					if matched, err := target.Match(web1); !matched || err != nil {
						b.Fatal(matched, err)
					}
				}
			}
		})
	}
}
