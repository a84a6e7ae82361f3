package hookio

import (
	"bytes"
	"os"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

const (
	// The records that matter here take a few KB. Longer lines are tool output.
	maxRecord = 1 << 20
	// The record wanted is usually among the last, so the first read is small.
	firstWindow = 64 << 10
)

// openRegular returns nil for all but a regular file: opening a pipe would hang the hook.
func openRegular(path string) (*os.File, int64) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, 0
	}
	return file, info.Size()
}

// readJSON reads one of a client's small files, comments allowed. One that is missing or damaged holds nothing.
func readJSON(path string) gjson.Result {
	file, size := openRegular(path)
	if file == nil {
		return gjson.Result{}
	}
	defer file.Close()
	data := make([]byte, min(size, maxRecord))
	if _, err := file.ReadAt(data, 0); err != nil {
		return gjson.Result{}
	}
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxValidatedDepth { // hujson recurses too
		return gjson.Result{}
	}
	data, err := hujson.Standardize(bytes.TrimPrefix(data, []byte(byteOrderMark)))
	if err != nil {
		return gjson.Result{}
	}
	return gjson.ParseBytes(data)
}

// lastRecord returns the last line of a JSON Lines file that holds word as a JSON string and that wanted accepts.
// It reads from the end, in constant memory, and parses no other line.
func lastRecord(path, word string, wanted func(gjson.Result) bool) gjson.Result {
	file, end := openRegular(path)
	if file == nil {
		return gjson.Result{}
	}
	defer file.Close()
	needle := []byte(word + `"`) // a search is fastest when its first byte is rare, which a quote is not
	var buffer []byte
	for window := int64(firstWindow); end > 0; window = maxRecord {
		start := max(0, end-window)
		if int64(cap(buffer)) < end-start {
			buffer = make([]byte, end-start)
		}
		lines := buffer[:end-start]
		if _, err := file.ReadAt(lines, start); err != nil {
			break
		}
		if start > 0 {
			// The first line began before the window: leave it to the next, unless it fills this one.
			head, rest, found := bytes.Cut(lines, []byte("\n"))
			lines = rest
			if found || window < maxRecord {
				start += int64(len(head))
			}
		}
		if record := lastIn(lines, needle, wanted); record.Exists() {
			return record
		}
		end = start
	}
	return gjson.Result{}
}

// lastIn is lastRecord for the whole lines of one window.
func lastIn(lines, needle []byte, wanted func(gjson.Result) bool) (last gjson.Result) {
	for {
		at := bytes.Index(lines, needle)
		if at < 0 {
			return last
		}
		var line []byte
		line, lines, _ = bytes.Cut(lines[bytes.LastIndexByte(lines[:at], '\n')+1:], []byte("\n"))
		if text := string(line); wellFormed(text) && wanted(gjson.Parse(text)) {
			last = gjson.Parse(text)
		}
	}
}
