package detect

import (
	"slices"
	"strings"
)

var gradleManifests = []string{"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"}

func detectMaven(f folder) {
	if slices.ContainsFunc(f.above(), func(outer folder) bool { return strings.Contains(outer.read("pom.xml"), "<modules>") }) {
		return
	}
	maven := f.wrapper("mvnw", "mvn") + " -B -q"
	checks := []Check{{role: roleTest, Run: maven + " test", slow: true, signs: []string{"mvn", "mvnw"}}}
	if strings.Contains(f.read("pom.xml"), "spotless-maven-plugin") {
		checks = append(checks, Check{role: roleFormat, Run: maven + " spotless:check", Fix: maven + " spotless:apply", signs: []string{"spotless:check"}})
	}
	f.needsIgnoring("target")
	f.propose("maven", "Maven", "pom.xml", checks...)
}

func detectGradle(f folder) {
	if f.checkedAbove("gradle", roleTest) {
		return
	}
	f.needsIgnoring("build")
	f.needsIgnoring(".gradle")
	// The check task runs the tests and every linter that the build applies.
	f.propose("gradle", "Gradle", f.first(gradleManifests...),
		Check{role: roleTest, Run: f.wrapper("gradlew", "gradle") + " check --console=plain", slow: true, signs: []string{"gradle check", "gradlew check"}})
}

func (f folder) wrapper(script, program string) string {
	if f.has(script) {
		return f.launch(script)
	}
	return program
}
