package shadow_test

import (
	"testing"

	"brine/modules/shadow"
)

func TestOpensHashesOfTheCLibrary(t *testing.T) {
	for _, hash := range []string{
		"$1$abc$44eZO1JyZwVO823Gpkmj1/",
		"$5$abc$8Mqx8s5XbMy4.t/GPRYP/WFgAs10n3M0UgE.XtuRUh4",
		"$6$abc$M/lurwVOflnf5n.tH/dDaqEU4yVL0lTr8UYSzNaQrRawlVuw/tVCV8H48kYgxzKp.2pOpY1xGyUcxKXLhkdmQ1",
		"$6$rounds=1000$abcdefghijklmnop$ZUyAnrgv3ZK93hwWPc5Ckgeuu8uM6Fe67ZPqvt91IYwKhKA5J2vIv7SF51HP3G497JqCvXlaj7/UelQ4f6960/",
		"$2b$04$abcdefghijklmnopqrstuuRYHuwq6VOVEg5t5gHn6M9LpGL5NoXYi",
		"$y$j9T$abcdefghijklmnop$wxRfFgCYf9cwJfpefcc5BVtBHS/pVcmPEXC6Do4NUs0",
	} {
		if !shadow.Opens("sésame", hash) || shadow.Opens("other", hash) {
			t.Error(hash)
		}
	}
}

func TestHashesAreSaltedAfresh(t *testing.T) {
	for _, algorithm := range []string{"sha512", "sha256", "md5", "yescrypt"} {
		first, err := shadow.Hash("sesame", "", algorithm)
		if second, _ := shadow.Hash("sesame", "", algorithm); err != nil || first == second || !shadow.Opens("sesame", first) {
			t.Errorf("%s: got %s and %s, %v", algorithm, first, second, err)
		}
	}
}

func TestNoPasswordOpensWhatIsNoHash(t *testing.T) {
	for _, hash := range []string{"", "!", "*", "$", "$6$", "$y$", "$y$j9T", "$2b$", "$2b$04$x", "$6$rounds=x$a$b"} {
		if shadow.Opens("", hash) {
			t.Errorf("%q", hash)
		}
	}
}
