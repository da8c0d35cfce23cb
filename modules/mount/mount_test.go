package mount_test

import (
	"testing"

	"pgregory.net/rapid"

	"brine/internal/testhost"
	"brine/modules"
	"brine/modules/file"
	"brine/modules/moduletest"
	"brine/modules/mount"
)

func TestFunctions(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, `printf '# mine\r\n/dev/a /a/ ext4 ro,noatime 0 2\r\n/dev/b none swap sw\r\n/dev/c none swap sw' >/etc/fstab`)
		moduletest.Templates(t, moduletest.Setup{Functions: [][]*modules.Func{mount.Functions(), file.Functions()}}, [][2]string{
			{`{{ salt.mount.fstab() | list }} {{ salt.mount.fstab().none }}`, "['/a/', 'none', 'none_'] {'device': '/dev/b', 'fstype': 'swap', 'opts': ['sw'], 'dump': '0', 'pass': '0'}"},
			{`{{ salt.mount.set_fstab('/a', '/dev/a', 'ext4', 'noatime,ro', 0, 2) }} {{ salt.mount.set_fstab('/a', '/dev/a', 'xfs', test=True) }}`, "present change"},
			{`{{ salt.mount.set_fstab('/mnt/a b', 'x', 'tmpfs', 'noexec') }} {{ salt.mount.rm_fstab('none', '/dev/b') }}`, "new True"},
			{`{{ salt.mount.set_fstab('/a', '/dev/a', 'xfs', match_on='size') }}`, "error: Unrecognized key in match_on"},
			{`{{ salt.mount.mount('/mnt/a b', mkmnt=True) }} {{ 'noexec' in salt.mount.active()['/mnt/a\\040b'].opts }}`, "True True"},
			{`{{ salt.mount.remount('/mnt/a b', 'x', opts='ro') }} {{ salt.mount.active(True)['/mnt/a\\040b'].superopts[0] }}`, "True ro"},
			{`{{ salt.mount.umount('/mnt/a b', 'y') }}`, "/mnt/a b does not have anything mounted"},
			{`{{ salt.mount.umount('/mnt/a b') }} {{ salt.mount.is_mounted('/mnt/a b') }} {{ salt.mount.swapoff('/mnt/none') }}`, "True False None"},
		})
		testhost.Expect(t, "cat /etc/fstab", "# mine\r\n/dev/a /a/ ext4 ro,noatime 0 2\r\n/dev/c none swap sw\r\nx\t\t/mnt/a\\040b\ttmpfs\tnoexec\t0 0\r")
	})
}

func TestAnEntryIsInsertedOnceAndCanBeRemoved(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const others = "# kept\n/dev/0 /0 xfs defaults\n"
		path := rapid.StringMatching(`/[a-zé#= \t\n]{1,8}`)
		in := mount.Insertion{Entry: mount.Entry{Device: path.Draw(t, "device"), Name: path.Draw(t, "name"), Type: "ext4"}}
		once, _ := in.Edit(others)
		twice, _ := in.Edit(once)
		removed, _ := mount.Removal(in.Name, in.Device)(twice)
		if in.Status != mount.Present || once == others || twice != once || removed != others {
			t.Fatalf("%q, then %q, then %q", once, twice, removed)
		}
	})
}

func TestAPasswordStaysOffTheCommandLine(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, `rm -f /sbin/mount.cifs; printf '#!/bin/sh\necho "$PASSWD: $*" >/run/seen\n' >/sbin/mount.cifs; chmod +x /sbin/mount.cifs`)
		moduletest.Templates(t, moduletest.Setup{Functions: [][]*modules.Func{mount.Functions()}}, [][2]string{
			{`{{ salt.mount.mount('/mnt', '//localhost/share', fstype='cifs', opts='username=lena,password=hush') }}`, "True"},
		})
		testhost.Expect(t, "cat /run/seen", "hush: //localhost/share /mnt -o rw,username=lena")
	})
}
