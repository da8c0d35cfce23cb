package validate

import (
	"context"
	"os"

	"brine/grains"
	"brine/internal/config"
	"brine/internal/source"
	"brine/internal/value"
	"brine/internal/yaml"
)

// readSubject settles the minion's grains and id, and reads the pillar file.
func (c *checker) readSubject() (err error) {
	if c.Grains == nil {
		if c.Grains, err = grains.Load(c.Config); err != nil {
			return err
		}
	}
	if c.GrainsFile != "" {
		given, err := readGrains(c.GrainsFile)
		if err != nil {
			return err
		}
		if c.Grains.Update(given); given.Has("id") {
			c.Config = c.Config.With("id", value.Str(given.At("id")))
		}
	}
	if c.PillarFile != "" {
		c.pillarText, err = readText(c.PillarFile)
	}
	return err
}

func readText(path string) (source.Text, error) {
	content, err := os.ReadFile(path)
	return source.Text{File: path, Content: string(content)}, err
}

// readGrains also takes what "salt-call --out=yaml grains.items" prints.
func readGrains(path string) (*value.Map, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	data, err := yaml.Load(text)
	given, isMap := data.(*value.Map)
	if err == nil && data != nil && !isMap {
		err = source.Errorf(source.Pos{File: path, Line: 1}, "expected grains in the form \"name: value\"")
	}
	if inner, wrapped := given.At("local").(*value.Map); wrapped && given.Len() == 1 {
		given = inner
	}
	return given, err
}

// subject is the minion that the states are checked for.
type subject struct{ pass *pass }

func (s subject) Grains() *value.Map                           { return s.pass.Grains.Copy() }
func (subject) ReloadGrains(context.Context) error             { return nil }
func (subject) MasterSettings(c *config.Config) *config.Config { return c }

func (s subject) Pillar(_ context.Context, _ string, overrides *value.Map) (*value.Map, error) {
	data := s.pass.pillar.Copy()
	data.Merge(overrides.Copy(), s.pass.Config.Bool("pillar_merge_lists"))
	return data, nil
}
