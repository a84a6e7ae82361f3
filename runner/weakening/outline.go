package weakening

import (
	"path"
	"strings"
)

// An outline is what is compared of a file. It holds hashes and counts, and none of the file's text.
type outline struct {
	Words        set    `json:",omitempty"`
	Gist         hash   `json:",omitempty"` // of all but the comments
	Suppressions []hash `json:",omitempty"`

	Tests   []test `json:",omitempty"`
	Focused int    `json:",omitempty"`
	Code    code   `json:",omitzero"`

	Scripts  map[hash]script `json:",omitempty"` // by name; a file that is one script has the empty name
	Settings hash            `json:",omitempty"` // of the part of a manifest that configures tools
}

type test struct {
	Name, Body hash
	Words      set
	Skips      int `json:",omitempty"`
}

// code is the part of a file that is no test.
type code struct {
	Words    set
	Declared []hash
	Lines    int
	Gist     hash
}

// hasOutline is false for the files of which only the path says anything.
func hasOutline(file string) bool {
	return languageOf(file) != nil || formatOf(file) != otherFormat || isManifest(file)
}

func outlineOf(file, content string) outline {
	content = normalize(content)
	o := outline{Settings: settingsOf(file, content), Scripts: map[hash]script{}}
	for name, recipe := range recipesOf(file, content) {
		o.Scripts[hashOf(name)] = recipe.outline()
	}
	lang := languageOf(file)
	if lang == nil {
		return o
	}
	s := lang.read(content)
	o.Words, o.Gist, o.Suppressions = vocabulary(s.text), gistOf(s.text), s.suppressions()
	var blocks []*block
	if mayHoldTests(file) {
		blocks = s.blocks()
		o.Tests, o.Focused = s.tests(blocks)
	}
	// Without a framework, the file is the test.
	asserts := isNamedAsTest(file) && strings.Contains(s.bare, "assert")
	isHelper := matchesAny("*.go conftest.py *helper* *util*", path.Base(file))
	if len(o.Tests) == 0 && asserts && !isHelper {
		o.Tests = []test{{Name: hashOf(path.Base(file)), Body: o.Gist, Words: o.Words}}
	}
	if isCode(file) {
		o.Code = s.code(blocks)
	}
	return o
}

// normalize undoes what an editor may add when it saves a file.
func normalize(content string) string {
	return strings.ReplaceAll(strings.TrimPrefix(content, "\uFEFF"), "\r\n", "\n")
}

func (s source) tests(blocks []*block) (tests []test, focused int) {
	fileSkips := s.fileSkips()
	for _, b := range blocks {
		focused += len(marksIn(s.head(b), s.lang.focusHead))
		if !b.isTest {
			continue
		}
		body := s.text[b.nameEnd:b.end]
		// One framework asks for the prefix, and the next does not.
		name := strings.TrimPrefix(strings.ToLower(s.text[b.name:b.nameEnd]), "test")
		tests = append(tests, test{
			Name:  gistOf(strings.TrimPrefix(name, "_")),
			Body:  gistOf(body),
			Words: vocabulary(s.text[b.start:b.name] + " " + body),
			Skips: fileSkips + s.skips(b),
		})
	}
	return tests, focused
}

func (s source) code(tests []*block) code {
	text, bare := []byte(s.text), []byte(s.bare)
	for _, b := range tests {
		blank(text[b.start:b.end])
		blank(bare[b.start:b.end])
	}
	lines := linesOf(string(bare))
	c := code{Words: vocabulary(string(text)), Lines: len(lines), Gist: gistOf(string(text))}
	for _, l := range lines {
		name := declaredIn(l)
		if name != "" {
			c.Declared = append(c.Declared, hashOfName(name))
		}
	}
	return c
}

// declaredIn guesses the name that a line declares for other code to use, in any of the languages.
func declaredIn(l line) string {
	const anywhere = "func fn def defp fun function class struct enum trait interface type module defmodule exports"
	const unindented = "const let var val static"
	text := l.text
	if strings.HasPrefix(text, "func (") {
		_, method, _ := strings.Cut(text, ")")
		text = "func " + method
	}
	front, _, hasParameters := strings.Cut(text, "(")
	front, _, assigns := strings.Cut(front, "=")
	previous := ""
	for word := range wordsIn(front) {
		introduced := listed(anywhere, previous) || l.indent == 0 && listed(unindented, previous)
		if introduced && !listed(anywhere, word) && word != "self" {
			return word
		}
		previous = word
	}
	declares := strings.HasSuffix(text, "{") || strings.HasPrefix(text, "public ")
	isCall := assigns || strings.Contains(front, ".")
	isMethod := hasParameters && declares && !isCall
	isVariable := assigns && l.indent == 0
	if (isMethod || isVariable) && !matchesAny("if* for* while* switch* match* }*", front) {
		return previous
	}
	return ""
}

// suppressions has a hash for each directive, from its mark to the end of its line.
func (s source) suppressions() []hash {
	var found []hash
	for _, at := range marksIn(s.raw, s.lang.suppress+" "+anyLanguage) {
		inString := s.bare[at] == ' ' && s.text[at] != ' '
		if !inString {
			found = append(found, gistOf(s.raw[at:lineEnd(s.raw, at)]))
		}
	}
	return found
}
