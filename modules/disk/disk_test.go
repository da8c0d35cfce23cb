package disk_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/modules"
	"brine/modules/disk"
	"brine/modules/moduletest"
)

func TestUsageIsThatOfDf(t *testing.T) {
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "mount -t tmpfs hidden /mnt; mount -t tmpfs -o size=1m,nr_inodes=10 top /mnt; head -c 300000 /dev/zero >/mnt/a; mount --bind /mnt /media")
		moduletest.Templates(t, moduletest.Setup{Functions: [][]*modules.Func{disk.Functions()}}, [][2]string{
			{`{{ salt.disk.usage()['/mnt'].values() | join(' ') }} /mnt`, testhost.Shell(t, "df -P /mnt | tail -1 | tr -s ' '")},
			{`{{ salt.disk.inodeusage()['/mnt'] }}`, "{'inodes': '10', 'used': '2', 'free': '8', 'use': '20%', 'filesystem': 'top'}"},
			{`{{ salt.disk.percent('/mnt') == salt.disk.usage()['/mnt'].capacity }} {{ salt.disk.percent('/media') }} {{ '/proc' in salt.disk.percent() }}`, "True {} False"},
		})
	})
}

func TestTags(t *testing.T) {
	testhost.Need(t, "blkid", "mkfs.ext4")
	testhost.Run(t, func(t *testing.T) {
		testhost.Shell(t, "mkfs.ext4 -q -L 'my data' /run/image 2M")
		moduletest.Templates(t, moduletest.Setup{Functions: [][]*modules.Func{disk.Functions()}}, [][2]string{
			{`{% set tags = salt.disk.blkid('/run/image')['/run/image'] %}{{ tags.LABEL }}, {{ tags.TYPE }} {{ salt.disk.blkid('--help') }}`, "my data, ext4 {}"},
		})
	})
}
