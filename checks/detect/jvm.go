package detect

import (
	"slices"
	"strings"

	"turngate/checks/ecosystem"
)

func detectMaven(f folder) {
	listsModules := func(outer folder) bool { return strings.Contains(outer.read("pom.xml"), "<modules>") }
	if slices.ContainsFunc(f.above(), listsModules) {
		return
	}
	maven := f.wrapper("mvnw", "mvn") + " -B -q"
	checks := []Check{{role: roleTest, Run: maven + " test", slow: true, doneBy: []string{"mvn", "mvnw"}}}
	if strings.Contains(f.read("pom.xml"), "spotless-maven-plugin") {
		checks = append(checks, Check{
			role: roleFormat, Run: maven + " spotless:check", Fix: maven + " spotless:apply",
			doneBy: []string{"spotless:check"},
		})
	}
	f.needsIgnoring("target")
	f.propose(ecosystem.Maven, "Maven", "pom.xml", checks...)
}

func detectGradle(f folder) {
	if f.checkedAbove(ecosystem.Gradle, roleTest) {
		return
	}
	f.needsIgnoring("build")
	f.needsIgnoring(".gradle")
	// The check task runs the tests and every linter that the build applies.
	check := Check{
		role: roleTest, Run: f.wrapper("gradlew", "gradle") + " check --console=plain",
		slow: true, doneBy: []string{"gradle check", "gradlew check"},
	}
	f.propose(ecosystem.Gradle, "Gradle", f.firstPresent(ecosystem.ProjectMarkers(ecosystem.Gradle)...), check)
}

// wrapper is the command for a build tool: the project's own script for it, if there is one.
func (f folder) wrapper(script, program string) string {
	if f.has(script) {
		return f.launch(script)
	}
	return program
}
