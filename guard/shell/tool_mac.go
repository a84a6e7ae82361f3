package shell

import (
	"slices"
	"strings"
)

// plutil notes the property lists that plutil rewrites, in place unless -o names another file.
func (sh *shell) plutil(l commandLine) {
	sh.print(unknown + "\n")
	last := len(l.operands) - 1
	switch {
	case l.has("-o"):
		sh.writeOperands(writes, l.all("-o"))
	case l.has("-convert -create"):
		sh.writeOperands(writes, l.operands)
	case l.has("-extract") && l.operand(1) == "raw":
	case l.has("-replace -insert -remove -extract") && last >= 0:
		sh.writeOperands(writesLast, l.operands)
	}
}

// plistBuddy notes a write to the property list, unless every command only prints.
func (sh *shell) plistBuddy(l commandLine) {
	sh.print(unknown + "\n")
	changes := func(command string) bool { return !strings.HasPrefix(strings.ToLower(command), "print") }
	if !l.has("-c") || slices.ContainsFunc(l.all("-c"), changes) {
		sh.writeOperands(writesLast, l.operands)
	}
}

// sips notes the images that are changed in place. They have an extension, which the options' values lack.
func (sh *shell) sips(l commandLine) {
	sh.print(unknown + "\n")
	if l.has("-o --out") || l.hasOnly("-g --getProperty -1 --oneLine --verify") {
		return
	}
	for _, operand := range l.operands {
		if strings.Contains(operand, ".") || !known(operand) {
			sh.write(operand)
		}
	}
}

// changeDefaults notes the file that "defaults write" changes, where its domain is a path.
func (sh *shell) changeDefaults(domain string) {
	if strings.Contains(domain, "/") {
		sh.write(strings.TrimSuffix(domain, ".plist") + ".plist")
	} else {
		sh.unreadable("it changes the user's preferences")
	}
}

// typescript runs script(1). BSD's takes the command after the file, and util-linux's takes it after -c.
func (sh shell) typescript(l commandLine, args []string) status {
	bsd := grammar{values: "-t -T -c --command", ordered: true}.parse(args)
	if len(bsd.operands) > 1 && !strings.HasPrefix(bsd.operands[1], "-") {
		sh.write(bsd.operands[0])
		return sh.execute(bsd.after(1))
	}
	sh.write(firstOr(l.operands, "typescript"))
	return sh.startShell(l)
}
