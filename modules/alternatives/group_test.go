package alternatives

import (
	"fmt"
	"testing"
)

func TestRecords(t *testing.T) {
	for record, want := range map[string]string{
		"auto\n/bin/awk\nawk.1\n/man/awk.1\n\n/bin/gawk\n10\n\n/bin/mawk\n-5\n/man/mawk.1\n\n": "{false /bin/awk  [{/bin/gawk 10} {/bin/mawk -5}]} true",
		"manual\n/bin/mta\n\n/bin/postfix\n@mail@60 postfix\n/bin/exim\n10 exim\n":             "{true /bin/mta  [{/bin/postfix 60} {/bin/exim 10}]} true",
		"auto\n/bin/vi\n\n/bin/vim\nhigh\n":                                                    "{false /bin/vi  []} false",
		"":                                                                                     "{false   []} false",
	} {
		if got := fmt.Sprint(parseRecord(record)); got != want {
			t.Errorf("%q gives %s, want %s", record, got, want)
		}
	}
}

func FuzzRecord(f *testing.F) {
	f.Add("auto\n/bin/vi\n\n/bin/vim\n10\n\n")
	f.Fuzz(func(t *testing.T, record string) {
		if g, ok := parseRecord(record); ok && len(g.Choices) > 0 && !g.Has(g.Best()) {
			t.Errorf("the best of %v is no choice", g)
		}
	})
}
