// Package compile turns SLS files into an ordered list of chunks, one for each
// call of a state function. It runs no state. It may import top, render,
// fileserver, pattern and the packages below them.
package compile

import (
	"slices"

	"brine/internal/source"
	"brine/internal/value"
)

// High is the declarations of some SLS files: Salt's "high data".
type High struct {
	Blocks   []*Block
	Extends  []*Block
	Excludes []value.Value // SLS names, {sls: GLOB} and {id: ID}
	// Faults are all that was found wrong so far, most of them as *source.Error. With any, nothing may run.
	Faults []error

	byID map[string]*Block
}

// Block is all that is declared under one ID.
type Block struct {
	ID, SLS, Env string
	Pos          source.Pos
	States       []*State
}

// State is the part of a block that belongs to one module.
type State struct {
	Module, Function string
	Pos              source.Pos
	Args             []Arg
	Warnings         []error

	functionAt int // how many of Args are written before the function
}

// Arg is one argument of a state. Its value may be shared, and is never changed.
type Arg struct {
	Key   string
	Value value.Value
	Pos   source.Pos
}

// NewHigh returns a High without declarations.
func NewHigh() *High { return &High{byID: map[string]*Block{}} }

func (h *High) fault(pos source.Pos, format string, args ...any) {
	h.Faults = append(h.Faults, source.Errorf(pos, format, args...))
}

func (s *State) warn(pos source.Pos, format string, args ...any) {
	s.Warnings = append(s.Warnings, source.Errorf(pos, format, args...))
}

func (h *High) add(block *Block) {
	if first := h.byID[block.ID]; first != nil {
		h.fault(block.Pos, "Detected conflicting IDs, SLS IDs need to be globally unique.\n"+
			"    The conflicting ID is '%s' and is found in SLS '%s:%s' and SLS '%s:%s' (first at %s)",
			block.ID, first.Env, first.SLS, block.Env, block.SLS, first.Pos)
		return
	}
	h.byID[block.ID] = block
	h.Blocks = append(h.Blocks, block)
}

// state returns the block's state of a module, or nil. A nil block has none.
func (b *Block) state(module string) *State {
	if b != nil {
		if at := slices.IndexFunc(b.States, func(s *State) bool { return s.Module == module }); at >= 0 {
			return b.States[at]
		}
	}
	return nil
}

func (s *State) has(key string) bool {
	return slices.ContainsFunc(s.Args, func(arg Arg) bool { return arg.Key == key })
}

// Value returns the declarations as state.show_sls prints them.
func (h *High) Value() *value.Map {
	out := value.NewMap(len(h.Blocks))
	out.Ordered = true
	for _, block := range h.Blocks {
		out.Set(block.ID, block.value())
	}
	if len(h.Extends) > 0 {
		extends := value.NewList()
		for _, block := range h.Extends {
			extends.Append(value.MapOf(block.ID, block.value()))
		}
		out.Set("__extend__", extends)
	}
	if len(h.Excludes) > 0 {
		out.Set("__exclude__", value.NewList(h.Excludes...))
	}
	return out
}

func (b *Block) value() *value.Map {
	body := value.NewMap(len(b.States) + 2)
	body.Ordered = true
	for _, state := range b.States {
		var items []value.Value
		for _, arg := range state.Args {
			items = append(items, value.MapOf(arg.Key, arg.Value))
		}
		if state.Function != "" {
			items = slices.Insert(items, state.functionAt, value.Of(state.Function))
		}
		body.Set(state.Module, value.NewList(items...))
	}
	body.Set("__sls__", value.String(b.SLS))
	body.Set("__env__", value.String(b.Env))
	return body
}
