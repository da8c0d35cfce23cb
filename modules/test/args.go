package test

import (
	"brine/internal/value"
	"brine/modules"
)

type echoArgs struct {
	Text value.Value `arg:"text,required" doc:"Any value."`
}

func echo(_ *modules.Host, args echoArgs) (value.Value, error) { return args.Text, nil }

type outputterArgs struct {
	Data value.Value `arg:"data,required" doc:"Any value."`
}

func outputter(_ *modules.Host, args outputterArgs) (value.Value, error) { return args.Data, nil }

type keywordArgs struct {
	Keywords *value.Map `arg:"kwargs,keywords" doc:"Any keywords."`
}

func kwarg(_ *modules.Host, args keywordArgs) (*value.Map, error) { return args.Keywords, nil }

type anyArgs struct {
	Positional []value.Value `arg:"args,variadic" doc:"Any values."`
	keywordArgs
}

func arg(_ *modules.Host, args anyArgs) (*value.Map, error) {
	return value.MapOf("args", value.Tuple(args.Positional), "kwargs", args.Keywords), nil
}

func argRepr(_ *modules.Host, args anyArgs) (*value.Map, error) {
	return value.MapOf("args", value.Repr(value.Tuple(args.Positional)), "kwargs", value.Repr(args.Keywords)), nil
}

func argType(_ *modules.Host, args anyArgs) (*value.Map, error) {
	positional, keywords := value.NewList(), value.NewMap(args.Keywords.Len())
	for _, v := range args.Positional {
		positional.Append(class(v))
	}
	for key, v := range args.Keywords.All() {
		keywords.SetKey(key, class(v))
	}
	return value.MapOf("args", positional, "kwargs", keywords), nil
}

func class(v value.Value) value.Value { return value.String("<class '" + value.TypeName(v) + "'>") }
