package words

import (
	"brine/internal/function"
	"brine/internal/value"
	"brine/pubsub"
)

// Describe returns a job's function and arguments as Salt's job records show
// them: lists of each if it has several, and keywords in a map marked __kwarg__.
func Describe(catalog function.Catalog, calls []pubsub.Invocation, verbatim []string) (functions, arguments value.Value) {
	names, lists := value.NewList(), value.NewList()
	for _, call := range calls {
		args := Args(SignatureOf(catalog, call.Function), call, verbatim)
		list := value.NewList(args.Positional...)
		if args.Keywords.Len() > 0 {
			args.Keywords.Set("__kwarg__", value.Bool(true))
			list.Append(args.Keywords)
		}
		names.Append(value.String(call.Function))
		lists.Append(list)
	}
	if len(calls) == 1 {
		return names.Items[0], lists.Items[0]
	}
	return names, lists
}

// SignatureOf returns a function's signature, or one without parameters if the catalog lacks it.
func SignatureOf(catalog function.Catalog, name string) *function.Signature {
	if signature, err := catalog.Signature(name); err == nil {
		return signature
	}
	return &function.Declare(function.Info{Name: name}, func(_, _ struct{}) (bool, error) { return false, nil }).Signature
}
