package kmod_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/modules"
	"brine/modules/kmod"
	"brine/modules/moduletest"
	"brine/states/statetest"
)

// The kernel is the real host's, so the modules here are made up, and none is loaded or removed.
const index = `dir=/lib/modules/$(uname -r); mkdir -p $dir
printf 'kernel/made-up.ko\nkernel/made_too.ko\n' >$dir/modules.builtin; echo 'kernel/made_loadable.ko.xz:' >$dir/modules.dep`

func TestContract(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, index+`; printf '# made-up\nmade_old a=1\nmade_older\n' >/etc/modules`)
		statetest.Check(t, statetest.Case{
			SLS: `
wanted: {kmod.present: [mods: [made-up, made_too], persist: True]}
made-old: {kmod.absent: [persist: True]}
made_older: {kmod.absent: [persist: True, comment: False]}
`,
			Folders: []string{"/etc/modules"},
			Verify:  func(t *testing.T) { testhost.Expect(t, "cat /etc/modules", "made-up\n#made_old a=1\nmade_too") },
			Drift:   func(t *testing.T) { testhost.Shell(t, "sed -i 's/^#//; s/made_too/made_older/' /etc/modules") },
		})
		moduletest.Templates(t, moduletest.Setup{Functions: [][]*modules.Func{kmod.Functions()}}, [][2]string{
			{`{{ salt.kmod.available() }} {{ salt.kmod.mod_list(True) }}`, "['made_loadable', 'made_too', 'made_up'] ['made_too', 'made_up']"},
			{`{{ salt.kmod.check_available('made-loadable') }} {{ salt.kmod.is_loaded('made-loadable') }}`, "True False"},
		})
	})
}

func TestDryRunOfLoading(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, index)
		r := statetest.DryRun(t, statetest.Case{SLS: `
both: {kmod.present: [mods: [made_up, made_loadable]]}
made_loadable: kmod.absent
net.made.up: {sysctl.present: [value: 1]}
`})
		if r[0].Comment != "Kernel module made_up is already present\nKernel module made_loadable is set to be loaded" ||
			r[1].Comment != "Kernel module made_loadable is set to be removed" || !r[2].Unknown() {
			t.Error(r)
		}
	})
}

func TestAnUnavailableModuleFailsTheStateButNotTheRest(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, index)
		c := statetest.Case{SLS: "both: {kmod.present: [mods: [nothing, made_up], persist: True]}", Grains: value.MapOf("systemd", value.MapOf("version", 252))}
		for _, r := range append(statetest.DryRun(t, c), statetest.Apply(t, c)...) {
			if !r.Failed || r.Comment != "Kernel module nothing is unavailable" {
				t.Error(r)
			}
		}
		testhost.Expect(t, "cat /etc/modules-load.d/salt_managed.conf", "made_up")
	})
}
