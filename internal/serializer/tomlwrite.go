package serializer

import (
	"errors"
	"slices"
	"strings"
	"time"

	"brine/internal/json"
	"brine/internal/value"
)

// tomlWriter keeps the order of keys and the layout of Salt's files, which no
// Go library does, so that taking over a host rewrites none of them.
type tomlWriter struct {
	strings.Builder
	walk value.Walk
	err  error
}

type tomlTable struct {
	name    string
	entries *value.Map
}

func writeTOML(data value.Value, options *value.Map) (text string, err error) {
	defer value.Catch(&err)
	top, isMap := data.(*value.Map)
	if !isMap || options.Len() > 0 {
		return "", errors.New("the toml serializer takes a map, and no options")
	}
	var w tomlWriter
	w.tables(w.body("", top))
	return w.String(), w.err
}

// body writes a table's values and arrays of tables, and returns the tables below it.
func (w *tomlWriter) body(prefix string, entries *value.Map) (below []tomlTable) {
	w.walk.Enter(entries.Len())
	defer w.walk.Leave()
	var arrays []tomlTable
	for key, v := range entries.All() {
		name := w.key(key)
		if table, isMap := v.(*value.Map); isMap {
			below = append(below, tomlTable{prefix + name, table})
		} else if items, _ := value.Items(v); len(items) > 0 && !slices.ContainsFunc(items, isNoMap) {
			for _, item := range items {
				arrays = append(arrays, tomlTable{prefix + name, item.(*value.Map)})
			}
		} else if v != nil { // TOML lacks None
			w.WriteString(name + " = " + w.inline(v) + "\n")
		}
	}
	for _, item := range arrays {
		w.WriteString("[[" + item.name + "]]\n")
		nested := w.body(item.name+".", item.entries)
		w.WriteByte('\n')
		w.tables(nested)
	}
	return below
}

func isNoMap(v value.Value) bool {
	_, isMap := v.(*value.Map)
	return !isMap
}

// tables writes level by level. A table that holds only tables gets no heading.
func (w *tomlWriter) tables(level []tomlTable) {
	if len(level) == 0 {
		return
	}
	w.walk.Enter(len(level))
	defer w.walk.Leave()
	var next []tomlTable
	for _, table := range level {
		onlyTables := table.entries.Len() > 0
		for _, v := range table.entries.All() {
			onlyTables = onlyTables && !isNoMap(v)
		}
		if !onlyTables {
			if w.Len() > 0 && !strings.HasSuffix(w.String(), "\n\n") {
				w.WriteByte('\n')
			}
			w.WriteString("[" + table.name + "]\n")
		}
		next = append(next, w.body(table.name+".", table.entries)...)
	}
	w.tables(next)
}

func (w *tomlWriter) key(key value.Value) string {
	const bare = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	if name := value.Str(key); name != "" && strings.Trim(name, bare) == "" {
		return name
	}
	return w.quote(value.Str(key))
}

// quote borrows JSON's strings, which are TOML's but for the character DEL.
func (w *tomlWriter) quote(text string) string {
	quoted, err := json.Dump(value.String(text), json.Style{})
	w.err = errors.Join(w.err, err)
	return strings.ReplaceAll(quoted, "\x7f", `\u007f`)
}

func (w *tomlWriter) inline(v value.Value) string {
	items, isList := value.Items(v)
	table, isMap := v.(*value.Map)
	w.walk.Enter(len(items) + table.Len())
	defer w.walk.Leave()
	var parts []string
	switch {
	case isList:
		for _, item := range items {
			parts = append(parts, " "+w.inline(item)+",")
		}
		return "[" + strings.Join(parts, "") + "]"
	case isMap:
		for key, item := range table.All() {
			parts = append(parts, w.key(key)+" = "+w.inline(item))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	switch v := v.(type) {
	case value.Bool, value.Int, value.BigInt, value.Float:
		return strings.ToLower(value.Str(v))
	case tomlDate:
		if instant, ok := v.parsed.(time.Time); ok {
			return instant.Format(time.RFC3339Nano)
		}
		return v.String()
	}
	return w.quote(value.Str(v))
}
