package install

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"turngate/checks/checkout"
	"turngate/cmd/internal/clients"
	"turngate/cmd/internal/jsonedit"
	"turngate/runner/git"
)

// A placement is how git regards a file.
type placement int

const (
	outsideGit placement = iota
	untracked
	ignored
	tracked
)

// locate follows links, and returns the file's path in the checkout that holds it.
func locate(ctx context.Context, root checkout.Checkout, file string) (placement, string) {
	file = followLinks(file)
	holder := checkout.Find(filepath.Dir(file))
	rel, ok := checkout.Within(holder.Top, file)
	if !ok || !root.InGit() || holder.CommonDir != root.CommonDir {
		return outsideGit, ""
	}
	listed, err := git.Run(ctx, holder.Top, "--literal-pathspecs", "ls-files", "--", rel)
	if err == nil && len(listed) > 0 {
		return tracked, rel
	}
	if _, err := git.Run(ctx, holder.Top, "check-ignore", "-q", "--", rel); err == nil {
		return ignored, rel
	}
	return untracked, rel
}

// exclusion is the lines that keep one file out of git.
func exclusion(rel string) string {
	pattern := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(rel)
	return "# turngate: names a path on this machine\n/" + pattern + "\n"
}

func excludeFile(root checkout.Checkout) string {
	return filepath.Join(root.CommonDir, "info", "exclude")
}

func isExcluded(root checkout.Checkout, rel string) bool {
	return strings.Contains(clients.TextOf(excludeFile(root)), exclusion(rel))
}

// setExcluded adds or removes a line of the repository's own ignore file, which is never committed.
// It goes first, where it needs no line break added to the user's last line.
func setExcluded(root checkout.Checkout, rel string, excluded bool) error {
	file := excludeFile(root)
	old, err := clients.ReadText(file)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	text := ""
	if old != nil {
		text = *old
	}
	switch present := strings.Contains(text, exclusion(rel)); {
	case present == excluded:
		return nil
	case excluded:
		rest := strings.TrimPrefix(text, jsonedit.ByteOrderMark)
		text = text[:len(text)-len(rest)] + exclusion(rel) + rest
	default:
		text = strings.ReplaceAll(text, exclusion(rel), "")
		if text == "" {
			return writeText(file, nil, 0)
		}
	}
	return writeText(file, &text, 0o644)
}
