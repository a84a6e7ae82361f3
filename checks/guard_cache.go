package checks

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"turngate/checks/checkout"
)

// guardCacheTag starts the file. It changes with the fields below, and with the meaning of any key under [guard].
const guardCacheTag = "turngate guard 1"

// GuardCache is where a checkout's [guard] table is kept in a form that is quick to read.
func GuardCache(c checkout.Checkout) string { return filepath.Join(c.StateDir(), "guard") }

// GuardOf reads only a checkout's [guard] table. If there is no checks.toml, the error matches fs.ErrNotExist.
// Parsing TOML would be the larger part of a tool call's own work, so it keeps the result beside the text that gave
// it, and parses again only when that text differs.
func GuardOf(c checkout.Checkout) (Guard, error) {
	path := c.ConfigPath()
	text, err := checkout.ReadSmall(path, maxSize)
	if err != nil {
		return Guard{}, err
	}
	cached, _ := checkout.ReadSmall(GuardCache(c), 3*maxSize)
	if guard, ok := decodeGuard(cached, text); ok {
		return guard, nil
	}
	guard, err := parseGuard(path, text)
	if err == nil {
		replaceFile(GuardCache(c), encodeGuard(guard, text))
	}
	return guard, err
}

// replaceFile writes a file atomically. It makes no folder, so a checkout that has no state gets none.
func replaceFile(path, text string) {
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return
	}
	_, err = temp.WriteString(text)
	if errors.Join(err, temp.Close()) != nil || os.Rename(temp.Name(), path) != nil {
		_ = os.Remove(temp.Name())
	}
}

// encodeGuard writes the table's fields in a fixed order. The source comes last, so a file that was cut short
// matches no text.
func encodeGuard(guard Guard, source string) string {
	var w fieldWriter
	w.text(guardCacheTag)
	w.number(int(guard.Outside))
	w.number(int(guard.NoVerify))
	w.number(int(guard.PlanUnknown))
	w.flag(guard.ReadOnlyMain)
	writeList(&w, guard.Allow.Lines())
	w.number(len(guard.Tools))
	for _, tool := range guard.Tools {
		w.text(string(tool.Name))
		writeList(&w, tool.Fields)
	}
	w.number(len(guard.Rules))
	for _, rule := range guard.Rules {
		w.text(string(rule.Key))
		writeList(&w, rule.Paths.Lines())
		writeList(&w, rule.Commands)
		writeList(&w, rule.Tools)
		w.flag(rule.Asks)
		w.number(int(rule.Only))
		w.text(rule.Message)
	}
	w.text(source)
	return w.String()
}

// decodeGuard reads what encodeGuard wrote. It is false unless that is whole, and was made from this source.
func decodeGuard(encoded, source string) (guard Guard, ok bool) {
	r := &fieldReader{rest: encoded}
	if !strings.HasSuffix(encoded, source) || r.text() != guardCacheTag {
		return Guard{}, false
	}
	guard.Outside = Verdict(r.number(int(Pass)))
	guard.NoVerify = Verdict(r.number(int(Pass)))
	guard.PlanUnknown = Verdict(r.number(int(Pass)))
	guard.ReadOnlyMain = r.flag()
	guard.Allow = r.patterns()
	for range r.count() {
		guard.Tools = append(guard.Tools, Tool{Name: ToolGlob(r.text()), Fields: readList[string](r)})
	}
	guard.Rules = make([]Rule, r.count())
	for i := range guard.Rules {
		guard.Rules[i] = Rule{
			Key:      RuleKey(r.text()),
			Paths:    r.patterns().Inside(),
			Commands: readList[string](r),
			Tools:    readList[ToolGlob](r),
			Asks:     r.flag(),
			Only:     Only(r.number(int(OnlyByHand))),
			Message:  r.text(),
		}
	}
	return guard, r.text() == source && !r.damaged
}

// A fieldWriter ends each number with a space, and puts the length before each text and list.
type fieldWriter struct{ strings.Builder }

func (w *fieldWriter) number(n int) { w.WriteString(strconv.Itoa(n) + " ") }

func (w *fieldWriter) flag(on bool) {
	if on {
		w.number(1)
	} else {
		w.number(0)
	}
}

func (w *fieldWriter) text(text string) {
	w.number(len(text))
	w.WriteString(text)
}

func writeList[T ~string](w *fieldWriter, list []T) {
	w.number(len(list))
	for _, text := range list {
		w.text(string(text))
	}
}

// A fieldReader gives zero values once it has met damage.
type fieldReader struct {
	rest    string
	damaged bool
}

// number reads one from 0 to most.
func (r *fieldReader) number(most int) int {
	digits, rest, found := strings.Cut(r.rest, " ")
	n, err := strconv.Atoi(digits)
	if !found || err != nil || n < 0 || n > most {
		r.rest, r.damaged = "", true
		return 0
	}
	r.rest = rest
	return n
}

// count reads a length, which cannot be more than what follows it.
func (r *fieldReader) count() int { return r.number(len(r.rest) - strings.IndexByte(r.rest, ' ') - 1) }

func (r *fieldReader) flag() bool { return r.number(1) == 1 }

func (r *fieldReader) text() string {
	size := r.count()
	text := r.rest[:size]
	r.rest = r.rest[size:]
	return text
}

// patterns are compiled again, since "~" may have come to mean another folder.
func (r *fieldReader) patterns() Patterns {
	patterns, err := Compile(readList[string](r)...)
	r.damaged = r.damaged || err != nil
	return patterns
}

func readList[T ~string](r *fieldReader) []T {
	var list []T
	for range r.count() {
		list = append(list, T(r.text()))
	}
	return list
}
