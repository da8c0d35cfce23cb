package minion

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"brine/internal/fileserver"
	"brine/pubsub"
)

// remoteFiles is the master's state tree for one job.
type remoteFiles struct {
	remote *remote

	mu    sync.Mutex
	envs  []string               // nil before the first request
	place map[fileserver.Ref]int // in files
	files []fileserver.File      // in the order in which they were asked for
	read  map[fileserver.Ref]bool
}

func (r *remote) files() (fileserver.Source, func(*fileserver.View)) {
	f := &remoteFiles{remote: r}
	return f, func(view *fileserver.View) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.envs != nil {
			r.cache.remember(view.Reads().Files, f.read)
		}
	}
}

// fetch asks the master. A job's first request also covers the files that jobs usually need.
func (f *remoteFiles) fetch(ctx context.Context, wanted []pubsub.Wanted) error {
	if f.envs == nil {
		f.place, f.read = map[fileserver.Ref]int{}, map[fileserver.Ref]bool{}
		usual := f.remote.cache.usual()
		wanted = append(slices.DeleteFunc(wanted, func(w pubsub.Wanted) bool {
			return len(wanted) == 1 && slices.ContainsFunc(usual, func(u pubsub.Wanted) bool { return u.Ref == w.Ref })
		}), usual...)
	}
	if f.envs == nil && len(wanted) == 0 {
		wanted = []pubsub.Wanted{{}} // to bear the pin
	}
	for len(wanted) > 0 {
		batch := wanted[:min(len(wanted), pubsub.MaxWanted)]
		stats, err := f.stat(ctx, batch)
		if err != nil {
			return err
		}
		if len(stats.Files) != len(batch) {
			return errors.New("the master's answer does not fit the files asked for")
		}
		f.envs, wanted = append([]string{}, stats.Envs...), wanted[len(batch):]
		for _, file := range stats.Files {
			if _, known := f.place[file.Ref]; !known {
				f.place[file.Ref], f.files = len(f.files), append(f.files, file)
			}
		}
		for _, content := range stats.Contents {
			f.remote.cache.put(content)
		}
	}
	return nil
}

func (f *remoteFiles) stat(ctx context.Context, batch []pubsub.Wanted) (stats pubsub.Stats, err error) {
	err = fileserver.AtPin(ctx, func(pin string) (string, error) {
		batch[0].Ref.Pin = pin
		stats, err = ask(ctx, f.remote, pubsub.StatFiles, batch)
		return stats.Pin, err
	})
	return stats, err
}

func (f *remoteFiles) Envs(ctx context.Context) ([]string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	err := f.fetch(ctx, nil)
	return f.envs, err
}

func (f *remoteFiles) Stat(ctx context.Context, refs []fileserver.Ref) ([]fileserver.File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var wanted []pubsub.Wanted
	for _, ref := range refs {
		if _, known := f.place[ref]; !known {
			// A file that is asked for alone is about to be read.
			wanted = append(wanted, pubsub.Wanted{Ref: ref, Content: len(refs) == 1})
		}
	}
	if err := f.fetch(ctx, wanted); err != nil {
		return nil, err
	}
	files := make([]fileserver.File, len(refs))
	for i, ref := range refs {
		files[i] = f.files[f.place[ref]]
	}
	return files, nil
}

func (f *remoteFiles) List(ctx context.Context, folder fileserver.Ref) (fileserver.Listing, error) {
	if _, err := f.Envs(ctx); err != nil { // a job's first request chooses its pin
		return fileserver.Listing{}, err
	}
	folder.Pin = fileserver.PinOf(ctx)
	return ask(ctx, f.remote, pubsub.ListFiles, folder)
}

func (f *remoteFiles) Open(ctx context.Context, file fileserver.File) (io.ReadCloser, error) {
	content, cached, err := f.small(ctx, file)
	if cached || err != nil {
		return io.NopCloser(bytes.NewReader(content)), err
	}
	file.Pin = fileserver.PinOf(ctx)
	return fileserver.Verify(download(ctx, f.remote, file), file), nil
}

// readAhead is how much of the files that were asked for after a missing one comes along with it.
const readAhead = 1 << 20

func (f *remoteFiles) small(ctx context.Context, file fileserver.File) (content []byte, found bool, err error) {
	if file.Size == 0 || file.Size > pubsub.MaxInline {
		return nil, file.Size == 0, nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.read[file.Ref] = true
	if content, found = f.remote.cache.get(file.Hash); found {
		return content, true, nil
	}
	var wanted []pubsub.Wanted
	var size int64
	following := f.files[f.place[file.Ref]:]
	for _, next := range following[:min(len(following), pubsub.MaxWanted)] {
		if _, cached := f.remote.cache.get(next.Hash); !cached && next.Found && next.Size <= pubsub.MaxInline && size < readAhead {
			wanted, size = append(wanted, pubsub.Wanted{Ref: next.Ref, Content: true}), size+next.Size
		}
	}
	err = f.fetch(ctx, wanted)
	content, found = f.remote.cache.get(file.Hash)
	return content, found, err
}
