package filter

import (
	"cmp"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"strconv"

	"github.com/google/uuid"

	"brine/internal/chance"
	"brine/internal/digest"
	"brine/internal/function"
	"brine/internal/jinja"
	"brine/internal/value"
)

func hashFilters() []jinja.Filter {
	return []jinja.Filter{
		simple("md5", digest.Algorithm(md5.New).Hex),
		simple("sha1", digest.Algorithm(sha1.New).Hex),
		simple("sha256", digest.Algorithm(sha256.New).Hex),
		simple("sha512", digest.Algorithm(sha512.New).Hex),
		simple("base64_encode", digest.Base64),
		fallible("base64_decode", digest.FromBase64),
		plain("hmac", func(_ *jinja.Call, a verifyArgs) (bool, error) {
			return digest.Verify(a.Text, a.Secret, a.Signature), nil
		}),
		plain("hmac_compute", func(_ *jinja.Call, a signArgs) (string, error) { return digest.Sign(a.Text, a.Secret), nil }),
		simple("uuid", nameUUID),
		impure(plain("random_hash", randomHash)),
		impure(plain("rand_str", randomHash)),
		impure(costly(fallible("random_str", randomText))),
		impure(simple("gen_mac", randomMAC)),
		impure(jinja.Filter{Name: "random", Run: randomItem}),
		plain("random_sample", sample),
		plain("random_shuffle", shuffle),
	}
}

type signArgs struct {
	Text   string `arg:"string,required"`
	Secret string `arg:"shared_secret,required"`
}

type verifyArgs struct {
	signArgs
	Signature string `arg:"challenge_hmac,required"`
}

// saltNamespace is the one in which Salt makes its name-based UUIDs.
const saltNamespace = "91633ebf-1c86-5e33-935a-28061f4b480e"

func nameUUID(name string) string {
	return uuid.NewSHA1(uuid.MustParse(saltNamespace), []byte(name)).String()
}

type randomHashArgs struct {
	Largest   int    `arg:"size,required"`
	Algorithm string `arg:"hash_type"`
}

func randomHash(_ *jinja.Call, a randomHashArgs) (string, error) {
	n, err := chance.Source{}.Between(0, a.Largest)
	if err != nil {
		return "", err
	}
	return digest.Hex(cmp.Or(a.Algorithm, "md5"), strconv.Itoa(n))
}

func randomText(length int) (string, error) {
	return chance.Text(length, chance.Lowercase+chance.Uppercase+chance.Digits+"+/")
}

func randomMAC(prefix string) string {
	var s chance.Source
	return fmt.Sprintf("%s:%02X:%02X:%02X", prefix, s.Index(256), s.Index(256), s.Index(256))
}

// randomItem is Jinja's own filter, which is listed here to be marked as impure.
func randomItem(c *jinja.Call, v value.Value, args function.Args) (value.Value, error) {
	return c.Builtin("random", v, args)
}

type sampleArgs struct {
	Value value.Value `arg:"value,required"`
	Size  int         `arg:"size,required"`
	Seed  value.Value `arg:"seed"`
}

func sample(c *jinja.Call, a sampleArgs) (*value.List, error) {
	items, err := c.Items(a.Value)
	if err != nil {
		return nil, err
	}
	if a.Seed == nil {
		hostOf(c).MarkImpure()
	}
	return chance.Sample(items, a.Size, a.Seed)
}

type shuffleArgs struct {
	Value value.Value `arg:"value,required"`
	Seed  value.Value `arg:"seed"`
}

func shuffle(c *jinja.Call, a shuffleArgs) (*value.List, error) {
	items, err := c.Items(a.Value)
	if err != nil {
		return nil, err
	}
	return sample(c, sampleArgs{a.Value, len(items), a.Seed})
}
