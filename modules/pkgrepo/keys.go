package pkgrepo

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"

	"brine/modules/fetch"
	"brine/modules/file"
	"brine/modules/pkgrepo/keyring"
)

// KeyArgs say where a repository's signing key comes from.
type KeyArgs struct {
	URL           string   `arg:"key_url" doc:"apt: the URL or path of its signing key. One from a server is fetched only if the repository changes or its keyring is missing."`
	Text          string   `arg:"key_text" doc:"apt: its signing key."`
	IDs           []string `arg:"keyid" doc:"apt: the ids of its signing keys, to fetch from keyserver."`
	Server        string   `arg:"keyserver" doc:"apt: the key server."`
	AptKey        bool     `arg:"aptkey" default:"True" doc:"apt: without signed-by, trust the key for every repository. With signed-by, it goes into that keyring alone."`
	AllowInsecure bool     `arg:"allow_insecure_key" doc:"apt: fetch a key_url over plain http or ftp, where anyone on the way can swap the key."`
}

const (
	trustedFolder = "/etc/apt/trusted.gpg.d"
	keyringFolder = "/etc/apt/keyrings"
)

func trustedFiles() []string {
	return append([]string{"/etc/apt/trusted.gpg"}, file.Glob(trustedFolder+"/*.gpg", trustedFolder+"/*.asc")...)
}

// checked returns k with its ids in their plain form.
func (k KeyArgs) checked() (_ KeyArgs, err error) {
	switch byID := len(k.IDs) > 0; {
	case k.URL != "" && k.Text != "", byID && k.URL+k.Text != "":
		return k, errors.New(`give only one of "key_url", "key_text" and "keyid"`)
	case byID && k.Server == "":
		return k, errors.New("both keyserver and keyid options required.")
	}
	k.IDs, err = keyring.ParseIDs(k.IDs)
	return k, err
}

// keysIn passes over a file that is not a keyring, as apt does.
func (r apt) keysIn(paths ...string) (all keyring.Ring, err error) {
	for _, path := range paths {
		content, err := r.read(path)
		if err != nil {
			return nil, err
		}
		ring, _ := keyring.Parse(content)
		all = append(all, ring...)
	}
	return all, nil
}

// trusted returns the keys that apt accepts for a source with this keyring, which may be "".
func (r apt) trusted(signedBy string) (keyring.Ring, error) {
	if signedBy == "" {
		return r.keysIn(trustedFiles()...)
	}
	return r.keysIn(signedBy)
}

// planKeys adds the step that installs a repository's key, unless apt has it.
func (r apt) planKeys(edit *Edit, signedBy string, k KeyArgs) error {
	k, err := k.checked()
	if err != nil || k.URL+k.Text == "" && len(k.IDs) == 0 {
		return err
	}
	if signedBy, _, _ = strings.Cut(signedBy, ","); !strings.HasPrefix(signedBy, "/") {
		signedBy = "" // fingerprints, or a key that is embedded
	}
	if signedBy == "" && !k.AptKey {
		return errors.New("with aptkey: False, the source needs a signed-by option that names the keyring")
	}
	if edit.Empty() {
		if present, err := r.hasKeys(signedBy, k); present || err != nil {
			return err
		}
	}
	if !k.AllowInsecure && inTheClear(k.URL) {
		return errors.New("anyone on the way could swap the key of this key_url, and so become root here; " +
			"use https or salt://, or set allow_insecure_key: True")
	}
	edit.Keyring = cmp.Or(signedBy, trustedFolder)
	edit.before = func() error { return r.addKeys(signedBy, k) }
	return nil
}

// inTheClear says whether fetching a location crosses a network unprotected.
func inTheClear(location string) bool {
	address, err := url.Parse(location)
	return err == nil && (address.Scheme == "http" || address.Scheme == "ftp") &&
		address.Hostname() != "localhost" && !net.ParseIP(address.Hostname()).IsLoopback()
}

// hasKeys asks no server.
func (r apt) hasKeys(signedBy string, k KeyArgs) (bool, error) {
	trusted, err := r.trusted(signedBy)
	switch {
	case err != nil || len(trusted) == 0:
		return false, err
	case len(k.IDs) > 0 || fetch.IsRemote(k.URL):
		return !slices.ContainsFunc(k.IDs, func(id string) bool { return !trusted.Has(id) }), nil
	}
	wanted, err := r.fetchKeys(k, nil)
	return trusted.Covers(wanted), err
}

// addKeys puts keys into a keyring, beside those that it has, or else into a new one that apt trusts for every source.
func (r apt) addKeys(path string, k KeyArgs) error {
	r.read = readDisk
	trusted, err := r.trusted(path)
	if err != nil {
		return err
	}
	wanted, err := r.fetchKeys(k, trusted)
	switch {
	case err != nil || trusted.Covers(wanted):
		return err
	case path == "":
		path, trusted = trustedFolder+"/"+wanted[0].Fingerprints[0]+".gpg", nil
	}
	return File{path, trusted.With(wanted).Content(path)}.write()
}

// RemoveKeys plans to take keys out of apt's keyrings.
func RemoveKeys(read Reader, ids []string) (*Edit, error) {
	ids, err := keyring.ParseIDs(ids)
	if err != nil || len(ids) == 0 {
		return &Edit{}, err
	}
	edit := &Edit{}
	for _, path := range append(trustedFiles(), file.Glob(keyringFolder+"/*.*")...) {
		ring, err := apt{read: read}.keysIn(path)
		switch rest := ring.Without(ids...); {
		case err != nil:
			return nil, err
		case len(rest) == len(ring):
		case len(rest) == 0:
			edit.Files = append(edit.Files, File{Path: path})
		default:
			edit.Files = append(edit.Files, File{path, rest.Content(path)})
		}
	}
	return edit, nil
}
