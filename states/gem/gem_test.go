package gem_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"brine/states/toolplan/tooltest"
)

// The source has the files that gem asks a server for.
const setup = `mkdir -p /srv/source/gems /srv/source/quick/Marshal.4.8; cd /srv/source
printf -- ':sources: []\n' >/etc/gemrc
ruby -rrubygems/package -rzlib >/dev/null 2>&1 <<'END'
specs = %w[1.0 2.0].map { |version| Gem::Specification.new { |s| s.name, s.version, s.summary, s.authors = "demo", version, "demo", ["A"] } }
specs.each do |s|
  Gem::Package.build(s, true, false, "gems/#{s.file_name}")
  File.binwrite("quick/Marshal.4.8/#{s.full_name}.gemspec.rz", Zlib.deflate(Marshal.dump(s)))
end
%w[specs latest_specs prerelease_specs].each { |name| File.binwrite("#{name}.4.8.gz", Zlib.gzip(Marshal.dump(specs.map { |s| [s.name, s.version, "ruby"] }))) }
END`

func TestGem(t *testing.T) {
	tooltest.On(t, "gem", setup, func(h *tooltest.Host) {
		server := httptest.NewServer(http.FileServer(http.Dir("/srv/source")))
		defer server.Close()
		h.Folders = []string{"/var/lib/gems"}
		commands := h.Spy("gem")
		source := strings.Replace(server.URL, "//", "//ada:hunter2@", 1)
		h.Same(h.Converges("demo: {gem.installed: [version: '>= 1, < 2', source: '"+source+"']}", ""), "{'demo': 'Installed'}")
		h.Converges("/srv/source/gems/demo-2.0.gem: gem.installed", "gem uninstall demo -v 2.0")
		h.Returns("{'demo': ['2.0', '1.0']}", "gem.list", "prefix", "^demo")
		h.Same(h.Converges("demo: gem.removed", ""), "{'demo': 'Removed'}")
		h.Fails("demo: {gem.installed: [gem_bin: ghost]}", "'ghost' is not installed")
		if strings.Contains(commands(), "hunter2") {
			t.Error(commands())
		}
	})
}
