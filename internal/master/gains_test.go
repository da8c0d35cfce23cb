package master

import (
	"testing"

	"brine/internal/standin"
	"brine/internal/value"
)

func TestGains(t *testing.T) {
	had := standin.Pillar{Data: value.MapOf("sign", "shop-oslo", "staff", 2, "pin_password", 111111), Secrets: []string{"111111"}}
	before := value.MapOf("site", "oslo")
	letters := value.MapOf("site", []string{"s", "e", "c", "r", "t"})
	for _, c := range []struct {
		why     string
		after   *value.Map
		gained  *value.Map
		secrets []string
		want    bool
	}{
		{"a text built from the grain", value.MapOf("site", "lima"), value.MapOf("sign", "shop-lima"), nil, false},
		{"another number", value.MapOf("site", "lima"), value.MapOf("staff", 8), nil, false},
		{"a new key", value.MapOf("site", "lima"), value.MapOf("vault", true), nil, true},
		{"a new text", value.MapOf("site", "lima"), value.MapOf("sign", "lima-door-code"), nil, true},
		{"another secret number", value.MapOf("site", "lima"), value.MapOf("pin_password", 222222), []string{"222222"}, true},
		{"a text of which it supplied every letter", letters, value.MapOf("sign", "secret"), nil, true},
	} {
		if got := gains(had, standin.Pillar{Data: c.gained, Secrets: c.secrets}, before, c.after, []string{"site"}); got != c.want {
			t.Errorf("%s: got %v", c.why, got)
		}
	}
}
