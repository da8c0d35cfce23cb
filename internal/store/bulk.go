package store

// resultColumns are many results, which PostgreSQL writes several times faster in one statement than one by one.
type resultColumns struct {
	columns [6][]any
	rows    map[[2]any]bool
	size    int
}

// bulkSize bounds the bytes of values in one statement.
const bulkSize = 16 << 20

// inBulk joins each run of results. A statement may change a row only once, so a row's second result begins another.
func inBulk(statements []statement) (joined []statement) {
	var c resultColumns
	for _, st := range statements {
		if st.query != setResult || c.rows[rowOf(st)] || c.size > bulkSize {
			joined, c = c.appendTo(joined), resultColumns{}
		}
		if st.query == setResult {
			c.add(st)
		} else {
			joined = append(joined, st)
		}
	}
	return c.appendTo(joined)
}

func rowOf(result statement) [2]any { return [2]any(result.args) }

func (c *resultColumns) add(result statement) {
	if c.rows == nil {
		c.rows = map[[2]any]bool{}
	}
	c.rows[rowOf(result)], c.size = true, c.size+len(result.args[5].([]byte))
	for i, arg := range storable(result.args) {
		c.columns[i] = append(c.columns[i], arg)
	}
}

func (c *resultColumns) appendTo(statements []statement) []statement {
	if c.rows == nil {
		return statements
	}
	const rows = "SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[], $5::text[], $6::bytea[])"
	return append(statements, statement{insertResults + rows + keepLastWord, []any{c.columns[0], c.columns[1], c.columns[2], c.columns[3], c.columns[4], c.columns[5]}})
}
