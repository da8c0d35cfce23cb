package test

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"math/big"
	"time"

	"brine/internal/function"
	"brine/internal/value"
	"brine/modules"
)

const maxFib = 1_000_000

type fibArgs struct {
	N int `arg:"num,required" doc:"Which number of the sequence, up to a million."`
}

func fib(h *modules.Host, args fibArgs) (value.Tuple, error) {
	if args.N < 0 || args.N > maxFib {
		return nil, fmt.Errorf("the number must be from 0 to %d", maxFib)
	}
	start := time.Now()
	current, next := big.NewInt(0), big.NewInt(1)
	for i := 0; i < args.N && h.Ctx.Err() == nil; i++ {
		current, next = next, current.Add(current, next)
	}
	return value.Tuple{value.FromBig(current), value.Float(time.Since(start).Seconds())}, h.Ctx.Err()
}

// maxCollatz keeps every step within 64 bits.
const maxCollatz = 1_000_000_000

type collatzArgs struct {
	Start int64 `arg:"start,required" doc:"The first number, up to a billion."`
}

func collatz(_ *modules.Host, args collatzArgs) (value.Tuple, error) {
	if args.Start < 1 || args.Start > maxCollatz {
		return nil, fmt.Errorf("the number must be from 1 to %d", maxCollatz)
	}
	start, steps := time.Now(), value.NewList()
	for n := args.Start; n != 1; {
		if steps.Append(value.Int(n)); n%2 == 0 {
			n /= 2
		} else {
			n = 3*n + 1
		}
	}
	return value.Tuple{steps, value.Float(time.Since(start).Seconds())}, nil
}

type randomHashArgs struct {
	Size     int64  `arg:"size" default:"9999999999" doc:"The largest number to draw."`
	HashType string `arg:"hash_type" doc:"The hash, such as sha256. The default is the setting hash_type."`
}

func randomHash(h *modules.Host, args randomHashArgs) (value.Value, error) {
	if args.Size < 0 {
		return nil, fmt.Errorf("the size must not be negative, but is %d", args.Size)
	}
	n, err := rand.Int(rand.Reader, new(big.Int).SetUint64(uint64(args.Size)+1))
	if err != nil {
		return nil, err
	}
	return h.Call("hashutil.digest", function.Positional(n.String(), cmp.Or(args.HashType, h.Config.Text("hash_type"))))
}
