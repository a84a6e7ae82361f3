//go:build unix

package process

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// The watchdog notes each command's process group. Its input ends when turngate does, even by kill -9, and it then
// ends the groups that are left. For the groups that those split off, as timeout does, it starts turngate once more:
// no program that every system has can list a session.
const watchdogScript = `trap '' HUP INT TERM; live=' '
while read -r sign id; do
	case $sign$live in
	+*) live="$live$id " ;;
	-*" $id "*) live="${live%% $id *} ${live#* $id }" ;;
	esac
done
for id in $live; do kill -KILL "-$id"; done
[ "$live" = ' ' ] || exec "$1" ` + EndSessionsFlag + ` $live`

// The command registers itself, so there is no moment at which it runs unknown to the watchdog.
// This shares the script's first line, which keeps the line numbers in the shell's messages right.
const register = `echo + $$ >&3; exec 3>&-; `

func (s *Supervisor) startWatchdog() {
	s.reader, s.writer, s.err = os.Pipe()
	if s.err != nil {
		return
	}
	self, _ := os.Executable() // without it, only the groups are ended
	s.watchdog = exec.Command("/bin/sh", "-c", watchdogScript, "sh", self)
	s.watchdog.Dir, s.watchdog.Env, s.watchdog.Stdin = "/", []string{}, s.reader
	s.watchdog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	s.err = s.watchdog.Start()
}

// EndSessions ends every process in the sessions of the commands that a killed turngate has left.
func EndSessions(ids []string) {
	for _, id := range ids {
		leader, err := strconv.Atoi(id)
		if err != nil || leader <= 1 {
			continue
		}
		for _, process := range processTable(leader, "") {
			if process.belongs {
				_ = syscall.Kill(-process.pid, syscall.SIGKILL) // its group may have grown since it was listed
				_ = syscall.Kill(process.pid, syscall.SIGKILL)
			}
		}
	}
}
