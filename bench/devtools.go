package main

import (
	"fmt"
	"regexp"

	"tabrein/e2e/rig"
)

// Chrome DevTools MCP has one view of a page, which an action can include in its result.
type devTools struct{ peer }

func startDevTools(d *driver) hands {
	d.chrome = d.b.product.AnotherChrome()
	t := &devTools{peer{d: d, env: []string{"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1"}, command: []string{
		"node", packaged(".bin/chrome-devtools-mcp"), "--browser-url", d.chrome.Endpoint, "--workspace", d.b.product.Files,
		"--no-usage-statistics", "--no-performance-crux", "--no-page-id-routing",
	}}}
	t.connect()
	return t
}

func (t *devTools) act(tool string, args rig.Args, n need) string {
	if n.sight != nothing {
		args["includeSnapshot"] = true
	}
	return t.call(tool, args)
}

func (t *devTools) open(address string, n need) string {
	result := t.call("navigate_page", rig.Args{"url": address})
	if n.sight == nothing {
		return result
	}
	return t.look(n)
}

func (t *devTools) click(c rig.Control, n need) string {
	return t.act("click", rig.Args{"uid": c.Ref}, n)
}

func (t *devTools) fill(fields []field, n need) string {
	var list []rig.Args
	for _, f := range fields {
		list = append(list, rig.Args{"uid": f.Ref, "value": fmt.Sprint(f.value)})
	}
	return t.act("fill_form", rig.Args{"elements": list}, n)
}

func (t *devTools) upload(c rig.Control, path string) string {
	return t.call("upload_file", rig.Args{"uid": c.Ref, "filePaths": []string{path}})
}

func (t *devTools) look(need) string { return t.call("take_snapshot", rig.Args{}) }

func (t *devTools) wait(n need) string { return t.call("wait_for", rig.Args{"text": []string{n.text}}) }

var devToolsControl = regexp.MustCompile(`uid=(?P<ref>\w+) (?P<role>[a-z]+) "(?P<name>[^"\n]*)"`)

func (t *devTools) controls(text string) []rig.Control { return parseControls(devToolsControl, text) }
