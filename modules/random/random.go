// Package random draws numbers, samples and passwords. It may import modules
// and the packages below it.
package random

import (
	"crypto/rand"
	"fmt"

	"brine/internal/chance"
	"brine/internal/digest"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns the random functions. Those that may go without a seed are not Pure.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "random.get_str", Doc: "Return a random text, fit for a password.", Example: "32 punctuation=False", Effect: function.Reads}, text),
		modules.Declare(function.Info{Name: "random.rand_int", Doc: "Return a random whole number.", Example: "1 60", Effect: function.Reads}, number),
		modules.Declare(function.Info{Name: "random.seed", Doc: "Return a number that looks random, and is always the same for this minion.", Example: "60", Effect: function.Pure}, stableNumber),
		modules.Declare(function.Info{Name: "random.sample", Doc: "Return some items of a list, none twice.", Example: "'[a, b, c]' 2", Effect: function.Reads},
			func(_ *modules.Host, a sampleArgs) (*value.List, error) {
				return chance.Sample(a.Items, a.Size, a.Seed)
			}),
		modules.Declare(function.Info{Name: "random.shuffle", Doc: "Return a list in a random order.", Example: "'[a, b, c]'", Effect: function.Reads},
			func(_ *modules.Host, a shuffleArgs) (*value.List, error) {
				return chance.Sample(a.Items, len(a.Items), a.Seed)
			}),
		modules.Declare(function.Info{Name: "random.hash", Doc: "Return the digest of a text.", Example: "'some text' sha256", Effect: function.Pure},
			func(_ *modules.Host, a hashArgs) (string, error) { return digest.Hex(a.Algorithm, a.Text) }),
		modules.Declare(function.Info{Name: "random.str_encode", Doc: "Encode a text as base64.", Example: "'some text'", Effect: function.Pure}, encode),
		modules.Declare(function.Info{Name: "random.shadow_hash", Doc: "Return a password's hash for /etc/shadow.", Example: "password=secret", Effect: function.Reads}, shadowHash),
	}
}

type textArgs struct {
	Length      int    `arg:"length" default:"20" doc:"The number of characters."`
	Chars       string `arg:"chars" doc:"The characters to choose from, in place of the classes below."`
	Lowercase   bool   `arg:"lowercase" default:"True" doc:"Choose from a to z."`
	Uppercase   bool   `arg:"uppercase" default:"True" doc:"Choose from A to Z."`
	Digits      bool   `arg:"digits" default:"True" doc:"Choose from 0 to 9."`
	Punctuation bool   `arg:"punctuation" default:"True" doc:"Choose from ASCII's punctuation."`
	Whitespace  bool   `arg:"whitespace" doc:"Choose from spaces, tabs and line ends."`
	Printable   bool   `arg:"printable" doc:"Choose from all five classes, whatever else is given."`
}

func text(_ *modules.Host, a textArgs) (string, error) {
	if a.Chars != "" && !a.Printable {
		return chance.Text(a.Length, a.Chars)
	}
	var alphabet string
	for class, wanted := range map[string]bool{
		chance.Lowercase: a.Lowercase, chance.Uppercase: a.Uppercase, chance.Digits: a.Digits,
		chance.Punctuation: a.Punctuation, chance.Whitespace: a.Whitespace,
	} {
		if wanted || a.Printable {
			alphabet += class
		}
	}
	return chance.Text(a.Length, alphabet)
}

type seedArgs struct {
	Seed value.Value `arg:"seed" doc:"A number or text. The same seed gives the same result."`
}

type numberArgs struct {
	First int `arg:"start" default:"1" doc:"The smallest result."`
	Last  int `arg:"end" default:"10" doc:"The largest result."`
	seedArgs
}

func number(_ *modules.Host, a numberArgs) (int, error) {
	source, err := chance.Seeded(a.Seed)
	if err != nil {
		return 0, err
	}
	return source.Between(a.First, a.Last)
}

type stableArgs struct {
	Range int         `arg:"range" default:"10" doc:"The result is from 0 to one less than this."`
	Seed  value.Value `arg:"hash" doc:"A number or text to use in place of the minion's id."`
}

func stableNumber(h *modules.Host, a stableArgs) (int, error) {
	if a.Seed == nil {
		a.Seed = value.String(h.Grain("id"))
	}
	return number(h, numberArgs{0, a.Range - 1, seedArgs{a.Seed}})
}

type listArgs struct {
	Items []value.Value `arg:"value,required" doc:"The list."`
}

type sampleArgs struct {
	listArgs
	Size int `arg:"size,required" doc:"How many items to draw."`
	seedArgs
}

type shuffleArgs struct {
	listArgs
	seedArgs
}

type hashArgs struct {
	Text      string `arg:"value,required" doc:"The text."`
	Algorithm string `arg:"algorithm" default:"sha512" doc:"The algorithm, such as md5 or sha256."`
}

type encodeArgs struct {
	Text    string `arg:"value,required" doc:"The text."`
	Encoder string `arg:"encoder" default:"base64" doc:"Only base64."`
}

func encode(_ *modules.Host, a encodeArgs) (string, error) {
	if a.Encoder != "base64" {
		return "", fmt.Errorf("the encoder must be base64, not %s", a.Encoder)
	}
	return digest.Base64(a.Text), nil
}

type shadowArgs struct {
	Salt      value.Value `arg:"crypt_salt" doc:"The salt. The default is a random one."`
	Password  *string     `arg:"password,secret" doc:"The password. The default is one that nobody knows."`
	Algorithm string      `arg:"algorithm" default:"sha512" doc:"As for shadow.gen_password."`
}

func shadowHash(h *modules.Host, a shadowArgs) (value.Value, error) {
	if a.Password == nil {
		a.Password = new(rand.Text())
	}
	return h.Call("shadow.gen_password", function.Keywords("password", a.Password, "crypt_salt", a.Salt, "algorithm", a.Algorithm))
}
