package beacon

import (
	"testing"

	"brine/internal/value"
)

func TestWhichLooksAtAServiceAreNews(t *testing.T) {
	for want, s := range map[string]watchedService{
		"yyyy": {},
		"ynyn": {OnChange: true, AtStart: true},
		"nnyn": {OnChange: true},
		"nnnn": {OnChange: true, Delay: 3600},
	} {
		got := ""
		for _, running := range []value.Bool{true, true, false, false} {
			got += map[bool]string{true: "y", false: "n"}[s.isNews(running)]
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
