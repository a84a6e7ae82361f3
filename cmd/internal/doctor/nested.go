package doctor

import (
	"path"

	"turngate/checks/checkout"
)

// examineNestedConfigs names each checks.toml in a subfolder, which looks as if it were in force and is not.
func (e *exam) examineNestedConfigs() {
	const fix = "move its checks, each with a dir, and its [guard] rules to the checks.toml at the top; then remove it"
	for _, file := range e.Files {
		if path.Base(file) != checkout.ConfigName {
			continue
		}
		for _, unread := range checkout.PassedOver(e.Root, path.Dir(file)) {
			e.report(Warning, fix, "%s is not read, so its checks never run and it protects nothing", unread)
		}
	}
}
