package main

import (
	"fmt"
	"net"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"tabrein/e2e/rig"
)

const install = "sudo apt-get install --no-install-recommends php-cli php-cgi php-sqlite3 dbconfig-no-thanks roundcube-core roundcube-sqlite3 dokuwiki dovecot-imapd"

func must(t rig.T, err error) {
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// scratch makes a folder with these files. A name that ends in / is a folder.
func scratch(t rig.T, files func(dir string) map[string]string) string {
	dir, err := os.MkdirTemp("", "tabrein-apps-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	for name, text := range files(dir) {
		folder, file := filepath.Split(dir + "/" + name)
		must(t, os.MkdirAll(folder, 0o700))
		if file != "" {
			must(t, os.WriteFile(folder+file, []byte(text), 0o600))
		}
	}
	return dir
}

// serve runs a program until the end, and waits for it to listen on loopback.
func serve(t rig.T, port int, env []string, program string, args ...string) {
	cmd := exec.Command(program, args...)
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH")}, env...)
	if err := cmd.Start(); err != nil {
		t.Fatalf("%v. Install what this needs with: %s", err, install)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	rig.Until(t, program+" to listen", func() bool {
		conn, err := net.Dial("tcp", fmt.Sprintf("127.0.0.1:%d", port))
		return err == nil && conn.Close() == nil
	})
}

// php serves an application as http://HOST/, keeping its sessions in dir.
func php(t rig.T, s *rig.Scene, host, root, dir string, env []string, args ...string) {
	if _, err := os.Stat(root); err != nil {
		t.Fatalf("%v. Install what this needs with: %s", err, install)
	}
	port := rig.FreePort(t)
	address := fmt.Sprintf("127.0.0.1:%d", port)
	serve(t, port, env, "php", append(args, "-d", "session.save_path="+dir, "-S", address, "-t", root)...)
	s.Web.Handle(host+"/*", httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address}).ServeHTTP)
}

func files(pattern ...string) int {
	names, _ := filepath.Glob(filepath.Join(pattern...)) // the patterns are ours
	return len(names)
}

// mentions counts a text in a file, which may not exist yet.
func mentions(text string, path ...string) int {
	data, _ := os.ReadFile(filepath.Join(path...))
	return strings.Count(string(data), text)
}
