package virtualenv_test

import (
	"strings"
	"testing"

	"brine/states/toolplan/tooltest"
)

func TestManaged(t *testing.T) {
	for name, program := range map[string]string{"venv": "python3", "virtualenv": "virtualenv"} {
		t.Run(name, func(t *testing.T) {
			tooltest.On(t, program, tooltest.Wheels, func(h *tooltest.Host) {
				h.Folders, h.Tree = []string{"/srv"}, map[string]string{"wanted.txt": "base\n"}
				venv := "/srv/venv: {virtualenv.managed: [venv_bin: " + name + ", requirements: 'salt://wanted.txt'"
				h.Converges(venv+"]}\nplugin: {pip.installed: [bin_env: /srv/venv]}", "")
				h.Same(h.Converges(venv+", pip_pkgs: [demo-pkg==1.0]]}", ""), "{'packages': {'new': ['Demo-Pkg==1.0'], 'old': ''}}")
				if result := h.DryRun(venv + ", clear: True]}"); !result.Pending || !strings.Contains(result.String(), "plugin==1.0") {
					t.Error(result)
				}
				h.Refuses(venv+", protect: True]}\nx: {file.absent: [name: /srv]}", "/srv/venv")
				h.Refuses(venv+", protect: True]}\nx: {virtualenv.managed: [name: /srv/venv, clear: True]}", "/srv/venv")
				h.Refuses("/srv/venv/data: {file.managed: [protect: True]}\n"+venv+", clear: True]}", "/srv/venv/data")
				h.Fails("/srv/other: {virtualenv.managed: [venv_bin: ghost]}", "'ghost' is not installed")
			})
		})
	}
}
