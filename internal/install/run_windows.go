package install

import (
	"strings"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"tabrein/internal/fault"
)

const (
	runKey   = `Software\Microsoft\Windows\CurrentVersion\Run`
	runPlace = `HKEY_CURRENT_USER\` + runKey + `\` + serverName
)

// runArguments uses `start`, since `serve` would keep a console window open,
// and a flag, since a Run value cannot set a variable.
func runArguments(dir string) string { return " start --home " + windows.EscapeArg(dir) }

func setRunValue(program, dir string) (string, error) {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return "", runFault(err)
	}
	defer key.Close()
	if err := key.SetStringValue(serverName, `"`+program+`"`+runArguments(dir)); err != nil {
		return "", runFault(err)
	}
	return runPlace, nil
}

func deleteRunValue(dir string) (string, error) {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return "", runFault(err)
	}
	defer key.Close()
	if command, _, _ := key.GetStringValue(serverName); !strings.HasSuffix(command, runArguments(dir)) {
		return "", nil
	}
	if err := key.DeleteValue(serverName); err != nil {
		return "", runFault(err)
	}
	return runPlace, nil
}

func runFault(err error) error {
	return fault.New(fault.StorageFailed, "cannot change "+runPlace+": "+err.Error(), "Change it under Startup apps in Settings.")
}
