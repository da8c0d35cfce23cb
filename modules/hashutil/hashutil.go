// Package hashutil hashes, signs and encodes text and files. It may import
// modules and the packages below it.
package hashutil

import (
	"crypto/hmac"
	"encoding/hex"
	"strings"

	"brine/internal/digest"
	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

// Functions returns the hashutil functions.
func Functions() []*modules.Func {
	return []*modules.Func{
		modules.Declare(function.Info{Name: "hashutil.digest", Doc: "Return the digest of a text.", Example: "'some text' sha256", Effect: function.Pure},
			func(_ *modules.Host, a digestArgs) (string, error) { return digest.Hex(a.Algorithm, a.Text) }),
		digestBy("md5"), digestBy("sha256"), digestBy("sha512"),
		modules.Declare(function.Info{Name: "hashutil.digest_file", Doc: "Return the digest of a file.", Example: "/etc/hosts sha256", Effect: function.Reads}, digestFile),

		modules.Declare(function.Info{Name: "hashutil.base64_b64encode", Doc: "Encode a text as base64, on one line.", Example: "'some text'", Effect: function.Pure},
			func(_ *modules.Host, a textArgs) (string, error) { return digest.Base64(a.Text), nil }),
		modules.Declare(function.Info{Name: "hashutil.base64_encodestring", Doc: "Encode a text as base64, in lines of 76 characters.", Example: "'some text'", Effect: function.Pure},
			func(_ *modules.Host, a textArgs) (string, error) { return base64Lines([]byte(a.Text)), nil }),
		modules.Declare(function.Info{Name: "hashutil.base64_b64decode", Aliases: []string{"hashutil.base64_decodestring"}, Doc: "Decode base64.", Example: "c29tZSB0ZXh0", Effect: function.Pure},
			func(_ *modules.Host, a textArgs) (value.Value, error) { return digest.FromBase64(a.Text) }),
		modules.Declare(function.Info{Name: "hashutil.base64_encodefile", Doc: "Encode a file as base64, in lines of 76 characters.", Example: "/etc/hosts", Effect: function.Reads}, encodeFile),
		modules.Declare(function.Info{Name: "hashutil.base64_decodefile", Doc: "Decode base64 into a file.", Example: "c29tZSB0ZXh0 /tmp/decoded"}, decodeFile),

		modules.Declare(function.Info{Name: "hashutil.hmac_compute", Doc: "Return the HMAC-SHA256 of a text, in hexadecimal.", Example: "'some text' 'the secret'", Effect: function.Pure},
			func(_ *modules.Host, a signArgs) (string, error) { return digest.Sign(a.Text, a.Secret), nil }),
		modules.Declare(function.Info{Name: "hashutil.hmac_signature", Doc: "Check an HMAC-SHA256 that is written in base64.", Example: "'some text' 'the secret' SIGNATURE", Effect: function.Pure},
			func(_ *modules.Host, a verifyArgs) (bool, error) {
				return digest.Verify(a.Text, a.Secret, a.Signature), nil
			}),
		modules.Declare(function.Info{Name: "hashutil.github_signature", Doc: "Check the signature of a GitHub webhook.", Example: "'{}' 'the secret' sha256=HEX", Effect: function.Pure}, verifyWebhook),
	}
}

type textArgs struct {
	Text string `arg:"instr,required" doc:"The text."`
}

type algorithmArgs struct {
	Algorithm string `arg:"checksum" default:"md5" doc:"The algorithm, such as md5, sha256 or sha512."`
}

type digestArgs struct {
	textArgs
	algorithmArgs
}

func digestBy(algorithm string) *modules.Func {
	info := function.Info{Name: "hashutil." + algorithm + "_digest", Doc: "Return the " + algorithm + " digest of a text.", Example: "'some text'", Effect: function.Pure}
	return modules.Declare(info, func(_ *modules.Host, a textArgs) (string, error) { return digest.Hex(algorithm, a.Text) })
}

type signArgs struct {
	Text   string `arg:"string,required" doc:"The text."`
	Secret string `arg:"shared_secret,required,secret" doc:"The key."`
}

type verifyArgs struct {
	signArgs
	Signature string `arg:"challenge_hmac,required" doc:"The signature to check."`
}

func verifyWebhook(_ *modules.Host, a verifyArgs) (bool, error) {
	name, signature, _ := strings.Cut(a.Signature, "=")
	algorithm, err := digest.Named(name)
	if err != nil {
		return false, err
	}
	return hmac.Equal(hex.AppendEncode(nil, algorithm.HMAC(a.Text, a.Secret)), []byte(signature)), nil
}
