package keys

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
)

// Sealer encrypts what must wait on disk in full, under a key derived from a Pair.
type Sealer struct {
	cipher    cipher.AEAD
	digestKey []byte
}

// Sealer returns the pair's sealer.
func (p *Pair) Sealer() (*Sealer, error) {
	key, err := hkdf.Key(sha256.New, p.encoded, nil, "brine: data at rest", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return nil, err
	}
	digestKey, err := hkdf.Key(sha256.New, p.encoded, nil, "brine: digests", 32)
	return &Sealer{gcm, digestKey}, err
}

// Digest returns a digest by which nobody who lacks the pair can test a guess at data.
func (s *Sealer) Digest(data []byte) []byte {
	mac := hmac.New(sha256.New, s.digestKey)
	mac.Write(data)
	return mac.Sum(nil)
}

// Seal encrypts data, and binds it to the job that it belongs to.
func (s *Sealer) Seal(jid string, data []byte) []byte {
	return s.cipher.Seal(nil, nil, data, []byte(jid))
}

// Open is the reverse of Seal.
func (s *Sealer) Open(jid string, sealed []byte) ([]byte, error) {
	return s.cipher.Open(nil, nil, sealed, []byte(jid))
}
