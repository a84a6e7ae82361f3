package clients

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"turngate/checks/checkout"
)

// versionLimit allows for a client that starts Node.js on a busy machine.
const versionLimit = 8 * time.Second

// InstalledVersion asks the client on PATH. The error is exec.ErrNotFound if there is none.
func (p *Profile) InstalledVersion(ctx context.Context) (Version, error) {
	ctx, cancel := context.WithTimeout(ctx, versionLimit)
	defer cancel()
	command := exec.CommandContext(ctx, p.Name(), "--version")
	command.Dir, command.WaitDelay = os.TempDir(), 100*time.Millisecond // away from the project's settings
	out, err := command.Output()
	version, found := FindVersion(string(out))
	switch {
	case found:
		return version, nil
	case ctx.Err() != nil:
		return version, fmt.Errorf("no answer within %v", versionLimit)
	case err != nil:
		return version, err
	default:
		return version, errors.New("it printed no version")
	}
}

// WhyMainIsNotLoaded says why the client will load the PersonalFile only of the folder in which it starts,
// where it would otherwise load the main checkout's. It is "" if nothing is known to be in the way.
func (p *Profile) WhyMainIsNotLoaded(root checkout.Checkout, installed func() (Version, error)) string {
	if p.PersonalInMainSince == (Version{}) || !root.InGit() {
		return ""
	}
	if runtime.GOOS == "windows" {
		return "on Windows"
	}
	top := root.Main().Top
	for _, path := range []string{top, root.CommonDir, filepath.Join(top, p.Folder)} {
		if belongsToAnother(path) {
			return "in a checkout that another user owns"
		}
	}
	if version, err := installed(); err == nil && version.Before(p.PersonalInMainSince) {
		return fmt.Sprintf("before %v (this is %v)", p.PersonalInMainSince, version)
	}
	return ""
}

// HasHooksIn says whether a folder's own file for a scope has entries.
func (p *Profile) HasHooksIn(folder string, scope Scope) bool {
	s, _ := p.ReadSettings(scope, p.SettingsPath(checkout.Checkout{Top: folder}, scope))
	return s.HasHooks()
}

// PersonalFileIn is the file that the client loads when it starts in a folder and looks no further.
func (p *Profile) PersonalFileIn(folder string) string {
	return filepath.Join(folder, p.Folder, p.PersonalFile)
}
