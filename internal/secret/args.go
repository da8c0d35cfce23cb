package secret

import (
	"brine/internal/function"
	"brine/internal/value"
)

// InArgs returns the secrets among a call's arguments: what a parameter
// declares as one, and what lies below a key that matches, as in pillar=.
func (k Keys) InArgs(signature *function.Signature, args function.Args) []string {
	found := append(k.Find(args.Keywords), k.Find(value.Tuple(args.Positional))...)
	for i, item := range args.Positional {
		if p := signature.ParamAt(i); p != nil && (p.Secret || k.Match(p.Name)) {
			found = append(found, Leaves(item)...)
		}
	}
	for key, v := range args.Keywords.All() {
		if p := signature.Param(value.Str(key)); p != nil && p.Secret {
			found = append(found, Leaves(v)...)
		}
	}
	return found
}
