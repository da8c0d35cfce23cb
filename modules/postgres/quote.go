package postgres

import (
	"fmt"
	"strings"
)

// identifier quotes a name.
func identifier(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// literal quotes a text, whatever standard_conforming_strings says.
func literal(text string) string {
	return "E'" + strings.NewReplacer(`'`, `''`, `\`, `\\`).Replace(text) + "'"
}

// clause gives a keyword with its quoted operand, or nothing for an empty operand.
func clause(keyword string, quote func(string) string, operand string) string {
	if operand == "" {
		return ""
	}
	return " " + keyword + " " + quote(operand)
}

const longestName = 63

// CheckName refuses a name that the server would shorten, and which could then never be found.
func CheckName(name string) error {
	if name == "" || len(name) > longestName {
		return fmt.Errorf("the name '%s' must have from 1 to %d bytes", name, longestName)
	}
	return nil
}

// Drop removes a ROLE, DATABASE, SCHEMA or TABLESPACE.
func (c Client) Drop(kind, name string) error { return c.Exec("DROP " + kind + " " + identifier(name)) }

// SetOwner gives away a DATABASE, SCHEMA or TABLESPACE.
func (c Client) SetOwner(kind, name, owner string) error {
	return c.Exec("ALTER " + kind + " " + identifier(name) + " OWNER TO " + identifier(owner))
}
