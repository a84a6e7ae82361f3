package excerpt

import (
	"runtime"
	"sync"
)

const leastGarbage = 3 << 19

// Every byte of output becomes garbage at once. Left to its own pace, Go's collector falls behind
// several floods on a busy machine and the process grows to twice its limit, so writers wait for it.
var garbage struct {
	sync.Mutex
	floods  int // outputs so far that were longer than leastGarbage
	bytes   int
	allowed int // grows with the heap, as the cost of a collection does
}

func (c *Collector) noteGarbage(bytes int) {
	garbage.Lock()
	defer garbage.Unlock()
	if c.size < leastGarbage && c.size+int64(bytes) >= leastGarbage {
		garbage.floods++
	}
	c.size += int64(bytes)
	if garbage.bytes += bytes; garbage.floods < 2 || garbage.bytes < max(leastGarbage, garbage.allowed) {
		return
	}
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	garbage.bytes, garbage.allowed = 0, int(stats.HeapAlloc/4)
}
