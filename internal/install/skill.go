package install

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"tabrein/internal/fault"
	"tabrein/internal/guide"
)

// skillMark tells tabrein's copy of the skill from one that the person wrote.
const skillMark = "<!-- Written by `tabrein connect`, which replaces this file. -->"

// skill is the guide for an agent with a shell, and how to reach this installation from one.
func (in Installation) skill() string {
	return fmt.Sprintf("%s\n\n## On this machine\n\nWherever this guide says `tabrein`, run:\n\n    %s\n\n%s\n",
		strings.TrimSpace(guide.Skill()), in.shellCommand(), skillMark)
}

// shellCommand is for a POSIX shell, which Pi uses on Windows too.
func (in Installation) shellCommand() string {
	return in.shellHome() + shellQuote(in.Program)
}

func (in Installation) shellHome() string {
	if dir := in.carriedHome(); dir != "" {
		return homeVariable + "=" + shellQuote(dir) + " "
	}
	return ""
}

func shellQuote(word string) string {
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func (c Client) writeSkill() (Change, error) {
	old, err := readFile(c.File)
	if err != nil {
		return Change{}, unreadable(c.File, err)
	}
	skill := c.in.skill()
	if string(old) == skill {
		return Change{}, nil
	}
	backup, err := backUp(c.File, old)
	if err == nil {
		err = replaceFile(c.File, []byte(skill), false)
	}
	return Change{Made: err == nil, Backup: backup}, err
}

func (c Client) removeSkill() (Change, error) {
	if !c.skillStatus("").Connected {
		return Change{}, nil
	}
	if err := removeFile(c.File); err != nil {
		return Change{}, err
	}
	_ = os.Remove(filepath.Dir(c.File)) // only if it is empty
	return Change{Made: true}, nil
}

func (c Client) skillStatus(again string) Status {
	skill, _ := readFile(c.File)
	if !bytes.Contains(skill, []byte(skillMark)) {
		return Status{}
	}
	status := Status{Connected: true, Foreign: !bytes.Contains(skill, []byte("\n    "+c.in.shellHome()+"'"))}
	if string(skill) != c.in.skill() {
		status.Cause, status.Fix = c.File+" is for another version, place or home of tabrein", again
	}
	return status
}

func removeFile(path string) error {
	if err := os.Remove(path); err != nil {
		return fault.New(fault.StorageFailed, "cannot "+err.Error(), "Delete it by hand.")
	}
	return nil
}
