package locale_test

import (
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/locale"
	"brine/modules/moduletest"
	"brine/states/statetest"
)

func TestContract(t *testing.T) {
	testhost.Need(t, "locale-gen", "localedef")
	for _, host := range []struct{ family, prepare, files, want string }{
		{"Debian", "echo '# de_DE@euro ISO-8859-15' >/etc/locale.gen", "/etc/default/locale /etc/locale.gen", "de_DE@euro ISO-8859-15"},
		{"RedHat", "rm /etc/locale.gen", "/etc/locale.conf", ""},
	} {
		t.Run(host.family, func(t *testing.T) {
			testhost.Run(t, func(t *testing.T) {
				files := strings.Fields(host.files)
				testhost.Shell(t, host.prepare+"; rm -f /usr/lib/locale/locale-archive; echo LC_TIME=C >"+files[0])
				statetest.Check(t, statetest.Case{
					SLS:    "de_DE@euro ISO-8859-15: locale.present\nonce-more: {locale.present: [name: de_DE@euro]}\nde_DE@euro: locale.system",
					Grains: value.MapOf("os_family", host.family), Folders: append(files, "/usr/lib/locale"),
					Verify: func(t *testing.T) {
						testhost.Expect(t, "LC_ALL=de_DE@euro date -d 2020-01-01 +%B; cat "+host.files, strings.TrimSpace("Januar\nLC_TIME=C\nLANG=\"de_DE@euro\"\n"+host.want))
					},
					Drift: func(t *testing.T) { testhost.Shell(t, "sed -i s/de_DE@euro/C/ "+files[0]) },
				})
				moduletest.Templates(t, moduletest.Setup{Functions: [][]*modules.Func{locale.Functions()}, Grains: value.MapOf("os_family", host.family)}, [][2]string{
					{`{{ salt.locale.set_locale('C.UTF-8') }} {{ salt.locale.get_locale() }} {{ salt.locale.avail('C.UTF-8') }}`, "True C.UTF-8 True"},
					{`{{ salt.locale.gen_locale('nl_NL@euro ISO-8859-15') }} {{ 'nl_NL@euro' in salt.locale.list_avail() }}`, "True True"},
				})
			})
		})
	}
}

func TestDryRunForeseesFailures(t *testing.T) {
	for state, want := range map[string]string{
		`xx_YY.UTF-8: locale.present`: "Failed to generate locale xx_YY.UTF-8",
		`$LANG: locale.system`:        "expected a locale",
	} {
		if r := statetest.DryRun(t, statetest.Case{SLS: state})[0]; !r.Failed || !strings.Contains(r.Comment, want) {
			t.Errorf("%s: %s", state, r)
		}
	}
}
