package runner

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turngate/checks/checkout"
	"turngate/runner/state"
)

// A longer log keeps its start and its end. The excerpt still sees all of it.
const (
	logHead = 16 << 20
	logTail = 64 << 10
)

func logDir(c checkout.Checkout) string { return filepath.Join(c.StateDir(), "logs") }

// trimLogs spares the logs that the results are about to point to.
func trimLogs(c checkout.Checkout, results []Result) {
	if !slices.ContainsFunc(results, func(r Result) bool { return r.Log != "" }) {
		return
	}
	limits := state.Limits{Age: 7 * 24 * time.Hour, Count: 100, Bytes: 80 << 20}
	for _, result := range results {
		if result.Status != Passed {
			limits.Spare = append(limits.Spare, filepath.Base(result.Log))
		}
	}
	state.Trim(logDir(c), limits)
}

// A logFile is created on the first output. A full disk costs the log, and not the verdict.
type logFile struct {
	path   string
	file   *os.File
	failed bool
	size   int64
	tail   []byte
}

// Every run has a file of its own, so that the path in one session's reason isn't overwritten by another's.
func newLogFile(c checkout.Checkout, check string) *logFile {
	name := fmt.Sprintf("%s-%s-%d.log", state.FileName(check), time.Now().Format("150405"), os.Getpid())
	return &logFile{path: filepath.Join(logDir(c), name)}
}

func (l *logFile) Write(p []byte) (int, error) {
	head := min(int64(len(p)), max(logHead-l.size, 0))
	l.store(p[:head])
	l.size += int64(len(p))
	l.tail = append(l.tail, p[head:]...)
	if len(l.tail) > 2*logTail {
		l.tail = l.tail[:copy(l.tail, l.tail[len(l.tail)-logTail:])]
	}
	return len(p), nil
}

func (l *logFile) store(p []byte) {
	if l.failed || len(p) == 0 {
		return
	}
	var err error
	if l.file == nil {
		l.file, err = state.Open(l.path, os.O_WRONLY|os.O_TRUNC)
	}
	if err == nil {
		_, err = l.file.Write(p)
	}
	l.failed = err != nil
}

// close returns the log's path, or "" if there is no log.
func (l *logFile) close() string {
	if cut := l.size - logHead - int64(len(l.tail)); cut > 0 {
		l.store(fmt.Appendf(nil, "\n[turngate: %d bytes of output are left out here]\n", cut))
	}
	l.store(l.tail)
	if l.file == nil {
		return ""
	}
	if err := l.file.Close(); err != nil || l.failed {
		_ = os.Remove(l.path)
		return ""
	}
	return l.path
}

// A pathRewriter reports the user's own paths for those of the copy in which a check ran.
type pathRewriter struct {
	output   io.Writer
	from, to []byte
	held     []byte // an end of the output that may be the start of from
}

// newPathRewriter drops just the prefix where the copy's path ends in the user's. That also covers
// the folders beside the checkout, and a path whose spaces are escaped in a URL.
func newPathRewriter(output io.Writer, from, to string) *pathRewriter {
	if prefix, ok := strings.CutSuffix(from, to); ok {
		from, to = prefix+"/", "/"
	}
	return &pathRewriter{output: output, from: []byte(from), to: []byte(to)}
}

func (r *pathRewriter) Write(p []byte) (int, error) {
	text := append(r.held, p...) //nolint:gocritic // held is set from it below
	keep := min(len(r.from)-1, len(text))
	if last := bytes.LastIndex(text, r.from); last >= 0 {
		keep = min(keep, len(text)-last-len(r.from))
	}
	_, err := r.output.Write(bytes.ReplaceAll(text[:len(text)-keep], r.from, r.to))
	r.held = text[:copy(text, text[len(text)-keep:])]
	return len(p), err
}

func (r *pathRewriter) flush() { _, _ = r.output.Write(r.held) }
