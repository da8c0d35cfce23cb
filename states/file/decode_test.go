package file_test

import (
	"testing"

	"brine/internal/testhost"
	"brine/internal/value"
	"brine/states/statetest"
)

func TestDecode(t *testing.T) {
	dir := t.TempDir()
	results := statetest.Check(t, statetest.Case{
		SLS:     dir + "/a: {file.decode: [encoded_data: aGk=]}\n" + dir + "/b: {file.decode: [contents_pillar: data]}",
		Pillar:  value.MapOf("data", "dGhl\ncmU=\n"),
		Folders: []string{dir},
		Verify:  func(t *testing.T) { testhost.Expect(t, "cat "+dir+"/[ab]", "hithere") },
	})
	if got := value.Repr(results[0].Changes); got != "{'old': None, 'new': '49f68a5c8493ec2c0bf489821c21fc3b'}" {
		t.Errorf("the changes are %s", got)
	}
}
