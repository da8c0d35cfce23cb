package mysql

import (
	"fmt"
	"slices"
	"strings"
)

// Encoding is a database's character set and collation.
type Encoding struct {
	CharacterSet string `arg:"character_set" doc:"Its character set." value:"character_set"`
	Collate      string `arg:"collate" doc:"Its collation." value:"collate"`
}

func (e Encoding) clauses() (text string) {
	if e.CharacterSet != "" {
		text = " CHARACTER SET " + literal(e.CharacterSet)
	}
	if e.Collate != "" {
		text += " COLLATE " + literal(e.Collate)
	}
	return text
}

// Database returns a database's encoding, and whether it exists.
func (c Client) Database(name string) (Encoding, bool, error) {
	rows, err := c.rows("SELECT DEFAULT_CHARACTER_SET_NAME, DEFAULT_COLLATION_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = " + literal(name))
	if len(rows) == 0 {
		return Encoding{}, false, err
	}
	return Encoding{rows[0][0], rows[0][1]}, true, err
}

// CreateDatabase makes a database.
func (c Client) CreateDatabase(name string, e Encoding) error {
	return c.exec("CREATE DATABASE " + identifier(name) + e.clauses())
}

// AlterDatabase changes a database's encoding.
func (c Client) AlterDatabase(name string, e Encoding) error {
	return c.exec("ALTER DATABASE " + identifier(name) + e.clauses())
}

// CheckRemovable refuses the databases that the server cannot do without.
func CheckRemovable(name string) error {
	if slices.Contains([]string{"mysql", "information_schema", "performance_schema"}, strings.ToLower(name)) {
		return fmt.Errorf("the database %s is the server's own, and may not be removed", name)
	}
	return nil
}

// DropDatabase removes a database.
func (c Client) DropDatabase(name string) error {
	if err := CheckRemovable(name); err != nil {
		return err
	}
	return c.exec("DROP DATABASE " + identifier(name))
}
