package state

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Limits bound a folder's entries. A zero field sets no bound.
type Limits struct {
	Age   time.Duration
	Count int
	Bytes int64
	Spare []string // names that stay whatever the limits say
}

// Trim removes the oldest files and folders in dir until the rest are within the limits.
// What cannot be removed now is left for next time.
func Trim(dir string, limits Limits) {
	entries, _ := os.ReadDir(dir)
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for i, info := range infos {
		total += info.Size()
		if slices.Contains(limits.Spare, info.Name()) {
			continue
		}
		tooOld := limits.Age > 0 && time.Since(info.ModTime()).Abs() > limits.Age
		tooMany := limits.Count > 0 && i >= limits.Count
		tooLarge := limits.Bytes > 0 && total > limits.Bytes
		if tooOld || tooMany || tooLarge {
			_ = os.RemoveAll(filepath.Join(dir, info.Name()))
		}
	}
}

// TrimHourly is Trim for a folder that is written often: it costs one stat until an hour has passed.
func TrimHourly(dir string, limits Limits) {
	stamp := dir + ".trimmed"
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()).Abs() < time.Hour {
		return
	}
	if WriteFile(stamp, nil, 0o600) == nil {
		Trim(dir, limits)
	}
}
