//go:build !windows

package install

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func scratch(t *testing.T, system string) Installation {
	user := t.TempDir()
	return Installation{
		Dir: `/data/R&D "100%"`, Program: "/opt/my <tools>/tabrein",
		system: system, user: user, settings: filepath.Join(user, ".config"),
	}
}

func autostartEntry(t *testing.T, in Installation) []byte {
	t.Helper()
	place, _, err := in.Autostart()
	if err != nil {
		t.Fatal(err)
	}
	entry, err := os.ReadFile(place)
	if err != nil {
		t.Fatal(err)
	}
	return entry
}

func TestUnitQuotesPathsAndFollowsTheDesktop(t *testing.T) {
	in := scratch(t, "linux")
	t.Setenv("PATH", "/usr/bin:.:/my/bin")
	t.Setenv("DISPLAY", ":1")
	for _, c := range []struct{ desktop, target, other, rest string }{
		{"XFCE", loginTarget, desktopTarget, ` "DISPLAY=:1"`},
		{"ubuntu:GNOME", desktopTarget, loginTarget, ""},
	} {
		t.Setenv("XDG_CURRENT_DESKTOP", c.desktop)
		unit := string(autostartEntry(t, in))
		for _, line := range []string{
			`ExecStart="/opt/my <tools>/tabrein" serve`,
			`Environment="TABREIN_HOME=/data/R&D \"100%%\"" "PATH=/usr/bin:/my/bin"` + c.rest,
			"WantedBy=" + c.target,
		} {
			if !strings.Contains(unit, "\n"+line+"\n") {
				t.Errorf("%s: no line %s in\n%s", c.desktop, line, unit)
			}
		}
		if !sameFile(in.unitLink(c.target), in.unitPath()) || exists(in.unitLink(c.other)) {
			t.Errorf("%s: the unit is not wanted by %s alone", c.desktop, c.target)
		}
	}
}

func TestLaunchAgentKeepsPathsAsText(t *testing.T) {
	in := scratch(t, "darwin")
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
		Values    []string `xml:"dict>dict>string"`
	}
	if err := xml.Unmarshal(autostartEntry(t, in), &plist); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(plist.Arguments, []string{in.Program, "serve"}) || plist.Values[0] != string(in.Dir) {
		t.Errorf("got %q", plist)
	}
}

func TestRemoveAutostartLeavesAnotherHomes(t *testing.T) {
	for _, system := range []string{"linux", "darwin"} {
		in := scratch(t, system)
		autostartEntry(t, in)
		other := in
		other.Dir = "/data/R"
		if place, err := other.RemoveAutostart(); place != "" || err != nil {
			t.Errorf("%s: another home removed %q, %v", system, place, err)
		}
		if place, err := in.RemoveAutostart(); place == "" || err != nil || exists(place) {
			t.Errorf("%s: removed %q, %v", system, place, err)
		}
	}
}

func TestClaudeDesktopPrefersItsWindowsPackage(t *testing.T) {
	in := scratch(t, "windows")
	t.Setenv("LOCALAPPDATA", in.user)
	if got := in.claudeDesktop(); got != filepath.Join(in.settings, "Claude") {
		t.Errorf("without a package: %s", got)
	}
	want := filepath.Join(in.user, "Packages", "Claude_abc", "LocalCache", "Roaming", "Claude")
	if err := os.MkdirAll(want, 0o700); err != nil {
		t.Fatal(err)
	}
	if got := in.claudeDesktop(); got != want {
		t.Errorf("with one: %s", got)
	}
}
