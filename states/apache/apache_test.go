package apache_test

import (
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/modules"
	"brine/modules/apache"
	"brine/modules/moduletest"
	"brine/states/statetest"
)

func TestContract(t *testing.T) {
	testhost.Need(t, "a2enmod")
	testhost.Run(t, func(t *testing.T) {
		results := statetest.Check(t, statetest.Case{
			SLS: `
/etc/apache2/sites-available/shop.conf: {file.managed: [contents: '# shop']}
shop.conf: apache_site.enabled
default: apache_site.disabled
rewrite: apache_module.enabled
status: apache_module.disabled
charset: apache_conf.disabled
again: {apache_conf.enabled: [name: serve-cgi-bin]}
`,
			Folders: []string{"/etc/apache2"},
			Verify: func(t *testing.T) {
				testhost.Expect(t, "cd /etc/apache2; find *-enabled | grep -E 'shop|default|rewrite|status|charset'", "mods-enabled/rewrite.load\nsites-enabled/shop.conf")
			},
			Drift: func(t *testing.T) { testhost.Shell(t, "a2dismod rewrite; a2enconf charset") },
		})
		if r := results.Of(t, "again"); r.Comment != "serve-cgi-bin already enabled." {
			t.Error(r)
		}
		moduletest.Templates(t, moduletest.Setup{Functions: [][]*modules.Func{apache.Functions()}}, [][2]string{
			{`{{ salt.apache.a2enconf('charset') }}`, "{'Name': 'Apache2 Enable Conf', 'Conf': 'charset', 'Status': 'Conf charset enabled'}"},
			{`{{ salt.apache.check_conf_enabled(conf='charset') }} {{ salt.apache.check_mod_enabled('status') }}`, "True False"},
		})
	})
}

func TestDryRunForeseesFailures(t *testing.T) {
	for state, want := range map[string]string{
		`made-up: apache_module.enabled`:  "mods-available/made-up.load is not there",
		`'*': apache_site.disabled`:       "not the name of one Apache site",
		`'--purge': apache_conf.disabled`: "looks like an option",
	} {
		if r := statetest.DryRun(t, statetest.Case{SLS: state})[0]; !r.Failed || !strings.Contains(r.Comment, want) {
			t.Errorf("%s: %s", state, r)
		}
	}
}
