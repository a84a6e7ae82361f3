//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"turngate/cmd/internal/pinned"
)

// versionsVariable replaces some of the pins, as in "claude@2.1.328 gemini@0.61.0".
const versionsVariable = "TURNGATE_E2E_VERSIONS"

// A clientRelease is the npm package of one client.
type clientRelease struct {
	client  string
	npmName string
	version string
	native  string // the package that holds its program for this machine, if it has one
}

func pins() []clientRelease {
	platform := "-linux-" + pinned.Arch()
	return []clientRelease{
		{
			client: "claude", npmName: "@anthropic-ai/claude-code", version: "2.1.358",
			native: "@anthropic-ai/claude-code" + platform,
		},
		{client: "codex", npmName: "@openai/codex", version: "0.177.4", native: "@openai/codex" + platform},
		{client: "gemini", npmName: "@google/gemini-cli", version: "0.72.0"},
		{client: "copilot", npmName: "@github/copilot", version: "1.0.102", native: "@github/copilot" + platform},
		{client: "opencode", npmName: "opencode-ai", version: "1.19.5", native: "opencode" + platform},
		{client: "pnpm", npmName: "pnpm", version: "10.34.11"}, // for the stories of the npm packages
		{client: "turbo", npmName: "turbo", version: "2.11.18", native: turboNative()},
		{client: "turborepo-remote-cache", npmName: "turborepo-remote-cache", version: "2.12.0"},
	}
}

// chosenReleases are the pins, but for the versions that the variable names.
func chosenReleases() ([]clientRelease, error) {
	releases := pins()
	for choice := range strings.FieldsSeq(os.Getenv(versionsVariable)) {
		client, version, _ := strings.Cut(choice, "@")
		i := slices.IndexFunc(releases, func(r clientRelease) bool { return r.client == client })
		if i < 0 || version == "" {
			return nil, fmt.Errorf("%s has %q; write it like claude@2.1.328", versionsVariable, choice)
		}
		releases[i].version = version
	}
	return releases, nil
}

// installClients fills a folder with a link for each client, to its node_modules in the cache.
func installClients(cache, links string) error {
	releases, err := chosenReleases()
	if err != nil {
		return err
	}
	for _, r := range releases {
		folder := filepath.Join(cache, r.client)
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		modules, err := pinned.Install(folder, []string{r.npmName + "@" + r.version}, []string{r.native})
		if err != nil {
			return fmt.Errorf("cannot install %s, which takes Node.js 20 and npm: %w", r.client, err)
		}
		if err := os.Symlink(modules, filepath.Join(links, r.client)); err != nil {
			return err
		}
	}
	return nil
}

// launcherOf is the script that npm would put on PATH for a client.
func launcherOf(client string) string { return filepath.Join(runDir(), client, ".bin", client) }

// nativeProgram is a file in the package that holds a client's program.
func nativeProgram(client, file string) string {
	releases := pins()
	i := slices.IndexFunc(releases, func(r clientRelease) bool { return r.client == client })
	return filepath.Join(runDir(), client, releases[i].native, file)
}
