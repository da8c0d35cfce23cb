package compile

import (
	"slices"

	"brine/internal/source"
	"brine/internal/value"
)

// Chunk is one call of a state function: Salt's "low data".
type Chunk struct {
	Module, Function string
	ID, Name         string
	SLS, Env         string
	Pos              source.Pos
	// Args holds every argument with its place: name, the function's own and the global ones. It is never changed.
	Args       *value.Map
	Requisites []Requisite // in the order in which they run
	Warnings   []error

	batched []Arg // the requisites of which Args lacks the batches
}

// FullName is the chunk's function, such as "file.managed".
func (c *Chunk) FullName() string { return c.Module + "." + c.Function }

// SourceEnv is the environment of the chunk's salt:// files: that of its argument saltenv, unless lock_saltenv forbids it.
func (c *Chunk) SourceEnv(locked bool) string {
	if env := c.Args.At("saltenv"); env != nil && !locked {
		return value.Str(env)
	}
	return c.Env
}

// Tag is the key of the chunk's result.
func (c *Chunk) Tag() string {
	return c.Module + "_|-" + c.ID + "_|-" + c.Name + "_|-" + c.Function
}

// Value returns the chunk as state.show_low_sls prints it.
func (c *Chunk) Value() *value.Map {
	low := value.MapOf("state", c.Module, "name", c.Name, "__sls__", c.SLS, "__env__", c.Env, "__id__", c.ID)
	low.Update(c.Args)
	for _, arg := range c.batched {
		low.Set(arg.Key, spellOut(arg.Value))
	}
	low.Set("fun", value.String(c.Function))
	return low
}

// Chunks returns a chunk for each name of each state as it stands, in order.
func (h *High) Chunks() []*Chunk {
	chunks := make([]*Chunk, 0, len(h.Blocks))
	for _, block := range h.Blocks {
		for _, state := range block.States {
			if state.Function != "" {
				chunks = state.appendChunks(chunks, block)
			}
		}
	}
	sortChunks(chunks)
	return chunks
}

func (s *State) appendChunks(chunks []*Chunk, block *Block) []*Chunk {
	args := value.NewMap(len(s.Args) + 1)
	args.SetAt(value.String("name"), value.String(block.ID), block.Pos)
	var names []value.Value
	for _, arg := range s.Args {
		switch _, isText := arg.Value.(value.String); {
		case arg.Key == "names":
			names = append(names, value.Listed(arg.Value)...)
		case arg.Key == "name" && !isText:
			args.Set("name", value.String(block.ID))
		case arg.Key != "state":
			args.SetAt(value.String(arg.Key), arg.Value, arg.Pos)
		}
	}
	if len(names) == 0 {
		return append(chunks, s.chunk(block, args))
	}
	seen := make(map[string]bool, len(names))
	for _, entry := range names {
		own, ignored := argsOfName(args, entry)
		own.Set(nameOrder, value.Int(len(seen)+1))
		if chunk := s.chunk(block, own); !seen[chunk.Name] {
			seen[chunk.Name] = true
			chunk.Warnings = append(chunk.Warnings, ignored...)
			chunks = append(chunks, chunk)
		}
	}
	return chunks
}

// argsOfName reads an entry of names, which may bring arguments of its own.
func argsOfName(shared *value.Map, entry value.Value) (args *value.Map, ignored []error) {
	args = shared.Clone()
	named, isMap := entry.(*value.Map)
	if !isMap || named.Len() == 0 {
		args.Set("name", entry)
		return args, nil
	}
	name := named.Keys()[0]
	args.SetAt(value.String("name"), name, named.Pos(name))
	items, _ := named.GetKey(name)
	for _, item := range value.Listed(items) {
		own, _ := item.(*value.Map)
		args.Update(own)
		for _, key := range own.Keys() {
			if Kind(value.Str(key)).isRewritten() {
				ignored = append(ignored, source.Errorf(own.Pos(key), "%s has no effect below names; move it up to the state", value.Str(key)))
			}
		}
	}
	return args, ignored
}

func (s *State) chunk(block *Block, args *value.Map) *Chunk {
	c := NewChunk(s.Module, s.Function, args)
	c.ID, c.SLS, c.Env, c.Pos, c.Warnings = block.ID, block.SLS, block.Env, s.Pos, slices.Clip(s.Warnings)
	return c
}

// NewChunk returns a chunk of no SLS, whose ID is the name in args.
func NewChunk(module, function string, args *value.Map) *Chunk {
	name := value.Str(args.At("name"))
	c := &Chunk{Module: module, Function: function, ID: name, Name: name, Args: args}
	for _, kind := range kinds {
		if v := args.At(string(kind)); v != nil {
			c.Requisites = appendRequisites(c.Requisites, Arg{string(kind), v, args.Pos(value.String(kind))})
			c.setBatchesAside(kind)
		}
	}
	return c
}
