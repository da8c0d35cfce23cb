package words

import (
	"brine/internal/function"
	"brine/internal/pack"
	"brine/internal/value"
	"brine/pubsub"
)

// Typed returns a call whose arguments are values already, as in a reactor or an orchestration.
func Typed(name string, args function.Args) pubsub.Invocation {
	call := pubsub.Invocation{Function: name}
	if len(args.Positional) > 0 {
		call.Positional = pack.Of(value.Tuple(args.Positional))
	}
	if args.Keywords.Len() > 0 {
		call.Keywords = pack.Of(args.Keywords)
	}
	return call
}

// Args returns a call's arguments, whether they are words or values.
func Args(signature *function.Signature, call pubsub.Invocation, verbatim []string) function.Args {
	args := Parse(signature, call.Words, verbatim)
	if call.Positional != nil {
		positional, _ := call.Positional.Unpack() // the message that held them has been checked
		items, _ := value.Items(positional)
		for _, item := range items {
			add(signature, &args, item)
		}
	}
	if call.Keywords != nil {
		keywords, _ := call.Keywords.UnpackMap()
		args.Keywords.Update(keywords)
	}
	return args
}

// add takes an item of Salt's "arg" lists, in which "name=value" and a map marked __kwarg__ are keywords.
func add(signature *function.Signature, args *function.Args, item value.Value) {
	if keywords, isMap := item.(*value.Map); isMap && keywords.Delete("__kwarg__") {
		args.Keywords.Update(keywords)
		return
	}
	word, _ := item.(value.String)
	name, text, isKeyword := cutKeyword(string(word))
	if isKeyword && !isText(signature, name, text, signature.ParamAt(len(args.Positional)), nil, *args) {
		args.Keywords.Set(name, argument(signature.Param(name), text))
	} else {
		args.Positional = append(args.Positional, item)
	}
}
