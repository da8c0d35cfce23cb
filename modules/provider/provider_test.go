package provider_test

import (
	"os"
	"testing"

	"brine/internal/catalog"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/moduletest"
)

func TestProvider(t *testing.T) {
	debianInit := "debian_service"
	if _, err := os.Stat("/run/systemd/system"); err == nil {
		debianInit = "systemd_service"
	}
	for _, c := range []struct {
		family, module, want string
		providers            *value.Map
	}{
		{"Debian", "pkg", "aptpkg", nil},
		{"RedHat", "pkg", "yumpkg", nil},
		{"Arch", "pkg", "", nil},
		{"Debian", "service", debianInit, nil},
		{"Debian", "service", "rh_service", value.MapOf("service", "rh_service")},
		{"Debian", "cmd", "cmdmod", nil},
		{"Debian", "file", "file", nil},
		{"Debian", "nothing", "", nil},
	} {
		h := moduletest.NewHost(t, moduletest.Setup{Grains: value.MapOf("os_family", c.family), Settings: value.MapOf("providers", c.providers)})
		h.Functions = catalog.Functions()
		if got, err := h.Call("test.provider", function.Positional(c.module)); err != nil || got != value.String(c.want) {
			t.Errorf("%s on %s: got %v (%v), want %q", c.module, c.family, got, err, c.want)
		}
	}
}
