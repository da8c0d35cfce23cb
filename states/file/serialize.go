package file

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"brine/internal/function"
	"brine/internal/serializer"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules/file"
	"brine/states"
	"brine/states/fileplan"
)

type serializeArgs struct {
	nameArgs
	Dataset       value.Value `arg:"dataset" doc:"The data."`
	DatasetPillar string      `arg:"dataset_pillar" doc:"The pillar key that holds the data."`
	Serializer    string      `arg:"serializer" alias:"formatter" default:"yaml" doc:"The format: yaml, json, toml, configparser or python."`
	Options       options     `arg:"serializer_opts" doc:"Options for the format under Python's names, such as indent."`
	Merge         bool        `arg:"merge_if_exists" doc:"Merge the data into what the file holds."`
	fileplan.Owner
	Mode     file.Mode `arg:"mode" doc:"The file's mode."`
	MakeDirs bool      `arg:"makedirs" doc:"Make missing parent folders."`
	Create   bool      `arg:"create" default:"True" doc:"If false, a missing file stays missing."`
	encodingArgs
	rewriteArgs
	checkArgs
}

// options is a parameter that takes a map, or a list of maps.
type options struct{ *value.Map }

func (*options) Takes() string { return "list of maps" }

func (o *options) Bind(v value.Value) error {
	var parts []*value.Map
	err := function.Convert(&parts, v)
	o.Map = value.NewMap(len(parts))
	for _, part := range parts {
		o.Update(part)
	}
	return err
}

func serialize() *states.Func {
	return states.Declare(function.Info{
		Name: "file.serialize", Lacks: []string{"deserializer_opts"},
		Doc:     "Keep data in a file, as YAML, JSON or TOML with sorted keys.",
		Example: "/etc/app.json:\n  file.serialize:\n    - dataset_pillar: app\n    - serializer: json",
	}, func(c *states.Context, a serializeArgs) (*states.Change, error) {
		plan := fileplan.New(c)
		old, err := plan.Stat(a.name())
		if err != nil || !a.Create && !old.IsFile() {
			return notCreated(a.name()), err
		}
		want := fileplan.File{Path: a.name(), MakeDirs: a.MakeDirs}
		a.rewriteArgs.addTo(c, &want)
		a.checkArgs.addTo(c, &want)
		if want.Perms, err = a.Perms(c, a.Mode); err != nil {
			return nil, err
		}
		merged, err := a.addContent(c, old, &want)
		if err != nil {
			return nil, err
		}
		found, err := plan.File(want)
		if err != nil || plan.Empty() {
			return states.Unchanged("File %s is in the correct state", a.Name), err
		}
		plan.ReportAll(found.Changes())
		if merged.Len() > 0 && a.ShowChanges {
			plan.Report("diff", merged)
		}
		change := plan.Change("Dataset will be serialized and stored into "+a.name(), fmt.Sprintf("File %s updated", a.Name))
		change.Predicted = predictedOf(a.name(), found, change.Predicted)
		return change, nil
	})
}

// addContent leaves want without content if merging changes nothing. It returns what merging changes.
func (a serializeArgs) addContent(c *states.Context, old fileplan.Entry, want *fileplan.File) (merged *value.Map, err error) {
	name := strings.ToLower(cmp.Or(a.Serializer, "yaml"))
	format, err := serializer.Named(name)
	if err != nil {
		return nil, err
	}
	data, err := a.data(c)
	if err != nil {
		return nil, err
	}
	if a.Merge && old.IsFile() {
		existing, err := load(format, old)
		if err != nil {
			return nil, err
		}
		if data, merged, err = mergeInto(existing, data); err != nil || value.Equal(existing, data) {
			return nil, err
		}
	}
	text, err := format.Serialize(data, a.options(name))
	if err == nil {
		want.Content, err = a.encode(text + "\n")
	}
	return merged, err
}

// options are serializer_opts over the layout that Salt gives a file.
func (a serializeArgs) options(format string) *value.Map {
	options := value.NewMap(0)
	switch format {
	case "yaml":
		options = value.MapOf("default_flow_style", false, "allow_unicode", a.Encoding != "")
	case "json":
		options = value.MapOf("indent", 2, "separators", []string{",", ": "}, "sort_keys", true)
	}
	options.Update(a.Options.Map)
	return options
}

func (a serializeArgs) data(c *states.Context) (value.Value, error) {
	switch {
	case a.DatasetPillar == "" && a.Dataset == nil:
		return nil, errors.New("Neither 'dataset' nor 'dataset_pillar' was defined")
	case a.DatasetPillar == "":
		return a.Dataset, nil
	case value.Truth(a.Dataset):
		return nil, errors.New("Only one of 'dataset' and 'dataset_pillar' is permitted")
	}
	pillar, err := c.Pillar()
	data, _ := value.Traverse(pillar, a.DatasetPillar, ":")
	if err == nil && data == nil {
		err = fmt.Errorf("Pillar %s does not exist", a.DatasetPillar)
	}
	return data, err
}

func load(f serializer.Serializer, old fileplan.Entry) (value.Value, error) {
	text, err := old.Text()
	if text = strings.TrimPrefix(text, "\ufeff"); err != nil || strings.TrimSpace(text) == "" {
		return nil, err
	}
	existing, err := f.Deserialize(source.Text{File: old.Path, Content: text}, nil)
	if err != nil {
		return nil, fmt.Errorf("Failed to deserialize existing data: %w", err)
	}
	return existing, nil
}

func mergeInto(existing, data value.Value) (result value.Value, changes *value.Map, err error) {
	if existing == nil {
		return data, nil, nil
	}
	before, wasMap := existing.(*value.Map)
	more, isMap := data.(*value.Map)
	if !wasMap || !isMap {
		return nil, nil, errors.New("merge_if_exists needs a map, both in the file and in the dataset")
	}
	after := before.Copy()
	after.Merge(more.Copy(), false)
	return after, changedKeys(before, after), nil
}

// changedKeys gives the old and the new value of each key that a merge has set.
func changedKeys(before, after *value.Map) *value.Map {
	changes := value.NewMap(0)
	for key, now := range after.All() {
		was, found := before.GetKey(key)
		wasMap, _ := was.(*value.Map)
		switch nowMap, _ := now.(*value.Map); {
		case !found:
			changes.SetKey(key, value.MapOf("new", now, "old", "<_null_>"))
		case value.Equal(was, now):
		case wasMap != nil && nowMap != nil:
			changes.SetKey(key, changedKeys(wasMap, nowMap))
		default:
			changes.SetKey(key, value.MapOf("new", now, "old", was))
		}
	}
	return changes
}
