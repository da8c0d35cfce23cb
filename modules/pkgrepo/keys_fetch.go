package pkgrepo

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"brine/modules/fetch"
	"brine/modules/pkgrepo/keyring"
)

// fetchKeys does not ask a key server for keys that are at hand.
func (r apt) fetchKeys(k KeyArgs, atHand keyring.Ring) (ring keyring.Ring, err error) {
	switch {
	case k.Text != "":
		return parseKeys(k.Text, "the key's text")
	case k.URL != "":
		return r.download(k.URL)
	}
	for _, id := range k.IDs {
		if atHand.Has(id) {
			continue
		}
		served, err := r.download(lookupURL(k.Server, id))
		if err != nil {
			return nil, err
		}
		// A server must not slip in other keys.
		if served = slices.DeleteFunc(served, func(key keyring.Key) bool { return !key.Has(id) }); len(served) != 1 {
			return nil, fmt.Errorf("%s gave %d keys with the id %s; it must be one", fetch.Redact(k.Server), len(served), id)
		}
		ring = append(ring, served...)
	}
	return ring, nil
}

// lookupURL is where a key server has a key. As for gpg, a bare host is asked in HKP.
func lookupURL(server, id string) string {
	if !strings.Contains(server, "://") {
		server = "hkp://" + server
	}
	if address, err := url.Parse(server); err == nil && address.Scheme == "hkp" && address.Port() == "" {
		address.Host += ":11371"
		server = address.String()
	}
	if rest, isHKP := strings.CutPrefix(server, "hkp"); isHKP {
		server = "http" + rest
	}
	return strings.TrimRight(server, "/") + "/pks/lookup?op=get&options=mr&search=0x" + id
}

func (r apt) download(location string) (keyring.Ring, error) {
	file, err := fetch.Get(r.h, location)
	if err != nil {
		return nil, err
	}
	content, err := file.Text()
	if err != nil {
		return nil, err
	}
	return parseKeys(content, file.URL)
}

func parseKeys(content, origin string) (keyring.Ring, error) {
	ring, err := keyring.Parse(content)
	if err != nil || len(ring) == 0 {
		return nil, fmt.Errorf("%s is not a public OpenPGP key: %w", origin, cmp.Or(err, errors.New("it holds none")))
	}
	return ring, nil
}
