package minion

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"brine/internal/atomicfile"
	"brine/internal/value"
	"brine/keys"
	"brine/modules"
)

type receiveArgs struct {
	Dest     string `arg:"dest,required" doc:"The file to write, or a folder to put it in."`
	Name     string `arg:"name,required" doc:"Its path below dest, if that is a folder."`
	InFolder bool   `arg:"in_folder" doc:"Dest is a folder, which is made if need be."`
	Mode     int    `arg:"mode" doc:"The permissions of a new file or folder."`
	Folder   bool   `arg:"folder" doc:"Make a folder instead of a file."`
	Transfer string `arg:"transfer" doc:"Names the transfer that the job's piece belongs to."`
	Offset   int64  `arg:"offset" doc:"Where the piece belongs."`
	Last     bool   `arg:"last" doc:"The file is whole with this piece."`
}

// receive takes a piece of a file from salt-cp. The pieces gather in the cache,
// so a transfer that breaks off leaves the old file whole.
func receive(h *modules.Host, args receiveArgs) (*value.Map, error) {
	j, err := currentJob(h)
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(args.Dest) || !filepath.IsLocal(args.Name) {
		return nil, fmt.Errorf("the destination %s must be an absolute path", args.Dest)
	}
	path, mode := filepath.Clean(args.Dest), fs.FileMode(args.Mode).Perm()
	if info, err := os.Stat(path); args.InFolder || strings.HasSuffix(args.Dest, "/") || err == nil && info.IsDir() {
		path = filepath.Join(path, args.Name)
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil && args.Folder {
		err = os.MkdirAll(path, mode)
	} else if err == nil {
		err = gather(h.Config.DataPath("incoming"), path, j.Payload, args)
	}
	return value.MapOf(path, true), err
}

func gather(dir, path string, piece []byte, args receiveArgs) error {
	if args.Offset == 0 && args.Last {
		return place(path, bytes.NewReader(piece), args.Mode)
	}
	if err := errors.Join(keys.CheckID(args.Transfer), keys.MakeDir(dir)); err != nil {
		return err
	}
	removeAbandoned(dir)
	part, err := os.OpenFile(filepath.Join(dir, args.Transfer), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer part.Close()
	if info, statErr := part.Stat(); statErr != nil || info.Size() != args.Offset {
		err = errors.New("an earlier piece of the file is missing; copy it again")
	} else if _, err = part.WriteAt(piece, args.Offset); err == nil && !args.Last {
		return nil
	}
	if err == nil {
		err = place(path, part, args.Mode)
	}
	return errors.Join(err, os.Remove(part.Name()))
}

func removeAbandoned(dir string) {
	entries, _ := os.ReadDir(dir) // the transfer itself reports a folder that does not work
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// place gives only a new file the source's mode.
func place(path string, content io.Reader, mode int) error {
	return atomicfile.Replace(path, content, atomicfile.Options{NewMode: fs.FileMode(mode).Perm()})
}
