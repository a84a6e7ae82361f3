package checkout

import (
	"path/filepath"
	"slices"
	"strings"
)

// A Setting is one key of git's config, in lower case except for its subsection, and a value.
type Setting struct{ Key, Value string }

// NewSetting puts a key's section and name in lower case.
func NewSetting(key, value string) Setting {
	first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
	if first >= 0 {
		key = strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
	}
	return Setting{Key: key, Value: value}
}

// ParseGitConfig reads the syntax of git-config(1).
func ParseGitConfig(text string) (settings []Setting) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	section := ""
	for {
		text = strings.TrimLeft(text, " \t\n")
		end := strings.IndexAny(text, "=\n#;")
		switch {
		case strings.HasPrefix(text, "["):
			section, text = cutSection(text[1:])
		case end < 0:
			return settings
		case text[end] == '=':
			key := section + "." + strings.TrimSpace(text[:end])
			var value string
			value, text = cutValue(text[end+1:])
			settings = append(settings, NewSetting(key, value))
		default: // a comment, or a key without a value
			_, text, _ = strings.Cut(text, "\n")
		}
	}
}

// cutSection reads a header after its "[", and spells it as the start of a key.
func cutSection(text string) (section, rest string) {
	end := strings.IndexAny(text, `"]`)
	if end < 0 {
		return "", ""
	}
	section, rest = strings.TrimSpace(text[:end]), text[end+1:]
	if text[end] == '"' {
		subsection, after, _ := strings.Cut(rest, `"]`)
		return section + "." + subsection, after
	}
	return section, rest
}

// cutValue reads a value to the end of its line, without its quotes, its backslashes and any comment.
func cutValue(text string) (value, rest string) {
	var made []byte
	quoted := false
	for ; text != "" && text[0] != '\n'; text = text[1:] {
		switch c := text[0]; {
		case c == '"':
			quoted = !quoted
		case c == '\\' && len(text) > 1:
			text = text[1:]
			if at := strings.IndexByte("nt", text[0]); at >= 0 {
				made = append(made, "\n\t"[at])
			} else if text[0] != '\n' {
				made = append(made, text[0])
			}
		case !quoted && (c == '#' || c == ';'):
			return strings.TrimSpace(string(made)), text
		default:
			made = append(made, c)
		}
	}
	return strings.TrimSpace(string(made)), text
}

// ValueOf returns the value that wins among some settings, or "". The key is spelled as in a Setting.
func ValueOf(settings []Setting, key string) string {
	for _, s := range slices.Backward(settings) {
		if s.Key == key {
			return s.Value
		}
	}
	return ""
}

// GitSetting returns the value of a key in the repository's own config files, or "". It follows no includes.
func (c Checkout) GitSetting(key string) string {
	const largest = 4 << 20
	shared, _ := ReadSmall(filepath.Join(c.CommonDir, "config"), largest)
	own, _ := ReadSmall(filepath.Join(c.GitDir, "config.worktree"), largest)
	return ValueOf(append(ParseGitConfig(shared), ParseGitConfig(own)...), key)
}
