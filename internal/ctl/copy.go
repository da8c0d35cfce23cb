package ctl

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"brine/internal/cli"
	"brine/internal/control"
	"brine/internal/value"
	"brine/pubsub"
)

// pieceSize is how much of a file one job carries.
const pieceSize = 4 << 20

// copying is one run of salt-cp, and the observer of its jobs.
type copying struct {
	client   *Client
	request  control.Publication // its Minions are those on which all has gone well so far
	dest     string
	inFolder bool
	report   *value.Map
	failed   map[string]bool
}

type entry struct {
	path, name string
	info       fs.FileInfo
}

// Copy sends files and folders to the minions that a request targets, and prints where they went.
func (c *Client) Copy(ctx context.Context, request control.Publication, sources []string, dest string, display *cli.Display) error {
	entries, err := listSources(sources)
	if err != nil {
		return err
	}
	request.Job.Calls, request.Preview = []pubsub.Invocation{{Function: "cp.recv"}}, true
	receipt, err := c.Publish(ctx, request)
	if err != nil {
		return err
	}
	if len(receipt.Minions) == 0 {
		return NoMatch(display)
	}
	request.Preview, request.Minions = false, receipt.Minions
	cp := &copying{c, request, dest, len(entries) > 1 || entries[0].info.IsDir(), value.NewMap(0), map[string]bool{}}
	for i := 0; i < len(entries) && err == nil; i++ {
		err = cp.send(ctx, entries[i])
	}
	if err = errors.Join(err, display.Print(cp.report, "", len(cp.failed) > 0)); err == nil && len(cp.failed) > 0 {
		return cli.Failed
	}
	return err
}

// listSources looks at everything first, so that a wrong name sends nothing.
func listSources(sources []string) (entries []entry, err error) {
	for _, source := range sources {
		root, absErr := filepath.Abs(source)
		if info, statErr := os.Stat(root); absErr == nil && statErr == nil && info.IsDir() {
			root += "/" // a link that is named is followed
		}
		err = errors.Join(err, absErr, filepath.WalkDir(root, func(path string, found fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			info, err := os.Stat(path)
			if err != nil || !info.Mode().IsRegular() && !found.IsDir() {
				return errors.Join(err, fmt.Errorf("%s is neither a file nor a folder", path))
			}
			name, err := filepath.Rel(filepath.Dir(filepath.Clean(root)), path)
			entries = append(entries, entry{path, name, info})
			return err
		}))
	}
	return entries, err
}

func (cp *copying) send(ctx context.Context, e entry) error {
	if e.info.IsDir() {
		return cp.sendPiece(ctx, e, nil, "folder=True")
	}
	file, err := os.Open(e.path)
	if err != nil {
		return err
	}
	defer file.Close()
	transfer := rand.Text()
	for offset, last := 0, false; !last && len(cp.request.Minions) > 0; offset += pieceSize {
		piece, err := io.ReadAll(io.LimitReader(file, pieceSize))
		if last = len(piece) < pieceSize; err == nil {
			err = cp.sendPiece(ctx, e, piece, "transfer="+transfer, fmt.Sprint("offset=", offset), fmt.Sprint("last=", last))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (cp *copying) sendPiece(ctx context.Context, e entry, piece []byte, words ...string) error {
	if len(cp.request.Minions) == 0 {
		return nil
	}
	words = append(words, "dest="+cp.dest, "name="+e.name, fmt.Sprint("in_folder=", cp.inFolder), fmt.Sprintf("mode=%d", e.info.Mode().Perm()))
	job := &cp.request.Job
	job.Calls, job.Verbatim, job.Payload = []pubsub.Invocation{{Function: "cp.recv", Words: words}}, []string{"dest", "name"}, piece
	err := cp.client.follow(ctx, cp.request, cp)
	cp.request.Minions = slices.DeleteFunc(slices.Clone(cp.request.Minions), func(minion string) bool { return cp.failed[minion] })
	return err
}

func (cp *copying) ended(minion string, result pubsub.Result) error {
	answer := control.Answer(result)
	if result.Code != 0 {
		cp.failed[minion], answer = true, value.MapOf(cp.dest, answer)
	}
	cp.report.Merge(value.MapOf(minion, answer), false)
	return nil
}

func (*copying) started(*tally)         {}
func (*copying) happened(control.Event) {}
func (*copying) idle() error            { return nil }
