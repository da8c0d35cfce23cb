package store

import (
	"context"
	"database/sql"
)

// Kind says what a Message is about.
type Kind string

// The kinds. The database itself writes all but the first, in the transaction that makes the change.
const (
	Mail          Kind = "mail"   // from a master, in Sealed
	KeyChanged    Kind = "key"    // Subject is a minion's id
	MinionChanged Kind = "minion" // likewise
	MasterJoined  Kind = "joined" // Subject is its id
	MasterGone    Kind = "gone"   // likewise
	JobHandedOver Kind = "job"    // Subject is its id; the recipient follows it from now on
)

// Message is an entry of the log that all masters read in the same order.
type Message struct {
	ID        int64
	Sender    int64 // 0 for a command
	Number    int64 // of mail, by its sender's count
	Recipient int64 // 0 for all
	Kind      Kind
	Subject   string
	Sealed    []byte
}

// Post adds mail, unless the log has its Number already. With a job's id as its Subject,
// mail goes to the master that follows that job at this moment, or else back to its sender.
func (s *Shared) Post(mail ...Message) error {
	const query = `INSERT INTO messages (number, kind, sealed, recipient) VALUES ($1, 'mail', $2,
			CASE WHEN $3 = '' THEN $4 ELSE coalesce((SELECT master FROM jobs WHERE jid = $3 AND pending IS NOT NULL), writer()) END)
		ON CONFLICT DO NOTHING`
	statements := make([]statement, len(mail))
	for i, m := range mail {
		statements[i] = statement{query, []any{m.Number, m.Sealed, m.Subject, m.Recipient}}
	}
	return s.write(statements...)
}

// What Messages returns at once, at most. The last message may go past the bytes.
const (
	messagesAtOnce = 500
	bytesAtOnce    = 16 << 20
)

// Messages returns the next messages after an id, and whether more may follow. Only mail that is for this master has its content.
func (s *Shared) Messages(ctx context.Context, after int64) (messages []Message, more bool, err error) {
	const query = `WITH next AS (
			SELECT id, sender, number, recipient, kind, subject, CASE WHEN recipient = $1 OR recipient = 0 AND sender <> $1 THEN sealed END AS sealed
			FROM messages WHERE id > $2 ORDER BY id LIMIT $3
		), summed AS (SELECT *, sum(octet_length(sealed)) OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before FROM next)
		SELECT id, sender, coalesce(number, 0), recipient, kind, subject, sealed FROM summed WHERE coalesce(before, 0) < $4 ORDER BY id`
	size := 0
	messages, err = readUntil(ctx, s.Store, func(rows *sql.Rows, m *Message) error {
		err := rows.Scan(&m.ID, &m.Sender, &m.Number, &m.Recipient, &m.Kind, &m.Subject, &m.Sealed)
		size += len(m.Sealed)
		return err
	}, query, s.postgres.master.Load(), after, messagesAtOnce, bytesAtOnce)
	return messages, len(messages) == messagesAtOnce || size >= bytesAtOnce, err
}

// MarkRead notes how far this master has read, and removes what all have. It waits for no turn to write.
func (s *Shared) MarkRead(ctx context.Context, id int64) error {
	_, err := readUntil(ctx, s.Store, scanOne[int64], "UPDATE masters SET read_to = $2 WHERE id = $1", s.postgres.master.Load(), id)
	if err == nil {
		const query = "DELETE FROM messages WHERE id IN (SELECT id FROM messages WHERE id <= (SELECT min(read_to) FROM masters) FOR UPDATE SKIP LOCKED)"
		_, err = readUntil(ctx, s.Store, scanOne[int64], query)
	}
	return err
}
