package gpg_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"brine/internal/render/gpg"
	"brine/internal/source"
	"brine/internal/testhost"
	"brine/internal/value"
)

func TestDecrypt(t *testing.T) {
	testhost.Need(t, "gpg", "gpgconf")
	dir := t.TempDir()
	run := func(input string, args ...string) string {
		command := exec.Command("gpg", append([]string{"--homedir", dir, "--batch", "--quiet"}, args...)...)
		command.Stdin = strings.NewReader(input)
		output, err := command.Output()
		if err != nil {
			t.Fatal(args, err)
		}
		return string(output)
	}
	t.Cleanup(func() { _ = exec.Command("gpgconf", "--homedir", dir, "--kill", "gpg-agent").Run() })
	run("", "--passphrase", "", "--quick-generate-key", "master@example.com", "future-default", "default", "never")
	message := run("left 4\nright 19", "--armor", "--trust-model", "always", "--encrypt", "-r", "master@example.com")

	var found []string
	decrypt := func(text string) (value.Value, error) {
		data := value.NewMap(0)
		data.SetAt(value.String("safe"), value.Of([]string{"plain\n", text}), source.Pos{File: "data.sls", Line: 3})
		d := gpg.Decrypter{Ctx: t.Context(), KeyDir: dir, Found: func(secrets ...string) { found = append(found, secrets...) }}
		return d.Value(data, source.Pos{})
	}
	got, err := decrypt("code: " + message)
	if want := `{'safe': ['plain\n', 'code: left 4\nright 19']}`; err != nil || value.Repr(got) != want || !slices.Equal(found, []string{"left 4\nright 19"}) {
		t.Fatalf("got %s and the secrets %q, %v", value.Repr(got), found, err)
	}
	if _, err := decrypt(message[:len(message)/2]); err == nil || !strings.Contains(err.Error(), "has no end") {
		t.Errorf("half a message gave %v", err)
	}
	if err := os.RemoveAll(filepath.Join(dir, "private-keys-v1.d")); err != nil {
		t.Fatal(err)
	}
	if _, err := decrypt(message); err == nil || !strings.Contains(err.Error(), "cannot decrypt") {
		t.Errorf("without the key, the message gave %v", err)
	}
}
