package pubsub

import (
	"errors"
	"io"
	"slices"
)

// Piece answers a Span. The Mux that sends one uses its memory again, and Ask returns one without a copy.
type Piece []byte

// ReadPiece reads up to MaxSpan bytes.
func ReadPiece(file io.ReaderAt, offset int64) (Piece, error) {
	piece := slices.Grow(*borrow(), MaxSpan)[:MaxSpan]
	n, err := file.ReadAt(piece, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return piece[:n], err
}
