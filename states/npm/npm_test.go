package npm_test

import (
	"testing"

	"brine/states/toolplan/tooltest"
)

const setup = `mkdir -p /srv/app /tmp/package; cd /tmp
for version in 1.2.0 2.0.0; do
  echo '{"name": "@our/demo", "version": "'$version'"}' >package/package.json; tar czf /srv/demo-$version.tgz package
done
printf 'offline=true\nprefix=/srv/global\n' >~/.npmrc; mkdir -p /srv/global/lib`

func TestNpm(t *testing.T) {
	tooltest.On(t, "npm", setup, func(h *tooltest.Host) {
		h.Folders = []string{"/srv"}
		h.Same(h.Converges("/srv/demo-1.2.0.tgz: npm.installed", ""), "{'old': [], 'new': ['/srv/demo-1.2.0.tgz']}")
		h.Same(h.Apply("demo: {npm.installed: [pkgs: ['@our/demo', '@our/demo@^1.1']]}").Comment,
			"Package(s) '@our/demo, @our/demo@^1.1' satisfied by @our/demo@1.2.0, @our/demo@1.2.0")
		h.Same(h.DryRun("'@our/demo@2': npm.installed").Comment, "NPM package(s) '@our/demo@2' are set to be installed")
		h.Returns("{'@our/demo': {'version': '1.2.0'...", "npm.list", "depth", 0)
		h.Same(h.Converges("'@our/demo': npm.removed", ""), "{'@our/demo': 'Removed'}")
		h.Fails("--force: npm.installed", "looks like an option")

		h.Converges("/srv/demo-2.0.0.tgz: {npm.installed: [dir: /srv/app]}", "")
		h.Shell("rm -r /srv/app/node_modules")
		h.Same(h.Converges("/srv/app: npm.bootstrap", ""), "{'/srv/app': 'Bootstrapped'}")
	})
}
