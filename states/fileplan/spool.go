package fileplan

import (
	"errors"
	"io"
	"os"
)

// Spool copies a file, which may be a pending one, to a private temporary file. The caller closes and removes that.
func (e Entry) Spool() (*os.File, error) {
	content, err := e.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	twin, err := os.CreateTemp("", "brine-*")
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(twin, content); err != nil {
		return nil, errors.Join(err, twin.Close(), os.Remove(twin.Name()))
	}
	return twin, nil
}
