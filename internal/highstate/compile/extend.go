package compile

import (
	"slices"

	"brine/internal/value"
)

func (h *High) applyExtends(excluded exclusions) {
	f := finder{High: h}
	for _, extension := range h.Extends {
		if len(extension.States) == 0 || excluded.hasSLS(extension.SLS) {
			continue
		}
		block := h.byID[extension.ID]
		if block == nil {
			target := Target{extension.States[0].Module, extension.ID}
			found := f.find(target)
			if len(found) != 1 {
				f.cannotExtend(target, found, extension, extension.Pos)
				continue
			}
			block = found[0].block
		}
		block.extend(extension)
	}
	h.Extends = nil
}

func (b *Block) extend(extension *Block) {
	for _, added := range extension.States {
		state := b.state(added.Module)
		if state == nil {
			b.States = append(b.States, added)
			continue
		}
		if added.Function != "" {
			state.Function = added.Function
		}
		state.Warnings = append(state.Warnings, added.Warnings...)
		for _, arg := range added.Args {
			state.extend(arg)
		}
	}
}

// extend replaces an argument, or adds to it if it is a requisite other than an _in one.
func (s *State) extend(arg Arg) {
	if kind := Kind(arg.Key); kind != ListenIn && slices.Contains(kinds, kind) {
		s.join(arg)
		return
	}
	for i, old := range s.Args {
		if old.Key == arg.Key || old.Key == "names" && arg.Key == "name" {
			s.Args[i] = arg
		}
	}
	if !s.has(arg.Key) {
		s.Args = append(s.Args, arg)
	}
}

// join adds to the last argument with arg's key, which is the one that holds.
func (s *State) join(arg Arg) {
	for i, old := range slices.Backward(s.Args) {
		if old.Key == arg.Key {
			joined := value.NewList()
			for _, part := range []Arg{old, arg} {
				for at, item := range value.Listed(part.Value) {
					joined.Append(item)
					joined.Places = append(joined.Places, itemPos(part.Value, at, part.Pos))
				}
			}
			s.Args[i].Value = joined
			return
		}
	}
	s.Args = append(s.Args, arg)
}
