package turn

import (
	"context"
	"os"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/runner/cache"
	"turngate/runner/report"
	"turngate/runner/state"
)

// A leftNotice waits for the main thread's user, because the hook that had it to say is shown to nobody.
type leftNotice struct {
	Note   report.Note
	Failed []failedCheck // the late failures that it tells of
}

// A failedCheck is a check with the inputs on which it failed.
type failedCheck struct {
	Top  string
	Name string
	Mark cache.Mark
}

// passOnToParent leaves a subagent's notice for the main thread.
func (s Session) passOnToParent(outcome report.Outcome) {
	name := noticePrefix + s.thread
	if text := report.Notice(outcome); text != "" {
		note := report.Note{Kind: report.FromSubagent, Paths: []string{s.Root.Top}, Text: text}
		_ = state.Save(s.path(name), leftNotice{Note: note}) // the subagent's own reply has it too
	} else {
		s.remove(name)
	}
}

// leaveLateNotice keeps what a background run has for the user until the next prompt or Stop.
func (s Session) leaveLateNotice(ctx context.Context, worker string, outcome report.Outcome) {
	text := report.Notice(outcome)
	if text == "" {
		return
	}
	notice := leftNotice{Note: report.Note{Kind: report.Late, Text: text}}
	markNow := s.markReader(ctx)
	for _, c := range slices.Concat(outcome.Failing, outcome.Old, outcome.Advisory) {
		failed := failedCheck{Top: c.Top, Name: c.Result.Check.Name}
		failed.Mark = markNow(failed)
		notice.Failed = append(notice.Failed, failed)
	}
	_ = state.Save(s.path(noticePrefix+worker), notice) // the work stays owed in any case
}

// markReader returns a function that gives a check's mark as it is now, and scans each checkout once for that.
func (s Session) markReader(ctx context.Context) func(failedCheck) cache.Mark {
	byCheckout := map[string]map[string]cache.Mark{}
	return func(check failedCheck) cache.Mark {
		if _, scanned := byCheckout[check.Top]; !scanned {
			byCheckout[check.Top] = s.marksIn(ctx, check.Top)
		}
		return byCheckout[check.Top][check.Name]
	}
}

// marksIn is empty if the checkout is gone.
func (s Session) marksIn(ctx context.Context, top string) map[string]cache.Mark {
	c, exists := checkout.At(top)
	if !exists {
		return nil
	}
	record := s.load()
	return inspect(ctx, c, record.checkout(c.Top), s.Skip).marks
}

// TakeNotices returns the notices of some kinds that have been left for the main thread's user, once.
func (s Session) TakeNotices(ctx context.Context, kinds ...report.NoteKind) []report.Note {
	var notes []report.Note
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if s.thread != mainThread || !strings.HasPrefix(entry.Name(), noticePrefix) {
			continue
		}
		notice, ok := state.Load[leftNotice](s.path(entry.Name()))
		if ok && slices.Contains(kinds, notice.Note.Kind) {
			notes = append(notes, s.stillTrue(ctx, notice)...)
			s.remove(entry.Name())
		}
	}
	return notes
}

// stillTrue withdraws a notice once the files of all its failures have changed.
func (s Session) stillTrue(ctx context.Context, notice leftNotice) []report.Note {
	markNow := s.markReader(ctx)
	isCurrent := func(check failedCheck) bool { return markNow(check) == check.Mark }
	if len(notice.Failed) == 0 || slices.ContainsFunc(notice.Failed, isCurrent) {
		return []report.Note{notice.Note}
	}
	var notes []report.Note
	for _, check := range notice.Failed {
		notes = append(notes, report.Note{Kind: report.Outdated, Top: check.Top, Text: check.Name})
	}
	return notes
}

// notYetTold returns the files of a checkout that this session's user has not been told of, and notes them as told.
func (s Session) notYetTold(c checkout.Checkout, files []string) []string {
	var untold []string
	for _, file := range files {
		if mark := toldPrefix + state.FileName(c.Top+"/"+file); !s.has(mark) {
			untold = append(untold, file)
			s.leave(mark)
		}
	}
	return untold
}
