package pkg

import (
	"os"
	"testing"

	"brine/internal/value"
	"brine/modules/moduletest"
)

func TestLockedName(t *testing.T) {
	for lock, want := range map[string]string{"a-b-0:1.0-1.el9.*": "a-b", "2:a-b-1.0-1.el7.*": "a-b", "# added 2020-01-02": "", "!a-0:1-1.*": ""} {
		if got := lockedName(lock); got != want {
			t.Errorf("%q locks %q, want %q", lock, got, want)
		}
	}
}

func TestParseListOfYum(t *testing.T) {
	d := dnf{h: moduletest.NewHost(t, moduletest.Setup{Grains: value.MapOf("osarch", "x86_64")})}
	offers := d.parseList("Loaded plugins: a\nlong.name.x86_64\n    1:2-1.el7   base\nlib.i686 1-1 @base\nlib.src 9-1 base\nObsoleting Packages\nold.noarch 1-1 base\n")
	if len(offers) != 2 || offers["long.name"].Candidate != "1:2-1.el7" || offers["lib.i686"].Candidate != "1-1" {
		t.Errorf("read %v", offers)
	}
}

func BenchmarkReadDpkgStatus(b *testing.B) {
	if _, err := os.Stat(dpkgStatus); err != nil {
		b.Skip("needs dpkg")
	}
	a := apt{h: moduletest.NewHost(b, moduletest.Setup{})}
	for b.Loop() {
		if _, err := a.readDatabase(); err != nil {
			b.Fatal(err)
		}
	}
}
