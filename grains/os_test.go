package grains

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"brine/internal/value"
)

func TestDistributions(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/distributions.txtar")
	dir := t.TempDir()
	if err != nil || txtar.Write(archive, dir) != nil {
		t.Fatal("cannot unpack the release files:", err)
	}
	hosts, err := os.ReadDir(dir)
	if err != nil || len(hosts) == 0 {
		t.Fatal("no distributions:", err)
	}
	for _, entry := range hosts {
		host, grains := root(filepath.Join(dir, entry.Name())), value.NewMap(0)
		addOS(grains, host)
		var got []string
		for _, name := range []string{"os", "os_family", "osfullname", "osrelease", "oscodename", "osfinger"} {
			text, _ := grains.At(name).(value.String)
			got = append(got, string(text))
		}
		if got, want := strings.Join(got, "|"), host.read("want"); got != want {
			t.Errorf("%s: got %s, want %s", entry.Name(), got, want)
		}
	}
}

func TestReleaseNumbers(t *testing.T) {
	grains := grainsOf(t, map[string]string{"etc/os-release": "NAME='Ubuntu'\r\nID=ubuntu\r\nVERSION_ID=\"22.04\""})
	expect(t, grains, map[string]string{"osrelease_info": "(22, 4)", "osmajorrelease": "22", "osfinger": "Ubuntu-22.04"})
	if rolling := grainsOf(t, map[string]string{"etc/os-release": "NAME=\"Arch Linux\"\nID=arch\n"}); rolling.Has("osmajorrelease") {
		t.Error("a rolling release has osmajorrelease")
	}
}
