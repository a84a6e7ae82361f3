package report

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"turngate/checks/checkout"
	"turngate/runner"
	"turngate/runner/excerpt"
)

// annotationsEach is the most annotations that one check gets. GitHub shows ten of a level for a whole step.
const annotationsEach = 10

// WithoutWorkflowCommands puts a space into whatever GitHub's runner would obey: "::" at the start of a line, and
// "##[" anywhere. Unlike a stop-commands fence, that holds when the text is cut short or mixed with another stream.
func WithoutWorkflowCommands(text string) string {
	var safe strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(text, "##[", "## [")) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			line = strings.Replace(line, "::", ": :", 1)
		}
		safe.WriteString(line)
	}
	return safe.String()
}

// A Project is what the paths in a check's output are looked up in.
type Project struct {
	Top   string
	Files []string // sorted slash paths from the top
}

// An annotation is one message on a pull request or a run's summary.
type annotation struct {
	level   string
	place   excerpt.Place // its path is from the top; zero if it is about the whole check
	title   string
	message string
}

// WriteAnnotations prints what did not pass as GitHub's workflow commands. Every check's first annotation comes
// before any second one, so that GitHub's limit hides no check.
func WriteAnnotations(w io.Writer, results []runner.Result, project Project) error {
	var first, rest strings.Builder
	for _, result := range results {
		for i, a := range project.annotations(result) {
			if i == 0 {
				first.WriteString(a.command())
			} else {
				rest.WriteString(a.command())
			}
		}
	}
	_, err := io.WriteString(w, first.String()+rest.String())
	return err
}

func (p Project) annotations(result runner.Result) []annotation {
	entry := entryOf(result)
	whole := annotation{level: "error", title: entry.Name, message: entry.account()}
	if entry.Advisory {
		whole.level, whole.title = "warning", entry.Name+" (advisory)"
	}
	if result.Status == runner.Passed || result.Status == runner.Skipped {
		return nil
	}
	if result.Status != runner.Failed || result.Output == nil {
		return []annotation{whole}
	}
	var list []annotation
	for _, finding := range result.Output.Findings() {
		located := whole
		located.place, located.message = p.locate(finding, result.Check.Dir), finding.Text
		if located.place.Path != "" && !slices.Contains(list, located) {
			list = append(list, located)
		}
		if len(list) == annotationsEach {
			break
		}
	}
	if len(list) == 0 {
		return []annotation{whole}
	}
	return list
}

// locate returns the first of a finding's places that is one of the project's files, or else the zero Place.
func (p Project) locate(finding excerpt.Finding, dir string) excerpt.Place {
	for _, place := range finding.Places {
		place.Path = cmp.Or(p.fileAt(place.Path, dir, finding.GoPackage), p.onlyFileEndingIn(place.Path, dir))
		if place.Path != "" {
			return place
		}
	}
	return excerpt.Place{}
}

// fileAt reads a path as a check that ran in dir means it.
func (p Project) fileAt(name, dir, goPackage string) string {
	if filepath.IsAbs(name) {
		name, _ = checkout.Within(p.Top, name)
		dir, goPackage = "", ""
	}
	// Some end of an import path is the package's folder.
	for folder := goPackage; ; _, folder, _ = strings.Cut(folder, "/") {
		for _, base := range []string{dir, ""} {
			file := path.Join(base, folder, filepath.ToSlash(name))
			if _, exists := slices.BinarySearch(p.Files, file); exists {
				return file
			}
		}
		if folder == "" {
			return ""
		}
	}
}

// onlyFileEndingIn serves for a command that changes its folder, and for a stack frame with a bare file name.
func (p Project) onlyFileEndingIn(name, dir string) string {
	suffix := "/" + path.Clean(filepath.ToSlash(name))
	var found string
	for _, file := range p.Files {
		if !strings.HasSuffix(file, suffix) || dir != "" && !strings.HasPrefix(file, dir+"/") {
			continue
		}
		if found != "" {
			return ""
		}
		found = file
	}
	return found
}

// command spells the annotation as a workflow command.
func (a annotation) command() string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var place string
	if a.place.Path != "" {
		place = "file=" + property.Replace(a.place.Path) + ","
	}
	if a.place.Line > 0 {
		place += fmt.Sprintf("line=%d,", a.place.Line)
	}
	if a.place.Column > 0 {
		place += fmt.Sprintf("col=%d,", a.place.Column)
	}
	title := property.Replace(WithoutWorkflowCommands(a.title))
	return fmt.Sprintf("::%s %stitle=%s::%s\n", a.level, place, title, data.Replace(WithoutWorkflowCommands(a.message)))
}
