package schedule

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"brine/internal/atomicfile"
	"brine/internal/config"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

// Setting holds the schedule, in the settings and in the pillar.
const Setting = "schedule"

// Book is a schedule in layers, each of which overrides those before it. An
// entry without a function amends the one below it, and None hides it.
type Book struct {
	Pillar, Settings *value.Map
	Saved            *value.Map // by functions
	Passing          *value.Map // by functions, until the daemon starts again
}

func savedPath(c *config.Config) string {
	return c.Path("config_dir", string(c.Role)+".d", config.SavedSchedule)
}

func passingPath(c *config.Config) string { return c.DataPath("schedule.passing") }

// Open reads a host's schedule, given the one in its pillar.
func Open(c *config.Config, inPillar value.Value) (b Book, err error) {
	var isMap bool
	var savedErr, passingErr error
	if b.Pillar, isMap = inPillar.(*value.Map); !isMap && value.Truth(inPillar) {
		err = errors.New("the pillar's schedule must map names to jobs")
	}
	b.Settings = c.Map(Setting)
	b.Saved, savedErr = ReadLayer(savedPath(c), Setting)
	b.Passing, passingErr = ReadLayer(passingPath(c), Setting)
	return b, errors.Join(err, savedErr, passingErr)
}

// ReadLayer returns the map that a file has under a setting's name. A missing file gives an empty one.
func ReadLayer(path, setting string) (*value.Map, error) {
	layer := value.NewMap(0)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return layer, nil
	}
	loaded, loadErr := yaml.Load(source.Text{File: path, Content: string(content)})
	file, _ := loaded.(*value.Map)
	jobs, _ := file.At(setting).(*value.Map)
	layer.Update(jobs)
	return layer, errors.Join(err, loadErr)
}

// Jobs returns the schedule that holds.
func (b Book) Jobs() *value.Map {
	jobs := value.NewMap(0)
	for _, layer := range []*value.Map{b.Pillar, b.Settings, b.Saved, b.Passing} {
		for name, entry := range layer.All() {
			below, _ := jobs.GetKey(name)
			amended, amends := below.(*value.Map)
			switch own, isMap := entry.(*value.Map); {
			case entry == nil:
				jobs.DeleteKey(name)
			case !isMap || own.Has("function"):
				jobs.SetKey(name, value.Copy(entry))
			case amends:
				amended.Update(own)
			case layer == b.Pillar || layer == b.Settings: // Parse says what is wrong with it
				jobs.SetKey(name, own.Copy())
			}
		}
	}
	return jobs
}

// Put sets or amends an entry.
func (b Book) Put(name string, entry value.Value, persist bool) {
	layers := []*value.Map{b.Passing}
	if persist && b.Passing.Has(name) {
		layers = append(layers, b.Saved)
	} else if persist {
		layers[0] = b.Saved
	}
	for _, layer := range layers {
		old, hadMap := layer.At(name).(*value.Map)
		if own, isMap := entry.(*value.Map); hadMap && isMap && !own.Has("function") {
			old.Update(own)
		} else {
			layer.Set(name, value.Copy(entry))
		}
	}
}

// Delete removes a job. One that the settings or the pillar define is back when the daemon starts again.
func (b Book) Delete(name string, persist bool) {
	if b.Passing.Delete(name); persist {
		b.Saved.Delete(name)
	}
	if b.Jobs().Has(name) {
		b.Passing.Set(name, nil)
	}
}

// Edit changes a host's schedule under a lock, and tells its daemon if one runs.
func Edit(c *config.Config, inPillar value.Value, change func(Book)) error {
	err := Amend(c, func() error {
		b, err := Open(c, inPillar)
		if err != nil {
			return err
		}
		saved, passing := b.Saved.Copy(), b.Passing.Copy()
		change(b)
		if err := errors.Join(updateLayer(savedPath(c), saved, b.Saved), updateLayer(passingPath(c), passing, b.Passing)); err != nil {
			return fmt.Errorf("cannot save the schedule: %w", err)
		}
		return nil
	})
	if errors.Is(err, ErrNoDaemon) {
		return nil
	}
	return err
}

// Amend calls write under the lock of all that a daemon does by itself, and then rings.
func Amend(c *config.Config, write func() error) error {
	if err := os.MkdirAll(c.DataPath(), 0o700); err != nil {
		return err
	}
	lock, err := os.OpenFile(c.DataPath("schedule.lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		return err
	}
	if err := write(); err != nil {
		return err
	}
	return Ring(c, "")
}

func updateLayer(path string, old, layer *value.Map) error {
	if value.Equal(old, layer) {
		return nil
	}
	return WriteLayer(path, Setting, layer)
}

// WriteLayer is the reverse of ReadLayer.
func WriteLayer(path, setting string, layer *value.Map) error {
	text, err := yaml.Dump(value.MapOf(setting, layer), yaml.Style{Layout: yaml.LayoutOf(value.Bool(false))})
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	return atomicfile.Write(path, []byte(text), 0o600)
}
