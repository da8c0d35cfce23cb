package fileplan

import (
	"errors"
	"io/fs"
	"slices"

	"brine/modules/fetch"
	"brine/states"
)

// Source resolves a source, and finds a local one that an earlier state would
// make. A missing local one is a *states.MissingError.
func (p *Plan) Source(request fetch.Request) (*fetch.File, error) {
	request.Local = func(path string) (fetch.Local, error) {
		p.Resolve(path)
		entry, err := p.Stat(path)
		if err == nil && !entry.Exists {
			err = fs.ErrNotExist
		}
		return fetch.Local{Mode: entry.Mode, Open: entry.Open, Sum: entry.Sum}, err
	}
	source, err := request.Resolve(p.c.Host)
	if errors.Is(err, fs.ErrNotExist) && slices.ContainsFunc(request.Source, isLocal) {
		err = &states.MissingError{Err: err}
	}
	return source, MissingIfUnreachable(err)
}

func isLocal(source fetch.Source) bool {
	_, local := fetch.LocalPath(source.URL)
	return local
}

// MissingIfUnreachable makes a failed download a *states.MissingError: an earlier state may start the server.
func MissingIfUnreachable(err error) error {
	if _, failed := errors.AsType[*fetch.DownloadError](err); failed {
		return &states.MissingError{Err: err}
	}
	return err
}
