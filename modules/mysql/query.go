package mysql

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"brine/internal/value"
)

type queryArgs struct {
	Database string `arg:"database,required" doc:"The database."`
	Query    string `arg:"query,required" doc:"One statement."`
	Connection
}

func query(c Client, a queryArgs) (value.Value, error) {
	c.DB = a.Database
	start := time.Now()
	// The delimiter has a line of its own, because the statement may end in a comment.
	lines, err := c.run(strings.TrimRight(a.Query, "; \t\r\n") + "\n;\nSELECT ROW_COUNT()")
	const countLines = 2
	if len(lines) < countLines {
		return value.Bool(false), err
	}
	elapsed := time.Since(start).Seconds()
	human := fmt.Sprintf("%.2fs", elapsed)
	if elapsed < 0.2 {
		human = fmt.Sprintf("%.1fms", elapsed*1000)
	}
	result := value.MapOf("query time", value.MapOf("human", human, "raw", fmt.Sprintf("%.5f", elapsed)))
	if table := lines[:len(lines)-countLines]; len(table) > 0 {
		result.Update(value.MapOf("rows returned", len(table)-1, "columns", table[0], "results", withNulls(table[1:])))
		return result, err
	}
	affected, _ := strconv.Atoi(lines[1][0]) // ROW_COUNT gives a number
	result.Set("rows affected", value.Int(max(affected, 0)))
	return result, err
}

// withNulls gives None for NULL, which the client prints just as it does the text "NULL".
func withNulls(rows [][]string) [][]value.Value {
	converted := make([][]value.Value, len(rows))
	for i, row := range rows {
		converted[i] = make([]value.Value, len(row))
		for j, field := range row {
			if field != "NULL" {
				converted[i][j] = value.String(field)
			}
		}
	}
	return converted
}
