// Command dist builds the release files into dist/. Run it from the root of the checkout:
//
//	go run ./scripts/dist                 every system
//	go run ./scripts/dist linux/amd64     only those named
//	go run ./scripts/dist -notice         only rewrite NOTICE
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"tabrein/extension"
	"tabrein/internal/version"
)

const output = "dist"

var everyTarget = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func main() {
	log.SetFlags(0)
	onlyNotice := flag.Bool("notice", false, "only rewrite NOTICE")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = everyTarget
	}
	bundled, err := components(".")
	if err == nil && *onlyNotice {
		err = os.WriteFile("NOTICE", notice(bundled), 0o644)
	} else if err == nil {
		err = release(targets, bundled)
	}
	if err != nil {
		log.Fatal("dist: ", err)
	}
}

func release(targets []string, bundled []component) error {
	documents := []file{{name: "NOTICE", data: notice(bundled)}, {name: "THIRD_PARTY_LICENSES", data: licenceTexts(bundled)}}
	manual, _ := filepath.Glob("docs/*.md")
	images, _ := filepath.Glob("docs/images/*")
	top, _ := filepath.Glob("*.md")
	for _, name := range slices.Concat([]string{"LICENSE"}, top, manual, images) {
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		documents = append(documents, file{name: filepath.ToSlash(name), data: data})
	}
	if err := os.RemoveAll(output); err != nil {
		return err
	}
	if err := os.Mkdir(output, 0o755); err != nil {
		return err
	}

	var sums bytes.Buffer
	publish := func(name string, data []byte) error {
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
		log.Printf("%s/%s (%.1f MB)", output, name, float64(len(data))/1e6)
		return os.WriteFile(filepath.Join(output, name), data, 0o644)
	}
	for _, target := range targets {
		name, data, err := archive(target, documents)
		if err == nil {
			err = publish(name, data)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
	}
	var store bytes.Buffer
	if err := extension.StoreZip(&store); err != nil {
		return err
	}
	if err := publish("tabrein-extension-store.zip", store.Bytes()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(output, "SHA256SUMS"), sums.Bytes(), 0o644)
}

// archive builds one target, and packs it with the documents in a folder of the archive's name.
func archive(target string, documents []file) (name string, data []byte, err error) {
	system, processor, ok := strings.Cut(target, "/")
	if !ok {
		return "", nil, fmt.Errorf("a target is one of %s", strings.Join(everyTarget, ", "))
	}
	program, pack, suffix := file{name: "tabrein", executable: true}, packTar, ".tar.gz"
	if system == "windows" {
		program.name, pack, suffix = "tabrein.exe", packZip, ".zip"
	}
	built := filepath.Join(output, program.name)
	defer os.Remove(built)
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", built, "./cmd/tabrein")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, err
	}
	if program.data, err = os.ReadFile(built); err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("tabrein-%s-%s-%s", version.Number, system, processor)
	data, err = pack(folder, append([]file{program}, documents...))
	return folder + suffix, data, err
}
