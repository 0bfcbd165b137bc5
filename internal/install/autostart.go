package install

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"tabrein/internal/fault"
)

// Autostart makes the broker start when this user logs in, and returns where
// that is recorded. It starts nothing now. The warning is "" unless the entry
// is known to have no effect.
func (in Installation) Autostart() (place, warning string, err error) {
	if strings.ContainsFunc(in.Program+string(in.Dir), unicode.IsControl) {
		return "", "", fault.New(fault.InvalidInput, "the path of tabrein or of its home has a control character", "Move it to a plainer path.")
	}
	switch in.system {
	case "windows":
		place, err = setRunValue(in.Program, string(in.Dir))
		return place, "", err
	case "darwin":
		return in.agentPath(), "", replaceFile(in.agentPath(), []byte(in.launchAgent()), false)
	}
	if !exists("/run/systemd/system") {
		warning = "systemd is not running here, so that has no effect. Add `tabrein start` to your desktop's start-up programs."
	}
	return in.unitPath(), warning, in.enableUnit()
}

// RemoveAutostart undoes [Installation.Autostart], if that was for this home,
// and returns the place that it cleared, or "".
func (in Installation) RemoveAutostart() (place string, err error) {
	place, mark := in.unitPath(), in.unitHome()
	switch in.system {
	case "windows":
		return deleteRunValue(string(in.Dir))
	case "darwin":
		place, mark = in.agentPath(), plistString(string(in.Dir))
	}
	if entry, _ := readFile(place); !bytes.Contains(entry, []byte(mark)) {
		return "", nil
	}
	in.disableUnit()
	return place, removeFile(place)
}

func (in Installation) agentPath() string {
	return filepath.Join(in.user, "Library", "LaunchAgents", "tabrein.broker.plist")
}

// launchAgent has no KeepAlive: `tabrein stop` must stick, and any client starts a broker that is missing.
func (in Installation) launchAgent() string {
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>tabrein.broker</string>
	<key>ProgramArguments</key><array>%s<string>serve</string></array>
	<key>EnvironmentVariables</key>
	<dict>
		<key>TABREIN_HOME</key>%s
		<key>PATH</key>%s
	</dict>
	<key>RunAtLoad</key><true/>
	<key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`, plistString(in.Program), plistString(string(in.Dir)), plistString(loginPath()))
}

func plistString(value string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(value))
	return "<string>" + escaped.String() + "</string>"
}

// loginPath is the shell's PATH. A service gets a bare one, with no agent CLI on it.
func loginPath() string {
	var folders []string
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(folder) && !strings.ContainsFunc(folder, unicode.IsControl) {
			folders = append(folders, folder)
		}
	}
	return strings.Join(folders, string(filepath.ListSeparator))
}

const (
	unitName      = "tabrein.service"
	loginTarget   = "default.target"
	desktopTarget = "graphical-session.target"
)

func (in Installation) unitPath() string {
	return filepath.Join(in.settings, "systemd", "user", unitName)
}

func (in Installation) unitLink(target string) string {
	return filepath.Join(filepath.Dir(in.unitPath()), target+".wants", unitName)
}

func (in Installation) unitHome() string {
	return "Environment=" + unitQuote(homeVariable+"="+string(in.Dir))
}

func unitQuote(word string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(word) + `"`
}

// enableUnit makes the link that `systemctl --user enable` would, and so works without a user bus.
func (in Installation) enableUnit() error {
	// A broker needs the display to show a browser or a prompt. GNOME and KDE
	// hand it to systemd before their own target; others may never reach that target.
	target, display := loginTarget, ""
	if desktop := os.Getenv("XDG_CURRENT_DESKTOP"); strings.Contains(desktop, "GNOME") || strings.Contains(desktop, "KDE") {
		target = desktopTarget
	} else if name := os.Getenv("DISPLAY"); strings.HasPrefix(name, ":") && !strings.ContainsFunc(name, unicode.IsControl) {
		display = " " + unitQuote("DISPLAY="+name)
	}
	unit := fmt.Sprintf(`[Unit]
Description=tabrein broker
After=graphical-session.target

[Service]
ExecStart=%s serve
%s %s%s

[Install]
WantedBy=%s
`, unitQuote(in.Program), in.unitHome(), unitQuote("PATH="+loginPath()), display, target)
	if err := replaceFile(in.unitPath(), []byte(unit), false); err != nil {
		return err
	}
	in.disableUnit()
	link := in.unitLink(target)
	err := os.MkdirAll(filepath.Dir(link), 0o700)
	if err == nil {
		err = os.Symlink(in.unitPath(), link)
	}
	if err != nil {
		return fault.New(fault.StorageFailed, "cannot "+err.Error(), "Run `systemctl --user enable tabrein`.")
	}
	return nil
}

func (in Installation) disableUnit() {
	for _, target := range []string{loginTarget, desktopTarget} {
		_ = os.Remove(in.unitLink(target)) // at most one is there
	}
}
