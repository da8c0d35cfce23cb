package compile

import (
	"strings"

	"brine/internal/source"
	"brine/internal/value"
)

// Add takes in the declarations of one rendered file, apart from its
// includes, and returns the blocks that it declares.
func (h *High) Add(data *value.Map, sls, env string) []*Block {
	first := len(h.Blocks)
	for key, body := range data.All() {
		block := &Block{ID: value.Str(key), SLS: sls, Env: env, Pos: data.Pos(key)}
		switch _, isText := key.(value.String); {
		case !isText:
			h.fault(block.Pos, "ID '%s' in SLS '%s' is not formed as a string, but is a %s. It may need to be quoted.", block.ID, sls, value.TypeName(key))
		case block.ID == "extend":
			h.addExtends(body, block)
		case block.ID == "__extend__":
			for _, extends := range value.Listed(body) {
				h.addExtends(extends, block)
			}
		case block.ID == "exclude" || block.ID == "__exclude__":
			items, isList := value.Items(body)
			if !isList {
				h.fault(block.Pos, "Exclude Declaration in SLS %s is not formed as a list", sls)
			}
			h.Excludes = append(h.Excludes, items...)
		case block.ID != "include" && !strings.HasPrefix(block.ID, "__"):
			h.parseBlock(block, body)
			h.add(block)
		}
	}
	return h.Blocks[first:]
}

func (h *High) addExtends(v value.Value, section *Block) {
	extends, isMap := v.(*value.Map)
	if !isMap {
		h.fault(section.Pos, "Extension value in SLS '%s' is not a dictionary", section.SLS)
	}
	for key, body := range extends.All() {
		block := &Block{ID: value.Str(key), SLS: section.SLS, Env: section.Env, Pos: extends.Pos(key)}
		h.parseBlock(block, body)
		h.Extends = append(h.Extends, block)
	}
}

func (h *High) parseBlock(block *Block, v value.Value) {
	if text, ok := v.(value.String); ok {
		if module, function, dotted := strings.Cut(string(text), "."); dotted {
			block.States = []*State{{Module: module, Function: function, Pos: block.Pos}}
			return
		}
	}
	body, isMap := v.(*value.Map)
	if !isMap {
		h.fault(block.Pos, "ID %s in SLS %s is not a dictionary", block.ID, block.SLS)
	}
	// Salt numbers the states that are written "module:" before those written "module.function:".
	for _, dotted := range []bool{false, true} {
		for key, items := range body.All() {
			switch name := value.Str(key); {
			case name == "__sls__":
				block.SLS = value.Str(items)
			case name == "__env__":
				block.Env = value.Str(items)
			case !strings.HasPrefix(name, "__") && strings.Contains(name, ".") == dotted:
				h.parseState(block, name, items, body.Pos(key))
			}
		}
	}
}

func (h *High) parseState(block *Block, key string, v value.Value, pos source.Pos) {
	module, function, _ := strings.Cut(key, ".")
	items, isList := value.Items(v)
	switch {
	case v == nil:
		h.fault(pos, "ID '%s' in SLS '%s' contains a short declaration (%s) with a trailing colon. "+
			"When not passing any arguments to a state, the colon must be omitted.", block.ID, block.SLS, key)
	case !isList:
		h.fault(pos, "State '%s' in SLS '%s' is not formed as a list; begin each argument with \"- \"", block.ID, block.SLS)
	case block.state(module) != nil:
		h.fault(pos, "ID '%s' in SLS '%s' contains multiple state declarations of the same type", block.ID, block.SLS)
	default:
		state := &State{Module: module, Pos: pos, Args: make([]Arg, 0, len(items)+1)} // with room for its order
		for i, item := range items {
			h.parseItem(block, state, item, itemPos(v, i, pos))
		}
		if function != "" {
			h.setFunction(block, state, function, pos)
		}
		block.States = append(block.States, state)
	}
}

// itemPos returns where an item of a list was written, or else where the list was.
func itemPos(v value.Value, i int, listPos source.Pos) source.Pos {
	if list, ok := v.(*value.List); ok && list.Pos(i).Line > 0 {
		return list.Pos(i)
	}
	return listPos
}

func (h *High) parseItem(block *Block, state *State, item value.Value, pos source.Pos) {
	switch item := item.(type) {
	case nil:
	case value.String:
		h.setFunction(block, state, string(item), pos)
	case *value.Map:
		for key, v := range item.All() {
			arg := Arg{Key: value.Str(key), Value: v, Pos: item.Pos(key)}
			h.checkArg(block, arg)
			state.Args = append(state.Args, arg)
		}
	default:
		state.warn(pos, "an item of type %s is no argument, and was ignored; write \"- key: value\"", item.TypeName())
	}
}

func (h *High) setFunction(block *Block, state *State, function string, pos source.Pos) {
	switch {
	case strings.Contains(strings.TrimSpace(function), " "):
		h.fault(pos, `The function "%s" in state "%s" in SLS "%s" has whitespace; is it an argument that lacks its ":"?`, function, block.ID, block.SLS)
	case strings.Contains(function, ":"):
		h.fault(pos, `"%s" in state "%s" in SLS "%s" is no argument; put a space after its ":"`, function, block.ID, block.SLS)
	case state.Function != "":
		h.fault(pos, "Too many functions declared in state '%s' in SLS '%s': %s and %s", state.Module, block.SLS, state.Function, function)
	default:
		state.Function, state.functionAt = function, len(state.Args)
	}
}

func (h *High) checkArg(block *Block, arg Arg) {
	_, isList := value.Items(arg.Value)
	switch kind := Kind(arg.Key); {
	case arg.Key == "names" && !isList:
		h.fault(arg.Pos, "The 'names' argument in state '%s' in SLS '%s' needs to be formed as a list", block.ID, block.SLS)
	case kind.isStrict() && !isList:
		h.fault(arg.Pos, "The %s statement in state '%s' in SLS '%s' needs to be formed as a list; indent its items below it, each after \"- \"", kind, block.ID, block.SLS)
	case kind.isStrict() || kind.isRewritten():
		h.checkRequisites(block, arg)
	}
}

func (h *High) checkRequisites(block *Block, arg Arg) {
	for i, item := range value.Listed(arg.Value) {
		pos := itemPos(arg.Value, i, arg.Pos)
		entry, isMap := item.(*value.Map)
		if !isMap && !value.Hashable(item) {
			h.fault(pos, "Requisite declaration %s in SLS %s is not formed as a single key dictionary", value.Repr(item), block.SLS)
		}
		for key, target := range entry.All() {
			if module, _, dotted := strings.Cut(value.Str(key), "."); dotted {
				h.fault(pos, "Invalid requisite type '%s' in state '%s', in SLS '%s'. Requisite types must not contain dots, did you mean '%s'?",
					value.Str(key), block.ID, block.SLS, module)
			}
			if !value.Hashable(target) {
				h.fault(pos, `Illegal requisite "%s", please check your syntax.`, value.Repr(target))
			}
		}
	}
}
