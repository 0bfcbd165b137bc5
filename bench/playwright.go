package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"tabrein/e2e/rig"
)

// Playwright MCP saves a snapshot to a file after an action, and the agent reads it only if it needs to.
type playwright struct{ peer }

func startPlaywright(d *driver) hands {
	d.chrome = d.b.product.AnotherChrome()
	p := &playwright{peer{d: d, command: []string{
		"node", packaged("@playwright/mcp/cli.js"), "--cdp-endpoint", d.chrome.Endpoint, "--codegen", "none",
	}}}
	p.connect()
	return p
}

var snapshotLink = regexp.MustCompile(`\[Snapshot\]\((.+?)\)`)

func (p *playwright) then(result string, n need) string {
	link := snapshotLink.FindStringSubmatch(result)
	switch {
	case n.sight == nothing:
		return result
	case n.sight == known || link == nil:
		return p.look(n)
	}
	start := time.Now()
	text, err := os.ReadFile(filepath.Join(p.d.b.product.Files, link[1]))
	p.d.b.check("reading Playwright's snapshot", err)
	return p.d.charge("read "+link[1], string(text), time.Since(start), false)
}

func (p *playwright) open(address string, n need) string {
	return p.then(p.call("browser_navigate", rig.Args{"url": address}), n)
}

func (p *playwright) click(c rig.Control, n need) string {
	return p.then(p.call("browser_click", rig.Args{"target": c.Ref}), n)
}

func (p *playwright) fill(fields []field, n need) string {
	var list []rig.Args
	for _, f := range fields {
		kind := "textbox"
		if slices.Contains([]string{"checkbox", "radio", "combobox"}, f.Role) {
			kind = f.Role
		}
		list = append(list, rig.Args{"target": f.Ref, "name": f.Name, "type": kind, "value": fmt.Sprint(f.value)})
	}
	return p.then(p.call("browser_fill_form", rig.Args{"fields": list}), n)
}

func (p *playwright) upload(c rig.Control, path string) string {
	return p.click(c, need{}) + p.call("browser_file_upload", rig.Args{"paths": []string{path}})
}

var findEcho = regexp.MustCompile(`(?m)^(Found \d+ match|No match).*`)

func (p *playwright) look(n need) string {
	if n.sight == known {
		// The heading repeats the text, found or not.
		return findEcho.ReplaceAllString(p.call("browser_find", rig.Args{"text": n.text}), "")
	}
	return p.call("browser_snapshot", rig.Args{})
}

func (p *playwright) wait(n need) string {
	return p.then(p.call("browser_wait_for", rig.Args{"text": n.text}), n)
}

func (p *playwright) controls(text string) []rig.Control { return parseControls(ariaControl, text) }
