package keys_test

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"brine/internal/config"
	"brine/internal/value"
	"brine/keys"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, why string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), why) {
		t.Errorf("got %v; want %q", err, why)
	}
}

func newKey() keys.Public {
	public, _, _ := ed25519.GenerateKey(nil)
	return must(keys.PublicOf(public))
}

// Salt 3006.0 made testdata/salt.pub, and printed these with salt-key -f.
const (
	saltSHA256 = "07:3f:b2:39:cd:c3:34:97:13:0c:98:9b:4f:1f:9f:94:25:75:42:8a:9f:84:90:0d:dd:43:cc:0d:3e:b4:40:99"
	saltMD5    = "b5:7c:d5:1a:a2:22:7d:11:43:b2:55:00:08:39:53:25"
)

func TestFingerprintsAreSalts(t *testing.T) {
	file := must(os.ReadFile("testdata/salt.pub"))
	key := must(keys.ReadPublic("testdata/salt.pub"))
	edited := append([]byte("\ufeff"), bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n"))...)
	for _, text := range [][]byte{file, key.PEM(), edited} {
		if sha, md5 := must(keys.Fingerprint(text, "sha256")), must(keys.Fingerprint(text, "md5")); sha != saltSHA256 || md5 != saltMD5 {
			t.Errorf("%q has the fingerprints %s and %s", text, sha, md5)
		}
		path := filepath.Join(t.TempDir(), "key")
		if check(t, os.WriteFile(path, text, 0o644)); must(keys.ReadPublic(path)) != key {
			t.Errorf("%q is another key", text)
		}
	}
	_, err := keys.Fingerprint(file, "crc")
	refused(t, err, "use md5, sha1")
}

func TestAnRSAKeyInSaltsFormWorksUnchanged(t *testing.T) {
	dir, private := t.TempDir(), must(rsa.GenerateKey(rand.Reader, 2048))
	text := bytes.TrimSpace(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(private)}))
	check(t, os.WriteFile(dir+"/minion.pem", text, 0o400))
	pair := must(keys.LoadPair(dir, "minion"))
	certificate := must(x509.ParseCertificate(must(pair.Certificate()).Certificate[0]))
	if !private.PublicKey.Equal(certificate.PublicKey) || must(keys.ReadPublic(dir+"/minion.pub")) != pair.Public {
		t.Error("the pair has another key")
	}
	if !bytes.Equal(must(os.ReadFile(dir+"/minion.pem")), text) {
		t.Error("the file has changed")
	}
}

func TestProgramsThatStartTogetherGetOnePrivateKey(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "pki")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if must(keys.LoadPair(dir, "minion")).Public != must(keys.ReadPublic(dir+"/minion.pub")) {
				t.Error("there are two keys")
			}
		})
	}
	group.Wait()
	if file, folder := must(os.Stat(dir+"/minion.pem")).Mode(), must(os.Stat(dir)).Mode(); (file|folder)&0o077 != 0 {
		t.Errorf("the modes are %v and %v", file, folder)
	}
}

func TestABrokenPrivateKeyIsNotReplaced(t *testing.T) {
	for _, text := range []string{"", "junk", "-----BEGIN RSA PRIVATE KEY-----\nAAAA\n-----END RSA PRIVATE KEY-----\n", string(newKey().PEM())} {
		dir := t.TempDir()
		check(t, os.WriteFile(dir+"/master.pem", []byte(text), 0o400))
		_, err := keys.LoadPair(dir, "master")
		if refused(t, err, "master.pem holds no usable private key"); string(must(os.ReadFile(dir+"/master.pem"))) != text {
			t.Errorf("%q was replaced", text)
		}
	}
}

// Operators compare the fingerprint of the .pub file with the one that the other side shows.
func TestANewPrivateKeyReplacesTheOldPublicOne(t *testing.T) {
	dir := t.TempDir()
	must(keys.LoadPair(dir, "minion"))
	check(t, os.Remove(dir+"/minion.pem"))
	if must(keys.LoadPair(dir, "minion")).Public != must(keys.ReadPublic(dir+"/minion.pub")) {
		t.Error("minion.pub holds the old key")
	}
}

func TestSealedDataOpensOnlyForItsKeyAndJob(t *testing.T) {
	dir := t.TempDir()
	sealer := func(name string) *keys.Sealer { return must(must(keys.LoadPair(dir, name)).Sealer()) }
	sealed := sealer("a").Seal("1", []byte("secret"))
	if bytes.Contains(sealed, []byte("secret")) || string(must(sealer("a").Open("1", sealed))) != "secret" {
		t.Errorf("sealed as %q", sealed)
	}
	_, otherKey := sealer("b").Open("1", sealed)
	_, otherJob := sealer("a").Open("2", sealed)
	_, cutOff := sealer("a").Open("1", sealed[:3])
	if otherKey == nil || otherJob == nil || cutOff == nil {
		t.Errorf("got %v, %v and %v", otherKey, otherJob, cutOff)
	}
}

func TestTheFirstMasterIsPinned(t *testing.T) {
	c := config.New(config.Minion, value.MapOf("pki_dir", t.TempDir()))
	first, second := newKey(), newKey()
	check(t, keys.CheckMaster(c, second)) // a key that is only offered pins nothing
	check(t, keys.PinMaster(c, first))
	refused(t, keys.CheckMaster(c, second), "key has changed")
	refused(t, keys.PinMaster(c, second), "key has changed")
	check(t, keys.PinMaster(c, first))

	check(t, os.WriteFile(c.Path("pki_dir", keys.PinFile), nil, 0o644))
	refused(t, keys.PinMaster(c, second), "holds no public key")
}

func TestMasterFingerDecidesBeforeAnyPin(t *testing.T) {
	for hashType, finger := range map[string]string{"sha256": saltSHA256, "md5": strings.ToUpper(saltMD5)} {
		c := config.New(config.Minion, value.MapOf("pki_dir", t.TempDir(), "master_finger", finger, "hash_type", hashType))
		check(t, keys.CheckMaster(c, must(keys.ReadPublic("testdata/salt.pub"))))
		refused(t, keys.CheckMaster(c, newKey()), "but master_finger is")
	}
}
