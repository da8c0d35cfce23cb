package pip_test

import (
	"strings"
	"testing"

	"brine/states/toolplan/tooltest"
)

func on(t *testing.T, test func(h *tooltest.Host)) {
	t.Helper()
	tooltest.On(t, "python3 git", tooltest.Wheels+"python3 -m venv /srv/venv", func(h *tooltest.Host) {
		h.Folders = []string{"/srv"}
		test(h)
	})
}

func installed(args string) string { return "app: {pip.installed: [bin_env: /srv/venv, " + args + "]}" }

const uninstall = "/srv/venv/bin/pip -q uninstall -y "

func TestInstalled(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Same(h.Converges(installed("name: 'demo.pkg >=1.0, < 1.5'"), ""), "{'demo.pkg==1.0': 'Installed'}")
		h.Same(h.Converges(installed("name: 'demo-pkg[more]'"), ""), "{'plugin==1.0': 'Installed'}")
		h.Same(h.Converges(installed("pkgs: [demo-pkg<2, base], upgrade: True"), ""), "{'demo-pkg==1.5': 'Installed'}")
		h.Same(h.Converges("all: {pip.uptodate: [bin_env: /srv/venv/bin/pip]}", ""), "{'Demo-Pkg': {'old': '1.5', 'new': '2.0'}}")
		h.Returns("{'Demo-Pkg': '2.0'}", "pip.list", "prefix", "demo", "bin_env", "/srv/venv")
		h.Same(h.Converges("DEMO_pkg: {pip.removed: [bin_env: /srv/venv]}", ""), "{'DEMO_pkg': 'Removed'}")
		h.Converges(installed("name: /srv/wheels/plugin-1.0-py3-none-any.whl, target: /srv/lib"), "")
		h.Fails(installed("name: ghost"), "Failed to install packages: ghost")
		h.Fails(installed("name: base=1"), "use '==' instead")
		h.Fails(installed("name: --user"), "not a requirement")
		h.Fails("base: {pip.installed: [bin_env: /srv/ghost]}", "'/srv/ghost' does not exist")
	})
}

func TestRequirementsFromTheTree(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Shell("chown -R nobody /srv/venv")
		h.Tree = map[string]string{"app/all.txt": "\ufeff# ours\r\n-r ../base.txt\r\nghost; os_name == 'nt'\r\n", "base.txt": "demo-pkg \\\n  ~=1.0  # old"}
		h.Same(h.Converges(installed("requirements: 'salt://app/all.txt', user: nobody"), uninstall+"base"), "{'requirements': True}")
		h.Returns("['base==1.0', 'Demo-Pkg==1.5', 'pip==...", "pip.freeze", "bin_env", "/srv/venv")
		h.Fails(installed("requirements: 'salt://ghost.txt'"), "requirements file 'salt://ghost.txt' not found")
	})
}

// project builds with a backend of its own, which hands out a wheel that exists.
const project = `
git init -q /srv/project; cd /srv/project
printf '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n' >pyproject.toml
cat >backend.py <<'END'
import shutil
def build_wheel(folder, *args, **keywords):
    shutil.copy("/srv/wheels/base-1.0-py3-none-any.whl", folder)
    return "base-1.0-py3-none-any.whl"
build_editable = build_wheel
END
git add .; git -c user.name=A -c user.email=a@example.invalid commit -qm one; git tag v1`

func TestProjects(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Shell(project)
		h.Same(h.Converges(installed("name: 'git+file:///srv/project@v1'"), ""), "{'base==1.0': 'Installed'}")
		h.Same(h.Converges(installed("editable: /srv/project"), ""), "{'editable': True}")
	})
}

func TestSatisfiedStatesCostOneListing(t *testing.T) {
	on(t, func(h *tooltest.Host) {
		h.Returns("{'pid': ...'retcode': 0", "pip.install", "pkgs", "demo-pkg[more]>=1,<2, base", "bin_env", "/srv/venv")
		h.Shell("ln -s /srv/venv/bin/python /usr/bin/venvpython")
		commands := h.Spy("venvpython")
		h.Shell("sed -i 's|/usr/bin/venvpython|/srv/venv/bin/python|' /usr/local/bin/venvpython")
		result := h.DryRun("all: {pip.installed: [bin_env: /usr/local/bin/venvpython, names: [base, plugin, 'demo-pkg==1.5', pip]]}")
		if result.Pending || result.Failed || strings.Count(commands(), "-B -c") != 1 || strings.Contains(commands(), "-m pip") {
			t.Error(result, commands())
		}
	})
}
