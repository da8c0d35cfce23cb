package file_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/states/statetest"
)

func TestTidiedKeepsWhatIsYoungOrExcluded(t *testing.T) {
	dir := t.TempDir()
	testhost.Shell(t, "cd "+dir+`; mkdir -p logs/busy logs/idle big; echo 12345 >big/large; echo 1 >big/small; cd logs; touch new.log busy/new.log
		touch -d 2020-01-01 old.log keep.log idle/old.log busy/old.log idle busy`)
	statetest.Check(t, statetest.Case{
		SLS: dir + "/logs: {file.tidied: [age: 5, time_comparison: mtime, rmdirs: True, exclude: [keep]]}\n" +
			dir + "/big: {file.tidied: [age: 5, size: 4, matches: ['l|s']]}",
		Verify: func(t *testing.T) {
			testhost.Expect(t, "cd "+dir+"; find * | sort | xargs", "big big/small logs logs/busy logs/busy/new.log logs/keep.log logs/new.log")
		},
	})
}
