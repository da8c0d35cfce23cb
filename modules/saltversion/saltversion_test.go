package saltversion_test

import (
	"testing"

	"brine/modules"
	"brine/modules/moduletest"
	"brine/modules/saltversion"
)

func TestCodeNames(t *testing.T) {
	all := func(name string) string {
		return "{% for f in ['get_release_number', 'less_than', 'equal', 'greater_than'] %}{{ salt['salt_version.' ~ f]('" + name + "') }} {% endfor %}"
	}
	moduletest.Templates(t, moduletest.Setup{Functions: [][]*modules.Func{saltversion.Functions()}}, [][2]string{
		{all("Fluorine"), "2019.2 False False True "},
		{all("neon"), "3000 False False True "},
		{all("Sulfur"), "3006 False True False "},
		{all("Chlorine"), "3007 True False False "},
		{all("Kryptonite"), "None False False False "},
	})
}
