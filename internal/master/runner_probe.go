package master

import (
	"strings"

	"brine/internal/function"
	"brine/internal/value"
)

// probeRunners show the master's settings, and try out the way to a runner.
func probeRunners() []*runner {
	return []*runner{
		declare(function.Info{Name: "config.get", Effect: function.Reads, Example: "file_roots:base", Doc: "Return one of the master's settings."}, getSetting),
		declare(function.Info{Name: "test.arg", Aliases: []string{"test.raw_arg"}, Effect: function.Pure, Example: "1 two three=3",
			Doc: "Return the arguments as the master understood them."}, echoArguments),
		declare(function.Info{Name: "test.sleep", Effect: function.Reads, Example: "5", Doc: "Wait, and return True."}, sleepOnMaster),
		declare(function.Info{Name: "test.metasyntactic", Effect: function.Pure, Example: "uk", Doc: "List a country's placeholder names."}, placeholders),
	}
}

type settingArgs struct {
	Key       string      `arg:"key,required" doc:"The setting, which may be nested, as in a:b."`
	Default   value.Value `arg:"default" default:"''" doc:"What a missing setting gives."`
	Delimiter string      `arg:"delimiter" default:":" doc:"What separates nested keys."`
}

func getSetting(o *operator, args settingArgs) (value.Value, error) {
	if setting, found := value.Traverse(o.config.All(), args.Key, args.Delimiter); found {
		return setting, nil
	}
	return args.Default, nil
}

type anyArgs struct {
	Positional []value.Value `arg:"args,variadic" doc:"Any values."`
	Keywords   *value.Map    `arg:"kwargs,keywords" doc:"Any keywords."`
}

func echoArguments(_ *operator, args anyArgs) (*value.Map, error) {
	return value.MapOf("args", args.Positional, "kwargs", args.Keywords), nil
}

type sleepArgs struct {
	Seconds float64 `arg:"s_time" default:"10" doc:"The seconds to wait."`
}

func sleepOnMaster(o *operator, args sleepArgs) (value.Value, error) {
	return o.hostCall("test.sleep", function.Positional(args.Seconds))
}

type localityArgs struct {
	Locality string `arg:"locality" default:"us" doc:"us or uk; any other gives None."`
}

func placeholders(_ *operator, args localityArgs) (value.Value, error) {
	switch args.Locality {
	case "us":
		return value.Of(strings.Fields("foo bar baz qux quux quuz corge grault garply waldo fred plugh xyzzy thud")), nil
	case "uk":
		return value.Of(strings.Fields("wibble wobble wubble flob")), nil
	}
	return nil, nil
}
