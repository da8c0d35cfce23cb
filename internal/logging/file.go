package logging

import (
	"errors"
	"os"
	"path/filepath"
)

// File is the path of a log file. It is opened for each line, so it costs
// nothing until there is one, and may be rotated at any time.
type File string

func (f File) Write(line []byte) (int, error) {
	if err := os.MkdirAll(filepath.Dir(string(f)), 0o755); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(string(f), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o640)
	if err != nil {
		return 0, err
	}
	n, err := file.Write(line)
	return n, errors.Join(err, file.Close())
}
