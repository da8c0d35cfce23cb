package slsutil

import (
	"brine/internal/serializer"
	"brine/internal/source"
	"brine/internal/value"
	"brine/modules"
)

type serializeArgs struct {
	Format  string      `arg:"serializer,required" doc:"The format."`
	Value   value.Value `arg:"obj,required" doc:"The value to write."`
	Options *value.Map  `arg:"mod_kwargs,keywords" doc:"Options of the format, such as default_flow_style or indent."`
}

func serialize(_ *modules.Host, a serializeArgs) (string, error) {
	format, err := serializer.Named(a.Format)
	if err != nil {
		return "", err
	}
	return format.Serialize(a.Value, a.Options)
}

type deserializeArgs struct {
	Format  string     `arg:"serializer,required" doc:"The format."`
	Text    string     `arg:"stream_or_string,required" doc:"The text to read."`
	Options *value.Map `arg:"mod_kwargs,keywords" doc:"Options of the format."`
}

func deserialize(_ *modules.Host, a deserializeArgs) (value.Value, error) {
	format, err := serializer.Named(a.Format)
	if err != nil {
		return nil, err
	}
	return format.Deserialize(source.Text{File: "stream_or_string", Content: a.Text}, a.Options)
}
