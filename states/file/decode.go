package file

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules/fetch"
	"brine/states"
	"brine/states/fileplan"
)

type decodeArgs struct {
	nameArgs
	Data     string `arg:"encoded_data" doc:"The content, in base64."`
	Pillar   string `arg:"contents_pillar" doc:"The key of the pillar that holds it."`
	Encoding string `arg:"encoding_type" default:"base64" doc:"Only base64 is known."`
	Checksum string `arg:"checksum" default:"md5" doc:"The kind of digest that the changes show."`
}

func decode() *states.Func {
	return states.Declare(function.Info{
		Name: "file.decode", Doc: "Make sure that a file holds what some base64 stands for.",
		Example: "/etc/app.keytab:\n  file.decode:\n    - contents_pillar: app:keytab",
	}, func(c *states.Context, a decodeArgs) (*states.Change, error) {
		content, err := a.content(c)
		if err != nil {
			return nil, err
		}
		plan := fileplan.New(c)
		if !plan.HasParent(a.name()) {
			return nil, states.Missing("Parent directory not present: make %s first", filepath.Dir(a.name()))
		}
		found, err := plan.File(fileplan.File{Path: a.name(), Content: fileplan.Text(content), HideDiff: true})
		if err != nil || plan.Empty() {
			return states.Unchanged("File is in the correct state."), err
		}
		digest, err := fetch.Sum(a.Checksum, strings.NewReader(content))
		plan.Report("old", nil)
		if old, err := found.Old.Sum(a.Checksum); err == nil {
			plan.Report("old", old.Hex)
		}
		plan.Report("new", digest.Hex)
		return plan.Change("File is set to be updated.", "File was updated."), err
	})
}

func (a decodeArgs) content(c *states.Context) (string, error) {
	switch {
	case a.Encoding != "base64":
		return "", errors.New("encoding_type must be base64")
	case (a.Data == "") == (a.Pillar == ""):
		return "", errors.New("Specify either the 'encoded_data' or 'contents_pillar' argument.")
	case a.Pillar != "":
		found, err := c.Call("pillar.get", function.Keywords("key", a.Pillar, "default", nil))
		if err != nil || found == nil {
			return "", cmp.Or(err, errors.New("Pillar data not found: "+a.Pillar))
		}
		a.Data = value.Str(found)
	}
	content, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(a.Data), ""))
	if err != nil {
		return "", fmt.Errorf("the content for %s is not base64: %w", a.Name, err)
	}
	return string(content), nil
}
