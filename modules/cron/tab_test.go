package cron

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestEditingKeepsWhatItDoesNotUnderstand(t *testing.T) {
	tab := Parse("# mine\n\n1 2 3 4 5 x\n" + marker + "\nPATH = /bin\n0\t1 * * *\tlegacy  a=b\nodd line\n# last words")
	if status, err := SetJob(Job{Times: Times{"0", "1"}, Command: "legacy  a=b", Identifier: "id"})(tab); status != Updated {
		t.Fatal(status, err)
	}
	want := "# mine\n\n1 2 3 4 5 x\n" + marker + "\nPATH=/bin\n# SALT_CRON_IDENTIFIER:id\n0 1 * * * legacy  a=b\nodd line\n# last words\n"
	if got := tab.String(); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestAJobThatWasSetIsPresent(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab #=@*%é\t")), 0, 8, -1)
	field := rapid.SampledFrom([]string{"", "*", "1", "*/2", "1-5", "random", "2:6"})
	rapid.Check(t, func(t *rapid.T) {
		job := Job{
			Special: rapid.SampledFrom([]string{"", "@daily"}).Draw(t, "special"), Command: "x" + text.Draw(t, "command"),
			Identifier: text.Draw(t, "identifier"), Disabled: rapid.Bool().Draw(t, "disabled"),
			Comment: new(strings.Join(rapid.SliceOfN(text, 0, 3).Draw(t, "comment"), "\n")),
		}
		for i := range job.Times {
			job.Times[i] = field.Draw(t, "field"+strconv.Itoa(i))
		}
		tab := &Tab{}
		if status, err := SetJob(job)(tab); status != New {
			t.Fatal(status, err)
		}
		if status, err := SetJob(job)(Parse(tab.String())); status != Present {
			t.Fatalf("%s, %v in\n%s", status, err, tab)
		}
	})
}

func TestWhatWouldBreakALineIsRefused(t *testing.T) {
	for i, edit := range []Edit{
		SetJob(Job{Command: "a\n* * * * * b"}), SetJob(Job{Command: "a", Identifier: "b\nc"}), SetJob(Job{Command: "a", Special: "daily"}),
		SetJob(Job{Command: "a", Times: Times{"1 2"}}), SetJob(Job{Command: "a", Times: Times{"0", "1-24"}}),
		SetVariable("A", "b\nC=d"), SetVariable("A B", "c"),
	} {
		if status, err := edit(&Tab{}); err == nil {
			t.Errorf("edit %d: %s", i, status)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("# c SALT_CRON_IDENTIFIER:x\n#DISABLED#@daily a\nA=b\n* * * * * c\n")
	f.Fuzz(func(t *testing.T, content string) {
		tab := Parse(marker + "\n" + content)
		if again := Parse(tab.String()); len(again.Jobs) != len(tab.Jobs) || len(again.Env) != len(tab.Env) {
			t.Errorf("%q became %q", tab, again)
		}
	})
}
