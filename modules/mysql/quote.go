package mysql

import "strings"

// quotingMode starts a script, so that backslashes escape and names are shown in backticks, whatever the server's sql_mode.
const quotingMode = "SET sql_quote_show_create = 1, sql_mode = IF(FIND_IN_SET('NO_AUTO_CREATE_USER', @@sql_mode), 'NO_AUTO_CREATE_USER', '');\n"

// identifier quotes a name.
func identifier(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// literal quotes a text.
func literal(text string) string {
	return "'" + strings.NewReplacer(`'`, `''`, `\`, `\\`, "\x00", `\0`).Replace(text) + "'"
}

// unquote undoes identifier, and leaves a bare name as it is.
func unquote(name string) string {
	if len(name) >= 2 && name[0] == '`' && name[len(name)-1] == '`' {
		return strings.ReplaceAll(name[1:len(name)-1], "``", "`")
	}
	return name
}

// split parts a text at a separator, outside backticks and parentheses.
func split(text, separator string) []string {
	var parts []string
	start, depth, quoted := 0, 0, false
	for i := range len(text) {
		switch {
		case text[i] == '`':
			quoted = !quoted
		case quoted || i < start:
		case text[i] == '(':
			depth++
		case text[i] == ')':
			depth--
		case depth == 0 && strings.HasPrefix(text[i:], separator):
			parts, start = append(parts, text[start:i]), i+len(separator)
		}
	}
	return append(parts, text[start:])
}
