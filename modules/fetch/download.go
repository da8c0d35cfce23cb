package fetch

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"time"

	"brine/internal/atomicfile"
	"brine/modules"
)

// patience is how long a server may stay silent.
const patience = time.Minute

// DownloadError says that a server did not give a file.
type DownloadError struct {
	URL string // without credentials
	Err error
}

func (e *DownloadError) Error() string { return fmt.Sprintf("Failed to cache %s: %v", e.URL, e.Err) }

// download is a file on an HTTP server. It is read from a copy in the cache.
type download struct {
	Request
	h        *modules.Host
	address  *url.URL
	shown    string
	path     string
	expected Digest
	copy     *os.File // stays readable after Release
}

func (r Request) onServer(h *modules.Host, location string) (*File, error) {
	address, err := parseRemote(location)
	if err != nil {
		return nil, err
	}
	d := &download{Request: r, h: h, address: address, shown: Redact(location), path: downloadPath(h, address)}
	if len(r.Source) > 1 && d.ask(http.MethodHead, "", func(*http.Response) error { return nil }) != nil {
		return nil, notFound(d.shown)
	}
	if d.expected, err = r.Expected(h, location); err != nil {
		return nil, err
	}
	if d.expected.Type == "" && !r.SkipVerify && !r.UseETag && !r.Fresh {
		return nil, fmt.Errorf("Unable to verify upstream hash of source file %s, please set source_hash or set skip_verify to True", d.shown)
	}
	return &File{URL: d.shown, origin: d}, nil
}

func parseRemote(location string) (*url.URL, error) {
	address, err := url.Parse(location)
	if err != nil || !IsRemote(location) {
		// The parser's own error quotes the credentials.
		return nil, fmt.Errorf("%s is not a valid URL; percent-encode its special characters", Redact(location))
	}
	return address, nil
}

// downloadPath keeps the file's name, by which programs tell its format.
func downloadPath(h *modules.Host, address *url.URL) string {
	key := sha256.Sum256([]byte(address.String()))
	return h.Config.DataPath("downloads", fmt.Sprintf("%x", key[:12]), path.Base(path.Join("/download", path.Clean("/"+address.Path))))
}

func (d *download) Digest() (Digest, error) {
	if d.expected.Type != "" {
		return d.expected, nil
	}
	content, err := d.Open()
	if err != nil {
		return Digest{}, err
	}
	return Sum(SHA256, content)
}

func (d *download) Open() (io.ReadCloser, error) {
	if d.copy == nil {
		if _, err := d.Path(); err != nil {
			return nil, err
		}
		d.Release()
	}
	const toTheEnd = 1 << 62
	return io.NopCloser(io.NewSectionReader(d.copy, 0, toTheEnd)), nil
}

func (d *download) Path() (string, error) {
	_, err := os.Stat(d.path)
	if err == nil && d.copy != nil {
		return d.path, nil
	}
	if cached := err == nil; !cached || !d.trustsCache() {
		if err := d.refresh(cached); err != nil {
			return "", err
		}
	}
	d.copy, err = os.Open(d.path)
	return d.path, err
}

func (d *download) Release() {
	if !d.KeepSource {
		_ = os.RemoveAll(path.Dir(d.path)) // a copy that stays does no harm
	}
}

func (d *download) trustsCache() bool {
	if d.expected.Type == "" {
		return !d.Fresh && !d.UseETag
	}
	cached, err := SumFile(d.expected.Type, d.path)
	return err == nil && cached == d.expected
}

func (d *download) refresh(cached bool) error {
	var etag []byte
	etagPath := d.path + ".etag"
	if cached && d.UseETag && d.expected.Type == "" {
		etag, _ = os.ReadFile(etagPath) // without one, the file is downloaded
	}
	return d.ask(http.MethodGet, string(etag), func(response *http.Response) error {
		if response.StatusCode == http.StatusNotModified {
			return nil
		}
		if err := Store(d.path, verify(response.Body, d.expected, d.shown)); err != nil || !d.UseETag {
			return err
		}
		return atomicfile.Write(etagPath, []byte(response.Header.Get("ETag")), 0o600)
	})
}

// ask sends one request, and gives a good response to take.
func (d *download) ask(method, etag string, take func(*http.Response) error) error {
	ctx, cancel := context.WithCancelCause(d.h.Ctx)
	defer cancel(nil)
	silence := time.AfterFunc(patience, func() { cancel(errors.New("the server sent nothing for a minute")) })
	defer silence.Stop()
	request := (&http.Request{Method: method, URL: d.address, Header: http.Header{}}).WithContext(ctx)
	if etag != "" {
		request.Header.Set("If-None-Match", etag)
	}
	response, err := d.client().Do(request)
	if err != nil {
		return &DownloadError{d.shown, errors.Unwrap(err)} // the outer error quotes the user name
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK && (response.StatusCode != http.StatusNotModified || etag == "") {
		return &DownloadError{d.shown, errors.New("HTTP " + response.Status)}
	}
	response.Body = watchedBody{response.Body, silence, d.shown}
	return take(response)
}

func (d *download) client() *http.Client {
	return &http.Client{Transport: &http.Transport{
		Proxy:              Proxy(d.h.Config),
		TLSClientConfig:    &tls.Config{InsecureSkipVerify: !d.VerifySSL},
		DisableKeepAlives:  true,
		DisableCompression: true, // some servers label an archive as compressed in transit
	}}
}

type watchedBody struct {
	io.ReadCloser
	silence *time.Timer
	shown   string
}

func (b watchedBody) Read(p []byte) (int, error) {
	b.silence.Reset(patience)
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = &DownloadError{b.shown, err}
	}
	return n, err
}
