// Package fetch is the one way to find and read a source: a file of the state
// tree, a URL or a local path. It may import modules and the packages below it.
package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	"brine/internal/fileserver"
	"brine/internal/value"
	"brine/modules"
)

// Args are the parameters that name a source. A function's parameters embed them.
type Args struct {
	Source         Sources `arg:"source" doc:"A salt://, http://, https:// or file:// URL or an absolute path; or a list, of which the first that exists is used."`
	SourceHash     string  `arg:"source_hash" doc:"The source's digest, as HEX or TYPE=HEX, or the URL or path of a file of digests. A download needs one."`
	SourceHashName string  `arg:"source_hash_name" doc:"The name under which the file of digests lists the source."`
	KeepSource     bool    `arg:"keep_source" default:"True" doc:"Keep a download in the cache."`
	SkipVerify     bool    `arg:"skip_verify" doc:"Take a download without a digest. A cached copy is then not downloaded again."`
	VerifySSL      bool    `arg:"verify_ssl" default:"True" doc:"Check the certificate of an https server."`
	UseETag        bool    `arg:"use_etag" doc:"Take a download without a digest, and again whenever the server's ETag changes."`
}

// Source is one place where a file may be.
type Source struct {
	URL  string
	Hash string // takes the place of source_hash
}

// Sources is a parameter that takes a URL, or a list whose items are URLs or maps from a URL to its hash.
type Sources []Source

// Takes implements function.Binder.
func (*Sources) Takes() string { return "URL or list of URLs" }

// Bind implements function.Binder.
func (s *Sources) Bind(v value.Value) error {
	if !value.Truth(v) {
		return nil
	}
	for _, item := range value.Listed(v) {
		switch item := item.(type) {
		case nil:
		case value.String:
			*s = append(*s, Source{URL: string(item)})
		case *value.Map:
			for location, hash := range item.All() {
				if !value.Truth(hash) {
					hash = value.String("")
				}
				*s = append(*s, Source{value.Str(location), value.Str(hash)})
			}
		default:
			return fmt.Errorf("expected a URL or a path, but got a value of type %s", item.TypeName())
		}
	}
	return nil
}

// File is a source that was found. Nothing is read before it is needed.
type File struct {
	URL  string         // without credentials
	Ref  fileserver.Ref // if it is in the state tree
	Mode *fs.FileMode   // nil for a download

	origin
}

type origin interface {
	// Open streams the content. Reading fails at the latest at its end if it is not what was promised.
	Open() (io.ReadCloser, error)
	// Digest returns the content's digest. It downloads only if no source_hash tells it.
	Digest() (Digest, error)
	// Path returns the path of a checked copy on this host, which the caller must not change.
	Path() (string, error)
	// Release removes that copy from the cache, if keep_source is off.
	Release()
}

// Text returns the whole content.
func (f *File) Text() (string, error) {
	if tree, ok := f.origin.(*treeFile); ok {
		return tree.h.Files.Read(f.Ref)
	}
	content, err := f.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	return ReadText(content, f.URL)
}

// ReadText reads all of content, unless it is too large to be held as text.
func ReadText(content io.Reader, name string) (string, error) {
	var text strings.Builder
	size, err := io.CopyBuffer(&text, io.LimitReader(content, fileserver.MaxText+1), make([]byte, 4<<10))
	if size > fileserver.MaxText {
		return "", fmt.Errorf("%s is larger than %d MiB, the limit for a file that is read as text", name, fileserver.MaxText>>20)
	}
	return text.String(), err
}

// Get finds one file that needs no digest. A URL is downloaded afresh.
func Get(h *modules.Host, location string) (*File, error) { return GetSource(h, Source{URL: location}) }

// GetSource is Get for a file that may have a digest, which then spares a download of what is cached.
func GetSource(h *modules.Host, source Source) (*File, error) {
	return Request{Args: Args{Source: Sources{source}, KeepSource: true, VerifySSL: true}, Fresh: true}.Resolve(h)
}

// EnvArgs is the parameter saltenv. A function's parameters embed it.
type EnvArgs struct {
	Saltenv string `arg:"saltenv" doc:"The environment of salt:// URLs, if not the job's."`
}

// On returns h with that environment.
func (a EnvArgs) On(h *modules.Host) *modules.Host {
	other := *h
	other.Saltenv = cmp.Or(a.Saltenv, h.Saltenv)
	return &other
}

// Request says which source is wanted.
type Request struct {
	Args
	// Target is the path that the source is for. A file of digests may list it under that name.
	Target string
	// Fresh takes a download without a digest, and never from the cache unless a digest or ETag vouches for it.
	Fresh bool
	// Local, if set, is how local files are looked at, instead of on the disk.
	Local func(path string) (Local, error)
}

// Resolve returns the first source that exists. If none does, the error is an fs.ErrNotExist.
func (r Request) Resolve(h *modules.Host) (*File, error) {
	if len(r.Source) == 1 {
		return r.resolve(h, r.Source[0])
	}
	var refs []fileserver.Ref
	for _, source := range r.Source {
		if ref, ok := fileserver.ParseURL(source.URL, h.Saltenv); ok {
			refs = append(refs, ref)
		}
	}
	if err := h.Files.Prefetch(refs...); err != nil {
		return nil, err
	}
	var tried []string
	for _, source := range r.Source {
		if file, err := r.resolve(h, source); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
		tried = append(tried, Redact(source.URL))
	}
	return nil, notFound("Unable to manage file: none of the specified sources were found: " + strings.Join(tried, ", "))
}

func (r Request) resolve(h *modules.Host, source Source) (*File, error) {
	if source.Hash != "" {
		r.SourceHash = source.Hash
	}
	if ref, ok := fileserver.ParseURL(source.URL, h.Saltenv); ok {
		return r.inTree(h, source.URL, ref)
	}
	if path, ok := LocalPath(source.URL); ok {
		return r.onHost(h, source.URL, path)
	}
	if IsRemote(source.URL) {
		return r.onServer(h, source.URL)
	}
	return nil, fmt.Errorf("Source '%s' is not an absolute path, nor a salt://, file://, http:// or https:// URL", Redact(source.URL))
}

// LocalPath returns the path that an absolute path or a file:// URL names, and whether location is one.
func LocalPath(location string) (string, bool) {
	path := strings.TrimPrefix(location, "file://")
	return path, filepath.IsAbs(path)
}

// IsRemote says whether location has to be downloaded.
func IsRemote(location string) bool {
	return strings.HasPrefix(location, "http://") || strings.HasPrefix(location, "https://")
}

// Redact hides the credentials in a URL, also in one that does not parse.
func Redact(location string) string {
	scheme, rest, _ := strings.Cut(location, "://")
	authority := rest
	if _, err := url.Parse(location); err == nil {
		authority, _, _ = strings.Cut(rest, "/")
	}
	if at := strings.LastIndexByte(authority, '@'); at >= 0 && scheme != "salt" {
		return scheme + "://<redacted>" + rest[at:]
	}
	return location
}

// notFound is an fs.ErrNotExist with a message of its own.
type notFound string

func (e notFound) Error() string { return string(e) }
func (e notFound) Unwrap() error { return fs.ErrNotExist }
