// Package packaged gives hooks a lasting path to a binary that came in an npm package or a Claude Code plugin.
//
// The package's own path will not do: "npm ci" removes it for a while, it goes with its worktree, and pnpm and
// Claude Code put each version in a new folder. So install keeps a copy, which replaces itself when the package does.
package packaged

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"turngate/cmd/internal/clients"
)

// A Platform is a system and a processor, as Go names them.
type Platform struct{ OS, Arch string }

// Here is the platform that this binary was built for.
func Here() Platform { return Platform{OS: runtime.GOOS, Arch: runtime.GOARCH} }

// NodeOS is the system as Node.js names it.
func (p Platform) NodeOS() string { return strings.Replace(p.OS, "windows", "win32", 1) }

// NodeArch is the processor as Node.js names it.
func (p Platform) NodeArch() string { return strings.Replace(p.Arch, "amd64", "x64", 1) }

// Package is the name of the platform's npm package, and of its plugin.
func (p Platform) Package() string { return clients.Marker + "-" + p.NodeOS() + "-" + p.NodeArch() }

// Binary is the program's slash path in that package.
func (p Platform) Binary() string {
	if p.OS == "windows" {
		return "bin/turngate.exe"
	}
	return "bin/turngate"
}

// SumFile lies at the top of a platform's package, and holds the Sum of its binary.
const SumFile = "binary.sha256"

// Sum tells one build from another, and a whole binary from one that is still being unpacked.
func Sum(binary []byte) string { return fmt.Sprintf("%x\n", sha256.Sum256(binary)) }

// A folder holds a platform's package, or a copy, which is laid out like one.
type folder string

func folderOf(binary string) folder { return folder(filepath.Dir(filepath.Dir(binary))) }

func (f folder) binary() string { return filepath.Join(string(f), Here().Binary()) }

func (f folder) file(name string) string { return filepath.Join(string(f), name) }

// sum is "" if the folder holds no package.
func (f folder) sum() string {
	text, _ := os.ReadFile(f.file(SumFile))
	return string(text)
}

// SameBuild says whether two binaries are from the same release of a package, as a copy and its source are.
func SameBuild(a, b string) bool {
	sum := folderOf(a).sum()
	return sum != "" && sum == folderOf(b).sum()
}
