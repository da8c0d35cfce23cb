package master

import (
	"golang.org/x/time/rate"
)

// What one minion may make the master keep on its own account: events, mine entries and scheduled runs.
const (
	minionRate = 4 << 20 // bytes a second
	leastCost  = 1 << 10 // of one request
)

// throttle delays a minion that sends more than its share.
func (m *master) throttle(mn *minion, size int) error {
	if mn.limiter.Load() == nil {
		mn.limiter.CompareAndSwap(nil, rate.NewLimiter(minionRate, minionRate))
	}
	for size = max(size, leastCost); size > 0; size -= minionRate {
		if err := mn.limiter.Load().WaitN(m.ctx, min(size, minionRate)); err != nil {
			return err
		}
	}
	return nil
}
