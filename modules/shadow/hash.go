package shadow

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/subtle"
	"errors"
	"fmt"
	"hash"
	"strconv"
	"strings"

	"github.com/go-crypt/x/bcrypt"
	"github.com/go-crypt/x/crypt"
	"github.com/go-crypt/x/yescrypt"

	"brine/internal/function"
	"brine/modules"
)

type genPasswordArgs struct {
	Password  string `arg:"password,required,secret" doc:"The plain password."`
	Salt      string `arg:"crypt_salt" doc:"The salt, perhaps after rounds=N$. The default is a random one."`
	Algorithm string `arg:"algorithm" default:"sha512" doc:"sha512, sha256, blowfish, yescrypt or md5."`
}

func genPasswordFunction() *modules.Func {
	return modules.Declare(function.Info{Name: "shadow.gen_password", Doc: "Hash a password as the shadow file holds it.", Example: "'open sesame'", Effect: function.Reads},
		func(_ *modules.Host, a genPasswordArgs) (string, error) { return Hash(a.Password, a.Salt, a.Algorithm) })
}

// maxPassword is the C library's limit, past which nobody could log in.
const maxPassword = 511

// Hash hashes a password as crypt(3) does. An empty salt asks for a random one.
func Hash(password, salt, algorithm string) (string, error) {
	if len(password) > maxPassword {
		return "", fmt.Errorf("a password can have at most %d bytes", maxPassword)
	}
	random := rand.Text()
	switch algorithm {
	case "sha512":
		return shaCrypt("$6$", sha512.New, password, cmp.Or(salt, random))
	case "sha256":
		return shaCrypt("$5$", sha256.New, password, cmp.Or(salt, random))
	case "md5":
		salt = cutSalt(cmp.Or(salt, random), 8)
		return "$1$" + salt + "$" + string(crypt.KeyMD5Crypt([]byte(password), []byte(salt))), nil
	case "yescrypt":
		hashed, err := yescrypt.Hash([]byte(password), []byte("$y$"+cmp.Or(salt, "j9T$"+random[:24])))
		return string(hashed), err
	case "blowfish":
		return blowfishCrypt(password, cmp.Or(salt, "12$"+random[:21]+"."))
	}
	return "", fmt.Errorf("Cannot hash using '%s' hash algorithm; use sha512, sha256, blowfish, yescrypt or md5", algorithm)
}

func cutSalt(salt string, limit int) string {
	salt, _, _ = strings.Cut(salt, "$")
	return salt[:min(len(salt), limit)]
}

func shaCrypt(prefix string, digest func() hash.Hash, password, salt string) (string, error) {
	rounds := 5000
	if setting, ok := strings.CutPrefix(salt, "rounds="); ok {
		var count string
		count, salt, _ = strings.Cut(setting, "$")
		if rounds, _ = strconv.Atoi(count); rounds < 1000 || rounds > 10_000_000 {
			return "", errors.New("rounds must be between 1000 and 10000000")
		}
		prefix += "rounds=" + count + "$"
	}
	salt = cutSalt(salt, 16)
	return prefix + salt + "$" + string(crypt.KeySHACrypt(digest, []byte(password), []byte(salt), rounds)), nil
}

func blowfishCrypt(password, setting string) (string, error) {
	costText, salt, _ := strings.Cut(setting, "$")
	cost, err := strconv.Atoi(costText)
	raw, saltErr := bcrypt.Base64Decode([]byte(cutSalt(salt, 22)))
	if err != nil || saltErr != nil || cost > 18 {
		return "", errors.New("a blowfish salt is a cost of up to 18, a $ and 22 characters")
	}
	hashed, err := bcrypt.GenerateFromPasswordSalt([]byte(password), raw, cost)
	return strings.Replace(string(hashed), "$2a$", "$2b$", 1), err
}

// Opens says whether hashed is the hash of a password.
func Opens(password, hashed string) bool {
	id, setting, _ := strings.Cut(strings.TrimPrefix(hashed, "$"), "$")
	algorithm := map[string]string{"6": "sha512", "5": "sha256", "1": "md5", "y": "yescrypt", "2a": "blowfish", "2b": "blowfish", "2y": "blowfish"}[id]
	again, err := Hash(password, setting, algorithm)
	if err != nil {
		return false
	}
	_, again, _ = strings.Cut(again[1:], "$")
	return subtle.ConstantTimeCompare([]byte(again), []byte(setting)) == 1
}
