package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"turngate/checks"
	"turngate/hookio"
	"turngate/runner/git"
)

// A valueKind is what an operand or a flag's value is completed from.
type valueKind int

const (
	noValues valueKind = iota
	fileNames
	checkNames
	shellNames
	commandNames
	clientNames // one that sends events
	clientList  // of those that install takes
	gitRefs
)

// A candidate is a word that could be the one being typed.
type candidate struct{ word, about string }

// A completion is the answer to a shell. Its zero value offers nothing.
type completion struct {
	candidates []candidate
	files      bool // the shell is to complete a file's name by itself
}

// An option is a flag, as completion needs it.
type option struct {
	candidate
	takesValue bool
	values     valueKind
}

// complete takes the words after the program's name. The last is the one being typed, and may be empty.
func complete(words []string) completion {
	typed, before := words[len(words)-1], words[:len(words)-1]
	switch {
	case len(before) == 0 && strings.HasPrefix(typed, "-"):
		return completion{candidates: plainCandidates([]string{"--help", "--version"})}
	case len(before) == 0, len(before) == 1 && before[0] == "help":
		return completeValue(commandNames, "", nil)
	}
	c, known := findCommand(before[0])
	if !known {
		return completion{}
	}
	if slices.Contains(before, "--") {
		return completeValue(c.operands, typed, before[1:])
	}
	options := c.options()
	name, value, hasValue := strings.Cut(typed, "=")
	for _, o := range options {
		switch {
		case !o.takesValue:
		case o.word == before[len(before)-1]:
			return completeValue(o.values, typed, nil)
		case o.word == name && hasValue:
			return completeValue(o.values, value, nil).after(name + "=")
		}
	}
	if !strings.HasPrefix(typed, "-") {
		return completeValue(c.operands, typed, before[1:])
	}
	flags := completion{candidates: []candidate{{word: "--help", about: "describe this command"}}}
	for _, o := range options {
		flags.candidates = append(flags.candidates, o.candidate)
	}
	return flags
}

// after puts text before each candidate.
func (c completion) after(text string) completion {
	for i := range c.candidates {
		c.candidates[i].word = text + c.candidates[i].word
	}
	return c
}

// options lists the flags that the command parses, with what its help says of each.
func (c command) options() (options []option) {
	_, err := c.run([]string{"--help"})
	help, isHelp := errors.AsType[*helpRequest](err)
	if !isHelp {
		return nil
	}
	help.flags.VisitAll(func(f *flag.Flag) {
		o := option{candidate: candidate{word: "--" + f.Name}, takesValue: true}
		if len(f.Name) == 1 {
			o.word = "-" + f.Name
		}
		if value, ok := f.Value.(interface{ IsBoolFlag() bool }); ok {
			o.takesValue = !value.IsBoolFlag()
		}
		placeholder, about := describeFlag(help.text, o.word)
		o.about, o.values = about, valuesFor(placeholder)
		options = append(options, o)
	})
	return options
}

// describeFlag reads a line of help like "  --since REF    what it does". Both results are "" if there is none.
func describeFlag(help, name string) (placeholder, about string) {
	for line := range strings.Lines(help) {
		if rest, found := strings.CutPrefix(line, "  "+name); found && strings.HasPrefix(rest, " ") {
			placeholder, about, _ = strings.Cut(rest, "  ")
			about, _, _ = strings.Cut(about, " (default")
			return strings.TrimSpace(placeholder), strings.TrimSpace(about)
		}
	}
	return "", ""
}

func valuesFor(placeholder string) valueKind {
	switch placeholder {
	case "FILE", "DIR":
		return fileNames
	case "REF":
		return gitRefs
	case "LIST":
		return clientList
	case "NAME":
		return clientNames
	default:
		return noValues
	}
}

// completeValue leaves out the values that have been given.
func completeValue(kind valueKind, typed string, given []string) completion {
	if kind == clientList {
		chosen := typed[:strings.LastIndex(typed, ",")+1]
		names := slices.DeleteFunc(strings.Split(clientChoices(), ","), func(name string) bool {
			return slices.Contains(strings.Split(chosen, ","), name)
		})
		return completion{candidates: plainCandidates(names)}.after(chosen)
	}
	isGiven := func(c candidate) bool { return slices.Contains(given, c.word) }
	return completion{candidates: slices.DeleteFunc(valuesOf(kind), isGiven), files: kind == fileNames}
}

// valuesOf says nothing of errors, which would garble the line that is being typed.
func valuesOf(kind valueKind) (values []candidate) {
	switch kind {
	case commandNames:
		for _, c := range commands() {
			values = append(values, candidate{word: c.name, about: c.summary})
		}
	case shellNames:
		values = plainCandidates([]string{"bash", "zsh", "fish"})
	case clientNames:
		for _, client := range hookio.Clients() {
			values = append(values, candidate{word: string(client)})
		}
	case checkNames:
		root, _ := currentCheckout()
		config, _ := checks.Load(root.ConfigPath())
		values = plainCandidates(config.Names())
	case gitRefs:
		refs, _ := git.Run(context.Background(), ".", "for-each-ref", "--format=%(refname:short)")
		values = plainCandidates(strings.Fields(string(refs)))
	case noValues, fileNames, clientList:
	}
	return values
}

func plainCandidates(words []string) []candidate {
	candidates := make([]candidate, len(words))
	for i, word := range words {
		candidates[i].word = word
	}
	return candidates
}

// print writes a line that says "files" or "words", then each candidate with a tab before its description.
// A check's name can hold neither a tab nor a line end.
func (c completion) print() {
	var text strings.Builder
	if c.files {
		text.WriteString("files\n")
	} else {
		text.WriteString("words\n")
	}
	for _, each := range c.candidates {
		text.WriteString(strings.TrimSuffix(each.word+"\t"+each.about, "\t") + "\n")
	}
	fmt.Print(text.String())
}
