package doctor

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"

	"tabrein/internal/home"
)

func (e *examination) checkHome(context.Context) []Result {
	const name = "home"
	folder := string(e.dir)
	switch info, err := os.Stat(folder); {
	case errors.Is(err, fs.ErrNotExist):
		return failed(name, folder+" does not exist", "Run `tabrein up`.")
	case err == nil && !info.IsDir():
		return failed(name, folder+" is not a folder", "Move it away, or set TABREIN_HOME to a folder of your own.")
	}
	_, badToken := e.dir.Token()
	_, badCredential := e.dir.Credential()
	_, badClients := e.dir.Clients()
	if err := cmp.Or(badToken, badCredential, badClients); err != nil {
		return failedWith(name, err)
	}
	e.setUp = true
	for _, path := range []string{folder, e.dir.Path("token"), e.dir.Path("credential.json")} {
		if private, err := home.OwnerOnly(path); err == nil && !private {
			return failed(name, path+" is open to other users", "Run `tabrein setup`, which makes it yours alone.")
		}
	}
	probe := e.dir.Path("doctor.tmp")
	if err := home.WriteFile(probe, []byte("tabrein doctor\n")); err != nil {
		return failedWith(name, err)
	}
	_ = os.Remove(probe)
	return passed(name, folder)
}

func (e *examination) checkConfig(context.Context) []Result {
	const name = "config"
	if info, err := os.Stat(string(e.dir)); err == nil && !info.IsDir() {
		return nil
	}
	config, err := e.dir.Config()
	if err != nil {
		return failedWith(name, err)
	}
	e.config = &config
	path := e.dir.Path(home.ConfigFile)
	for _, file := range config.Files {
		if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
			return failed(name, "`files` names "+file+", which does not exist", "Correct it in "+path+".")
		}
	}
	if _, err := os.Stat(path); err != nil {
		return passed(name, "none, so the defaults apply")
	}
	return passed(name, path)
}
