package mount_test

import (
	"strings"
	"testing"

	"brine/internal/testhost"
	"brine/states/statetest"
)

var guarded = []string{"/etc/fstab", "/mnt"}

func mounts(want string) func(*testing.T) {
	return func(t *testing.T) {
		testhost.Expect(t, `grep ' /mnt/' /proc/mounts | cut -d' ' -f1,2,4 | sed 's/,relatime//; s/,inode64//' | sort; tr -s '\t' ' ' </etc/fstab`, want)
	}
}

func TestMountedAndUnmounted(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "echo '# mine' >/etc/fstab")
		statetest.Check(t, statetest.Case{
			SLS: `
/mnt/a b/: {mount.mounted: [device: one, fstype: tmpfs, mkmnt: True, opts: 'size=1M,mode=0750,uid=bin,exec,nosuid,nofail,x-a=b']}
/mnt/view: {mount.mounted: [device: /mnt/a b, fstype: none, mkmnt: True, opts: [bind, ro], persist: False]}
/mnt/later: {mount.mounted: [device: two, fstype: tmpfs, mkmnt: True, mount: False]}
`,
			Folders: guarded,
			Verify: mounts(`one /mnt/a\040b rw,nosuid,size=1024k,mode=750,uid=2
one /mnt/view ro,size=1024k,mode=750,uid=2
# mine
one /mnt/a\040b tmpfs size=1M,mode=0750,uid=bin,exec,nosuid,nofail,x-a=b 0 0
two /mnt/later tmpfs defaults 0 0`),
			Drift: func(t *testing.T) {
				testhost.Shell(t, "umount /mnt/view; mount -t tmpfs other /mnt/view; mount -o remount,noexec,size=2m '/mnt/a b'; sed -i s/two/six/ /etc/fstab")
			},
		})
		statetest.Check(t, statetest.Case{
			SLS: `
/mnt/view: mount.unmounted
/mnt/a b: {mount.mounted: [device: one, fstype: tmpfs]}
other-device: {mount.unmounted: [name: /mnt/a b, device: two, persist: True]}
other-name: {mount.mounted: [name: /mnt/a b, device: uno, fstype: tmpfs, device_name_regex: [o.e], persist: False]}
/mnt/later: {mount.unmounted: [persist: True]}
`,
			Folders: guarded,
			Verify:  mounts("one /mnt/a\\040b rw,size=1024k,mode=750,uid=2\n# mine\none /mnt/a\\040b tmpfs defaults 0 0"),
		})
	})
}

func TestFstab(t *testing.T) {
	testhost.Need(t, "blkid", "mkfs.ext4")
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "mkfs.ext4 -q -L data /run/image 2M; mkdir /mnt/a; printf '/dev/old /old xfs ro\n/dev/kept /kept xfs ro\n' >/etc/fstab")
		statetest.Check(t, statetest.Case{
			SLS: `
one: {mount.fstab_present: [fs_file: /mnt/a, fs_vfstype: tmpfs, fs_mntops: [noexec]]}
/run/image: {mount.fstab_present: [fs_file: /data, fs_vfstype: ext4, fs_passno: 2, mount_by: label, mount: False]}
/dev/kept: {mount.fstab_present: [fs_file: /kept, fs_vfstype: ext4, not_change: True]}
/dev/old: {mount.fstab_absent: [fs_file: /old/]}
`,
			Folders: guarded,
			Verify:  mounts("one /mnt/a rw,noexec\n/dev/kept /kept xfs ro\none /mnt/a tmpfs noexec 0 0\nLABEL=data /data ext4 defaults 0 2"),
			Drift:   func(t *testing.T) { testhost.Shell(t, "sed -i 's/ext4/ext3/; 1i /dev/old /old xfs ro' /etc/fstab") },
		})
	})
}

func TestWatchRemounts(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "mount -t tmpfs -o ro one /mnt")
		r := statetest.Apply(t, statetest.Case{SLS: "a: test.succeed_with_changes\n/mnt: {mount.mounted: [device: one, fstype: tmpfs, persist: False, watch: [a]]}"})
		if r[1].Failed || r[1].Comment != "/mnt remounted" {
			t.Error(r)
		}
		testhost.Shell(t, "touch /mnt/written")
	})
}

// Swap space is the real host's, so none is switched on.
func TestDryRunOfSwap(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, ": >/etc/fstab")
		r := statetest.DryRun(t, statetest.Case{Folders: guarded, SLS: `
/mnt/swap: {file.managed: [contents: x], mount.swap: []}
once-more: {mount.swap: [name: /mnt/swap]}
listed: {mount.fstab_present: [name: /mnt/swap, fs_file: none, fs_vfstype: swap]}
`})
		if r[1].Comment != "Swap /mnt/swap is set to be activated" || r[2].Pending || r[3].Comment != "none entry was already in /etc/fstab." {
			t.Error(r)
		}
	})
}

func TestDryRunForeseesFailures(t *testing.T) {
	for state, want := range map[string]string{
		`/no/such: {mount.mounted: [device: a, fstype: tmpfs]}`: "Mount directory is not present",
		`/no/such: mount.swap`: "it does not exist",
		`/no/such: {mount.fstab_present: [fs_file: /a, fs_vfstype: xfs, mount_by: size]}`:    "mount_by must be",
		`/no/such: {mount.fstab_present: [fs_file: /a, fs_vfstype: xfs, config: /no/fstab]}`: "/no/fstab: file not found",
	} {
		if r := statetest.DryRun(t, statetest.Case{SLS: state})[0]; !r.Failed || !strings.Contains(r.Comment, want) {
			t.Errorf("%s: %s", state, r)
		}
	}
}
